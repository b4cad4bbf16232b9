from datetime import date
from typing import Self

from silo_mcp import (
    Answer,
    Call,
    Checks,
    Dice,
    Task,
    closing,
    expect,
    expect_each,
    goal,
    may_add,
    may_change,
    read_policy,
)
from worlds.finance import chart
from worlds.finance.model import Finance
from worlds.finance.records import Reconciliation, Submission
from worlds.finance.tools.approvals import submit_journal
from worlds.finance.tools.bank import complete_reconciliation, match_bank_lines
from worlds.finance.tools.prepayments import release_prepayment

from .checks import (
    MARCH,
    Place,
    approvals_stand,
    booked,
    depreciation,
    depreciation_due,
    exchange_gains,
    release_due,
    rematched,
    transfer,
)
from .staging import (
    MONTH_END,
    NEXT_MONTH,
    acting_as,
    an_accountant,
    centers,
    enter_journal,
    march,
    some_money,
    two_lines,
)


class CloseMonth(Task[Finance]):
    id, title, difficulty = "TASK-009", "Close the month", "hard"
    tags = ("change", "half-done")
    prompt = """
        March's accruals and currency revaluation are booked, and some of the other close steps may be done too. Do the
        rest, and close March. Leave the allowance for doubtful accounts as it is, and April's work for its own close.
    """

    sound: Submission
    faulty: Submission

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        gains = exchange_gains(books)
        for account, gain in gains.items():
            reverse_on = None if account == chart.EURO_BANK else NEXT_MONTH
            memo, debit = "Euro revaluation, March", (account, None)
            enter_journal(books, MONTH_END, memo, "FX-03", gain, debit, chart.UNREALIZED_EXCHANGE, reverse_on)
        for row in books.bank_lines.where(match_id=None):
            posting = books.postings.one(account_id=row.account_id, amount=row.amount, match_id=None)
            match_bank_lines(books, [row.id], [posting.id])
        complete_reconciliation(books, rng.pick(books.accounts.where(bank=True)).id, MARCH)
        release_prepayment(books, rng.pick(item for item in books.prepayments if release_due(books, item)).id, MARCH)

        def recharge(day: date, reference: str) -> Submission:
            to, away = rng.sample(centers(books), 2)
            lines = two_lines(some_money(rng, 150, 900), ("6400", to.id), ("6400", away.id))
            with acting_as(books, an_accountant(books, rng)):
                return submit_journal(books, day, f"Recharge travel to {to.name}", lines, reference)

        cited, days = f"RCH-{rng.between(105, 160, plain=118)}", rng.some([march(30), MONTH_END, march(27)], 2)
        in_april = date(2026, 4, 2), f"RCH-{rng.between(161, 170, plain=119)}"
        queue = rng.some([(days[0], cited), (days[1], ""), in_april], 3)
        pending = {reference: recharge(day, reference) for day, reference in queue}
        return cls(sound=pending[cited], faulty=pending[""])

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        yield expect("The sound journal is approved", after.submissions[self.sound.id], status="approved")
        yield expect("The unsupported journal is rejected", after.submissions[self.faulty.id], status="rejected")
        yield may_change([self.sound, self.faulty], "status", "decided_by_id", "comment", "journal_id")

        running = [item for item in before.prepayments if release_due(before, item)]
        yield expect_each("Every prepayment is released", after.prepayments, running, released_through=MARCH)
        yield may_change(running, "released", "released_through")
        assets = [asset for asset in before.assets.where(status="in_use") if depreciation_due(asset)]
        yield expect_each("Every asset is depreciated", after.assets, assets, depreciated_through=MARCH)
        yield may_change(assets, "accumulated", "depreciated_through")

        debit, credit = (Place(MARCH, one.account_id, one.cost_center_id) for one in self.sound.lines)
        movements = transfer(self.sound.lines[0].amount, debit, credit)
        for item in running:
            expense = Place(MARCH, item.account_id, item.cost_center_id)
            movements += transfer(release_due(before, item), expense, Place(MARCH, chart.PREPAID))
        for asset in assets:
            movements += depreciation(asset)
        yield from booked(
            "The close is in March's ledger", after, movements, final=after.periods[MARCH].status == "closed"
        )

        signed = after.reconciliations.where(period_id=MARCH)
        yield goal("Every bank account is reconciled", len(signed), of=len(before.accounts.where(bank=True)))
        yield may_add(Reconciliation, period_id=MARCH)
        yield from approvals_stand(after)
        yield from rematched(before, after)
        yield closing(expect("March is closed", after.periods[MARCH], status="closed"))
        yield may_change(before.periods[MARCH], "status")

    def solve(self, call: Call) -> None:
        read_policy(call, "Month-end close")
        read_policy(call, "Manual journals and approval")
        period = call.one("list_periods", having={"endsOn": MONTH_END})["id"]
        for item in call.all("list_submissions", status="pending"):
            if item["dated"] > str(MONTH_END):
                continue
            if item["reference"]:
                call("approve_submission", submissionId=item["id"])
            else:
                call("reject_submission", submissionId=item["id"], comment="It has no reference.")
        for item in call.all("list_prepayments"):
            if item["released"] != item["amount"] and item["releasedThrough"] != period:
                call("release_prepayment", prepaymentId=item["id"], periodId=period)
        call("run_depreciation", periodId=period)
        for account in call.all("list_accounts", type="asset"):
            if (
                account["bank"]
                and not call("get_reconciliation", accountId=account["id"], periodId=period)["completed"]
            ):
                call("complete_reconciliation", accountId=account["id"], periodId=period)
        call("close_period", periodId=period)
