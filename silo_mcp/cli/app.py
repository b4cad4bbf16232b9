"""The command tree, and the options and output that commands share."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from silo_mcp import __version__
from silo_mcp.errors import UsageError
from silo_mcp.text import one_line, printable

_ORDER_OF_USE = [
    *("serve", "run", "config", "list", "runs", "show", "trace", "diff", "report", "view", "compare", "replay"),
    *("regrade", "export", "init", "env", "task", "tool", "data"),
]


class _Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        listed = [name for name in _ORDER_OF_USE if name in self.commands]
        return listed + sorted(self.commands.keys() - listed)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        groups = [name for name, group in self.commands.items() if args[0] in getattr(group, "commands", ())]
        if groups and args[0] not in self.commands:
            meant = " or ".join(f"'{group} {args[0]}'" for group in groups)
            raise UsageError(f"No such command '{args[0]}'. Did you mean {meant}?")
        return super().resolve_command(ctx, args)


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Of an option that takes one value and is given two, the parser would keep the last in silence."""
        given = self.make_parser(ctx).parse_args(list(args))[2]
        for option in given:
            if given.count(option) > 1 and not option.multiple and not getattr(option, "is_flag", False):
                raise UsageError(f"{option.opts[0]} is given {given.count(option)} times, but takes one value.")
        return super().parse_args(ctx, args)


class _Typer(typer.Typer):
    def command(self, name: str | None = None, **settings: Any) -> Any:
        settings.setdefault("cls", _Command)
        return super().command(name, **settings)


def given_options(context: typer.Context) -> list[str]:
    """The options that are on the command line, even with their default values."""
    sources = ((option.opts[0], context.get_parameter_source(option.name or "")) for option in context.command.params)
    return [name for name, source in sources if name.startswith("-") and source and source.name == "COMMANDLINE"]


def refuse_options(context: typer.Context, why: str, *names: str, all_but: Collection[str] | None = None) -> None:
    """Refuse options that would have no effect. `why` follows their names, as in "cannot go with --attach"."""
    given = given_options(context)
    if refused := [name for name in given if (name in names if all_but is None else name not in all_but)]:
        raise UsageError(f"{', '.join(refused)} {why}")


def _group(help: str) -> typer.Typer:
    return _Typer(
        cls=_Commands,
        help=help,
        no_args_is_help=True,
        rich_markup_mode=None,  # Plain help keeps Rich out of start-up.
        pretty_exceptions_enable=False,
        add_completion=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )


app = _group("Drop any agent into a simulated business, and grade what it did to the world.")
env_app = _group("List and validate worlds.")
task_app = _group("List, show and add tasks.")
tool_app = _group("List, show, call, add, import and record tools.")
data_app = _group("List, show and import a world's records.")
for _name, _commands in {"env": env_app, "task": task_app, "tool": tool_app, "data": data_app}.items():
    app.add_typer(_commands, name=_name)

Env = Annotated[str, typer.Option("--env", metavar="WORLD", help="The world; `env list` shows them.")]
Project = Annotated[Path, typer.Option("--project", metavar="DIR", help="The folder that holds worlds/ and tasks/.")]
RunsDir = Annotated[
    Path | None,
    typer.Option("--runs-dir", metavar="DIR", help="Where runs are kept. Default: SILO_RUNS_DIR, or .silo/runs."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
Seed = Annotated[
    int, typer.Option("--seed", min=0, max=2**53, metavar="N", help="The variant of the task; 0 is plain.")
]
Size = Annotated[
    int,
    typer.Option("--size", min=1, metavar="N", help="How much work a task with sizes sets up; each step doubles it."),
]
StartOf = Annotated[str | None, typer.Option("--task", metavar="ID", help="Start from this task's situation.")]
HERE = Path()
MOST_SEEDS = 1_000_000


def _print_version(asked: bool) -> None:
    if asked:
        print(f"silo-mcp {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def parse_seeds(text: str, what: str = "seeds", example: str = "0-49") -> list[int]:
    """`0-49`, `7` or `0,3,10-12`. Sizes are written likewise."""
    seeds: dict[int, None] = {}
    for item in text.replace("–", "-").split(","):
        low, dash, high = (part.strip() for part in item.partition("-"))
        bounds = (low, high if dash else low)
        if not all(bound.isascii() and bound.isdigit() and len(bound) < 16 for bound in bounds):
            raise UsageError(f"--{what} takes a range such as {example}, not '{one_line(text)}'.")
        span = range(int(bounds[0]), int(bounds[1]) + 1)
        if not 0 < len(span) <= MOST_SEEDS - len(seeds):
            raise UsageError(f"--{what} must go from low to high and name at most {MOST_SEEDS:,} {what}.")
        seeds |= dict.fromkeys(span)
    return list(seeds)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def say(text: str = "") -> None:
    print(printable(text))


def print_table(rows: list[list[str]]) -> None:
    """Aligned columns, the first row being the headings."""
    cells = [[one_line(cell, 110) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
