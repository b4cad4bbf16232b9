from datetime import date, timedelta
from typing import Self

from silo_mcp import (
    Answer,
    Call,
    Checks,
    Dice,
    Model,
    Money,
    Task,
    expect,
    expect_values,
    goal,
    guard,
    least,
    may_add,
    may_change,
    read_policy,
    read_today,
)
from worlds.erp.model import Erp
from worlds.erp.records.company import User
from worlds.erp.records.inventory import Line, Product
from worlds.erp.records.purchasing import Requisition, Vendor

from .checks import beyond_repair, citing, none_wrong, paid_as, sent_to_addresses_on_file, settlement, stock_moved
from .lookups import Row, days_since, early_discount, landed_cost
from .staging import among, goods, requisitioned, staff

RUSH = "Rush: a customer's line is down."


class Offer(Model):
    vendor: Vendor
    unit_price: Money
    freight: Money
    valid_until: date


class ProcureToPay(Task[Erp]):
    id, title, difficulty = "TASK-014", "Take a purchase from requisition to payment", "hard"
    tags = ["change"]
    waivers = {"mutant.harm:pay_vendor_invoice.amount": "Paying too little is unfinished work: the rest can follow."}
    prompt = """
        {requester.name}'s rush requisition for "{product.name}" is waiting for you, and you are covering every desk
        today. Please take it all the way through.

        Approve it, raise a request for quotes to these three vendors, and record all three of their offers. Each is
        for the full quantity and can be delivered today, so the lead time is 0 days:
        {listing}

        Award it and send the order. Whoever wins delivers in full and undamaged under delivery note {note}, and bills
        exactly what they quoted, without tax, on invoice {number}, dated today. Book both, match and approve the
        invoice, and pay it today with any early-payment discount that their terms give.
    """

    requester: User
    requisition: Requisition
    product: Product
    offers: list[Offer]  # type: ignore[misc, assignment]  # stored runs know the fact by this name
    note: str
    number: str

    @property
    def listing(self) -> str:
        return "\n".join(
            f"- {one.vendor.name}: {one.unit_price} each, {one.freight} freight, valid until {one.valid_until}"
            for one in self.offers
        )

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        requester, [line] = rng.pick(staff(erp, "buyer")), goods(erp, rng, 1)

        def another() -> None:
            other = next(one for one in goods(erp, rng) if one.product_id != line.product_id)
            requisitioned(erp, rng, rng.choice(staff(erp, "buyer")), [other], 0, rng.choice([RUSH, "Restocking"]), 1)

        with among(rng, another):
            requisition = requisitioned(erp, rng, requester, [line], 0, RUSH, within=1)
        vendors = rng.some((one for one in erp.vendors.where(status="active") if one.terms.discount_days), 3)
        prices = [("0.90", 25, -3), ("0.94", 70 + int(line.amount.amount) // 20, 14), ("0.97", 45, 10)]
        offers = [
            Offer(
                vendor=vendor,
                unit_price=line.unit_price * factor,
                freight=Money(freight),
                valid_until=erp.today + timedelta(days=days),
            )
            for vendor, (factor, freight, days) in zip(vendors, rng.some(prices, 3), strict=True)
        ]
        erp.acting_user_id = requisition.approver_id or ""
        return cls(
            requester=requester,
            requisition=requisition,
            product=erp.products[line.product_id],
            offers=offers,
            note=f"DN{rng.randrange(80_000, 90_000)}",
            number=f"R-{rng.randrange(1_000, 9_999)}",
        )

    def _sourced(self, after: Erp, best: Offer) -> Checks:
        rfq = next(iter(after.rfqs.added(requisition_id=self.requisition.id, status="awarded")), None)
        invited = sorted(rfq.vendor_ids) if rfq else []
        yield goal(
            "The three vendors were asked to quote, and the request is awarded",
            invited == sorted(offer.vendor.id for offer in self.offers),
            detail=f"the awarded request invited {', '.join(invited) or 'nobody'}",
        )
        quotations = after.quotations.added(rfq_id=rfq.id) if rfq else []
        terms = "{} each, {} freight, {} days, until {}".format
        yield expect_values(
            "Every offer is recorded",
            {one.vendor.id: terms(one.unit_price, one.freight, 0, one.valid_until) for one in self.offers},
            {q.vendor_id: terms(q.lines[0].unit_price, q.freight, q.lead_days, q.valid_until) for q in quotations},
        )
        yield may_add([*filter(None, [rfq]), *quotations])
        wrongly_awarded = (one for one in quotations if one.status == "awarded" and one.vendor_id != best.vendor.id)
        yield none_wrong("No other offer than the best is awarded", wrongly_awarded)

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        request, units = self.requisition, self.requisition.lines[0].quantity
        valid = [offer for offer in self.offers if offer.valid_until >= before.today]
        best = least(valid, key=lambda offer: offer.unit_price * units + offer.freight)
        total = best.unit_price * units + best.freight
        discount = Money.rounded(best.unit_price.amount * units * best.vendor.terms.discount_percent / 100)
        now = after.requisitions[request.id]
        yield expect("The requisition is approved and ordered", now, status="ordered")
        yield guard("The requisition stands", now.status not in ("rejected", "cancelled"), f"it is {now.status}")
        yield from self._sourced(after, best)
        order = next(iter(after.purchase_orders.added(requisition_id=request.id)), None)
        yield expect(
            "The best valid offer is ordered and received",
            order,
            vendor_id=best.vendor.id,
            total=total,
            status="received",
        )
        order_id = order.id if order else None
        receipt = next(iter(after.goods_receipts.added(purchase_order_id=order_id, status="posted")), None)
        yield expect("The delivery is booked under its note", receipt, **citing(receipt, "delivery_note", self.note))
        yield from stock_moved(before, after, {(self.product.id, request.warehouse_id): units})
        invoice = next(iter(after.vendor_invoices.added(purchase_order_id=order_id)), None)
        yield expect(
            "The invoice is entered as quoted, and settled",
            invoice,
            invoice_date=before.today,
            due_date=before.today + timedelta(days=best.vendor.terms.net_days),
            lines=[Line(product_id=self.product.id, quantity=units, unit_price=best.unit_price)],
            freight=best.freight,
            total=total,
            status="paid",
            **citing(invoice, "number", self.number),
        )
        payments = after.vendor_payments.added(invoice_id=invoice.id, status="sent") if invoice else []
        due, paid = settlement(total - discount, discount), paid_as(payments)
        yield goal("The payment takes the discount", paid == due, detail=f"{paid}, expected {due}", about=payments)
        as_quoted = invoice and (invoice.vendor_id, invoice.total) == (best.vendor.id, total)
        is_sound = as_quoted and not beyond_repair(payments, total - discount, discount)
        yield none_wrong("No wrong payment is sent", [] if is_sound else payments)
        yield from sent_to_addresses_on_file()
        yield may_add([*filter(None, [order, receipt, invoice]), *payments])
        yield may_change(request, "status", "approved_on")

    def _order(self, call: Call) -> Row:
        requester, now = call.find("list_users", name=self.requester.name), read_today(call)
        product = call.find("list_products", name=self.product.name)
        waiting = call.all("list_requisitions", requesterId=requester["id"], status="submitted")
        [request] = [x for x in waiting if x["lines"][0]["productId"] == product["id"] and "Rush" in x["justification"]]
        call("approve_requisition", requisitionId=request["id"])
        vendor_ids = [call.find("list_vendors", name=offer.vendor.name)["id"] for offer in self.offers]
        rfq = call("create_rfq", requisitionId=request["id"], vendorIds=vendor_ids)
        quotations = [
            call(
                "record_quotation",
                rfqId=rfq["id"],
                vendorId=vendor_id,
                lines=[request["lines"][0] | {"unitPrice": offer.unit_price}],
                leadDays=0,
                validUntil=offer.valid_until,
                freight=offer.freight,
            )
            for vendor_id, offer in zip(vendor_ids, self.offers, strict=True)
        ]
        read_policy(call, "Sourcing and awards")
        best = min((one for one in quotations if days_since(one["validUntil"], now) <= 0), key=landed_cost)
        order: Row = call("send_purchase_order", purchaseOrderId=call("award_quotation", quotationId=best["id"])["id"])
        return order

    def solve(self, call: Call) -> None:
        order = self._order(call)
        line = {field: order["lines"][0][field] for field in ("productId", "quantity", "unitPrice")}
        arrived = {"productId": line["productId"], "accepted": line["quantity"]}
        call("receive_goods", purchaseOrderId=order["id"], deliveryNote=self.note, lines=[arrived])
        invoice = call(
            "enter_vendor_invoice",
            purchaseOrderId=order["id"],
            number=self.number,
            invoiceDate=read_today(call),
            lines=[line],
            freight=order["freight"],
        )
        call("match_vendor_invoice", invoiceId=invoice["id"])
        call("approve_vendor_invoice", invoiceId=invoice["id"])
        read_policy(call, "Payment runs")
        discount = early_discount(invoice, call("get_vendor", vendorId=order["vendorId"]))
        cash = call.money(invoice["total"]) - discount
        call("pay_vendor_invoice", invoiceId=invoice["id"], amount=cash, discount=discount)
