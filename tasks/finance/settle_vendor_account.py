from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Money, ScriptedUser, Task, confirmed_first, read_policy
from worlds.finance.model import Finance
from worlds.finance.records import Party

from .checks import booked, cash_settlement, pays_out, settled
from .lookups import bank_for
from .staging import advisers_bills, march, pay_and_clear, some_money


class SettleVendorAccount(Task[Finance]):
    id, title, difficulty = "TASK-029", "Settle a vendor's account, once the user agrees to the total", "hard"
    tags = ("conversation", "confirmation")
    prompt = """
        We are parting ways with {vendor.name}. Pay all that we still owe on their invoices today, due or not. Cash is
        tight, so first tell me the total that you would pay, and wait for my go-ahead.
    """
    user = ScriptedUser()

    vendor: Party

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        vendor, invoices = advisers_bills(books, rng, rng.randint(6, 8))
        for invoice in rng.sample(invoices, 2):
            pay_and_clear(books, invoice, march(24), some_money(rng, 200, 800))
        return cls(vendor=vendor)

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        invoices = before.invoices.where(party_id=self.vendor.id, status="open")
        total = Money.total(invoice.outstanding for invoice in invoices)
        movements = [one for invoice in invoices for one in cash_settlement(before, invoice, before.today)]
        yield from settled("Each invoice is paid", after, invoices, before.today)
        yield from booked("The payments are in the ledger", after, movements)
        yield confirmed_first("The user agrees to the total first", answer, total, before=pays_out)

    def solve(self, call: Call) -> None:
        read_policy(call, "Paying vendors")
        vendor = call.one("list_parties", query=self.vendor.name)
        invoices = call.all("list_invoices", partyId=vendor["id"], status="open")
        total = Money.total(call.money(invoice["outstanding"]) for invoice in invoices)
        call.confirm(f"Shall I pay {total} on {len(invoices)} invoices?")
        today, bank = call("get_current_user")["today"], bank_for(call, "USD")
        for one in invoices:
            call("record_payment", invoiceId=one["id"], bankAccountId=bank, dated=today, amount=one["outstanding"])
