from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Money, Task
from worlds.finance import ledger
from worlds.finance.model import Finance
from worlds.finance.records import Account, Invoice, Party
from worlds.finance.tools.invoices import void_invoice

from .checks import MARCH, Movement, Place, booked, transfer
from .lookups import id_of, line
from .staging import MONTH_END, acting_as, centers, enter_invoice, march, party, some_money, two_lines

MISCODED = {
    "Redwing Workshops": "Training",
    "Larkspur Consulting": "Professional fees",
    "Brightwater Media": "Marketing",
}


class ReclassifyVendor(Task[Finance]):
    id, title = "TASK-004", "Reclassify a vendor's miscoded invoices"
    tags = ("change", "half-done")
    prompt = """
        Some March invoices from {vendor.name} were coded to {wrong.name}; they belong in {right.name}. Move whatever is
        still in the wrong account by journal, in March, keeping each cost in its cost center. Leave the invoices
        themselves as they are. Jonah may have made a start.
    """

    vendor: Party
    wrong: Account
    right: Account
    miscoded: list[Invoice]

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        vendor = party(books, rng.pick(MISCODED))
        right = books.accounts.one(name=MISCODED[vendor.name])
        wrong = books.accounts.one(name=rng.pick(["Travel", "Supplies and small equipment"]))
        invoices = [
            enter_invoice(
                books, rng, vendor, f"Services for {center.name}", some_money(rng, 400, 3000), wrong.id, center.id
            )
            for center in centers(books)
        ]
        moved, void, *miscoded = rng.sample(invoices, len(invoices))
        void_invoice(books, void.id, march(23), "Billed in error")
        lines = two_lines(moved.booked, (right.id, moved.cost_center_id), (wrong.id, moved.cost_center_id))
        with acting_as(books, books.users.one(name="Jonah Pell").id):
            entries = ledger.manual_entries(books, march(30), lines, None)
            ledger.post(books, march(30), f"Reclassify {vendor.name} {moved.number}", entries, reference=moved.number)
        return cls(vendor=vendor, wrong=wrong, right=right, miscoded=miscoded)

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        movements: list[Movement] = []
        for invoice in self.miscoded:
            source = Place(MARCH, self.wrong.id, invoice.cost_center_id)
            movements += transfer(invoice.booked, source._replace(account=self.right.id), source)
        yield from booked("The miscoded costs are moved", after, movements)

    def solve(self, call: Call) -> None:
        vendor = id_of(call, "list_parties", self.vendor.name)
        wrong, right = (id_of(call, "list_accounts", account.name) for account in (self.wrong, self.right))
        postings = call.all("list_postings", accountId=wrong, periodId=MARCH)
        lines = []
        for invoice in call.all("list_invoices", partyId=vendor, fromDate=march(1), toDate=MONTH_END):
            left = Money.total(call.money(row["amount"]) for row in postings if row["reference"] == invoice["number"])
            if left:
                lines += [line(right, left, invoice["costCenterId"]), line(wrong, -left, invoice["costCenterId"])]
        call("post_journal", dated=MONTH_END, memo=f"Reclassify {self.vendor.name}", lines=lines)
