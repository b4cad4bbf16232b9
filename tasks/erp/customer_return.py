from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, expect, may_add, may_change
from worlds.erp.model import Erp
from worlds.erp.records.inventory import Line, Product
from worlds.erp.records.sales import Customer, SalesOrder

from .checks import none_wrong, stock_moved, with_tax
from .staging import receivable, sign_in


class CustomerReturn(Task[Erp]):
    id, title, difficulty = "TASK-025", "Credit a customer's return", "easy"
    tags = ["change"]
    prompt = """
        {customer.name} has sent back {units} unopened units of "{product.name}" from their order
        {order.customer_reference}. Please put them back into stock and credit the customer.
    """

    customer: Customer
    order: SalesOrder
    product: Product
    units: int

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        customer = rng.pick(erp.customers.where(status="active"))
        invoice = rng.pick([receivable(erp, rng, customer, overdue) for overdue in (-12, -19)])
        order = erp.sales_orders[erp.shipments[invoice.shipment_id or ""].order_id]
        line = rng.pick(order.lines)
        sign_in(erp, rng, "receivables")
        units = rng.randint(2, line.quantity - 1)
        return cls(customer=customer, order=order, product=erp.products[line.product_id], units=units)

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        shipment = before.shipments.one(order_id=self.order.id)
        invoice = before.customer_invoices.one(shipment_id=shipment.id)
        price = next(line.unit_price for line in shipment.lines if line.product_id == self.product.id)
        credit = with_tax(before, shipment, [Line(product_id=self.product.id, quantity=self.units, unit_price=price)])
        credited = after.customer_invoices[invoice.id]
        yield expect("The price and its tax are credited", credited, balance=invoice.balance - credit)
        yield from stock_moved(before, after, {(self.product.id, shipment.warehouse_id): self.units})
        notes = after.credit_notes.added(invoice_id=invoice.id, kind="return")
        too_much = credited.balance < invoice.balance - credit
        yield none_wrong("No more is credited than came back", notes if too_much else [])
        yield may_add(notes)
        yield may_change(invoice, "balance")

    def solve(self, call: Call) -> None:
        order = call.one("list_sales_orders", query=self.order.customer_reference)
        shipment, product = (
            call.one("list_shipments", orderId=order["id"]),
            call.find("list_products", name=self.product.name),
        )
        call("accept_return", invoiceId=shipment["invoiceId"], productId=product["id"], quantity=self.units)
