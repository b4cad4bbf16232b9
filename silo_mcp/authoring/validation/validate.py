"""`env validate`: load a world, check it, and audit each of its tasks."""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from silo_mcp.authoring.validation.conduct_audit import ConductAudit
from silo_mcp.authoring.validation.crashes import unwritten_tools
from silo_mcp.authoring.validation.drift import drift_findings, misfit_results
from silo_mcp.authoring.validation.findings import Finding, Findings
from silo_mcp.authoring.validation.integrity import Integrity, misfit_data, unsound_data
from silo_mcp.authoring.validation.places import Place, place_of, place_of_task
from silo_mcp.authoring.validation.plays import Play, Watcher
from silo_mcp.authoring.validation.probes import probe_tools
from silo_mcp.authoring.validation.repeatability import Digests, SecondProcess, digest_probe
from silo_mcp.authoring.validation.replaying import replay_findings
from silo_mcp.authoring.validation.report import Report
from silo_mcp.authoring.validation.shortcuts import Shortcuts
from silo_mcp.authoring.validation.sources import ignored_tasks, unrepeatable_code
from silo_mcp.authoring.validation.task_audit import TaskAudit
from silo_mcp.authoring.validation.tool_checks import count_findings, probe_findings, style_findings, unusable_tools
from silo_mcp.authoring.validation.typecheck import TypeCheck, mypy_is_installed
from silo_mcp.errors import AuthorError, UsageError
from silo_mcp.grading.task import Task
from silo_mcp.project.environment import Environment
from silo_mcp.project.locate import Location, locate
from silo_mcp.project.suite import Suite

_ELSEWHERE = "differs in a second process, with another hash seed and time zone."


def validate(
    name: str,
    project: Path,
    seeds: list[int],
    tasks: Sequence[str] = (),
    types: bool = True,
    watch: Watcher | None = None,
    size: int = 1,
) -> Report:
    """With no `tasks`, all of them. `watch` is shown each derived agent, whose `kind` says how it was derived."""
    report, findings = Report(name, seeds), Findings()
    suite = _load(locate(name, project), report.found)
    if suite is None:
        return report
    task_ids = [suite.task(task_id).id for task_id in dict.fromkeys(tasks)] or [
        task.id for task in suite.tasks.values() if task.max_size >= size
    ]
    if size > 1 and not task_ids:
        raise UsageError(f"No task of {name} has size {size}.")
    suite.size = size
    _take_waivers(suite, task_ids, findings)
    if types:
        report.types = "checked" if mypy_is_installed() else "unavailable"
    conduct = ConductAudit(suite)

    def see(play: Play) -> None:
        for watcher in filter(None, (report.count, conduct.see_play, watch)):
            watcher(play)

    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="silo-validate-")))
        second = SecondProcess(suite, task_ids, seeds, scratch)
        stack.callback(_end, second.process)
        typecheck = TypeCheck(suite, scratch) if report.types == "checked" else None
        if typecheck:
            stack.callback(_end, typecheck.process)

        integrity = Integrity(suite.environment)
        tool_digests = _check_world(suite, integrity, findings)
        audits = [TaskAudit(suite, task_id, integrity, findings, see, conduct) for task_id in task_ids]
        for audit in audits:
            audit.run(seeds)
        sound = [audit.task_id for audit in audits if audit.is_sound]
        for finding in chain(
            Shortcuts(suite, see).findings(sound), conduct.findings(saw_every_task=not tasks and size == 1)
        ):
            findings.add(finding)
        report.never_broken = conduct.never_broken
        task_digests = {audit.task_id: audit.digests for audit in audits}
        unrepeatable = _unrepeatable(suite, tool_digests, task_digests, second.digests())
        for finding in chain(unrepeatable, typecheck.findings() if typecheck else ()):
            findings.add(finding)
    chosen = {None, *task_ids}
    report.found = sorted((one for one in findings if one.task in chosen), key=lambda one: one.task or "")
    report.counts.update(_counts(suite, task_ids))
    return report


def _load(location: Location, found: list[Finding]) -> Suite | None:
    """What stops a world from loading is a finding that cannot be waived."""
    try:
        environment = Environment(location)
        found += [*misfit_data(environment), *unusable_tools(environment)]
        return None if found else Suite(environment)
    except AuthorError as error:
        found.append(Finding("load", error.message, Place(Path(error.file or location.world_dir), error.line)))
        return None


def _take_waivers(suite: Suite, task_ids: list[str], findings: Findings) -> None:
    findings.waive(suite.environment.options.waivers, None, place_of(suite.environment.world_class))
    for task_id in task_ids:
        # A task's own waivers add to those of its bases.
        for base in reversed(suite.task(task_id).__mro__):
            if waivers := vars(base).get("waivers"):
                findings.waive(waivers, task_id, place_of_task(suite, task_id))


def _check_world(suite: Suite, integrity: Integrity, findings: Findings) -> dict[str, str]:
    """Gives the digest of each tool's trial calls."""
    environment, digests = suite.environment, {}
    found = [
        *unsound_data(environment),
        *count_findings(suite),
        *style_findings(environment),
        *drift_findings(environment),
        *unwritten_tools(environment),
        *replay_findings(environment),
    ]
    found += [*unrepeatable_code(suite), *ignored_tasks(suite)]
    for probe in probe_tools(environment):
        digests[probe.tool.name] = digest_probe(probe.steps)
        found += probe_findings(environment, integrity, probe)
        found += misfit_results(probe.tool, probe.steps)
    for finding in found:
        findings.add(finding)
    return digests


def _unrepeatable(
    suite: Suite, tools: dict[str, str], tasks: dict[str, dict[int, Digests]], second: dict[str, Any]
) -> Iterator[Finding]:
    for name, digest in tools.items():
        if second["tools"].get(name) != digest:
            place = place_of(suite.environment.tools[name].function)
            yield Finding("tool.repeatable", f"What {name} gives {_ELSEWHERE}", place, name)
    for task_id, by_seed in tasks.items():
        for seed, ours in by_seed.items():
            theirs = second["tasks"][task_id].get(str(seed), {})
            if part := next((part for part in ours if ours[part] != theirs.get(part)), None):
                message, place = f"{part[0].upper()}{part[1:]} {_ELSEWHERE}", place_of_task(suite, task_id)
                yield Finding("reference.repeatable", message, place, "", task_id, [seed])


def _counts(suite: Suite, task_ids: list[str]) -> dict[str, int]:
    environment, world = suite.environment, suite.environment.world()
    return {
        "data": len(environment.blueprint.tables),
        "records": sum(len(world.table(spec.name)) for spec in environment.blueprint.tables),
        "tasks": len(task_ids),
        "tools": len(environment.tools),
        "verifiers": sum(suite.task(task_id).verify is not Task.verify for task_id in task_ids),
    }


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()
