import pytest

from silo_mcp import (
    Call,
    InvalidState,
    Record,
    Table,
    World,
    expect_added,
    expect_field,
    expect_values,
    goal_each,
    load_world,
    require_status,
    reword,
)
from silo_mcp.grading.solution import CallFailed


class Memo(Record, prefix="MEMO"):
    title: str
    text: str = ""
    status: str = "draft"


class Office(World):
    memos: Table[Memo]


@pytest.fixture
def memos():
    rows = [
        Memo(id="MEMO-001", title="Travel abroad", text="Up to $60.", status="sent"),
        Memo(id="MEMO-002", title="Travel", text="Meals up to $60, hotels up to $600."),
    ]
    return Office(memos=rows).fork().memos


def test_goal_each_names_what_is_left(memos):
    check = goal_each("Sent", iter(memos), lambda memo: memo.status == "sent", what="sent")
    assert (check.done, check.of, check.about) == (1, 2, (memos["MEMO-002"],))
    assert check.detail == "1 of 2 sent; not MEMO-002"


def test_goal_each_refuses_what_is_only_truthy(memos):
    with pytest.raises(TypeError, match="needs True or False"):
        goal_each("Sent", memos, lambda memo: memo.status)


def test_expect_values_tells_a_missing_key_from_none():
    check = expect_values("Paid", {"a": 1, "b": 2, "c": None, "d": None}, {"a": 1, "b": 3, "d": None, "e": 5})
    assert check.detail == "2 of 4 are right; b is 3, expected 2; c is missing, expected None"


def test_expect_field_gives_each_record_its_own_value(memos):
    expected = {"MEMO-001": "sent", "MEMO-002": "filed"}
    check = expect_field("Filed", memos, "status", expected)
    assert (check.done, check.of, check.about) == (1, 2, (memos["MEMO-002"],))
    memos.update("MEMO-002", status="filed")
    assert expect_field("Filed", memos, "status", expected).passed
    memos.remove("MEMO-001")
    assert "MEMO-001 is missing" in expect_field("Filed", memos, "status", expected).detail


def test_expect_added_counts_only_new_records(memos):
    def check():
        return expect_added("Written", memos, status="sent")

    assert (check().passed, check().detail) == (False, "no memo was added, expected one with status sent")
    memos.add(title="First try")
    assert (check().passed, check().detail) == (False, "MEMO-003 status is draft, expected sent")
    memos.add(title="Second try", status="sent")
    assert check().passed


def test_reword_changes_only_the_record_named(memos):
    reword(memos, "$600", "$450", title="Travel")
    reword(memos, "abroad", "by air", field="title", status="sent")
    assert [(memo.title, memo.text) for memo in memos] == [
        ("Travel by air", "Up to $60."),
        ("Travel", "Meals up to $60, hotels up to $450."),
    ]


@pytest.mark.parametrize(("old", "count"), [("$60", 2), ("$75", 0)])
def test_reword_refuses_words_that_do_not_occur_once(memos, old, count):
    with pytest.raises(LookupError, match=f"MEMO-002 says .* {count} times"):
        reword(memos, old, "$80", title="Travel")
    assert memos.changed() == []


def test_require_status_says_what_would_do(memos):
    draft = memos["MEMO-002"]
    assert require_status(draft, "sent", "draft") is draft
    with pytest.raises(InvalidState, match="MEMO-002 is draft; this needs it to be sent or filed"):
        require_status(draft, "sent", "filed")


def test_find_takes_the_exact_match_and_no_near_one():
    call = Call(load_world("crm").call)
    name = call("list_accounts")["results"][0]["name"]
    assert call.find("list_accounts", name=name)["name"] == name
    assert call.all("list_accounts", query=name[:-1])
    with pytest.raises(CallFailed, match="0 results"):
        call.find("list_accounts", name=name[:-1])


def test_every_call_of_a_solution_goes_through_attempt():
    made = []

    class Logged(Call):
        def attempt(self, tool, /, **arguments):
            made.append(tool)
            return super().attempt(tool, **arguments)

    call = Logged(load_world("crm").call)
    call("list_accounts")
    call.all("list_users")
    assert made == ["list_accounts", "list_users"]
