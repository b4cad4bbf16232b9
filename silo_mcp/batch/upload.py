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
    agent_name: str
    files: dict[str, bytes] = field(default_factory=dict)

    def unpack(self, root: Path, setup: Setup) -> Setup:
        for place in self.places:
            (root / place).mkdir()
        for name, content in self.files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
            (root / name).chmod(0o700)  # a command agent may be one of them
        agent = replace(setup.agent, name=self.agent_name, folder=str(root / "agent"))
        return replace(setup, project=str(root / "project"), agent=agent)


def pack(setup: Setup) -> Upload:
    """Hidden files never travel, as they are where keys are kept."""
    project, agent = Path(setup.project), setup.agent
    home, name, code = Path(agent.folder), agent.name, list[Path]()
    if agent.parsed.kind == "function":
        file = agent.file.resolve()
        home, name = file.parent, f"{file.name}:{agent.parsed.member}"
        code = [path for path in files_in(home) if path.suffix == ".py"]
    code += [path for word in agent.command if os.path.isfile(path := home / word) and _is_within(word)]  # noqa: PTH113
    world = files_to_send(locate(setup.environment, project))
    if sum(path.stat().st_size for path in code + world) > _LARGEST:
        raise UsageError(f"The world, its tasks and the agent's code are over {_LARGEST >> 20} MiB, too much to send.")
    upload = Upload({"project": str(project), "agent": str(home)}, name)
    for place, base, paths in (("project", project, world), ("agent", home, code)):
        upload.files |= {f"{place}/{path.relative_to(base).as_posix()}": path.read_bytes() for path in paths}
    return upload


def _is_within(word: str) -> bool:
    return not Path(word).is_absolute() and not any(part.startswith(".") for part in Path(word).parts)
