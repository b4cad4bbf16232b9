"""A batch as JUnit XML, for the test tab of a CI system."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from silo_mcp.batch.statistics import Row
from silo_mcp.text import one_line, printable

_PROPERTIES = ("runId", "taskId", "seed", "trial", "reward", "terminationReason")
_HEADLINE_WIDTH = 200


class Case(Row):
    message: str
    """Why the run did not pass."""


def junit_xml(name: str, cases: Iterable[Case]) -> str:
    """One test case per run. Save the result as UTF-8."""
    runs = list(cases)
    totals = {
        "name": printable(name),
        "tests": str(len(runs)),
        "failures": str(sum(run["status"] == "fail" for run in runs)),
        "errors": str(sum(run["status"] == "error" for run in runs)),
        "time": _seconds(runs),
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, skipped="0")
    suite.extend([_test_case(name, run) for run in runs])
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _test_case(suite_name: str, run: Case) -> Element:
    # CI systems follow a test from build to build by its name, so the run id stays out of it.
    name = f"{run['taskId']} [seed {run['seed']}, trial {run['trial']}]"
    case = Element("testcase", classname=printable(suite_name), name=printable(name), time=_seconds([run]))
    properties = SubElement(case, "properties")
    for key in _PROPERTIES:
        if (value := run.get(key)) is not None:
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
