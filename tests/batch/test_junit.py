from xml.etree.ElementTree import fromstring

from silo_mcp.batch.junit import junit_xml


def case(trial, status, **fields):
    run = {"runId": f"r{trial}", "taskId": "TASK-002", "seed": 0, "trial": trial, "status": status, "reward": 0.0}
    return run | {"terminationReason": "completed", "durationMs": 1500, "message": ""} | fields


def suite(name, cases):
    return fromstring(junit_xml(name, cases).encode("utf-8")).find("testsuite")


def test_passes_failures_and_errors_are_told_apart():
    runs = [
        case(1, "pass"),
        case(2, "fail", message="Deals moved\r\n0 of 2", terminationReason="timeout"),
        case(3, "error", message=None, durationMs=None),
    ]
    found = suite("crm", iter(runs))
    assert [found.get(key) for key in ("name", "tests", "failures", "errors", "time")] == ["crm", *"311", "3.000"]
    passed, failed, broken = found
    assert passed.attrib == {"classname": "crm", "name": "TASK-002 [seed 0, trial 1]", "time": "1.500"}
    assert [child.tag for child in passed] == ["properties"]
    assert failed.find("failure").attrib == {"message": "Deals moved", "type": "timeout"}
    assert failed.findtext("failure") == "Deals moved\n0 of 2"
    assert failed.find("properties/property[@name='runId']").get("value") == "r2"
    assert broken.findtext("error") == "The run did not pass."


def test_markup_and_escapes_stay_text():
    markup = '</failure><b a="1">&amp; ]]> [red]é😀[/red]'
    text, shown = markup + "\x1b[2J\x00\ud800\uffff", markup + r"\x1b[2J\x00\ud800\uffff"
    found = suite(text, [case(1, "fail", message=text, taskId=text, runId=text, terminationReason=text)])
    failure = found.find("testcase/failure")
    assert found.get("name") == failure.text == failure.get("message") == failure.get("type") == shown
    assert found.find("testcase").get("name").startswith(shown)


def test_every_character_leaves_the_xml_well_formed():
    text = "".join(map(chr, range(0x10100)))
    assert suite("crm", [case(1, "fail", message=text)]).findtext("testcase/failure").endswith(text[-1])


def test_an_empty_batch():
    assert suite("crm", []).get("tests") == "0"
