"""The files that a worker on another machine needs: the world, its tasks and the agent's code."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from silo_mcp.batch.local_worker import Setup
from silo_mcp.errors import UsageError
from silo_mcp.project.dependencies import files_to_send
from silo_mcp.project.locate import files_in, locate

_LARGEST = 500 << 20


@dataclass
class Upload:
    places: dict[str, str]
    """The folder here that each top folder of the upload stands for."""
    agent_names: list[str]
    files: dict[str, bytes] = field(default_factory=dict)

    def unpack(self, root: Path, setup: Setup) -> Setup:
        for place in self.places:
            (root / place).mkdir()
        for name, content in self.files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
            (root / name).chmod(0o700)  # a command agent may be one of them
        agents = [
            replace(agent, name=name, folder=str(root / f"agent-{number}"))
            for number, (agent, name) in enumerate(zip(setup.agents, self.agent_names, strict=True))
        ]
        return replace(setup, project=str(root / "project"), agents=agents)


def pack(setup: Setup) -> Upload:
    """Hidden files never travel, as they are where keys are kept.

    A function brings the `.py` files under its folder, and a command the files that it names by relative path.
    """
    project, names = Path(setup.project), []
    world = {file for name in setup.environments for file in files_to_send(locate(name, project))}
    places = {"project": (project, sorted(world))}
    for number, agent in enumerate(setup.agents):
        home, name, code = Path(agent.folder), agent.name, list[Path]()
        if agent.parsed.kind == "function":
            file = agent.file.resolve()
            home, name = file.parent, f"{file.name}:{agent.parsed.member}"
            code = [path for path in files_in(home) if path.suffix == ".py"]
        code += [path for word in agent.command if os.path.isfile(path := home / word) and _is_within(word)]  # noqa: PTH113
        places[f"agent-{number}"] = home, code
        names.append(name)
    if sum(path.stat().st_size for _, paths in places.values() for path in paths) > _LARGEST:
        raise UsageError(f"The world, its tasks and the agent's code are over {_LARGEST >> 20} MiB, too much to send.")
    upload = Upload({place: str(base) for place, (base, _) in places.items()}, names)
    for place, (base, paths) in places.items():
        upload.files |= {f"{place}/{path.relative_to(base).as_posix()}": path.read_bytes() for path in paths}
    return upload


def _is_within(word: str) -> bool:
    return not Path(word).is_absolute() and not any(part.startswith(".") for part in Path(word).parts)
