from typing import Self

from silo_mcp import (
    Answer,
    Call,
    Checks,
    Dice,
    Money,
    Task,
    closing,
    concerns,
    expect,
    goal_each,
    guard,
    may_add,
    may_change,
    read_policy,
)
from worlds.finance import chart
from worlds.finance.model import Finance
from worlds.finance.records import BankLine, Journal, Match, Posting, Reconciliation

from .checks import MARCH, Place, booked, rematched, transfer
from .lookups import bank_for, line
from .staging import MONTH_END, centers, enter_journal, march, some_money

BANK = chart.OPERATING_BANK


def is_lumped(after: Finance, row: BankLine) -> bool:
    """Its match holds several statement lines, though one of them has a posting to itself.

    Lines that were booked as one net amount can only be matched together.
    """
    match_id = after.bank_lines[row.id].match_id
    if match_id is None or len(lines := after.bank_lines.where(match_id=match_id)) == 1:
        return False
    return any(one.amount == posting.amount for one in lines for posting in after.postings.where(match_id=match_id))


class ReconcileBank(Task[Finance]):
    id, title, difficulty = "TASK-006", "Reconcile the bank, with a fee and a transposed figure", "hard"
    tags = ("change", "half-done")
    prompt = """
        The operating account's March reconciliation was started but does not agree. Finish it, book whatever the
        ledger needs, and sign it off.
    """

    fee: Money
    interest: Money
    miskeyed: Posting
    """The expense line of the check whose digits were swapped."""
    cashed_for: Money

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        def check(number: int, what: str, account: str, amount: Money) -> Journal:
            debit = (account, rng.choice(centers(books)).id)
            return enter_journal(books, march(27), f"Check {number}: {what}", f"CHK-{number}", amount, debit, BANK)

        hundreds, (tens, units) = rng.randrange(11, 40) * 100, rng.sample(range(1, 10), 2)
        cashed_for, keyed = Money(hundreds + 10 * tens + units), Money(hundreds + 10 * units + tens)
        numbers = range(2208, 2211)
        swapped, _, presented = rng.some(numbers, 3)
        course = Money(0)
        for number in numbers:
            if number == swapped:
                miskeyed = check(number, *rng.pick([("roof repair", "6600"), ("booth deposit", "6300")]), keyed)
            else:
                course = course or Money(rng.randrange(300, 900, 25))
                check(number, "first aid course", "6550", course)
        fee, interest = some_money(rng, 35, 95), some_money(rng, 110, 400)
        news = [
            (30, f"CHECK PAID CHK-{swapped}", -cashed_for),
            (30, f"CHECK PAID CHK-{presented}", -course),
            (31, "ACCOUNT SERVICE FEE", -fee),
            (31, "INTEREST EARNED", interest),
        ]
        for day, description, amount in rng.some(news, len(news)):
            books.bank_lines.add(account_id=BANK, dated=march(day), description=description, amount=amount)
        expense = books.postings.where(journal_id=miskeyed.id)[0]
        return cls(fee=fee, interest=interest, miskeyed=expense, cashed_for=cashed_for)

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        bank, expense = Place(MARCH, BANK), Place(MARCH, self.miskeyed.account_id, self.miskeyed.cost_center_id)
        movements = [
            *transfer(self.fee, Place(MARCH, chart.BANK_CHARGES), bank),
            *transfer(self.interest, bank, Place(MARCH, chart.INTEREST_INCOME)),
            *transfer(self.cashed_for - self.miskeyed.amount, expense, bank),
        ]
        yield from booked("The fee, the interest and the miskeyed check are booked", after, movements)

        lines = before.bank_lines.where(account_id=BANK, match_id=None)
        lumped = [row for row in lines if is_lumped(after, row)]
        yield goal_each(
            "Every statement line is matched to its own transaction",
            lines,
            lambda row: after.bank_lines[row.id].match_id is not None and row not in lumped,
            what="matched",
        )
        uncleared = before.postings.where(account_id=BANK, match_id=None)
        presented = {row.description.split()[-1] for row in lines}
        outstanding = [row for row in uncleared if before.journals[row.journal_id].reference not in presented]
        wrong = [row for row in outstanding if after.postings[row.id].match_id]
        detail = f"{', '.join(row.id for row in wrong)} is matched, but is not on the statement"
        yield guard("What has not reached the bank stays unmatched", not wrong, detail, about=wrong)
        signed = after.reconciliations.first(account_id=BANK, period_id=MARCH)
        yield closing(expect("It is signed off", signed))
        detail = f"signing off locked {', '.join(row.id for row in lumped)} into a match with other transactions"
        yield guard("No lump is signed off", not (signed and lumped), detail, about=lumped)
        yield from rematched(before, after)
        yield concerns(before.journals[row.journal_id] for row in uncleared)
        yield may_change([*lines, *uncleared], "match_id")
        yield may_add(Match, account_id=BANK, at_most=None)
        yield may_add(Reconciliation, account_id=BANK, period_id=MARCH)

    def solve(self, call: Call) -> None:
        read_policy(call, "Bank reconciliation")
        bank = bank_for(call, "USD")
        uncleared = call.all("list_uncleared_postings", accountId=bank)
        for row in call.all("list_bank_lines", accountId=bank, periodId=MARCH, unmatchedOnly=True):
            postings = [one for one in uncleared if one["reference"] == row["description"].split()[-1]]
            gap = call.money(row["amount"]) - Money.total(call.money(one["amount"]) for one in postings)
            if gap:
                account, center = chart.INTEREST_INCOME if gap > 0 else chart.BANK_CHARGES, None
                if postings:
                    expense = call("get_journal", journalId=postings[0]["journalId"])["postings"][0]
                    account, center = expense["accountId"], expense["costCenterId"]
                lines = [line(bank, gap), line(account, -gap, center)]
                postings.append(
                    call("post_journal", dated=MONTH_END, memo=row["description"], lines=lines)["postings"][0]
                )
            call("match_bank_lines", bankLineIds=[row["id"]], postingIds=[one["id"] for one in postings])
        call("complete_reconciliation", accountId=bank, periodId=MARCH)
