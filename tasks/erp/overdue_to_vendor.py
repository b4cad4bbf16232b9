from typing import Self

from silo_mcp import Answer, AskMoney, Call, Checks, Dice, Money, Task, concerns, read_today
from worlds.erp.model import Erp
from worlds.erp.records.purchasing import Vendor
from worlds.erp.tools.vendor_payments import pay_vendor_invoice

from .checks import purchases_from
from .lookups import days_since
from .staging import acting, held, payable, sign_in


class OverdueToVendor(Task[Erp]):
    id, title, difficulty = "TASK-006", "Say how much is overdue to a vendor", "easy"
    tags = ["question"]
    prompt = """
        {vendor.name} is chasing us. How much is still unpaid on their approved invoices that are past their due date?
        Leave out anything that is on hold or not yet matched.
    """
    asks = {"amount": AskMoney("the overdue amount")}

    vendor: Vendor

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        vendor = rng.pick(erp.vendors.where(status="active"))
        late = vendor.terms.net_days
        held(erp, payable(erp, rng, vendor, late + 24), "other", late + 20)
        part_paid = payable(erp, rng, vendor, late + 17)
        with acting(erp, "payables", 14):
            pay_vendor_invoice(erp, part_paid.id, Money(rng.randrange(200, 900, 50)))
        payable(erp, rng, vendor, late + 4)
        payable(erp, rng, vendor, late - 5)
        sign_in(erp, rng, "payables")
        return cls(vendor=vendor)

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        invoices = before.vendor_invoices.where(vendor_id=self.vendor.id, status="approved")
        overdue = Money.total(invoice.balance for invoice in invoices if invoice.due_date < before.today)
        yield answer.goal("The amount is right", amount=overdue)
        yield concerns(purchases_from(before, self.vendor))

    def solve(self, call: Call) -> str:
        now, vendor = read_today(call), call.find("list_vendors", name=self.vendor.name)
        invoices = call.all("list_vendor_invoices", vendorId=vendor["id"], status="approved")
        overdue = [invoice for invoice in invoices if days_since(invoice["dueDate"], now) > 0]
        return self.answer(amount=Money.total(call.money(invoice["balance"]) for invoice in overdue))
