"""The `silo-mcp` command."""

import importlib
import io
import pkgutil
import sys

from silo_mcp import cli
from silo_mcp.errors import UsageError
from silo_mcp.garbage import collect_rarely
from silo_mcp.runs.limits import tool_timeout, verifier_timeout
from silo_mcp.text import printable


def main() -> None:
    collect_rarely()
    from silo_mcp.cli.app import app

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    for module in pkgutil.iter_modules(cli.__path__):
        importlib.import_module(f"silo_mcp.cli.{module.name}")
    try:
        verifier_timeout()  # refused now, and not when the first run is to be graded
        tool_timeout()
        # On Windows, Typer would expand `*`, `~`, `$NAME` and `%NAME%` in every argument, even in a prompt.
        app(prog_name="silo-mcp", windows_expand_args=False)
    except (UsageError, OSError) as error:
        print(printable(f"Error: {error}"), file=sys.stderr)
        sys.exit(2)
