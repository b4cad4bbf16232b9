"""The Python API collects garbage less often while it works, and leaves its caller's settings as they were."""

import gc
import threading
import weakref

import pytest

from silo_mcp import open_run


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture(autouse=True)
def usual_settings():
    threshold = gc.get_threshold()
    gc.set_threshold(700)
    yield
    gc.set_threshold(*threshold)
    gc.enable()


def run_with(verify, monkeypatch):
    run = open_run("crm", "TASK-002", store=False)
    monkeypatch.setattr(run.suite.task(run.task_id), "verify", verify)
    return run


@pytest.mark.parametrize(("is_on", "threshold"), [(True, 123), (False, 123), (True, 0), (True, 900_000)])
def test_the_callers_settings_outlast_a_verifier_that_raises(is_on, threshold, monkeypatch):
    (gc.enable if is_on else gc.disable)()
    gc.set_threshold(threshold)
    assert "ZeroDivisionError" in run_with(lambda *_: 1 / 0, monkeypatch).finish().error
    assert (gc.isenabled(), gc.get_threshold()[0]) == (is_on, threshold)


def test_garbage_is_collected_while_a_verifier_hangs_on_another_thread(monkeypatch):
    began, released = threading.Event(), threading.Event()

    def hang(*_):
        began.set()
        released.wait()
        return []

    grading = threading.Thread(target=run_with(hang, monkeypatch).finish)
    grading.start()
    try:
        assert began.wait(60)
        first = weakref.ref(Cycle())
        for _ in range(200_000):
            Cycle()
        assert first() is None
    finally:
        released.set()
        grading.join()
    assert gc.get_threshold()[0] == 700
