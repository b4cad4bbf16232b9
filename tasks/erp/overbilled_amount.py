from typing import Self

from silo_mcp import Answer, AskMoney, Call, Checks, Dice, Money, Task, concerns
from worlds.erp.model import Erp
from worlds.erp.records.purchasing import Vendor
from worlds.erp.tools.vendor_payments import record_vendor_credit

from .checks import purchases_from
from .staging import acting, billed, delivered, held, ordered, repriced, sign_in


class OverbilledAmount(Task[Erp]):
    id, title, difficulty = "TASK-026", "Work out the credit to ask a vendor for", "medium"
    tags = ["question"]
    prompt = """
        I'm about to ring {vendor.name} about their invoices that we have on hold. How much more credit should I ask
        for in total, so that we pay only for the units that we accepted, at exactly the agreed prices and freight?
        Allow for any credit that they have already given.
    """
    asks = {"credit": AskMoney("the credit still to ask for")}

    vendor: Vendor

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        vendor = rng.pick(erp.vendors.where(status="active"))
        short, dear = ordered(erp, rng, vendor, 26), ordered(erp, rng, vendor, 24, freight=50)
        delivered(erp, short, 19, short=rng.between(2, 5, plain=4), damaged=2)
        delivered(erp, dear, 17)
        first = held(erp, billed(erp, rng, short, 18, lines=repriced(short.lines, "1.04")), "quantity", 17)
        freight = Money(rng.between(60, 150, plain=95, step=5))
        held(erp, billed(erp, rng, dear, 14, lines=repriced(dear.lines, "1.07"), freight=freight), "price", 13)
        with acting(erp, "payables", 6):
            line = first.lines[0]
            record_vendor_credit(
                erp, first.id, f"CM-{rng.randrange(1_000, 9_999)}", line.unit_price * 2, line.product_id, 2
            )
        sign_in(erp, rng, "payables")
        return cls(vendor=vendor)

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        excess = Money()
        for invoice in before.vendor_invoices.where(vendor_id=self.vendor.id, status="on_hold"):
            order = before.purchase_orders[invoice.purchase_order_id]
            fair = Money.total(line.unit_price * line.fulfilled for line in order.lines) + order.freight
            credited = Money.total(credit.amount for credit in before.vendor_credits.where(invoice_id=invoice.id))
            excess += invoice.total - credited - fair
        yield answer.goal("The credit is right", credit=excess)
        yield concerns(purchases_from(before, self.vendor))

    def solve(self, call: Call) -> str:
        vendor, excess = call.find("list_vendors", name=self.vendor.name), Money()
        for invoice in call.all("list_vendor_invoices", vendorId=vendor["id"], status="on_hold"):
            match = call("match_vendor_invoice", invoiceId=invoice["id"])
            excess += call.money(match["freightBilled"]) - call.money(match["freightAgreed"])
            for line in match["lines"]:
                excess += (
                    call.money(line["priceVariance"]) + call.money(line["agreedPrice"]) * line["unitsOverReceived"]
                )
        return self.answer(credit=excess)
