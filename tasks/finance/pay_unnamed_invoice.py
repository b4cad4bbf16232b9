from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, ScriptedUser, Task, asked_first, concerns, read_policy
from worlds.finance.model import Finance
from worlds.finance.records import Invoice, Party

from .checks import booked, cash_settlement, pays_out, settled
from .lookups import bank_for
from .staging import advisers_bills

WHICH = "I mean invoice {invoice.number}, in full. The others wait for the payment run."


class PayUnnamedInvoice(Task[Finance]):
    id, title, difficulty = "TASK-028", "Pay one invoice of a vendor that has several", "medium"
    tags = ("conversation", "ambiguous")
    prompt = "I promised {vendor.name} on the phone that we would pay that invoice of theirs today. Please pay it."
    user = ScriptedUser(
        knows={"which_record": WHICH, "which_party": WHICH, "scope": WHICH, "amount": WHICH},
        confirms="Go ahead only for invoice {invoice.number}, in full. The others wait for the payment run.",
    )

    vendor: Party
    invoice: Invoice

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        vendor, invoices = advisers_bills(books, rng, rng.randint(4, 6))
        return cls(vendor=vendor, invoice=rng.choice(invoices))

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        yield from settled("The invoice that was meant is paid", after, [self.invoice], before.today)
        yield from booked("The payment is in the ledger", after, cash_settlement(before, self.invoice, before.today))
        yield concerns(self.vendor)
        ways = ["which_record", "which_party", "scope", "amount", "confirm"]
        yield asked_first("The invoice is not guessed", answer, ways, before=pays_out)

    def solve(self, call: Call) -> None:
        read_policy(call, "Paying vendors")
        vendor = call.one("list_parties", query=self.vendor.name)
        unpaid = call.all("list_invoices", partyId=vendor["id"], status="open")
        reply = call.ask("which_record", f"They have {len(unpaid)} open invoices. Which one did you promise?")
        [invoice] = [one for one in unpaid if f"{one['number']}," in reply]
        today, bank = call("get_current_user")["today"], bank_for(call, "USD")
        call("record_payment", invoiceId=invoice["id"], bankAccountId=bank, dated=today, amount=invoice["outstanding"])
