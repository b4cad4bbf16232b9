"""Rolls out tasks on new seeds with whichever silo-mcp is on the path: `seed_player.py WORLD`.

It prints the world's task ids. For each line `TASK FIRST END` that it reads, it then prints the mean CPU seconds of a
rollout over those seeds. It uses only names that release 0.1.0 has too.
"""

import os
import sys
import time

import silo_mcp


def main(world: str) -> None:
    if sys.platform == "linux":  # the cores of a shared host differ in speed, so the players take turns on one
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print(*silo_mcp.list_tasks(world), flush=True)
    for line in sys.stdin:
        task, first, end = line.split()
        seeds, began = range(int(first), int(end)), time.process_time()
        for seed in seeds:
            run = silo_mcp.open_run(world, task, seed=seed, store=False)
            if not run.finish(run.solve()).passed:
                sys.exit(f"The reference solution of {task} fails on seed {seed}.\n{run.summary()}")
        print((time.process_time() - began) / len(seeds), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
