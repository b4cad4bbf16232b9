"""Mistakes that are the user's to mend, told without a traceback."""

import sysconfig
import traceback
from pathlib import Path


class UsageError(Exception):
    """Wrong usage or a broken environment. The message names the cause; commands exit with status 2."""


class AuthorError(UsageError):
    """A bug in a world, task or agent, with the place in the author's own code."""

    def __init__(self, message: str, file: str | Path | None = None, line: int | None = None) -> None:
        self.message, self.file, self.line = message, file and str(file), line
        place = ":".join(str(part) for part in (file, line) if part)
        super().__init__(f"{place}: {message}" if place else message)

    @classmethod
    def caused_by(cls, error: BaseException, file: str | Path | None = None) -> "AuthorError":
        """Point at the innermost frame that the author wrote, or at `file` if there is none."""
        if isinstance(error, AuthorError) and error.file:
            return error
        if isinstance(error, SyntaxError):
            return cls(f"SyntaxError: {error.msg}", error.filename, error.lineno)
        message = str(error) if isinstance(error, UsageError) else f"{type(error).__name__}: {error}"
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if _is_authored(frame.filename):
                return cls(message, frame.filename, frame.lineno)
        return cls(message, file)


def _is_authored(filename: str) -> bool:
    path, engine = Path(filename), Path(__file__).parent
    if path.is_relative_to(engine / "bundled"):
        return True
    libraries = (engine, sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))
    return not filename.startswith("<") and not any(path.is_relative_to(library) for library in libraries)
