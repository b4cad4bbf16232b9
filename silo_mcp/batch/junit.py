"""A batch as JUnit XML, for the test tab of a CI system."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from silo_mcp.batch.statistics import Row
from silo_mcp.text import one_line, printable, seed_and_size

_PROPERTIES = (
    *("runId", "environment", "agent", "taskId", "seed", "size", "trial", "attempts", "reward"),
    "terminationReason",
)
_HEADLINE_WIDTH = 200


class Case(Row):
    message: str
    """Why the run did not pass."""


def junit_xml(name: str, cases: Iterable[Case], not_run: int = 0, agents: int = 1) -> str:
    """A test case for each run, in a suite for each world and, among several `agents`, agent. Save it as UTF-8.

    Trials that were not run are one case in error, so that an unfinished batch does not look green.
    """
    runs = list(cases)
    suites: dict[str, list[Case]] = {}
    for run in runs:
        world = run.get("environment", name)
        suites.setdefault(f"{world} [{run['agent']}]" if agents > 1 else world, []).append(run)
    root = Element("testsuites", _totals(name, runs, not_run))
    for suite_name, own in (suites or ({} if not_run else {name: []})).items():
        suite = SubElement(root, "testsuite", _totals(suite_name, own), skipped="0")
        suite.extend([_test_case(suite_name, run) for run in own])
    if not_run:
        suite = SubElement(root, "testsuite", _totals("batch", [], not_run), skipped="0")
        case = SubElement(suite, "testcase", classname="batch", name="every trial was run", time=_seconds([]))
        SubElement(case, "error", message=f"The batch is unfinished. Trials not run: {not_run:,}.", type="unfinished")
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _totals(name: str, runs: list[Case], not_run: int = 0) -> dict[str, str]:
    return {
        "name": printable(name),
        "tests": str(len(runs) + bool(not_run)),
        "failures": str(sum(run["status"] == "fail" for run in runs)),
        "errors": str(sum(run["status"] == "error" for run in runs) + bool(not_run)),
        "time": _seconds(runs),
    }


def _test_case(suite_name: str, run: Case) -> Element:
    # CI systems follow a test from build to build by its name, so the run id stays out of it.
    name = f"{run['taskId']} [{seed_and_size(run['seed'], run.get('size'))}, trial {run['trial']}]"
    case = Element("testcase", classname=printable(suite_name), name=printable(name), time=_seconds([run]))
    properties = SubElement(case, "properties")
    for key, value in ({key: run.get(key) for key in _PROPERTIES} | {**(run.get("usage") or {})}).items():
        if value is not None:
            SubElement(properties, "property", name=key, value=printable(str(value)))
    if run["status"] != "pass":
        message = (run.get("message") or "").replace("\r\n", "\n").strip() or "The run did not pass."
        SubElement(
            case,
            "error" if run["status"] == "error" else "failure",
            message=one_line(message.partition("\n")[0], _HEADLINE_WIDTH),
            type=printable(run.get("terminationReason") or run["status"]),
        ).text = printable(message)
    return case


def _seconds(runs: Iterable[Case]) -> str:
    return f"{sum(run.get('durationMs') or 0 for run in runs) / 1000:.3f}"
