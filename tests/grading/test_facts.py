"""Which of a task's annotated fields are its facts."""

import pytest

from silo_mcp import Task


class Tender(Task):
    difficulty: str = "hard"
    offers: list[int]


def test_a_fact_may_share_its_name_with_a_setting_that_the_task_leaves_alone():
    assert Tender(offers=[3, 4]).dump_facts() == {"offers": [3, 4]}
    assert (Tender.offers, Tender.difficulty) == (None, "hard")


def test_notes_that_are_no_text_are_refused_before_a_run_holds_them():
    with pytest.raises(AttributeError):
        Task().fill(None)
