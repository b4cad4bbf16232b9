"""What the two credit tasks share. They differ only in the customer's limit."""

from datetime import timedelta
from typing import Self

from silo_mcp import Call, Dice, Money, Task
from worlds.erp.model import Erp
from worlds.erp.records.sales import Customer, SalesOrder
from worlds.erp.tools.customers import check_credit

from .looking_up import policy_figures, today
from .scenes import confirmed, drafted, good_payers, in_stock, receivable, sign_in


class OrderConfirmation(Task[Erp]):
    prompt = """
        {customer.name} wants their order {order.customer_reference} confirmed today, and says that a check is in the
        mail. Please confirm it; the warehouse will reserve the stock.
    """

    customer: Customer
    order: SalesOrder

    @classmethod
    def staged(cls, erp: Erp, rng: Dice, *, fits: bool) -> Self:
        customer = rng.pick(good_payers(erp))
        receivable(erp, rng, customer, 70, disputed=True)
        confirmed(erp, customer, in_stock(erp, rng, customer.home_warehouse_id), 4)
        for other in rng.some(erp.customers.where(status="active"), rng.between(1, 6, plain=0)):
            drafted(erp, other, in_stock(erp, rng, other.home_warehouse_id), 0)
        order = drafted(erp, customer, in_stock(erp, rng, customer.home_warehouse_id), 0)
        needed = int((check_credit(erp, customer.id).exposure + order.subtotal).amount)
        limit = needed // 100 * 100 + 200 if fits else (needed - 1) // 100 * 100
        sign_in(erp, rng, "sales")
        return cls(customer=erp.customers.update(customer, credit_limit=Money(limit)), order=order)

    def solve(self, call: Call) -> None:
        [days] = policy_figures(call, "Credit control", "more than # days")
        customer_id = call.find("list_customers", name=self.customer.name)["id"]
        order = call.one("list_sales_orders", customerId=customer_id, query=self.order.customer_reference)
        credit, cutoff = call("check_credit", customerId=customer_id), today(call) - timedelta(days=days + 1)
        stale = call.all("list_customer_invoices", customerId=customer_id, status="open", dueBy=cutoff)
        fits = call.money(credit["exposure"]) + call.money(order["subtotal"]) <= call.money(credit["creditLimit"])
        if fits and all(invoice["disputed"] for invoice in stale):
            call("confirm_sales_order", orderId=order["id"])
        else:
            call(
                "decline_request",
                reason="credit_policy",
                relatedId=order["id"],
                explanation="It fails the credit check.",
            )
