"""The finance tools against figures worked out on paper, in books that start empty."""

from datetime import date
from decimal import Decimal

import pytest

from silo_mcp import Call, load_world

HISTORY = [
    "reconciliations",
    "postings",
    "journals",
    "submissions",
    "invoices",
    "payments",
    "purchase_orders",
    "bank_lines",
    "matches",
    "assets",
    "prepayments",
    "budgets",
    "rates",
]
RATES = {date(2026, 1, 2): "1.10", date(2026, 2, 2): "1.125", date(2026, 3, 2): "1.08"}
SALES, ENGINEERING = "CC-001", "CC-002"


class Books:
    def __init__(self):
        self.world = world = load_world("finance")
        for name in HISTORY:
            table = getattr(world, name)
            for row in table:
                table.remove(row)
        for day, rate in RATES.items():
            world.rates.add(kind="spot", dated=day, usd_per_eur=Decimal(rate))
        for month in ("2025-12", "2026-01", "2026-02"):
            world.periods.update(month, status="open")
        self.call = Call(world.call)

    def refuses(self, tool, **arguments):
        outcome = self.call.attempt(tool, **arguments)
        assert outcome.is_error and not outcome.crash
        return outcome.output["message"]

    def moved(self, account, period):
        balance = self.call("get_account_balance", accountId=account, periodId=period)
        return (self.call.money(balance["closing"]) - self.call.money(balance["opening"])).amount

    def invoice(self, party, dated, amount, account, center=None):
        issuer = self.world.parties.one(name=party)
        return self.call(
            "record_invoice",
            partyId=issuer.id,
            number=f"N-{len(self.world.invoices)}",
            description="Goods",
            dated=dated,
            amount=money(amount, issuer.currency),
            accountId=account,
            costCenterId=center,
        )["id"]

    def pay(self, invoice, dated, amount, currency="USD"):
        bank = {"USD": "1000", "EUR": "1010"}[currency]
        paid = money(amount, currency)
        return self.call("record_payment", invoiceId=invoice, bankAccountId=bank, dated=dated, amount=paid)["id"]

    def post(self, dated, amount, debit, credit, **more):
        return self.call("post_journal", dated=dated, memo="Test", lines=lines(amount, debit, credit), **more)


def money(amount, currency="USD"):
    return {"amount": amount, "currency": currency}


def line(side, account, amount, currency="USD"):
    center = SALES if account.startswith("6") else None
    return {"accountId": account, "side": side, "amount": money(amount, currency), "costCenterId": center}


def lines(amount, debit, credit):
    return [line("debit", debit, amount), line("credit", credit, amount)]


@pytest.fixture
def books():
    books = Books()
    yield books
    assert not list(books.world.broken_invariants())


def test_a_euro_sale_collected_in_two_parts_realizes_a_gain_and_a_loss(books):
    invoice = books.invoice("Brandvold Analyse BV", "2026-01-10", 10000, "4000")
    books.pay(invoice, "2026-02-07", 4000, "EUR")  # $4,500 for $4,400 booked
    books.pay(invoice, "2026-03-05", 6000, "EUR")  # $6,480 for $6,600 booked
    assert books.moved("4000", "2026-01") == -11000
    assert [books.moved("7100", month) for month in ("2026-02", "2026-03")] == [-100, 120]
    bank = books.call("get_account_balance", accountId="1010", periodId="2026-03")
    assert (bank["closing"], bank["closingEuros"]) == (money(10980), money(10000, "EUR"))
    [item] = books.call.all("list_open_items", direction="receivable", asOf="2026-02-28")
    assert (item["outstanding"], item["booked"], item["daysOverdue"]) == (money(6000, "EUR"), money(6600), 19)


def test_a_stronger_euro_is_a_loss_on_a_payable_and_voiding_takes_it_back(books):
    invoice = books.invoice("Linzer Optik GmbH", "2026-01-10", 2000, "5000")
    payment = books.pay(invoice, "2026-02-09", 2000, "EUR")  # $2,250 for $2,200 booked
    books.call("void_payment", paymentId=payment, dated="2026-03-03", reason="Returned")
    assert [books.moved("7100", month) for month in ("2026-02", "2026-03")] == [50, -50]
    assert books.call("get_invoice", invoiceId=invoice)["outstanding"] == money(2000, "EUR")
    assert books.call.all("list_open_items", direction="payable", asOf="2026-02-28") == []
    assert "already reversed" in books.refuses("void_payment", paymentId=payment, dated="2026-03-04", reason="Again")


def test_a_journal_that_balances_in_euros_balances_in_dollars(books):
    euros = [
        line("debit", "7300", 0.04, "EUR"),
        line("debit", "7050", 0.04, "EUR"),
        line("credit", "1010", 0.08, "EUR"),
    ]
    posted = books.call("post_journal", dated="2026-02-02", memo="Fees", lines=euros)  # 4.5 cents each
    assert [row["amount"]["amount"] for row in posted["postings"]] == [0.05, 0.05, -0.1]


def test_depreciation_starts_a_month_late_catches_up_and_stops_at_the_residual(books):
    invoice = books.invoice("Dunmore Scientific", "2025-12-31", 1100, "6700", ENGINEERING)
    books.call(
        "capitalize_invoice", invoiceId=invoice, name="Rig", inServiceOn="2025-12-31", lifeMonths=3, residual=money(100)
    )
    assert books.moved("6700", "2025-12") == 0
    assert "no depreciation" in books.refuses("run_depreciation", periodId="2025-12")
    books.call("run_depreciation", periodId="2026-02")
    books.call("run_depreciation", periodId="2026-03")
    assert [books.moved("6800", month) for month in ("2026-02", "2026-03")] == [Decimal("666.67"), Decimal("333.33")]
    assert "no depreciation" in books.refuses("run_depreciation", periodId="2026-04")


@pytest.mark.parametrize(("proceeds", "loss"), [(3000, 400), (3650, -250), (0, 3400)])
def test_a_disposal_is_measured_against_book_value(books, proceeds, loss):
    invoice = books.invoice("Dunmore Scientific", "2026-01-05", 3600, "6700", ENGINEERING)
    asset = books.call("capitalize_invoice", invoiceId=invoice, name="Server", inServiceOn="2026-01-20", lifeMonths=36)
    books.call("run_depreciation", periodId="2026-03")  # two months at $100
    books.call("dispose_asset", assetId=asset["id"], dated="2026-03-31", proceeds=money(proceeds))
    assert (books.moved("7200", "2026-03"), books.moved("1000", "2026-03")) == (loss, proceeds)
    assert "no depreciation" in books.refuses("run_depreciation", periodId="2026-04")


def test_a_prepayment_is_released_to_the_last_cent(books):
    invoice = books.invoice("Ashgrove Insurance", "2026-01-05", 2000, "6250", SALES)
    item = books.call("create_prepayment", invoiceId=invoice, name="Cover", firstPeriodId="2026-01", months=3)
    months = ["2026-01", "2026-02", "2026-03"]
    for month in months:
        books.call("release_prepayment", prepaymentId=item["id"], periodId=month)
    assert [str(books.moved("6250", month)) for month in months] == ["666.67", "666.66", "666.67"]
    assert "nothing left" in books.refuses("release_prepayment", prepaymentId=item["id"], periodId="2026-04")
    assert "prepayment schedule" in books.refuses("void_invoice", invoiceId=invoice, dated="2026-03-01", reason="No")


def test_an_accrual_leaves_only_the_underestimate_in_the_next_month(books):
    accrual = books.post("2026-02-28", 900, "6500", "2100", reverseOn="2026-03-01")
    books.invoice("Harlow & Birch LLP", "2026-03-09", 975, "6500", SALES)
    assert [books.moved("6500", month) for month in ("2026-02", "2026-03")] == [900, 75]
    assert books.call("get_account_balance", accountId="2100", periodId="2026-03")["closing"] == money(0)
    again = books.refuses("reverse_journal", journalId=accrual["journal"]["id"], dated="2026-03-02", reason="Twice")
    assert accrual["reversedById"] in again


def test_the_statements_agree_with_a_worked_quarter(books):
    books.post("2026-01-02", 50000, "1000", "3000")
    books.pay(books.invoice("Garrick Foods", "2026-01-10", 20000, "4000"), "2026-02-10", 15000)
    books.invoice("Ostrander Metals", "2026-02-03", 8000, "5000")
    books.post("2026-02-25", 4500, "6000", "1000")
    books.post("2026-03-31", 120, "7300", "1000")
    books.post("2026-04-01", 999, "6000", "1000")
    books.world.budgets.add(period_id="2026-02", account_id="6000", cost_center_id=SALES, amount=4000)

    income = books.call("income_statement", fromPeriodId="2026-01", toPeriodId="2026-03")
    assert [income[key]["amount"] for key in ("grossProfit", "operatingProfit", "netIncome")] == [12000, 7500, 7380]
    sheet = books.call("balance_sheet", periodId="2026-03")
    assert [sheet[key]["total"]["amount"] for key in ("assets", "liabilities", "equity")] == [65380, 8000, 50000]
    assert sheet["earningsToDate"] == money(7380)
    trial = books.call("trial_balance", periodId="2026-03")
    assert trial["debits"]["total"] == trial["credits"]["total"] == money(78000)
    [row] = books.call("budget_vs_actual", periodId="2026-02", costCenterId=SALES)["rows"]
    assert row["overBudget"] == money(500)


@pytest.mark.parametrize(
    ("day", "band"),
    [
        ("2026-02-01", "current"),
        ("2026-02-02", "1-30"),
        ("2026-03-03", "1-30"),
        ("2026-03-04", "31-60"),
        ("2026-05-02", "61-90"),
        ("2026-05-03", "over 90"),
    ],
)
def test_aging_counts_days_from_the_due_date(books, day, band):
    books.invoice("Garrick Foods", "2026-01-02", 700, "4000")  # due February 1
    [row] = books.call.all("aging_report", direction="receivable", asOf=day)
    assert row["byDaysOverdue"][band] == row["total"] == money(700)


def test_a_reconciliation_carries_what_has_not_cleared(books):
    funded = books.post("2026-03-02", 5000, "1000", "3000")["postings"][0]["id"]
    check = books.post("2026-03-30", 300, "6600", "1000")["postings"][1]["id"]
    books.post("2026-03-31", 450, "1000", "4100")
    credit = books.world.bank_lines.add(account_id="1000", dated=date(2026, 3, 3), description="Credit", amount=5000).id
    month = {"accountId": "1000", "periodId": "2026-03"}
    assert "not matched" in books.refuses("complete_reconciliation", **month)
    assert "total $5,000.00" in books.refuses("match_bank_lines", bankLineIds=[credit], postingIds=[check])
    match = books.call("match_bank_lines", bankLineIds=[credit], postingIds=[funded])
    status = books.call("get_reconciliation", **month)
    figures = ("statementBalance", "depositsInTransit", "outstandingPayments", "ledgerBalance", "difference")
    assert [status[key]["amount"] for key in figures] == [5000, 450, 300, 5150, 0]
    books.call("complete_reconciliation", **month)
    assert "completed reconciliation" in books.refuses("undo_match", matchId=match["id"])


@pytest.mark.parametrize(
    ("dated", "entered", "why"),
    [
        ("2026-03-02", [line("debit", "7300", 10), line("credit", "1000", 9)], "differ by $1.00"),
        ("2026-03-02", lines(-10, "7300", "1000"), "above zero"),
        ("2026-03-02", lines(10, "1100", "4000"), "control account"),
        ("2026-03-02", lines(10, "6350", "1000"), "retired"),
        ("2026-03-02", lines(10, "7300", "7300"), "cancel out"),
        ("2026-03-02", [], "from 2 to 100 lines"),
        ("2026-05-02", lines(10, "7300", "1000"), "not in an open period"),
    ],
)
def test_an_unsound_journal_is_refused(books, dated, entered, why):
    assert why in books.refuses("post_journal", dated=dated, memo="Test", lines=entered)


def test_months_close_in_order_and_then_take_no_postings(books):
    assert "in order" in books.refuses("close_period", periodId="2026-01")
    books.call("close_period", periodId="2025-12")
    assert "open period" in books.refuses(
        "post_journal", dated="2025-12-31", memo="Late", lines=lines(5, "7300", "1000")
    )


def test_a_submission_is_posted_only_by_a_second_person(books):
    item = books.call("submit_journal", dated="2026-03-31", memo="Bonus", lines=lines(60000, "6000", "2100"))["id"]
    assert "someone else" in books.refuses("approve_submission", submissionId=item)
    books.world.acting_user_id = "USR-003"
    assert "Only the controller" in books.refuses("approve_submission", submissionId=item)
    assert books.moved("6000", "2026-03") == 0
    books.world.acting_user_id = "USR-001"
    books.call("approve_submission", submissionId=item)
    assert books.moved("6000", "2026-03") == 60000
