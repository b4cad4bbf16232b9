"""Sets of episodes to train and test on. A user's results depend on these rules.

- Every fifth task of a world, in order of id, is in `unseen` and in no other split.
- A situation of any other task is in `test` one time in four, and otherwise in `train`. A hash of its prompt and its
  right outcome picks the side: the reference's writing calls, without their prose, and its answer to a question. So
  drawing plays the reference on each seed that it tries, which at large sizes can take seconds.
- Within a split, two seeds may give the same situation.
- Where a task accepts several outcomes, another episode's can be right by luck.
- Editing a task or its world can move its episodes, and so can a new task whose id does not sort last.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import count as counting
from itertools import islice
from json import dumps
from typing import Literal, NamedTuple, get_args

from silo_mcp.errors import UsageError
from silo_mcp.project.importing import blaming
from silo_mcp.project.suite import Situation, Suite
from silo_mcp.runs.events import Json, Request, ToolCall, ToolResult, every
from silo_mcp.runs.run import Run
from silo_mcp.text import listing, one_line

Split = Literal["train", "test", "unseen"]

_UNSEEN_EVERY = 5
_TEST_ONE_IN = 4
# A task whose seeds give only a few outcomes may have none in a split. One that has had any gets a longer search.
_FIRST_SEARCH, _LATER_SEARCH = 40, 1000
_MOST_WORDS = 3


class Episode(NamedTuple):
    """One situation of a task. `open_run(**episode._asdict())` opens it."""

    env: str
    task: str
    seed: int
    size: int = 1


def draw(
    suites: Mapping[str, Suite],
    split: str,
    count: int | None,
    sizes: Sequence[int],
    only: Collection[tuple[str, str]] | None = None,
) -> list[Episode]:
    """The tasks take turns, so a shorter list is the start of a longer one. With no `count`, each has one turn.

    `only` holds pairs of a world and a task's id. Raises `UsageError` if the split is unknown or empty.
    """
    if split not in get_args(Split):
        raise UsageError(f"The split must be one of {', '.join(get_args(Split))}, not '{one_line(str(split))}'.")
    places = sorted(
        (number, env, size, task.id)
        for env, suite in suites.items()
        for number, task in enumerate(suite.tasks.values(), 1)
        if (number % _UNSEEN_EVERY == 0) == (split == "unseen") and (only is None or (env, task.id) in only)
        for size in sizes
        if size <= task.max_size
    )
    sources = [_episodes_of(suites[env], Episode(env, task, 0, size), split) for _, env, size, task in places]
    found = list(islice(_in_turns(sources), count) if count else filter(None, (next(one, None) for one in sources)))
    if not found:
        raise UsageError(
            f"No chosen task of {listing(suites)} has an episode in {split} at size {listing(map(str, sizes))}. "
            f"Every {_UNSEEN_EVERY}th task is in unseen alone, and one that hardly varies is in train or test alone."
        )
    return found


def _in_turns(sources: list[Iterator[Episode]]) -> Iterator[Episode]:
    while sources:
        for source in list(sources):
            if episode := next(source, None):
                yield episode
            else:
                sources.remove(source)


def _episodes_of(suite: Suite, like: Episode, split: str) -> Iterator[Episode]:
    """Seed 0 is in no split: it is the plain form, which manuals and tests give away."""
    last_seed = _FIRST_SEARCH
    latest: tuple[Situation, Split] | None = None
    for seed in counting(1):
        episode = like._replace(seed=seed)
        if split != "unseen":
            if seed > last_seed:
                return
            situation = suite.situation(like.task, seed, like.size)
            if not latest or latest[0] != situation:  # a task from a data file is the same on every seed
                latest = situation, _side_of(suite, episode)
            if latest[1] != split:
                continue
            last_seed = seed + _LATER_SEARCH
        yield episode


def _side_of(suite: Suite, episode: Episode) -> Split:
    """It depends on nothing but the prompt and the right outcome, so episodes that share both are on one side."""
    run = Run.open(suite, Request(episode.task, episode.seed, {"size": episode.size}))
    digest = sha256(dumps([run.prompt, _right_outcome(run)]).encode()).digest()
    return "test" if digest[0] % _TEST_ONE_IN == 0 else "train"


def _right_outcome(run: Run) -> Json:
    """What a model could learn by heart: the reference's writes, in any order, and its answer to a question."""
    with blaming(run.suite.files[run.task_id]):
        try:
            answer = run.solve()
        except NotImplementedError:
            return None  # with no reference to ask, the prompt alone decides
    events = run.events()
    wrote = {result["callId"] for result in every(events, ToolResult) if result["changes"]}
    writes = [
        [call["tool"], _without_prose(call["input"])] for call in every(events, ToolCall) if call["callId"] in wrote
    ]
    closing_line = (answer or "").strip().rpartition("\n")[2] if run.start["task"]["asks"] else None
    return sorted({dumps(write, sort_keys=True) for write in writes}), closing_line


def _without_prose(value: Json) -> Json:
    """Two outcomes that differ only in the wording of a note are the same one."""
    if isinstance(value, dict):
        return {name: _without_prose(one) for name, one in value.items()}
    if isinstance(value, list):
        return sorted(map(_without_prose, value), key=lambda one: dumps(one, sort_keys=True))
    return None if isinstance(value, str) and len(value.split()) > _MOST_WORDS else value
