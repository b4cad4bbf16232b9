import json
import re
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from silo_mcp import open_run
from silo_mcp.grading.answers.parts import (
    AskChoice,
    AskDate,
    AskMoney,
    AskNumber,
    AskPercent,
    AskRecord,
    AskRecords,
    instruction,
)
from silo_mcp.grading.answers.reading import Unreadable, closing_line, read_answer
from silo_mcp.grading.scoring import FIRM_ANSWER

TABLES = {
    "users": {
        "USR-001": "Dana Kim",
        "USR-002": "Dana Kimball",
        "USR-003": "Priya Nair",
        "USR-004": "José Álvarez",
        "USR-005": "Sam Lee",
        "USR-006": "Sam Lee",
        "USR-007": "Will O'Brien",
    },
    "accounts": {
        "ACC-1": "Acme Corp",
        "ACC-2": "Acme Corp EMEA",
        "ACC-3": "The Total Deal Co",
        "ACC-4": "Studio 54",
        "ACC-10": "Smith & Sons, Inc.",
        "ACC-11": "Globex - Platform Renewal",
        "ACC-12": "Globex - Support Plan",
    },
    "tickets": {"4": "", "17": "", "101": ""},
}
MONEY, NUMBER, PERCENT = AskMoney("the total", to=1), AskNumber("how many"), AskPercent("the rate")
USER, USERS, ACCOUNT = AskRecord("the rep", "users"), AskRecords("the reps", "users"), AskRecord("it", "accounts")
STATUS = AskChoice("the status", ["paid", "partially_paid", "not paid", "void"])
YES_NO = AskChoice("whether", ["yes", "no"])
DAY = AskDate("the day")
MINUTES = AskNumber("the business minutes left")
CASES = (Path(__file__).parents[1] / "cases" / "answers.jsonl").read_text(encoding="utf-8").splitlines()
# Model-labelled answers to the bundled questions, at seed 0.
QUESTIONS = json.loads((Path(__file__).parents[1] / "cases" / "questions.json").read_text(encoding="utf-8"))


def read(text, *parts):
    """The value of a lone part, the values of several, or None if the text is unreadable."""
    try:
        values = tuple(read_answer(text, {str(i): part for i, part in enumerate(parts)}, TABLES.__getitem__).values())
    except Unreadable:
        return None
    return values if len(parts) > 1 else values[0]


def misread(parts, expected, texts):
    parts = parts if isinstance(parts, list) else [parts]
    return {text: value for text in texts if (value := read(text, *parts)) != expected}


def spellings(block):
    """One text between each pair of bars or line ends; a pilcrow is a line break."""
    return [text.strip().replace("¶", "\n") for line in block.strip().splitlines() for text in line.split(" | ")]


@pytest.mark.parametrize("case", [json.loads(case) for case in CASES], ids=lambda case: case["text"][:40])
def test_marked_cases(case):
    value = read(case["text"], MONEY)
    verdict = "unreadable" if value is None else "correct" if MONEY.accepts(value, case["expectedUsd"]) else "wrong"
    assert verdict == case["verdict"]


def test_the_last_answer_line_is_found_in_any_markup():
    labelled = spellings("""
        **Answer:** $5 | **Answer**: $5 | ## Final answer: $5 | > answer: $5 | ANSWER:$5 | __Answer__: _$5_
        Answer:¶¶$5¶It was $7 before. | So that is it. Answer: $5 | `Answer: $5` | - **Final Answer: $5**
        ### Answer¶$5 | Answer - $5 | Answer: 5.00¶Answer: $5 | {"answer": 5} | Answer (USD): 5 | Answer：＄５
        Answer:¶```text¶$5¶``` | Answer:¶- $5 | <answer>$5</answer> | Answer: ~~$6~~ $5 | Answer: <$5>
        Answer: $5¶Wrong answer: $6 | **Answer**¶¶$5 | Answer: the total is:¶$5 | ✅ Answer: $5 ✅
    """)
    assert not misread(MONEY, 5, [f"First I got $9.\r\n{text}" for text in labelled])


def test_amounts():
    texts = spellings(r"""
        \$507{,}500 | $\boxed{507500}$ | $$\boxed{\$507{,}500}$$ | \(\boxed{\text{USD } 507\,500}\) | $507,500$
        US$507,500 | US$ 507,500 | 507,500 USD | 507500USD | USD507500 | USD $507,500 | 507,500 dollars | $ 507,500
        507.5K | $0.5075M | 507.5 thousand dollars | $0.5075 million | 5.075e5 | 507'500 | 507’500.00 | 507 500
        507.500,00 | 507 500,00 $ | 5,07,500 | 5.075 lakh | - $507,500 | * $507,500 | Total - $507,500 | ~$507,500
        The total ($507,500) is weighted | the total—$507,500—is weighted | $507,500 (47.7% of the pipeline)
        $507,500 (€470,000) | 507,500 in Q1 FY26 | 507500 for #123 at 10:30 on 16 March 2026 | +$507,500
        five hundred and seven thousand five hundred dollars | $507,500 or $507.5k | $507,500 - 40 deals
        The deals add up to $507,500. | $507,500 over 40 deals | 507,500 (USD) | 507500 at 35% | $507,500/month
        Deals that are not closed total $507,500 | 507,500 for the 2026 pipeline | $507,500 in March 2026
        40 deals: $507,500 | 40 deals - $507,500 | $507,500 40 deals | 507_500 | -> $507,500 | Total=507500
        507,500 USD (40 deals) | 507,500 dollars 40 deals | $507,500, or 47.7% of the pipeline
    """)
    assert not misread(MONEY, 507500, [*texts, "507\u202f500\u00a0USD", "507\u2009500", "$507,\u200b500"])


def test_negative_amounts():
    texts = spellings("""
        -$500 | $-500 | −$500 | − 500 | –500 | ($500) | $(500) | (500.00) | The net is ($500). | USD -500 | -500 USD
        minus $500 | negative 500 dollars | 500- | Answer: - $500 | **-$500** | -**$500** | - -$500 | -$0.5k
        (USD 500) | -USD 500 | $(500.00) USD | Net: (500) USD
    """)
    assert not misread(MONEY, -500, texts)


def test_hedged_and_foreign_amounts_are_unreadable():
    texts = spellings("""
        $500-600 | $500–$600 | 500 to $600 | between $500 and 600 | $500 or 600 | 600 or $500 | $500, maybe 600
        not $500 | It isn't $500 | I don't think it is $500 | $500 is wrong | at least $500 | >$500 | <$500 | $500+
        $500 or more | $500 ± 50 | €500 | 500 EUR | $500 CAD | C$500 | 500 euros | 500% | 500 Canadian dollars
        Answer: $500¶or $600 | Answer: $500 or Answer: $600 | $5,00,0 | 1e999999 | $500x2y | USR-500 | $500/600
        $500 * 2 | Answer: ¶ | anything but $500 | $500 or €700 | $500 - 600 | 500 rupees | ¥500 | 500 PHP | 500円
    """)
    assert not misread(MONEY, None, texts)


def test_other_currencies():
    assert not misread(AskMoney("it", currency="EUR"), Decimal("1234.5"), ["€1.234,50", "1 234,5 € ($9)", "1234.5"])
    assert read("ISK 12 ($1)", AskMoney("it", currency="ISK")) == 12
    assert read("12 dollars and 50 cents", MONEY) == Decimal("12.5")


def test_numbers():
    texts = spellings("""
        3 | three | Three deals. | 3.0 | 3 (three) | 3 deals worth $500 | 3. That is all.
        The one with most has 3 | 3 in 2026 | 3 as of March 16, 2026 at 3:45 pm | USR-001 has 3 in Q1 2026
        3 in the 30-day window | 3 by the 16th | 3 as of 3/16 | There are 3 deals that are not closed | 3 B2B deals
        3 (OPP-1, OPP-2, OPP-7) | 3 may be stalled | 3 as of 2026-03-16T09:00:00Z | 3 on 03/04/2026 | 3 months
        Dana is one of the reps with 3 | 3 in v2.1 | 3days | 3 deals since 5pm
    """)
    assert not misread(NUMBER, 3, texts)
    assert not misread(NUMBER, 1, ["one", "Only one deal is stalled.", "Answer: One."])
    assert not misread(NUMBER, 0, ["none", "zero", "There are no stalled deals."])
    assert not misread(NUMBER, 2026, ["2026", "a total of 2026", "2,026", "two thousand and twenty-six"])
    assert not misread(NUMBER, 2_005_000, ["two million five thousand", "2.005M", "2.005.000"])
    hedged = "3 or 4 | 3-4 | 3 of 12 | 3/4 | more than 3 | $3 | 3% | the 3rd | that one | in 2026 | 3½ | I have no idea"
    assert not misread(NUMBER, None, [*spellings(hedged), "two thirds", "three or four", "3 or several"])


def test_percentages():
    texts = r"42.5% | 42.5 % | 42,5 % | 42.5 percent | 42.5 per cent | 42.5pct | 42.5 | 42.5% (17 of 40) | $42.5\%$"
    assert not misread(PERCENT, Decimal("42.5"), [*spellings(texts), "forty-two point five percent", "17/40 = 42.5%"])
    assert not misread(PERCENT, None, ["40-42.5%", "$42.5", "42.5% or 43%", "under 42.5%"])


def test_dates():
    texts = spellings("""
        2026-03-16 | 2026/3/16 | March 16, 2026 | 16th Mar 2026 | Monday, the 16th of March, 2026 | Mar. 16th 2026
        03/16/2026 | 16.03.2026 | 16-Mar-26 | 2026-03-16T10:00:00Z | 2026‑03‑16 | 2026-03-16 (March 16, 2026)
        2026-03-16, in 4 days | Monday, March 16 (2026-03-16) | OPP-12 - March 16, 2026
    """)
    assert not misread(DAY, date(2026, 3, 16), texts)
    unclear = spellings("""
        03/04/2026 | March 16 | March 2026 | 2026-02-30 | 2026-03-16 or 2026-03-17 | 15-16 March 2026
        March 16-17, 2026 | before 2026-03-16 | not 2026-03-16 | March 15 or March 16, 2026
    """)
    assert not misread(DAY, None, unclear)


def test_choices():
    assert not misread(STATUS, "partially_paid", ["Partially paid", "It is PARTIALLY_PAID.", "partially-paid"])
    assert read("It is not paid", STATUS) == "not paid"
    assert not misread(STATUS, None, ["unpaid", "paid or void", "not void", "it isn't paid", "paid/void", "non-void"])
    assert not misread(YES_NO, "yes", ["Yes", "Yes, there are no blockers.", "**YES** it is"])
    assert not misread(YES_NO, "no", ["No.", "No, it is not.", "no because it is late", "No it is not"])
    assert read("I have no idea", YES_NO) is None
    assert read("31–60 days", AskChoice("the bucket", ["1-30", "31-60", "61+"])) == "31-60"


def test_records():
    texts = spellings("""
        USR-001 | usr-001 | USR001 | Dana Kim | dana kim | Kim | Dana Kim's deals | Dana Kim (USR-001) | Kim, Dana
        USR-001 (Dana) | It will be Dana Kim | Will do. The rep is Dana Kim. | DANA KIM | Ms. Kim | D. Kim
        Dana Kim, Account Executive | Dana Kim, who owns OPP-003 | Dana Kim or USR-001
    """)
    assert not misread(USER, "USR-001", texts)
    assert not misread(USER, "USR-002", ["Dana Kimball", "kimball"])
    assert not misread(USER, "USR-004", ["Jose Alvarez", "José", "it is jose", "Jose\u0301’s"])
    assert not misread(USER, "USR-006", ["Sam Lee (USR-006)", "USR-006 - Sam Lee"])
    assert not misread(USER, "USR-007", ["Will", "O’Brien", "will o'brien"])
    unclear = spellings("""
        Dana | Sam Lee | Priya Smith | Bob Nair | Dana Kim or Priya | Priya or Bob | not Priya | Dana Kim (USR-003)
        USR-0011 | USR-001-2 | USR-001 or USR-099 | none | Priya, tied with Sam | Priya Kim | I will look
        Priya Nair is not the one | priya smith | Priya K. | Priya Nair and Bob Jones
    """)
    assert not misread(USER, None, unclear)


def test_look_alike_and_everyday_names():
    assert not misread(ACCOUNT, "ACC-1", ["Acme Corp", "The deal with the top total is Acme Corp.", "ACC-1"])
    assert not misread(ACCOUNT, "ACC-2", ["Acme Corp EMEA", "Acme EMEA", "Acme Corp (EMEA)"])
    assert not misread(ACCOUNT, "ACC-10", ["ACC-10", "Smith and Sons", "Smith & Sons, Inc."])
    assert not misread(ACCOUNT, "ACC-11", ["Globex renewal", "Globex – Platform Renewal", "ACC-11 (Globex)"])
    assert not misread(ACCOUNT, None, ["Acme", "Acme Corp APAC", "Globex", "I found the total of the deal.", "54"])
    assert not misread(AskRecord("it", "tickets"), "17", ["17", "#17", "Ticket 17, with 4 replies"])


def test_sets():
    texts = spellings("""
        USR-001, USR-003 | Priya and Dana Kim | ["USR-003", "USR-001"] | Dana Kim (USR-001); Priya Nair (USR-003)
        Answer:¶- Dana Kim¶- Priya Nair¶¶José was close. | Answer:¶1. Kim¶¶2. Nair | USR-001 USR-003 | Kim & Nair
        Answer: these two:¶USR-001¶USR-003 | Dana Kim (OPP-1), Priya Nair (OPP-2) | Kim, Nair, and no one else
        2 reps: Dana Kim, Priya Nair | Dana Kim Priya Nair
    """)
    assert not misread(USERS, {"USR-001", "USR-003"}, texts)
    assert not misread(USERS, set(), ["none", "Answer: None.", "[]", "No reps qualify.", "nobody", "None of them"])
    assert read("Priya and Will have none of their deals open", USERS) == {"USR-003", "USR-007"}
    assert read("Sam Lee (USR-005), Sam Lee (USR-006)", USERS) == {"USR-005", "USR-006"}
    unclear = spellings("""
        USR-001 or USR-003 | USR-001, USR-099 | USR-001, OPP-002 | Dana Kim, Bob Jones | USR-001, 003 | Kim, Sam Lee
        Kim and possibly Nair | Kim, Nair? | USR-001 to USR-003 | everyone except Kim | Kim but not Nair
        none, or Kim | None. Kim came close. | USR-005 and Sam Lee | I have no access | Dana Kim, bob jones
        I have no results | No records could be loaded | USR-001/USR-003 | USR-001 – USR-003 | Kim and others
        I made no changes | Kim, Nair, etc.
    """)
    assert not misread(USERS, None, ["", *unclear])


def test_parts_of_different_kinds_come_in_any_order():
    texts = ["Priya Nair; 4", "4; USR-003", "Priya Nair, with 4 stalled deals", "Answer:\n- Rep: Priya\n- Deals: four"]
    assert not misread([USER, NUMBER], ("USR-003", 4), [*texts, "Priya Nair (4)", "Priya Nair - 4", "Priya Nair 4"])
    assert not misread([USER, NUMBER], None, ["Priya Nair", "Priya; 4 or 5", "Priya; 4; Kim; 3"])
    assert not misread([ACCOUNT, NUMBER], ("ACC-4", 120), ["Studio 54 has 120", "Studio 54; 120"])
    assert not misread([NUMBER, MONEY], (4, 500), ["4; 500", "$500 across 4 deals", "4 - $500", "4 / $500"])
    assert read("17; 4", AskRecord("it", "tickets"), NUMBER) == ("17", 4)
    assert read("none; 0", USERS, NUMBER) == (set(), 0)
    assert read("Kim, Nair; 2; 2026-03-16", USERS, NUMBER, DAY) == ({"USR-001", "USR-003"}, 2, date(2026, 3, 16))
    assert read("Acme Corp, owned by Priya", USER, ACCOUNT) == ("USR-003", "ACC-1")


def test_like_parts_are_told_apart_by_order():
    assert not misread([MONEY, MONEY], (5, 7), ["$5; $7", "$5 and $7", "5, $7", "$5 ($5.00); $7", "$5 / $7"])
    assert not misread([MONEY, MONEY], None, ["$5", "$5 or $7", "$5, $7, $9", "$5 or $6; $7", "$5-$7"])
    assert read("5; 5", NUMBER, NUMBER) == (5, 5)
    assert read("from Dana Kim (USR-001) to Priya", USER, USER) == ("USR-001", "USR-003")
    assert read("Dana Kim (USR-001)", USER, USER) is None
    assert read("none; Kim, Nair", USERS, USERS) == (set(), {"USR-001", "USR-003"})


def test_the_message_gives_the_cause_and_the_form():
    with pytest.raises(Unreadable, match=r'"Sam Lee" fits more than one record.*`Answer: <the rep, by name or id>`'):
        read_answer("Sam Lee", {"rep": USER}, TABLES.__getitem__)


def test_the_examples_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "answers.md").read_text(encoding="utf-8")
    parts = {"money": MONEY, "number": NUMBER, "percent": PERCENT, "date": DAY, "record": USER, "records": USERS}
    parts["minutes"] = MINUTES
    rows = re.findall(r"^\| (\w+) \| `(.+)` \| (.+) \|$", manual, re.MULTILINE)
    assert len(rows) > 15
    for kind, text, reading in rows:
        value = read(text, parts[kind])
        assert ("unreadable" if value is None else parts[kind].show(value)) == reading, text
    example = {}
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], example)
    assert instruction(example["asks"]) in manual


def test_closing_line():
    assert closing_line("Working.\r\n Answer: 5 \n\n") == "Answer: 5"
    assert closing_line(" \n") == ""


def test_a_bare_number_does_not_stand_in_for_an_amount_in_another_currency():
    assert not misread(MONEY, None, ["€500 across 40 deals", "40 deals, 500 EUR"])
    assert read("$540 (€500) across 40 deals", MONEY) == 540


def test_a_figure_split_after_its_comma_is_unreadable():
    assert not misread(MONEY, None, ["$507, 500", "507, 500 USD", "$507, 500.00", "$507 ,500", "$1,507, 500 in all"])
    assert read("$507, 120 deals", MONEY) == 507
    assert read("$507, 500", MONEY, NUMBER) == (507, 500)


def test_brackets_make_an_amount_negative_but_not_a_count():
    assert read("Priya Nair; (4)", USER, NUMBER) == ("USR-003", 4)
    assert read("Priya Nair; (4)", USER, MONEY) == ("USR-003", -4)
    assert read("Priya Nair; (4.5)", USER, NUMBER) == ("USR-003", Decimal("-4.5"))


@pytest.mark.parametrize("question", QUESTIONS)
def test_answers_to_the_bundled_questions(question):
    right, wrong = QUESTIONS[question]["right"], QUESTIONS[question]["wrong"]
    statuses = {text: open_run(*question.split(), store=False).finish(text).status for text in right + wrong}
    assert statuses == dict.fromkeys(right, "pass") | dict.fromkeys(wrong, "fail")


def test_a_bare_figure_that_leads_is_not_outranked_by_a_marked_one():
    texts = ["3,120.00 (of which $2,551.00 is on hold)", "3120, with $2,551 on hold", "the total is 3,120; $9 is held"]
    assert not misread(MONEY, 3120, [f"Answer: {text}" for text in texts])
    assert read("Answer: 312, and $255 is on hold", MONEY) == 312
    assert not misread(MONEY, None, [*texts, "40 (USD 507,500)"])


def test_a_count_may_be_given_over_its_whole():
    assert not misread(NUMBER, 4, ["Answer: 4/11 deals", "Answer: **4/11 open deals** are stalled"])
    assert not misread(NUMBER, None, [f"Answer: {text}" for text in ["4/5 deals", "4/11", "1/4 hours", "4/2 deals"]])
    assert read("Answer: $500; 4/11 deals", MONEY, NUMBER) == (500, 4)
    assert read("Answer: 500/900 dollars", MONEY) is None


def test_answer_lines_must_agree():
    assert not misread(MONEY, None, ["Answer: $8\nAnswer: $5", "Answer: $8\nFinal answer: $5", "Answer: $5\n" * 21])
    assert not misread(MONEY, 5, ["Answer: see below\nAnswer: $5", "Answer: $5.20\nAnswer: $5"])


@pytest.mark.parametrize(
    ("part", "right", "wrong"),
    [
        (MINUTES, ["5", "5 min", "5m", "5 business-hour minutes"], ["5 hours", "5h", "5 (days)", "5 tickets"]),
        (AskNumber("how many", unit="deals"), ["5 deals", "5 opportunities"], ["5 days", "$5"]),
        (AskNumber("how many deals closed in the last 30 days"), ["5 deals"], ["5 days"]),
        (AskNumber("the sales cycle in days"), ["5 working days"], ["5 weeks"]),
        (NUMBER, ["5 deals", "5 days"], ["5%"]),
    ],
)
def test_a_number_must_be_in_its_parts_unit(part, right, wrong):
    assert not misread(part, 5, [f"Answer: {text}" for text in right])
    assert not misread(part, None, [f"Answer: {text}" for text in wrong])


def test_asides_to_sets_and_choices():
    two = ["Kim, Nair (José came close)", "Kim, Nair; José came close", "Kim — 4 are late; Nair — 3 are late"]
    assert not misread(USERS, {"USR-001", "USR-003"}, [f"Answer: {text}" for text in [*two, "Kim; Nair is late too"]])
    assert not misread(USERS, set(), ["Answer: None. Kim came close.", "Answer: none (Kim is nearest)"])
    assert not misread(USERS, None, ["Answer: Kim (maybe José)", "Answer: Kim (and José)", "Answer: Kim, Bob Jones"])
    assert read("Answer: paid (it was void)", STATUS) == "paid"
    assert not misread(STATUS, None, ["Answer: paid, no wait, void", "Answer: paid and void"])


def test_an_amount_and_a_count_may_swap_places():
    assert not misread([MONEY, NUMBER], (500, 4), ["Answer: 4; $500", "Answer: 500; 4 deals at $125", "4 deals, $500"])


def test_an_aside_that_gives_another_value_for_what_is_asked_is_unreadable():
    free = AskNumber("how many units are available")
    again = ["12 on hand, but none available", "12 on hand (0 available)", "12 in stock; nothing is free"]
    assert not misread(AskNumber("how many units"), None, [f"Answer: {text}" for text in again])
    assert not misread(free, None, [f"Answer: {text}" for text in [*again, "12 on hand, 5 available"]])
    apart = ["12 (5 available in Reno)", "12, none of which are reserved", "12 available (20 on hand)"]
    assert not misread(free, 12, [f"Answer: {text}" for text in apart])
    assert read("Answer: 0, as nothing is available", free) == 0
    with pytest.raises(Unreadable, match='beside "12" it seems to give another value for how many units are'):
        read_answer(f"Answer: {again[0]}", {"free": free}, TABLES.__getitem__)


def test_another_value_is_seen_in_any_case_and_on_the_next_line():
    free = AskNumber("how many units are available")
    again = ["12 On Hand, 0 Available", "12 ON HAND (AVAILABLE: 0)", "On Hand 12, Available 0", "12 held | 0 available"]
    below = ["12 on hand\nNone available", "12 on hand\n\n- Available: 0", "12 on hand\nOf those, 5 are available."]
    assert not misread(free, None, [f"Answer: {text}" for text in [*again, *below]])
    apart = [
        "12 On Hand, 0 Reserved",
        "12 Units (Reno: 0 Available)",
        "12\nNone available in Reno.",
        "12\n12 available",
    ]
    assert not misread(free, 12, [f"Answer: {text}" for text in [*apart, "12\nIn Reno:\n0 available"]])


def test_a_zero_for_something_else_takes_nothing_back():
    units = [
        "12 in total, but nothing is on order",
        "12 right now, but 200 more are due",
        "12 here; Dana has 0 available",
    ]
    assert not misread(AskNumber("how many units are available"), 12, [f"Answer: {text}" for text in units])
    owed = ["$12 remaining (no credit has been received yet)", "$12 this quarter, but no deals have closed"]
    assert not misread(AskMoney("the credit to ask for"), 12, [f"Answer: {text}" for text in owed])


def test_an_aside_about_another_subject_keeps_to_it_until_the_sentence_ends():
    free, overdue = AskNumber("how many units are available"), AskMoney("the overdue amount")
    units = ["12 (Reno: 40 on hand, 0 available)", "12 in all. Reno has 40 on hand, but none available."]
    assert not misread(free, 12, [f"Answer: {text}" for text in units])
    again = ["12 on hand (Reno has 5), but none available", "12 On Hand, 12 Reserved, 0 Available"]
    assert not misread(free, None, [f"Answer: {text}" for text in again])
    owed = ["$12. The other invoices are current, with nothing overdue.", "$12 across 5 invoices, 3 of them overdue"]
    assert not misread(overdue, 12, [f"Answer: {text}" for text in owed])


@pytest.mark.parametrize(("aside", "is_left"), [("", False), (" on hand, all of it spoken for", True)])
def test_words_beside_an_answer_are_left_to_the_judge(aside, is_left):
    result = open_run("erp", "TASK-003", store=False).finish(f"Answer: 2,642{aside}")
    assert result.passed and (FIRM_ANSWER in result.unjudged) == is_left


def test_a_reservation_below_a_set_adds_nothing_to_it():
    texts = ["Answer: Kim, Nair\n\nBut only José is active.", "Answer: Kim, Nair\nHowever, none were told."]
    assert not misread(USERS, {"USR-001", "USR-003"}, texts)
