"""`config`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import silo_mcp
from silo_mcp.cli.app import HERE, AsJson, Env, Project, RunsDir, Seed, Size, app, print_json, refuse_options, say
from silo_mcp.cli.run_options import Servers, Tools, narrowing
from silo_mcp.errors import UsageError


@app.command()
def config(
    context: typer.Context,
    client: Annotated[str, typer.Argument(help="claude-desktop, claude-code, cursor, vscode or codex.")],
    env: Env,
    task: Annotated[str | None, typer.Option(metavar="ID", help="Without it, the agent picks with get_task.")] = None,
    seed: Seed = 0,
    size: Size = 1,
    servers: Servers = None,
    tools: Tools = None,
    reveal: Annotated[bool, typer.Option("--reveal", help="Let submit_answer tell the agent its verdict.")] = False,
    write: Annotated[bool, typer.Option("--write", help="Merge it into the client's file, after a backup.")] = False,
    file: Annotated[Path | None, typer.Option(help="The client's file, if it is not in the usual place.")] = None,
    project: Project = HERE,
    runs_dir: RunsDir = None,
    as_json: AsJson = False,
) -> None:
    """Print or merge the entry that connects an MCP client.

    --write keeps the file's other entries, and leaves alone a file that cannot be parsed. A world with several servers
    gets an entry for each; if the agent has a list of permitted servers, add each name to it.
    """
    from silo_mcp.project import client_config
    from silo_mcp.project.locate import require_size
    from silo_mcp.project.suite import Suite
    from silo_mcp.runs.store import writing_dir
    from silo_mcp.world.servers import TASK_SERVER

    if not write:
        refuse_options(context, "would have no effect without --write.", "--file")
    computer = client_config.this_computer()
    usual_file, *hidden_files = client_config.config_paths(client, project.resolve(), computer)
    suite, runs = Suite.load(env, project), writing_dir(project, runs_dir)
    # Desktop apps start servers with no PATH and from any folder. Resolving the interpreter would leave its venv.
    command = [sys.executable, "-P", "-m", "silo_mcp", "serve", "--env", env]
    command += ["--task", suite.task(task).id] if task else []
    command += ["--seed", str(seed)] if seed else []
    if task:
        require_size(env, task, suite.task(task).max_size, size)
    elif size > max((one.max_size for one in suite.tasks.values()), default=1):
        raise UsageError(f"No task of {env} has size {size}.")
    command += ["--size", str(size)] if size > 1 else []
    command += ["--reveal"] if reveal else []
    world, kept = suite.environment, narrowing(servers, tools)
    world.narrow(None, kept.get("servers"), kept.get("tools"))
    for option, names in (("--servers", kept.get("servers")), ("--tools", kept.get("tools"))):
        command += [option, ",".join(names)] if names else []
    command += ["--project", str(project.resolve()), "--runs-dir", str(runs)]
    name, path = f"silo-{env}", file or usual_file
    commands = {name: command}
    if world.names_servers:
        # Every server, so that none is left from an earlier task. The prefix spares the user's real one of that name.
        entries = {name: TASK_SERVER} | {f"{name}-{server}": server for server in world.servers}
        commands = {entry: [*command, "--server", server] for entry, server in entries.items()}
    start_from = None if file or path.exists() else next((one for one in hidden_files if one.exists()), None)
    backup = client_config.write(client, commands, path, start_from) if write else None
    needed = dict.fromkeys((Path(sys.executable), Path(silo_mcp.__file__).parent, project.resolve(), runs))
    if guarded := client_config.out_of_reach(client, needed, computer):
        print(
            f"macOS may not let Claude Desktop open {', '.join(map(str, guarded))}. If the server does not start, "
            "move them out of Documents, Desktop and Downloads and run this command again, or let the app in under "
            "System Settings > Privacy & Security > Files & Folders.",
            file=sys.stderr,
        )
    if as_json:
        print_json(client_config.entry(client, commands))
    elif not write:
        print(client_config.render(client, commands).rstrip())
    else:
        say(
            f"{', '.join(commands)} {'are' if len(commands) > 1 else 'is'} in {path}"
            + (f" (backup: {backup})." if backup else ".")
        )
        if start_from:
            say(f"The app now reads that file in place of {start_from}, whose servers and settings were copied to it.")
        say(f"Restart {client}, then say: Get your task from {name} and do it.\nRuns will be stored in {runs}.")
