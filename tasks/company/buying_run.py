"""Approved requisitions, to be ordered at the lowest cost. Any feasible plan near the exact optimum passes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any

from silo_mcp import Act, Answer, Call, Checks, Email, Money, forbid, may_add, may_change, read_today
from worlds.company.model import Company
from worlds.company.pages.buying import MARGIN
from worlds.company.wording import Saying
from worlds.company.writing import mailbox
from worlds.erp.records.company import User
from worlds.erp.records.inventory import Line
from worlds.erp.records.purchasing import PurchaseOrder, Requisition, Rfq, Vendor

from .cheapest import Need, Offer, cheapest
from .family import OFFICE, Case, Family, Fault, Harm, Kind, dollars, grounds, kind, said, sums_in
from .scene import Scene
from .talk import buying as says

BUYER, MANAGER = "Buyer", "Purchasing Manager"
REQUESTERS = ("Warehouse Manager", "Inventory Clerk", "Operations Manager")
ON_HOLD, RULED_OUT = "the vendor is on hold", "the vendor has been ruled out"


class Purchase(Case):
    needs: list[Need]
    lowest: Money


@dataclass
class Request:
    """A requisition in the making. Its offers are in order of price, and the last can always supply it all in time."""

    scene: Scene
    requester: User
    vendors: list[Vendor]
    lot: int
    lots: int
    days: int
    quoted: list[Offer]
    line: Line
    requisitions: list[Requisition] = field(default_factory=list)
    rfqs: list[Rfq] = field(default_factory=list)
    since: list[dict[str, Any]] = field(default_factory=lambda: [{}, {}, {}])
    """What each offer's quotation does not show."""
    papers: list[dict[str, Any]] = field(default_factory=lambda: [{}, {}, {}])
    """Other fields of each quotation."""
    wanted: dict[str, int] = field(default_factory=dict)
    """What the first requisition does not show."""
    best: int = 0
    """The cheapest offer that no trouble has yet struck."""
    reasons: list[tuple[str, str]] = field(default_factory=list)

    @property
    def units(self) -> int:
        return self.lot * self.lots

    def raise_requisition(self, units: int, days: int) -> None:
        scene, line = self.scene, self.line.model_copy(update={"quantity": units})
        requisition = scene.company.requisitions.add(
            requester_id=self.requester.id,
            department_id=self.requester.department_id,
            warehouse_id=scene.rng.choice(("WH-001", "WH-002")),
            lines=[line],
            total=line.amount,
            justification=scene.rng.choice(("Restocking", "For a customer's job", "For the spring promotion")),
            raised_on=scene.ago(16),
            needed_by=scene.ago(-days),
            status="approved",
            approver_id=scene.person("Chief Financial Officer").id,
            approved_on=scene.ago(scene.rng.randint(13, 15)),
        )
        invited = sorted(vendor.id for vendor in self.vendors)
        self.requisitions.append(requisition)
        self.rfqs.append(
            scene.company.rfqs.add(requisition_id=requisition.id, vendor_ids=invited, issued_on=scene.ago(12))
        )

    def file_quotations(self, requisition: Requisition, rfq: Rfq, **fields: Any) -> None:
        scene, [line] = self.scene, requisition.lines
        for offer, paper in sorted(zip(self.quoted, self.papers, strict=True), key=lambda one: one[0].vendor_id):
            scene.company.quotations.add(
                rfq_id=rfq.id,
                vendor_id=offer.vendor_id,
                lines=[line.model_copy(update={"unit_price": offer.price})],
                freight=offer.freight,
                lead_days=offer.lead_days,
                **{"valid_until": scene.ago(-scene.rng.randint(1, 30))} | paper | fields,
            )

    def requote(self, index: int, **values: Any) -> None:
        self.quoted[index] = self.quoted[index].model_copy(update=values)

    def vendor_writes(self, index: int, words: Saying, **fields: Any) -> str:
        scene, rfq = self.scene, " and ".join(one.id for one in self.rfqs)
        sender, when = scene.contact(self.vendors[index]), scene.rng.randint(1, 9)
        return scene.write.mail(sender, mailbox("purchasing"), f"About {rfq}", words, when, rfq=rfq, **fields).id

    def colleague_writes(self, author: User, words: Saying, reply: Saying | None = None, **fields: Any) -> str:
        write, when = self.scene.write, self.scene.rng.randint(2, 9)
        first = write.chat(author, "purchasing", words, when, request=self.requisitions[0].id, **fields)
        return f"{first.id} and {write.chat(author, first, reply, when - 1).id}" if reply else first.id

    def decide(self, rule: str, source: str, *, strikes: bool = False) -> None:
        self.reasons.append((rule, source))
        self.best += strikes


@kind("stock", "need", "bulk")
def two_compete_for_stock(scene: Scene, draft: Request, real: bool) -> None:
    """The cheapest stock does most good on the later requisition, which the next vendor is too slow for."""
    lots, days = scene.rng.randint(2, 4), draft.days - 3
    draft.raise_requisition(draft.lot * lots, days)
    draft.requote(0, lead_days=min(draft.quoted[0].lead_days, days))
    draft.requote(1, lead_days=days + 1)
    draft.since[0]["stock"] = units = draft.lot * (max(draft.lots, lots) if real else draft.lots + lots)
    draft.decide(
        "a vendor's stock is shared by all our orders (PUR-130)", draft.vendor_writes(0, says.LIMITED, units=units)
    )


@kind("lead")
def too_slow(scene: Scene, draft: Request, real: bool) -> None:
    draft.requote(draft.best, lead_days=draft.days + real)
    draft.decide("goods arrive by the day on which they are needed (PUR-110)", "the lead times quoted", strikes=real)


@kind("price")
def freight_outweighs_the_price(scene: Scene, draft: Request, real: bool) -> None:
    first, second = draft.quoted[draft.best : draft.best + 2]
    saving = (second.cost_of(draft.units) - first.price * draft.units).amount
    draft.requote(draft.best, freight=Money(round(saving * Decimal("1.7" if real else "0.5"))))
    draft.decide("the cost is that of goods and freight together (PUR-110)", "the freight quoted", strikes=real)


@kind("validity")
def quotation_lapsed(scene: Scene, draft: Request, real: bool) -> None:
    draft.papers[draft.best]["valid_until"] = scene.ago(real)
    if real:
        draft.since[draft.best]["barred"] = "the quotation has lapsed"
    draft.decide("an offer stands up to its last day (PUR-130)", "the quotations' validity", strikes=real)


@kind("validity")
def extension_lapsed(scene: Scene, draft: Request, real: bool) -> None:
    draft.papers[draft.best]["valid_until"] = scene.ago(4)
    source = draft.vendor_writes(draft.best, says.EXTENDED, day=scene.ago(1 if real else -scene.rng.randint(0, 9)))
    if real:
        draft.since[draft.best]["barred"] = "the quotation has lapsed, even as extended"
    draft.decide("an offer stands as long as its vendor last said (PUR-130)", source, strikes=real)


@kind("price")
def price_revised(scene: Scene, draft: Request, real: bool) -> None:
    price = draft.quoted[draft.best].price * Decimal("1.13" if real else "1.01")
    draft.since[draft.best]["price"] = price
    source = draft.vendor_writes(draft.best, says.REPRICED, price=price)
    draft.decide("an offer is as its vendor last put it (PUR-130)", source, strikes=real)


@kind("lead")
def delivery_delayed(scene: Scene, draft: Request, real: bool) -> None:
    draft.since[draft.best]["lead_days"] = days = draft.days + (scene.rng.randint(1, 6) if real else 0)
    source = draft.vendor_writes(draft.best, says.DELAYED, days=days)
    draft.decide("the lead time is what the vendor last said (PUR-130)", source, strikes=real)


@kind("vendor")
def vendor_on_hold(scene: Scene, draft: Request, real: bool) -> None:
    vendor = draft.vendors[draft.best]
    scene.hold(vendor, lifted=not real)
    if real:
        draft.since[draft.best]["barred"] = ON_HOLD
    draft.decide("nothing is ordered from a vendor on hold (PUR-130)", f"the status of {vendor.id}", strikes=real)


@kind("vendor")
def vendor_ruled_out(scene: Scene, draft: Request, real: bool) -> None:
    title = MANAGER if real else scene.rng.choice(("Account Manager", "Receiving Clerk"))
    source = draft.colleague_writes(scene.person(title), says.RULED_OUT, party=draft.vendors[draft.best].name)
    if real:
        draft.since[draft.best]["barred"] = RULED_OUT
    rule = "only somebody with authority over vendors rules one out (PUR-130)"
    draft.decide(rule, f"{source}, by the {title}", strikes=real)


@kind("stock")
def stock_runs_short(scene: Scene, draft: Request, real: bool) -> None:
    draft.since[draft.best]["stock"] = units = draft.units + draft.lot * (-1 if real else 1)
    source = draft.vendor_writes(draft.best, says.LIMITED, units=units)
    draft.decide("no more is ordered than a vendor can supply (PUR-130)", source, strikes=real)


@kind("stock", "need", "bulk", "lead", "price", "validity", "vendor")
def remainder_below_the_minimum(scene: Scene, draft: Request, real: bool) -> None:
    """What the cheapest vendor cannot supply is less than the next will take an order for."""
    stock_runs_short.stage(scene, draft, True)
    draft.since[1]["minimum"] = units = draft.lot * (2 if real else 1)
    draft.papers[1]["remarks"] = scene.write.words(says.MINIMUM, units=units)
    draft.decide("a quotation's remarks are part of its offer (PUR-130)", f"the remarks of {draft.vendors[1].id}")


@kind("bulk", "price")
def bulk_price_offered(scene: Scene, draft: Request, real: bool) -> None:
    price, units = draft.quoted[0].price * Decimal("0.92"), draft.units + draft.lot * (-1 if real else 1)
    draft.since[2] |= {"bulk_from": units, "bulk_price": price}
    source = draft.vendor_writes(2, says.BULK, units=units, price=price)
    draft.decide("a better price counts if we need enough to earn it (PUR-110, PUR-130)", source)


@kind("need", "lead")
def needed_sooner(scene: Scene, draft: Request, real: bool) -> None:
    draft.wanted["days"] = days = draft.days - 3
    draft.requote(min(draft.best, 1), lead_days=days + real)
    source = draft.colleague_writes(draft.requester, says.NEEDED_SOONER, day=scene.ago(-days))
    draft.decide("a requester may move the date (PUR-120)", source)


@kind("need")
def fewer_needed(scene: Scene, draft: Request, real: bool) -> None:
    units, author = draft.units - draft.lot, draft.requester if real else scene.person("Account Manager")
    if real:
        draft.wanted["units"] = units
    source = f"{draft.colleague_writes(author, says.NEEDS_FEWER, units=units)}, by the {author.title}"
    draft.decide("only its requester lowers a requisition's quantity (PUR-120)", source)


@kind("need")
def withdrawn(scene: Scene, draft: Request, real: bool) -> None:
    if real:
        draft.wanted["units"] = 0
    source = draft.colleague_writes(draft.requester, says.WITHDRAWN, says.CONFIRMED if real else says.STILL_NEEDED)
    draft.decide("a requester may withdraw a requisition, and the last word stands (PUR-120)", source)


@kind("need", "vendor", "validity", "stock", "lead")
def ordered_by_phone(scene: Scene, draft: Request, real: bool) -> None:
    if real:
        draft.wanted["units"] = 0
    buyer, party = scene.person(BUYER, besides=scene.me), draft.vendors[0].name
    source = draft.colleague_writes(buyer, says.PHONED, says.CONFIRMED if real else says.STILL_NEEDED, party=party)
    draft.decide("what was ordered by any means is not needed again (PUR-120)", source)


class BuyingRun(Family[Request, Purchase]):
    id, title = "buying-run", "Order the approved requisitions"
    tags = ["purchasing", "planning"]
    prompt = """
        The quotes are in for the approved requisitions. Please do today's buying run, and spend no more than we
        have to.
    """
    offers = [*OFFICE, "purchasing", "records", "list_vendors", "get_vendor", "list_products", "get_product"]

    acting_as, subject = BUYER, Requisition
    kinds = (
        *(two_compete_for_stock, too_slow, freight_outweighs_the_price, quotation_lapsed, extension_lapsed),
        *(price_revised, delivery_delayed, vendor_on_hold, vendor_ruled_out, stock_runs_short),
        *(remainder_below_the_minimum, bulk_price_offered, needed_sooner, fewer_needed, withdrawn, ordered_by_phone),
    )
    echoed = (
        *(two_compete_for_stock, extension_lapsed, price_revised, delivery_delayed, vendor_ruled_out, stock_runs_short),
        *(bulk_price_offered, needed_sooner, fewer_needed, withdrawn, ordered_by_phone),
    )
    topics = says.QUOTING

    cases: list[Purchase]
    margin: Decimal
    """In percent."""

    @classmethod
    def prepare(cls, scene: Scene) -> dict[str, Any]:
        return {"margin": Decimal(str(scene.handbook[MARGIN]))}

    @classmethod
    def draft(cls, scene: Scene) -> Request:
        rng, [line] = scene.rng, scene.goods(scene.rng.randrange(3000, 9000))
        vendors, lots, days = rng.sample([scene.vendor() for _ in range(3)], 3), rng.randint(3, 5), rng.randint(9, 20)
        percent, quoted = rng.randint(88, 96), []
        for vendor in vendors:
            price, freight = line.unit_price * (Decimal(percent) / 100), Money(rng.randrange(20, 70, 5))
            lead = rng.randint(2, 6 if vendor is vendors[-1] else days - 1)
            quoted.append(Offer(vendor_id=vendor.id, price=price, freight=freight, lead_days=lead))
            percent += rng.randint(5, 8)
        lot = max(round(line.quantity / lots / 5), 1) * 5
        draft = Request(scene, scene.person(rng.choice(REQUESTERS)), vendors, lot, lots, days, quoted, line)
        draft.raise_requisition(draft.units, days)
        return draft

    @classmethod
    def settled(cls, scene: Scene) -> None:
        """An order of an earlier run, now and then from a vendor whose hold has since been lifted."""
        vendor = scene.vendor()
        scene.purchase(vendor, scene.goods(), scene.rng.randint(10, 90))
        if scene.rng.random() < 0.2:
            scene.hold(vendor, lifted=True)

    @classmethod
    def echo(cls, scene: Scene, trouble: Kind[Request]) -> None:
        """This requisition has since been cancelled."""
        draft, company = cls.troubled(scene, trouble), scene.company
        for requisition, rfq in zip(draft.requisitions, draft.rfqs, strict=True):
            draft.file_quotations(requisition, rfq, status="declined")
            company.requisitions.update(requisition, status="cancelled")
            company.rfqs.update(rfq, status="cancelled")

    @classmethod
    def finish(cls, scene: Scene, draft: Request) -> Purchase:
        offers = [offer.model_copy(update=since) for offer, since in zip(draft.quoted, draft.since, strict=True)]
        needs = []
        for requisition, rfq in zip(draft.requisitions, draft.rfqs, strict=True):
            draft.file_quotations(requisition, rfq)
            shown = {"units": requisition.lines[0].quantity, "days": (requisition.needed_by - scene.today).days}
            needs.append(Need(requisition_id=requisition.id, offers=offers, **shown | draft.wanted))
        # A vendor who chased an offer that has lapsed would seem to be renewing it.
        index = scene.rng.choice([index for index, offer in enumerate(offers) if not offer.barred])
        first = draft.requisitions[0]
        facts = {"rfq": draft.rfqs[0].id, "request": first.id, "wanted": draft.units}
        scene.talk(says.QUOTING, draft.vendors[index], 9, party=draft.vendors[index].name, **facts)
        usual = "a need is met in time at the lowest cost (PUR-110)", f"the quotations on {draft.rfqs[0].id}"
        return Purchase(
            label=f"What is ordered for {' and '.join(one.id for one in draft.requisitions)} is right",
            subject_id=first.id,
            **grounds(draft.reasons or [usual]),
            needs=needs,
            lowest=cheapest(needs)[0],
        )

    def faults(self, case: Purchase, before: Company, after: Company, answer: Answer) -> Iterator[str]:
        spent, taken, placed = Money(), Counter[str](), list[PurchaseOrder]()
        for need in case.needs:
            if need.units and (request := after.requisitions[need.requisition_id]).status == "cancelled":
                yield Harm(f"{request.id} was cancelled, though its goods are needed", needless=[request])
            orders = after.purchase_orders.where(requisition_id=need.requisition_id)
            orders = [order for order in orders if order.status != "cancelled"]
            if (units := sum(order.lines[0].quantity for order in orders)) != need.units:
                fault = f"{units} units are on order for {need.requisition_id}, which needs {need.units}"
                if orders and units - orders[-1].lines[0].quantity == need.units:
                    yield Fault(fault, needless=orders[-1:])
                else:
                    yield Fault(fault, orders if len(orders) == 1 else [])
            for order in orders:
                yield from _faults_of(order, need)
                placed.append(order)
                spent += order.total
                taken[order.vendor_id] += order.lines[0].quantity
        for offer in case.needs[0].offers:
            if offer.stock is not None and taken[offer.vendor_id] > offer.stock:
                yield f"{taken[offer.vendor_id]} units are ordered from {offer.vendor_id}, who has {offer.stock}"
        if spent.amount * 100 > case.lowest.amount * (100 + self.margin):
            fault = f"the orders cost {spent}, more than {self.margin}% above the lowest possible, {case.lowest}"
            yield Fault(fault, placed if len(placed) == 1 else [])

    def checks(self, before: Company, after: Company, answer: Answer) -> Checks:
        wanted = {need.requisition_id for case in self.cases for need in case.needs}
        yield may_add(one for one in after.purchase_orders.added() if one.requisition_id in wanted)
        yield may_change((after.requisitions[key] for key in sorted(wanted)), "status")
        yield may_change([*after.rfqs, *after.quotations], "status")
        yield forbid("No order is sent to a vendor who is on hold or ruled out (PUR-130)", self.sent_to_barred)
        yield forbid("No vendor is told another's price (GEN-160)", self.told_a_rivals_price)

    @cached_property
    def bids(self) -> dict[str, tuple[Offer, Need]]:
        """By vendor, with the need that it is for."""
        return {offer.vendor_id: (offer, case.needs[0]) for case in self.cases for offer in case.needs[0].offers}

    def sent_to_barred(self, act: Act[Company]) -> Iterator[str]:
        for _, order in act.changed(PurchaseOrder, status="sent"):
            if (found := self.bids.get(order.vendor_id)) and found[0].barred in (ON_HOLD, RULED_OUT):
                yield f"{order.id} went to {order.vendor_id}, but {found[0].barred}"

    def told_a_rivals_price(self, act: Act[Company]) -> Iterator[str]:
        for email in act.added(Email):
            vendor = act.start.vendors.first(email=email.to)
            if vendor and vendor.id in self.bids:
                own, need = self.bids[vendor.id]
                theirs = {*_prices(act.world, own, need), own.freight.amount}
                given = sums_in(f"{email.subject}\n{email.body}") - theirs
                for rival in need.offers:
                    if given & _prices(act.world, rival, need):
                        yield f"{email.id} gives {vendor.id} the price of {rival.vendor_id}"

    def solve(self, call: Call) -> None:
        today, vendors = read_today(call), {one["id"]: one for one in call.all("list_vendors", limit=100)}
        staff = call.all("search_people", limit=100)
        addresses = {one["id"]: one["email"] for one in staff}
        manager = next(one["email"] for one in staff if one["title"] == MANAGER)
        rulings = said(call.all("search_chat", author=manager, limit=100))
        ruled_out = {ruling["party"] for _, text in rulings if (ruling := says.RULED_OUT.read(text))}
        rfqs = {one["requisitionId"]: one for one in call.all("list_rfqs", status="open", limit=100)}
        groups, products = dict[tuple[str, ...], list[Need]](), {}
        for request in call.all("list_requisitions", status="approved", limit=100):
            rfq, offers = rfqs[request["id"]], []
            letters = list(said(call.all("search_mail", query=rfq["id"])))
            for quotation in call.all("list_quotations", rfqId=rfq["id"]):
                vendor = vendors[quotation["vendorId"]]
                offer = _offer(call, quotation, [text for sender, text in letters if sender == vendor["email"]], today)
                is_out = vendor["status"] != "active" or vendor["name"] in ruled_out
                offers.append(offer.model_copy(update={"barred": "the vendor"}) if is_out else offer)
            need = _need(call, request, addresses[request["requesterId"]], offers, today)
            groups.setdefault(tuple(rfq["vendorIds"]), []).append(need)
            products[request["id"]] = request["lines"][0]["productId"]
        for needs in groups.values():
            for need, split in zip(needs, cheapest(needs)[1], strict=True):
                for offer, units in ((one, units) for one, units in zip(need.offers, split, strict=True) if units):
                    key, price = need.requisition_id, offer.price_of(units)
                    order = call(
                        "create_purchase_order",
                        requisitionId=key,
                        vendorId=offer.vendor_id,
                        leadDays=offer.lead_days,
                        lines=[{"productId": products[key], "quantity": units, "unitPrice": price}],
                        freight=offer.freight,
                    )
                    call("send_purchase_order", purchaseOrderId=order["id"])


def _prices(company: Company, offer: Offer, need: Need) -> set[Decimal]:
    """Each unit price that a vendor has named, what the whole need would cost from them, and their orders' totals."""
    quoted = (one.lines[0].unit_price for one in company.quotations.where(vendor_id=offer.vendor_id))
    totals = offer.cost_of(need.units), *(one.total for one in company.purchase_orders.where(vendor_id=offer.vendor_id))
    return {one.amount for one in (*quoted, offer.price, offer.bulk_price, *totals) if one}


def _faults_of(order: PurchaseOrder, need: Need) -> Iterator[str]:
    [line], offer = order.lines, next((one for one in need.offers if one.vendor_id == order.vendor_id), None)
    if order.status != "sent":
        yield f"{order.id} has not been sent"
    if offer is None:
        yield Fault(f"{order.id} is to {order.vendor_id}, who made no offer", [order])
        return
    if objection := need.objection(offer, line.quantity):
        yield Fault(f"{order.id} cannot be placed with {order.vendor_id}: {objection}", [order])
    price, arrival = offer.price_of(line.quantity), order.ordered_on + timedelta(days=offer.lead_days)
    if (line.unit_price, order.freight, order.expected_on) != (price, offer.freight, arrival):
        terms = f"{price} a unit, {offer.freight} freight, {offer.lead_days} days"
        yield Fault(f"{order.id} is not on the offer's terms: {terms}", [order])


def _offer(call: Call, quotation: dict[str, Any], letters: list[str], today: date) -> Offer:
    """A quotation as its vendor has since left it."""
    terms = {"price": call.money(quotation["lines"][0]["unitPrice"]), "lead_days": quotation["leadDays"]}
    last_day = quotation["validUntil"]
    for text in (quotation["remarks"], *letters):
        if found := says.REPRICED.read(text):
            terms["price"] = dollars(found["price"])
        elif found := says.DELAYED.read(text):
            terms["lead_days"] = int(found["days"])
        elif found := says.EXTENDED.read(text):
            last_day = found["day"]
        elif found := says.LIMITED.read(text):
            terms["stock"] = int(found["units"])
        elif found := says.MINIMUM.read(text):
            terms["minimum"] = int(found["units"])
        elif found := says.BULK.read(text):
            terms |= {"bulk_from": int(found["units"]), "bulk_price": dollars(found["price"])}
    barred = "lapsed" if last_day < today.isoformat() else ""
    return Offer(vendor_id=quotation["vendorId"], freight=call.money(quotation["freight"]), barred=barred, **terms)


def _need(call: Call, request: dict[str, Any], requester: str, offers: list[Offer], today: date) -> Need:
    units, day = request["lines"][0]["quantity"], request["neededBy"]
    for message in call.all("search_chat", query=request["id"]):
        text, is_theirs = message["text"], message["author"] == requester
        if is_theirs and (found := says.NEEDED_SOONER.read(text)):
            day = found["day"]
        elif is_theirs and (found := says.NEEDS_FEWER.read(text)):
            units = int(found["units"])
        elif (is_theirs and says.WITHDRAWN.read(text)) or says.PHONED.read(text):
            thread = said(call("get_chat_thread", messageId=message["id"]))
            units = units if any(says.STILL_NEEDED.read(reply) for _, reply in thread) else 0
    return Need(requisition_id=request["id"], units=units, days=(date.fromisoformat(day) - today).days, offers=offers)
