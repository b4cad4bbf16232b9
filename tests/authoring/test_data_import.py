import json
from datetime import UTC, date, datetime

import pytest

from silo_mcp import Money
from silo_mcp.authoring.data.cells import Spelling
from silo_mcp.authoring.data.importer import Settings, find_table, import_table
from silo_mcp.authoring.editing import create_files
from silo_mcp.errors import UsageError
from silo_mcp.project.environment import Environment
from silo_mcp.project.locate import locate
from tests.support import silo

MODEL = """
from datetime import date
from typing import Literal

from silo_mcp import Money, PlainRecord, Record, Ref, Table, Timestamp, World, invariant


class User(Record, prefix="USR"):
    name: str
    city: str | None = None
    manager_id: Ref["User"] | None = None


class Deal(Record, prefix="DEAL"):
    name: str
    owner_id: Ref[User] = "USR-001"
    status: Literal["open", "closed_won"] = "open"
    amount: Money | None = None
    seats: int | None = None
    rate: float | None = None
    close_date: date | None = None
    seen_at: Timestamp | None = None
    hot: bool = False
    tags: list[str] = []


class Memo(PlainRecord, key="memo_no"):
    memo_no: str
    text: str


class Shop(World, currencies=("USD", "EUR")):
    users: Table[User]
    deals: Table[Deal]
    memos: Table[Memo]

    @invariant
    def few_seats(self):
        yield from (f"{deal.id} has too many seats." for deal in self.deals if (deal.seats or 0) > 10**6)
"""
USERS = '[{"id": "USR-001", "name": "Ada", "city": "Oslo"}, {"id": "USR-002", "name": "Ben"}]'


class Shop:
    def __init__(self, root):
        self.root, self.data = root, root / "worlds" / "shop" / "data"
        create_files({self.data.parent / "model.py": MODEL, self.data / "users.json": USERS})
        self.environment = Environment(locate("shop", root))

    def load(self, table, content, suffix=".csv", **settings):
        file = self.root / f"export{suffix}"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_table(self.environment, find_table(self.environment, table), file, Settings(**settings))

    def rows(self, table):
        return self.environment.read_table(find_table(self.environment, table))

    def refusal(self, *arguments, **settings):
        before = {path: path.read_bytes() for path in self.data.iterdir()}
        with pytest.raises(UsageError) as caught:
            self.load(*arguments, **settings)
        assert {path: path.read_bytes() for path in self.data.iterdir()} == before
        return str(caught.value)


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)


RECORD = {"id": "DEAL-007", "name": "Café, refit", "ownerId": "USR-002", "amount": 1200.5}
CLEAN = 'id,name,ownerId,amount\nDEAL-007,"Café, refit",USR-002,1200.5\n'


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (".csv", CLEAN),
        (".CSV", "\ufeff" + CLEAN.replace("\n", "\r\n") + ",,,\r\n\r\n"),
        (".csv", "Deals, all\n\n ID ;Name;Owner Id;AMOUNT;\nDEAL-007;Café, refit ;usr-002;1.200,50;\n"),
        (".csv", 'id, name, owner_id, amount\nDEAL-007, "Café, refit", USR-002, "$1,200.50"\nTotal,,,1200.50'),
        (".tsv", "amount\tid\tname\towner-id\n1 200,50\tDEAL-007\tCafé, refit\tUSR-002\n"),
        (".csv", CLEAN.replace("é", "e\u0301")),
        (".csv", 'Deals\nid, name, owner_id, amount\nDEAL-007, "Café, refit", USR-002, 1200.5\n,Total,,USD 1200.5'),
        (".json", json.dumps([RECORD])),
        (".json", json.dumps({"total": 1, "results": [RECORD]})),
        (".json", json.dumps({"users": [], "deals": [RECORD]})),
        (".json", json.dumps({"DEAL-007": {"name": "Café, refit", "owner_id": "USR-002", "amount": "1200.50"}})),
        (".jsonl", f"\n{json.dumps(RECORD)}\r\n\r\n"),
    ],
)
def test_every_form_of_a_file_gives_the_same_record(shop, suffix, content):
    shop.load("deals", content, suffix)
    [deal] = shop.rows("deals")
    assert (deal.id, deal.name, deal.owner_id, deal.amount) == ("DEAL-007", "Café, refit", "USR-002", Money("1200.5"))


def one_column(field, *cells, delimiter=","):
    return "\n".join([f"name{delimiter}{field}", *(f'x{delimiter}"{cell}"' for cell in cells)])


@pytest.mark.parametrize(
    ("field", "cell", "value"),
    [
        ("amount", "($1,200)", Money(-1200)),
        ("amount", "−45,10 €", Money("-45.10", "EUR")),
        ("amount", "EUR 1'200.5", Money("1200.50", "EUR")),
        ("amount", "N/A", None),
        ("seats", "1,200", 1200),
        ("seats", "12.0", 12),
        ("seats", "1.2E+3", 1200),
        ("rate", "1.125", 1.125),
        ("rate", "0,125", 0.125),
        ("status", "Closed Won", "closed_won"),
        ("hot", " YES", True),
        ("tags", '[""a"", ""b""]', ["a", "b"]),
        ("close_date", "16/03/2026", date(2026, 3, 16)),
        ("close_date", "Mon, March 16th, 2026", date(2026, 3, 16)),
        ("close_date", "Sept 3 '69", date(1969, 9, 3)),
        ("close_date", "2026-Mar-16", date(2026, 3, 16)),
        ("close_date", "16-Mar-26", date(2026, 3, 16)),
        ("close_date", "2026/3/16 00:00", date(2026, 3, 16)),
        ("seen_at", "3/16/2026 2:05 PM", datetime(2026, 3, 16, 14, 5, tzinfo=UTC)),
        ("seen_at", "16.03.2026 12:05:09 a.m.", datetime(2026, 3, 16, 0, 5, 9, tzinfo=UTC)),
        ("seen_at", "2026-03-16 9:05:00.25 UTC", datetime(2026, 3, 16, 9, 5, 0, 250_000, tzinfo=UTC)),
        ("seen_at", "2026-03-16T15:05:00+01:00", datetime(2026, 3, 16, 14, 5, tzinfo=UTC)),
    ],
)
def test_a_cell_is_read_as_its_field(shop, field, cell, value):
    shop.load("deals", one_column(field, cell))
    assert getattr(shop.rows("deals")[0], field) == value


@pytest.mark.parametrize(
    ("field", "cell", "message"),
    [
        ("close_date", "03/04/2026", "could be 3 April 2026 or 4 March 2026; pass --dates dmy or --dates mdy"),
        ("close_date", "46097", "format that column as dates"),
        ("close_date", "2026-03-16 09:30", "has a time of day"),
        ("amount", "1.200", "could be 1.2 or 1200; pass --decimal"),
        ("rate", "1,125", "could be 1125 or 1.125; pass --decimal"),
        ("amount", "£5", "not in this world's currency"),
        ("amount", "5.1234", "more decimal places"),
        ("rate", "12%", "percentage"),
        ("seats", "1.5", "does not fit"),
        ("seats", "INV-100", "is not a number"),
        ("amount", "12€50", "is not a number"),
        ("close_date", "1:10:20", "is not a date"),
        ("seen_at", "2026-03-16 13:05 PM", "has a time that cannot be read"),
        ("status", "pending", "'open' or 'closed_won'"),
        ("tags", "a; b", "written as JSON"),
        ("id", "1.23457E+11", "a spreadsheet has rounded"),
    ],
)
def test_a_doubtful_cell_is_refused_by_row_and_column(shop, field, cell, message):
    refusal = shop.refusal("deals", one_column(field, "", cell))
    assert f"row 3, column '{field}': {cell}" in refusal
    assert message in refusal


def test_an_option_or_the_rest_of_the_column_settles_a_doubt(shop):
    shop.load("deals", one_column("close_date", "03/04/2026"), spelling=Spelling(dates="mdy"))
    shop.load("deals", one_column("close_date", "03/04/2026", "13/04/2026"))
    assert [deal.close_date for deal in shop.rows("deals")] == [date(2026, 3, 4), date(2026, 4, 3), date(2026, 4, 13)]
    assert "--dates" in shop.refusal("deals", one_column("close_date", "03/04/2026", "13/04/2026", "04/13/2026"))
    shop.load("deals", one_column("rate", "1.200", "2,5", delimiter=";"), mode="replace")
    shop.load("deals", one_column("rate", "1.200"), spelling=Spelling(decimal=","))
    assert [deal.rate for deal in shop.rows("deals")] == [1200, 2.5, 1200]


@pytest.mark.parametrize(
    ("suffix", "content", "message"),
    [
        (".csv", "name,Town\nx,y\n", '--map "Town=FIELD"'),
        (".csv", "name,Name\nx,y\n", "would both fill name"),
        (".csv", "name,name\nx,y\n", "Two columns are called name"),
        (".csv", "city\nx\n", "No column gives name"),
        (".csv", "name,city\n,x\n", "name is required"),
        (".csv", "name,city\nx,y,z\n", "row 2 has 'z' in column 3"),
        (".csv", 'name,city\nx,y\n"x,y\nz,w\n', "row 3 has a stray or unclosed quotation mark"),
        (".csv", "id,name\nU1,x\nU1,y\n", "row 3 repeats the key U1 of row 2"),
        (".csv", "name,managerId\nx,\ny,USR-099\n", "row 3: USR-004 managerId is USR-099, but there is no such User"),
        (".csv", "name,city\n", "holds no records"),
        (".csv", "", "empty"),
        (".csv", "```csv\nname\nx\n```\n", "code fence"),
        (".csv", "name\nx\0\n", "export.csv:2: This holds a NUL character"),
        (".csv", ",".join(f"c{n}" for n in range(2001)), "at most 2,000 columns"),
        (".csv", "name\nCafé\n".encode("cp1252"), "--encoding"),
        (".json", '[{"name": "x"}, {"city": "y"}]', "record 2, column 'name'"),
        (".json", '[{"name": "x", "name": "y"}]', "the key 'name' twice"),
        (".json", '[{"name": "\\ud800"}]', "cannot be read as JSON"),
        (".json", "[" * 100_000, "cannot be read as JSON"),
        (".jsonl", '{"name": "x"}\n{"name": }\n', "export.jsonl:2: This is not JSON"),
        (".xlsx", b"PK", "Save this as CSV"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_names_its_fault_and_changes_nothing(shop, suffix, content, message):
    assert message in shop.refusal("users", content, suffix)


def test_a_number_field_does_not_mix_currencies(shop):
    assert "row 3, column 'rate': €5 is in another currency" in shop.refusal("deals", one_column("rate", "$5", "€5"))


def test_appending_keeps_every_record_and_generates_free_keys(shop):
    done = shop.load("users", "id,name,manager_id\n,Cleo,USR-003\nUSR-003,Dev,\nUSR-002,Ben,\n")
    assert (done.added, done.updated, done.removed) == (2, 0, 0)
    assert {user.id: user.name for user in shop.rows("users")} == {
        "USR-001": "Ada",
        "USR-002": "Ben",
        "USR-003": "Dev",
        "USR-004": "Cleo",
    }
    assert "--mode update" in shop.refusal("users", "id,name\nUSR-001,Adele\n")


def test_updating_changes_only_what_the_file_gives(shop):
    done = shop.load("users", "id,name,city\nUSR-001,Adele,\nUSR-009,Cleo,Rome\n", mode="update")
    assert (done.added, done.updated, done.removed) == (1, 1, 0)
    assert [(user.name, user.city) for user in shop.rows("users")] == [
        ("Adele", "Oslo"),
        ("Ben", None),
        ("Cleo", "Rome"),
    ]
    assert "row 2 has no id" in shop.refusal("users", "name\nAda\n", mode="update")


def test_replacing_cannot_strand_another_tables_references(shop):
    shop.load("deals", CLEAN)
    assert "DEAL-007 ownerId is USR-002" in shop.refusal("users", "id,name\nUSR-001,Ada\n", mode="replace")
    assert shop.load("users", "id,name\nUSR-002,Bea\n", mode="replace").removed == 1
    assert [user.name for user in shop.rows("users")] == ["Bea"]


def test_a_plain_record_keeps_its_text_and_keys(shop):
    shop.load("memos", 'memo_no,text\n00000048," two\r\nlines "\n#W2611340,\n')
    assert [dict(memo) for memo in shop.rows("memos")] == [
        {"memo_no": "00000048", "text": " two\r\nlines "},
        {"memo_no": "#W2611340", "text": ""},
    ]


def test_what_was_passed_over_and_broken_invariants_are_told(shop):
    done = shop.load("deals", "Export\nname,seats\nx,2000000\nTotal,2000000\n")
    assert done.notes == [
        "The headings (name, seats) are in row 2; what is above them was left out.",
        "The total in row 4 was left out.",
    ]
    assert done.broken_invariants == ["DEAL-001 has too many seats."]


def test_the_command_passes_on_its_options(shop):
    (shop.root / "in.csv").write_text("Deal;Closes;Value;Junk\nCafé;03/04/2026;1.200;?\n", encoding="cp1252")
    renames = ("--map", "deal=name", "--map", "Closes=closeDate", "--map", "Value=amount", "--ignore", "junk")
    spelling = ("--dates", "dmy", "--decimal", "comma", "--encoding", "cp1252")
    command = ("data", "import", "deals", "in.csv", "--env", "shop", *renames, *spelling)
    assert json.loads(silo(*command, "--dry-run", "--json", cwd=shop.root).stdout)["added"] == 1
    assert shop.rows("deals") == []
    assert "deals (append): 1 added, 0 updated, 0 removed" in silo(*command, cwd=shop.root).stdout
    [deal] = shop.rows("deals")
    assert (deal.name, deal.close_date, deal.amount) == ("Café", date(2026, 4, 3), Money(1200))


def test_a_dash_for_the_cents_is_no_minus(shop):
    shop.load("deals", "name;amount\nA;1.200,- €\nB;-5,-\nC;7,50-\n")
    assert [deal.amount for deal in shop.rows("deals")] == [Money("1200", "EUR"), Money("-5"), Money("-7.5")]
