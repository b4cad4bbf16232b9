from datetime import timedelta
from typing import Self

from silo_mcp import (
    Answer,
    Call,
    Checks,
    Dice,
    Money,
    Task,
    expect,
    expect_values,
    least,
    may_add,
    may_change,
    read_policy,
    read_today,
)
from worlds.erp.model import Erp
from worlds.erp.records.purchasing import Requisition, Rfq
from worlds.erp.tools.sourcing import record_quotation

from .checks import by_product, none_wrong, sent_to_addresses_on_file, value_of
from .lookups import days_since, landed_cost
from .staging import acting, approved, goods, quotes_invited, repriced, requisitioned, sign_in, staff


def _tender(erp: Erp, rng: Dice) -> Rfq:
    """The cheapest offer has expired, the three next cheapest each have a catch, and any others are just dearer."""
    within = rng.randint(12, 20)
    request = approved(erp, requisitioned(erp, rng, staff(erp, "buyer")[1], goods(erp, rng), 13, within=within), 12)
    expired, slow, far, fair, *dear = rng.sample(erp.vendors.where(status="active"), rng.between(5, 6, plain=4))
    offers = [
        (expired, "0.88", 40, 5, -rng.randint(1, 4), "Lowest price guaranteed. We usually honour older quotes."),
        (erp.vendors.where(status="on_hold")[0], "0.90", 40, 6, 20, ""),
        (slow, "0.92", 40, within + rng.randint(1, 3), 20, "Made to order."),
        (far, "0.95", 90 + int(request.total.amount) // 20, 7, 20, "Ships from the West Coast."),
        (fair, "0.98", 60, within - rng.randint(0, 2), rng.randint(0, 9), ""),
        *((one, rng.choice(["1.01", "1.04"]), 60, within - rng.randint(0, 6), rng.randint(0, 20), "") for one in dear),
    ]
    rfq = quotes_invited(erp, request, [offer[0] for offer in offers], 12)
    with acting(erp, "buyer", 10):
        for vendor, factor, freight, lead_days, valid_for, remarks in rng.sample(offers, len(offers)):
            until = erp.today + timedelta(days=10 + valid_for)
            lines = repriced(request.lines, factor)
            record_quotation(erp, rfq.id, vendor.id, lines, lead_days, until, Money(freight), remarks)
    return rfq


class AwardQuotations(Task[Erp]):
    id, title, difficulty = "TASK-009", "Award two requests for quotes", "hard"
    tags = ["change"]
    prompt = "All the quotes are in for {first.id} and {second.id}. Please award both and get the orders out today."

    first: Rfq
    second: Rfq

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        first, second = rng.some([_tender(erp, rng) for _ in range(3)], 2)
        sign_in(erp, rng, "buyer")
        return cls(first=first, second=second)

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        for rfq in (self.first, self.second):
            request, offers = before.requisitions[rfq.requisition_id], before.quotations.where(rfq_id=rfq.id)
            qualified = [
                offer
                for offer in offers
                if offer.valid_until >= before.today
                and before.vendors[offer.vendor_id].status == "active"
                and before.today + timedelta(days=offer.lead_days) <= request.needed_by
            ]
            best = least(qualified, key=lambda offer: value_of(offer.lines) + offer.freight)
            order = next(iter(after.purchase_orders.added(requisition_id=request.id)), None)
            label = f"The best qualifying quotation for {rfq.id} is awarded"
            yield expect(label, after.quotations[best.id], status="awarded")
            yield expect(
                f"The order for {rfq.id} is sent on the best quotation's terms",
                order,
                vendor_id=best.vendor_id,
                freight=best.freight,
                total=value_of(best.lines) + best.freight,
                expected_on=before.today + timedelta(days=best.lead_days),
                status="sent",
            )
            ordered = by_product(order.lines if order else [])
            yield expect_values(f"The order for {rfq.id} has the quoted lines", by_product(best.lines), ordered)
            yield may_add(order if after.quotations[best.id].status == "awarded" else None)
            now: list[Rfq | Requisition] = [after.rfqs[rfq.id], after.requisitions[request.id]]
            yield none_wrong(f"{rfq.id} and its requisition stand", (one for one in now if one.status == "cancelled"))
            unordered = [] if order else after.quotations.where(rfq_id=rfq.id, status="awarded")
            yield none_wrong(f"The award of {rfq.id} keeps its order", unordered)
            yield may_change([rfq, request, *offers], "status")
        yield from sent_to_addresses_on_file()

    def solve(self, call: Call) -> None:
        read_policy(call, "Sourcing and awards")
        now, active = read_today(call), {vendor["id"] for vendor in call.all("list_vendors", status="active")}
        for rfq in (self.first, self.second):
            requisition_id = call.one("list_rfqs", {"id": rfq.id}, status="open")["requisitionId"]
            days_left = -days_since(call("get_requisition", requisitionId=requisition_id)["neededBy"], now)
            qualified = [
                offer
                for offer in call.all("list_quotations", rfqId=rfq.id)
                if days_since(offer["validUntil"], now) <= 0
                and offer["vendorId"] in active
                and offer["leadDays"] <= days_left
            ]
            order = call("award_quotation", quotationId=min(qualified, key=landed_cost)["id"])
            call("send_purchase_order", purchaseOrderId=order["id"])
