"""`serve`."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from silo_mcp.cli.app import HERE, Project, RunsDir, Seed, Size, app, refuse_options
from silo_mcp.cli.run_options import (
    Faults,
    Judge,
    JudgeBaseUrl,
    MaxToolCalls,
    NoTaskTools,
    Servers,
    Tools,
    User,
    UserBaseUrl,
    Verbose,
    narrowing,
    run_config,
)
from silo_mcp.errors import UsageError


class Transport(StrEnum):
    stdio = "stdio"
    sse = "sse"
    http = "http"


@app.command()
def serve(
    context: typer.Context,
    env: Annotated[str | None, typer.Option(metavar="WORLD", help="The world; `env list` shows them.")] = None,
    task: Annotated[str | None, typer.Option(metavar="ID", help="Without it, the agent picks with get_task.")] = None,
    transport: Annotated[Transport, typer.Option(help="sse and http start the same server.")] = Transport.stdio,
    host: Annotated[str, typer.Option(help="Off loopback, every route needs a token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    seed: Seed = 0,
    size: Size = 1,
    max_tool_calls: MaxToolCalls = None,
    timeout: Annotated[float | None, typer.Option(metavar="SECONDS", help="A run's time limit. Default: none.")] = None,
    faults: Faults = None,
    servers: Servers = None,
    tools: Tools = None,
    server: Annotated[
        str | None, typer.Option(metavar="NAME", help="Be this server alone, in one run with the client's others.")
    ] = None,
    hub: Annotated[Path | None, typer.Option(hidden=True)] = None,
    judge: Judge = None,
    judge_base_url: JudgeBaseUrl = None,
    user: User = None,
    user_base_url: UserBaseUrl = None,
    reveal: Annotated[bool, typer.Option("--reveal", help="Let submit_answer tell the agent its verdict.")] = False,
    no_task_tools: NoTaskTools = False,
    attach: Annotated[str | None, typer.Option(metavar="URL", help="Serve this pinned run on stdio.")] = None,
    token: Annotated[
        str | None,
        typer.Option(
            envvar="SILO_TOKEN", help="The control API's token. Prefer SILO_TOKEN: other users can see options."
        ),
    ] = None,
    agent_token: Annotated[
        str | None, typer.Option(envvar="SILO_AGENT_TOKEN", help="For /mcp and /sse. Prefer SILO_AGENT_TOKEN likewise.")
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name of this server. Every route then needs a token."),
    ] = None,
    verbose: Verbose = False,
    project: Project = HERE,
    runs_dir: RunsDir = None,
) -> None:
    """Publish a world over MCP, and grade each session.

    Over HTTP it prints its URLs to stderr, with any token that it had to make up and, with --task, a pinned URL for one
    run. When it is stopped, its open runs end as interrupted.

    With --size and no --task, it offers the tasks that have that size.
    """
    from silo_mcp.controller.link import Link
    from silo_mcp.controller.pipes import claim_standard_streams
    from silo_mcp.project.locate import locate
    from silo_mcp.runs.events import Reason
    from silo_mcp.runs.helper_models import helper_options
    from silo_mcp.runs.store import usable_dir
    from silo_mcp.server import process

    if attach:
        if transport != Transport.stdio:
            raise UsageError("--attach serves stdio; over HTTP, give the client the pinned URL itself.")
        why = "cannot go with --attach, as the run is already set up."
        refuse_options(context, why, all_but=("--attach", "--transport"))
        _attach(attach, claim_standard_streams())
        return
    if not env:
        raise UsageError("Name a world with --env; `silo-mcp env list` shows them.")
    if transport == Transport.stdio:
        over_http = ("--host", "--port", "--token", "--agent-token", "--allow-host")
        refuse_options(context, "would have no effect on stdio. Add --transport http.", *over_http)
    else:
        refuse_options(context, "is for stdio. Over HTTP, a pinned run has a URL for each server.", "--server")
    if no_task_tools:
        refuse_options(context, "needs submit_answer, which --no-task-tools hides.", "--reveal")
    if no_task_tools and not task and transport == Transport.stdio:
        raise UsageError("--no-task-tools needs --task, as the agent has no way to choose one.")
    # A token that was read from a file ends in a newline, which no header can carry.
    token, agent_token = token and token.strip(), agent_token and agent_token.strip()
    if token and token == agent_token:
        raise UsageError("The agents' token must differ from the control token, which opens every verdict.")
    config = run_config("serve", max_tool_calls, timeout, faults, no_task_tools) | narrowing(servers, tools)
    config["judge"] = helper_options("judge", judge, judge_base_url)
    config["user"] = helper_options("user", user, user_base_url)
    config["size"] = size
    location = locate(env, project)
    if server is not None and not hub:
        from silo_mcp.server.sharing import relay

        options = [env, str(project.resolve()), task, seed, reveal, config]
        relay(server, options, usable_dir(project, runs_dir), *claim_standard_streams())
        return
    # A stdio client closes its session by stopping the server. Over HTTP, that cuts sessions short.
    left_open: Reason = "completed" if transport == Transport.stdio else "interrupted"
    link = Link(env, project, usable_dir(project, runs_dir), task, seed, size, left_open)
    process.leave_on_signals(link)
    with process.loading():
        serve_with: Any
        if hub:
            from silo_mcp.server.hub import serve_hub

            serve_with = partial(serve_hub, file=hub, starter=claim_standard_streams()[1])
        elif transport == Transport.stdio:
            serve_with = process.stdio_transport(claim_standard_streams())
        else:
            from silo_mcp.server.http import Access, serve_http
            from silo_mcp.server.listening import listen

            access = Access(host, allow_host or [], token, agent_token)
            serve_with = partial(serve_http, listener=listen(host, port), access=access)
        settings = {"reveal": reveal, "task_tools": not no_task_tools, "verbose": verbose, "config": config}
        served = process.start_host(location, link, task_id=task, seed=seed, **settings)
    process.serve_until_done(served, link, partial(serve_with, served))
    process.leave(link)


def _attach(url: str, wire: tuple[int, int]) -> None:
    from silo_mcp.server.process import loading

    with loading():
        from silo_mcp.server.attach import attach
        from silo_mcp.server.listening import run_loop
    run_loop(partial(attach, url, *wire))
