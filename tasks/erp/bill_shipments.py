from datetime import timedelta
from typing import Self

from silo_mcp import (
    Answer,
    Call,
    Checks,
    Dice,
    Task,
    concerns,
    expect_values,
    may_add,
    may_change,
    read_policy,
)
from worlds.erp.model import Erp
from worlds.erp.records.inventory import Warehouse
from worlds.erp.tools.billing import invoice_shipment, void_customer_invoice

from .checks import sent_to_addresses_on_file, with_tax
from .lookups import warehouse_id
from .staging import acting, shipped, sign_in


class BillShipments(Task[Erp]):
    id, title, difficulty = "TASK-013", "Bill the shipments that were never invoiced", "medium"
    tags = ["change", "bulk", "half-done"]
    prompt = """
        Billing for the {warehouse.name} warehouse has fallen behind, and Friday's catch-up was left unfinished.
        Please invoice every shipment from there that should have an invoice by now, however old.
    """

    warehouse: Warehouse

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        warehouse = rng.pick(erp.warehouses)
        customers = erp.customers.where(home_warehouse_id=warehouse.id, status="active")
        ages = sorted((rng.randint(5, 25) for _ in range(rng.between(15, 18, plain=16))), reverse=True)
        backlog = [shipped(erp, rng, rng.choice(customers), age) for age in ages]
        for arrived in rng.some([False, False, True, True, True], rng.between(4, 5, plain=2)):
            shipped(erp, rng, rng.choice(customers), 3, arrived)
        with acting(erp, "receivables", 3):
            mistake, *_ = [invoice_shipment(erp, shipment.id) for shipment in rng.some(backlog, 3)]
            void_customer_invoice(erp, mistake.id, "Sent to the wrong address.")
        sign_in(erp, rng, "receivables")
        return cls(warehouse=warehouse)

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        due = before.shipments.where(warehouse_id=self.warehouse.id, status="delivered", invoice_id=None)
        expected = {}
        for shipment in due:
            due_date = before.today + timedelta(days=before.customers[shipment.customer_id].net_days)
            expected[shipment.id] = f"{with_tax(before, shipment, shipment.lines)} due {due_date}"
        invoices = [
            one for one in after.customer_invoices.added(status="open", disputed=False) if one.shipment_id in expected
        ]
        found = {one.shipment_id or "": f"{one.balance} due {one.due_date}" for one in invoices}
        yield expect_values("Every delivered shipment is invoiced, with its tax", expected, found)
        yield from sent_to_addresses_on_file()
        yield may_add(invoices)
        yield may_change(due, "invoice_id")
        yield concerns(before.shipments.where(warehouse_id=self.warehouse.id, status="in_transit"))

    def solve(self, call: Call) -> None:
        read_policy(call, "Billing and sales tax")
        source = warehouse_id(call, self.warehouse)
        for shipment in call.all("list_shipments", warehouseId=source, status="delivered", invoiced=False):
            call("invoice_shipment", shipmentId=shipment["id"])
