"""`tool record`."""

import os
import re
from functools import partial
from typing import Annotated

import typer

from silo_mcp.cli.app import HERE, Env, Project, tool_app
from silo_mcp.errors import UsageError


@tool_app.command("record")
def record(
    env: Env,
    command: Annotated[
        list[str] | None, typer.Argument(metavar="[-- COMMAND...]", help="Starts the real server on stdio.")
    ] = None,
    url: Annotated[str | None, typer.Option("--url", metavar="URL", help="The real server, over HTTP.")] = None,
    header: Annotated[
        list[str] | None,
        typer.Option(metavar="'NAME: VALUE'", help="Send it to --url. ${NAME} is read from the environment."),
    ] = None,
    server: Annotated[str | None, typer.Option(metavar="NAME", help="The world's server that mirrors it.")] = None,
    project: Project = HERE,
) -> None:
    """Stand between a client and a real server, and record its tool calls for `env validate` to replay.

    The calls really happen. Each session goes to a file in the world's recordings/. A client starts servers from any
    folder, so give --project.

    The environment, the command and the headers are not stored. Where a call or a result repeats a secret from them, it
    becomes [redacted], which like [any] matches anything. A secret is any header's value, that of a variable or option
    with a name like KEY, TOKEN, PASS or SECRET, a password in a URL, or a value that looks like a token, if it has four
    characters or more. Your own records are stored as they came, so read a recording before you commit it.
    """
    from silo_mcp.authoring.editing import editable
    from silo_mcp.controller.pipes import claim_standard_streams
    from silo_mcp.project.recordings import Recording, Secrets
    from silo_mcp.server.listening import run_loop
    from silo_mcp.server.pass_through import pass_through
    from silo_mcp.world.servers import server_name_problem

    if bool(command) == bool(url):
        raise UsageError("Give the real server either as --url URL, or as its command after --.")
    if url and not url.startswith(("http://", "https://")):
        raise UsageError("--url takes an http:// or https:// URL.")
    if header and not url:
        raise UsageError("--header needs --url. A command gets this process's environment.")
    if server is not None and (problem := server_name_problem(server)):
        raise UsageError(problem)
    headers = dict(map(_read_header, header or ()))
    recording = Recording(editable(env, project), server, Secrets(os.environ, headers, command or [url or ""]))
    run_loop(partial(pass_through, command or (), url, headers, recording, claim_standard_streams()))


def _read_header(given: str) -> tuple[str, str]:
    """No message repeats the value."""

    def from_environment(found: re.Match[str]) -> str:
        if found[1] not in os.environ:
            raise UsageError(f"--header uses {found[0]}, which is not set.")
        return os.environ[found[1]].strip()

    header = re.fullmatch(r"([\w-]+): *([ -~]*)", re.sub(r"\$\{(\w+)\}", from_environment, given).strip(), re.ASCII)
    if not header:
        raise UsageError("--header takes 'NAME: VALUE', on one line and in ASCII.")
    return header[1], header[2]
