"""On Windows, a program that has a run's file open can keep others from replacing it."""

from contextlib import closing

from silo_mcp.runs.folder import read_outline
from tests.agents.batches import TASK, batch, write_agent
from tests.mishaps import SOUND, graded_once, windows
from tests.serving import RawStdio
from tests.support import read_json


def test_a_reader_that_holds_the_header_does_not_delay_the_verdict(runs_dir):
    with RawStdio(runs_dir, *SOUND) as server:
        run_id = server.call("get_task")["runId"]
        server.call("mark")
        with (runs_dir / run_id / "run.json").open("rb"):
            server.call("submit_answer", answer="Done.")
            assert graded_once(runs_dir, run_id) == ("pass", "completed")
    assert read_json(runs_dir / run_id / "run.json")["terminationReason"] == "completed"
    assert not list((runs_dir / run_id).glob(".*"))


def test_nor_does_it_stop_a_batch(tmp_path):
    code = """
    held = []

    async def agent(call_tool):
        held.extend(file.open("rb") for file in Path(os.environ["SILO_RUNS_DIR"]).glob("*/run.json"))
        assert held
        for move in MOVES:
            await call_tool("reassign_deal", move)
    """
    assert batch(*TASK, "--agent", write_agent(tmp_path, code), "--share-workers")["passed"] == 1


@windows
def test_a_header_that_is_locked_against_writing_is_read_from_the_trace(runs_dir):
    import win32file

    with RawStdio(runs_dir, *SOUND) as server:
        run_id = server.call("get_task")["runId"]
        server.call("mark")
        how = win32file.GENERIC_READ, win32file.FILE_SHARE_READ, None, win32file.OPEN_EXISTING, 0, None
        with closing(win32file.CreateFile(str(runs_dir / run_id / "run.json"), *how)):
            server.call("submit_answer", answer="Done.")
            assert graded_once(runs_dir, run_id) == ("pass", "completed")
    assert read_json(runs_dir / run_id / "run.json")["terminationReason"] is None
    assert read_outline(runs_dir / run_id)[0]["terminationReason"] == "completed"
