from datetime import date, timedelta
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Money, Task, expect, expect_values, may_add
from worlds.erp.model import Erp
from worlds.erp.records.inventory import Line, Product
from worlds.erp.records.purchasing import PurchaseOrder, Vendor

from .checks import by_product, citing, value_of
from .staging import among, delivered, invoice_number, ordered, repriced, sign_in


class EnterVendorInvoice(Task[Erp]):
    id, title, difficulty = "TASK-001", "Key in a vendor's invoice", "easy"
    tags = ["change"]
    prompt = """
        Please key in invoice {number} from {vendor.name}, dated {dated}, against our order {order.id}.
        It bills {listing}, with {freight} freight and no tax. Just enter it; matching is done tomorrow.
    """

    vendor: Vendor
    order: PurchaseOrder
    number: str
    dated: date
    lines: list[Line]
    products: list[Product]
    freight: Money

    @property
    def listing(self) -> str:
        pairs = zip(self.lines, self.products, strict=True)
        return " and ".join(f'{line.quantity} of "{product.name}" at {line.unit_price} each' for line, product in pairs)

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        vendor = rng.pick(erp.vendors.where(status="active"))
        with among(rng, lambda: ordered(erp, rng, vendor, 12, freight=60)):
            order = ordered(erp, rng, vendor, 12, freight=60)
        delivered(erp, order, 5)
        sign_in(erp, rng, "payables")
        return cls(
            vendor=vendor,
            order=order,
            number=invoice_number(erp, rng, vendor.id),
            dated=erp.today - timedelta(days=rng.between(1, 5, plain=4)),
            lines=repriced(order.lines, "1.03"),
            products=[erp.products[line.product_id] for line in order.lines],
            freight=Money(rng.between(65, 140, plain=75, step=5)),
        )

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        entered = after.vendor_invoices.added(purchase_order_id=self.order.id, status="entered")
        invoice = next(iter(entered), None)
        yield expect(
            "The invoice is entered as billed",
            invoice,
            invoice_date=self.dated,
            due_date=self.dated + timedelta(days=self.vendor.terms.net_days),
            freight=self.freight,
            total=value_of(self.lines) + self.freight,
            **citing(invoice, "number", self.number),
        )
        yield expect_values(
            "Its lines are as billed", by_product(self.lines), by_product(invoice.lines if invoice else [])
        )
        yield may_add(invoice)

    def solve(self, call: Call) -> None:
        lines = [
            {
                "productId": call.find("list_products", name=product.name)["id"],
                "quantity": line.quantity,
                "unitPrice": line.unit_price,
            }
            for line, product in zip(self.lines, self.products, strict=True)
        ]
        call(
            "enter_vendor_invoice",
            purchaseOrderId=self.order.id,
            number=self.number,
            invoiceDate=self.dated,
            lines=lines,
            freight=self.freight,
        )
