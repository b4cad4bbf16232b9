"""Mistakes that are the user's to mend, told without a traceback."""

import re
import sysconfig
import traceback
from pathlib import Path
from types import FrameType

# What `project.importing` calls one project's `worlds` or `tasks` package.
_PRIVATE_NAME = re.compile(r"_silo_(worlds|tasks)_[0-9a-f]{12}")


class UsageError(Exception):
    """Wrong usage or a broken environment. The message names the cause; commands exit with status 2."""


class ProviderUnavailable(Exception):
    """Raise it from a function agent whose model cannot answer for now. The batch waits, and tries the trial again.

    `retry_after` is the pause that the provider asked for, in seconds.

    There is no need to for the errors of openai, anthropic, pydantic-ai, LiteLLM, Google, Groq, Mistral, Cohere,
    Ollama, boto3, httpx, requests and aiohttp. Those are recognised by type, status and code, also as the cause of
    another exception or inside a group. The tests use the real openai, anthropic and httpx2 clients.
    """

    def __init__(self, message: str = "The agent's provider is unavailable.", retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = float(retry_after) if retry_after is not None and float(retry_after) >= 0 else None


class Edited(UsageError):
    """A world's or a task's files have changed under a server or a batch, which keeps to one version of them."""


class AgentUnavailable(Exception):
    """The agent cannot work at all, as when its model refuses connections. It stops the batch."""


class AgentFailed(Exception):
    """The agent crashed in a way that needs no traceback. It may have left an `output`."""

    def __init__(self, message: str, output: str | None = None) -> None:
        super().__init__(message)
        self.output = output


class AuthorError(UsageError):
    """A bug in a world, task or agent, with the place in the author's own code."""

    def __init__(self, message: str, file: str | Path | None = None, line: int | None = None) -> None:
        self.message, self.file, self.line = message, file and str(file), line
        self.cause: BaseException = self
        """What the author's code raised."""
        place = ":".join(str(part) for part in (file, line) if part)
        super().__init__(f"{place}: {message}" if place else message)

    @classmethod
    def caused_by(cls, error: BaseException, file: str | Path | None = None) -> "AuthorError":
        """Point at the innermost frame that the author wrote, or at `file` if there is none."""
        if isinstance(error, AuthorError) and error.file:
            return error
        blamed = cls._placed(error, file)
        blamed.cause = error
        return blamed

    @property
    def traceback(self) -> str:
        return "".join(traceback.format_exception(self.cause))

    @classmethod
    def _placed(cls, error: BaseException, file: str | Path | None) -> "AuthorError":
        if isinstance(error, SyntaxError):
            return cls(f"SyntaxError: {error.msg}", error.filename, error.lineno)
        message = str(error) if isinstance(error, UsageError) else public_name(f"{type(error).__name__}: {error}")
        for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
            if _is_authored(frame):
                return cls(message, frame.f_code.co_filename, line)
        return cls(message, file)


def public_name(text: str) -> str:
    """`text` with modules named as their author would import them."""
    return _PRIVATE_NAME.sub(r"\1", text)


def _is_authored(frame: FrameType) -> bool:
    filename = frame.f_code.co_filename
    if filename.startswith("<"):
        return False
    # Bundled and installed worlds lie among the libraries, and are told apart by the names that the loader gives them.
    if _PRIVATE_NAME.match(str(frame.f_globals.get("__name__"))):
        return True
    libraries = (Path(__file__).parent, sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))
    return not any(Path(filename).is_relative_to(library) for library in libraries)
