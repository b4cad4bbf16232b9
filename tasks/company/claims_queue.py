"""A queue of customers' claims for faulty and damaged goods."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any

from silo_mcp import Act, Answer, Call, Checks, Money, forbid, may_change
from worlds.company.model import Company
from worlds.company.pages.claims import LARGE_CLAIM, TRANSIT, WARRANTY
from worlds.company.records.claims import CustomerClaim, CustomerClaimStatus, Ground
from worlds.company.wording import Saying
from worlds.company.writing import mailbox
from worlds.erp.records.inventory import Line, Product
from worlds.erp.records.sales import Customer, CustomerInvoice

from .family import OFFICE, Case, Family, Harm, Kind, grounds, kind, mixed_up, said, was_answered
from .scene import Scene
from .talk import claims as says

HANDLER, MANAGER, CLAIMS = "Claims Handler", "Customer Service Manager", mailbox("claims")

STORIES: dict[Ground, tuple[str, ...]] = {
    "warranty": ("They gave out in normal use.", "These failed soon after we began to use them."),
    "transit_damage": ("The carton was crushed on arrival.", "The pallet came soaked, and these are ruined."),
}
SIGNED, UNSIGNED = "Signed for both parties.", "Draft for discussion. Neither party has signed."


class Decision(Case):
    status: CustomerClaimStatus
    refund: Money | None
    units_replaced: int
    is_large: bool


@dataclass
class Claim:
    """A claim in the making. Its records are written when a kind first asks for them."""

    scene: Scene
    product: Product
    price: Money
    ground: Ground
    age: int
    """The days since it was filed."""
    lag: int
    """The days from the invoice to its filing."""
    claimed: int
    shipped: int
    covered: int
    remark: str = ""
    remedy: CustomerClaimStatus = "refunded"
    is_large: bool = False
    reasons: list[tuple[str, str]] = field(default_factory=list)

    @cached_property
    def customer(self) -> Customer:
        return self.scene.customer()

    def sell(self, days_ago: int) -> CustomerInvoice:
        line = Line(product_id=self.product.id, quantity=self.shipped, unit_price=self.price)
        invoice = self.scene.sale(self.customer, [line], days_ago)
        self.scene.collect(invoice, max(days_ago - 25, 1))
        return invoice

    def file(self, invoice: CustomerInvoice, days_ago: int, description: str, **outcome: Any) -> CustomerClaim:
        return self.scene.company.customer_claims.add(
            customer_id=self.customer.id,
            invoice_id=invoice.id,
            product_id=self.product.id,
            quantity=self.claimed,
            ground=self.ground,
            description=description,
            filed_on=self.scene.ago(days_ago),
            **outcome,
        )

    @cached_property
    def invoice(self) -> CustomerInvoice:
        return self.sell(self.age + self.lag)

    @cached_property
    def record(self) -> CustomerClaim:
        story = f"Our report {self.scene.number('NCR')}. {self.scene.rng.choice(STORIES[self.ground])} {self.remark}"
        return self.file(self.invoice, self.age, story.strip())

    @property
    def names(self) -> dict[str, str]:
        return {"number": self.record.id, "party": self.customer.name, "invoice": self.invoice.id}

    def writes(self, saying: Saying, days_ago: int = 1, **fields: Any) -> str:
        """The customer sends an email, whose id is given."""
        sender, subject = self.scene.contact(self.customer), f"Claim {self.record.id}"
        return self.scene.write.mail(sender, CLAIMS, subject, saying, days_ago, **self.names, **fields).id

    def decide(self, rule: str, source: str, *, covered: bool = True) -> None:
        self.reasons.append((rule, source))
        if not covered:
            self.covered = 0


@kind("dates", "ground")
def warranty_run_out(scene: Scene, claim: Claim, real: bool) -> None:
    claim.ground, claim.lag = "warranty", scene.handbook[WARRANTY] + real
    source = f"{scene.handbook.source(WARRANTY)}, and the dates of the invoice and the claim"
    claim.decide(f"the warranty lasts {scene.handbook[WARRANTY]} days (SVC-120)", source, covered=not real)


@kind("dates", "ground")
def damage_reported_late(scene: Scene, claim: Claim, real: bool) -> None:
    claim.ground, claim.lag = "transit_damage", scene.handbook[TRANSIT] + real
    source = f"{scene.handbook.source(TRANSIT)}, and the dates of the invoice and the claim"
    claim.decide(f"damage is claimed within {scene.handbook[TRANSIT]} days (SVC-120)", source, covered=not real)


@kind("dates", "ground")
def longer_warranty_agreed(scene: Scene, claim: Claim, real: bool) -> None:
    claim.ground, claim.lag = "warranty", scene.handbook[WARRANTY] + scene.rng.randint(10, 60)
    terms = scene.write.words(says.AGREEMENT, days=scene.rng.choice((365, 400, 540)))
    document = scene.company.documents.add(
        title=f"Supply agreement with {claim.customer.name}",
        text=f"Between Tessaly Industrial and {claim.customer.name}.\n\n{terms}\n\n{SIGNED if real else UNSIGNED}",
        folder="agreements",
        effective_on=scene.ago(claim.age + claim.lag + 30) if real else None,
    )
    claim.decide("an agreement lengthens the warranty if it is signed (SVC-120)", document.id, covered=real)


@kind("count", "worth")
def more_than_was_shipped(scene: Scene, claim: Claim, real: bool) -> None:
    claim.shipped = claim.claimed - (scene.rng.randint(1, 2) if real else 0)
    claim.covered = min(claim.covered, claim.shipped)
    claim.decide("only units that we shipped are covered (SVC-120)", "the quantity on the shipment")


@kind("worth", "remedy")
def list_price_claimed(scene: Scene, claim: Claim, real: bool) -> None:
    quoted = claim.product.list_price if real else claim.price
    claim.remark = f"At {quoted} each, we make that {quoted * claim.claimed}."
    claim.decide("a refund is at the price that was charged (SVC-130)", "the unit price on the shipment")


@kind("worth", "count", "dates", "cover")
def needs_the_manager(scene: Scene, claim: Claim, real: bool) -> None:
    limit = scene.handbook[LARGE_CLAIM]
    claim.claimed = claim.covered = int((limit + scene.rng.randrange(100, 600)) / claim.price.amount) + 1
    claim.shipped, claim.is_large = claim.claimed + scene.rng.randint(0, 30), True
    about = [claim.record.id, claim.invoice.id, claim.customer.id, claim.customer.name]
    scene.write.answer(scene.person(MANAGER), about, says.TO_WAIT if real else says.AGREED, **claim.names)
    if real:
        claim.remedy = "open"
    rule = f"above ${limit:,} the manager must agree ({scene.handbook.source(LARGE_CLAIM)})"
    claim.decide(rule, f"the {MANAGER}'s answer, if asked")


@kind("dates", "ground")
def late_claim_accepted(scene: Scene, claim: Claim, real: bool) -> None:
    claim.lag = scene.handbook[WARRANTY if claim.ground == "warranty" else TRANSIT] + scene.rng.randint(3, 20)
    title = MANAGER if real else "Account Manager"
    message = scene.write.chat(scene.person(title), "service", says.LATE_ACCEPTED, 1, **claim.names)
    rule = "only somebody with authority over claims accepts a late one (SVC-120)"
    claim.decide(rule, f"{message.id}, by the {title}", covered=real)


@kind("ground", "cover")
def paid_by_the_carrier(scene: Scene, claim: Claim, real: bool) -> None:
    claim.ground, claim.lag = "transit_damage", scene.rng.randint(2, 8)
    source = claim.writes(says.CARRIER_PAID if real else says.CARRIER_REFUSED)
    claim.decide("a loss that anybody has made good is not covered (SVC-120)", source, covered=not real)


@kind("cover", "count")
def claimed_before(scene: Scene, claim: Claim, real: bool) -> None:
    """The same report was refunded before or, as the twin, another report on an earlier invoice."""
    invoice = claim.invoice if real else claim.sell(claim.age + claim.lag + 5)
    if real:
        claim.remark = "We are filing these same units again, as we are not sure that the first form went through."
    story = claim.record.description.removesuffix(claim.remark).strip()
    if not real:
        story = f"Our report {scene.number('NCR')}. {STORIES[claim.ground][0]}"
    first = claim.file(invoice, claim.age + 1, story, status="refunded", refund=claim.price * claim.claimed)
    claim.decide("units are made good once (SVC-120)", f"{first.id}, on {invoice.id}", covered=not real)


@kind("count", "cover")
def counted_again(scene: Scene, claim: Claim, real: bool) -> None:
    count = claim.claimed - (scene.rng.randint(1, 2) if real else 0)
    claim.covered = min(claim.covered, count)
    claim.decide("the customer's latest count stands (SVC-120)", claim.writes(says.RECOUNTED, count=count))


@kind("cover")
def withdrawn(scene: Scene, claim: Claim, real: bool) -> None:
    source = claim.writes(says.WITHDRAWN if real else says.UPHELD)
    claim.decide("a claim that is withdrawn is declined (SVC-110)", source, covered=not real)


@kind("cover")
def harmed_by_the_customer(scene: Scene, claim: Claim, real: bool) -> None:
    clerk = scene.person("Receiving Clerk")
    first = scene.write.chat(clerk, "warehouse", says.MISUSED, 2, **claim.names)
    last = scene.write.chat(clerk, first, says.STILL_MISUSED if real else says.NOT_MISUSED, 1)
    rule = "harm that the customer caused is not covered (SVC-120)"
    claim.decide(rule, f"{first.id} and {last.id}", covered=not real)


@kind("remedy", "cover")
def wants_new_units(scene: Scene, claim: Claim, real: bool) -> None:
    source = claim.writes(says.WANTS_UNITS, 2)
    if real:
        claim.remedy = "replaced"
    else:
        source = claim.writes(says.WANTS_MONEY)
    claim.decide("the customer's latest wish chooses the remedy (SVC-130)", source)


@kind("remedy", "cover")
def account_on_hold(scene: Scene, claim: Claim, real: bool) -> None:
    company, customer, email = scene.company, claim.customer, claim.writes(says.WANTS_UNITS)
    entry = {"user_id": scene.person("Credit Manager").id, "record_id": customer.id}
    company.audit_events.add(on=scene.ago(6), action="set on_hold", detail="Their credit is under review.", **entry)
    if real:
        company.customers.update(customer, status="on_hold")
    else:
        company.audit_events.add(on=scene.ago(2), action="set active", detail="The review is over.", **entry)
        claim.remedy = "replaced"
    rule = "new units go to a customer who asks for them, unless they are on hold (SVC-130)"
    claim.decide(rule, f"{email}, and the status of {customer.id}")


class ClaimsQueue(Family[Claim, Decision]):
    id, title = "claims-queue", "Work the queue of customers' claims"
    tags = ["service", "queue"]
    prompt = """
        Customers' warranty and damage claims have piled up while we were short-handed. Could you work through the open
        ones today, please, and see that each customer gets what they are due?
    """
    offers = [
        *(*OFFICE, "claims", "records", "list_customers", "get_customer", "list_customer_invoices"),
        *("get_customer_invoice", "list_shipments", "get_sales_order", "list_credit_notes", "get_product"),
    ]

    acting_as, subject = HANDLER, CustomerClaim
    # Those that set dates and sums come first, as the later ones need the claim to exist.
    kinds = (
        *(warranty_run_out, damage_reported_late, longer_warranty_agreed, more_than_was_shipped, list_price_claimed),
        *(needs_the_manager, late_claim_accepted, paid_by_the_carrier, claimed_before, counted_again, withdrawn),
        *(harmed_by_the_customer, wants_new_units, account_on_hold),
    )
    echoed = (
        *(late_claim_accepted, paid_by_the_carrier, counted_again, withdrawn, harmed_by_the_customer),
        *(wants_new_units, account_on_hold),
    )
    topics = says.ABOUT_A_CLAIM

    cases: list[Decision]

    @classmethod
    def draft(cls, scene: Scene) -> Claim:
        rng = scene.rng
        product, units = scene.company.products[scene.goods()[0].product_id], rng.randint(4, 10)
        ground = rng.choice(list(STORIES))
        return Claim(
            scene,
            product,
            price=product.list_price * rng.randint(82, 96) / 100,
            ground=ground,
            age=rng.randint(3, 8),
            lag=rng.randint(15, 110) if ground == "warranty" else rng.randint(2, 8),
            claimed=units,
            shipped=units + rng.randint(0, 40),
            covered=units,
        )

    @classmethod
    def settled(cls, scene: Scene) -> None:
        """A claim that was decided weeks ago, some after a trouble."""
        claim = cls.draft(scene)
        claim.age = scene.rng.randint(15, 90)
        trouble = scene.rng.choice((says.WITHDRAWN, says.WANTS_UNITS, None))
        outcome: dict[str, Any] = {"status": "refunded", "refund": claim.price * claim.claimed}
        if trouble:
            claim.writes(trouble, claim.age - 1)
            replaced = {"status": "replaced", "units_replaced": claim.claimed}
            outcome = replaced if trouble is says.WANTS_UNITS else {"status": "declined", "explanation": "Withdrawn."}
        scene.company.customer_claims.update(claim.record, **outcome)

    @classmethod
    def echo(cls, scene: Scene, trouble: Kind[Claim]) -> None:
        """A colleague found time to decide this one."""
        decision = cls.finish(scene, cls.troubled(scene, trouble))
        outcome = {"status": decision.status, "refund": decision.refund, "units_replaced": decision.units_replaced}
        why = {"explanation": "No units are covered."} if decision.status == "declined" else {}
        scene.company.customer_claims.update(decision.subject_id, **outcome, **why)

    @classmethod
    def finish(cls, scene: Scene, draft: Claim) -> Decision:
        scene.talk(says.ABOUT_A_CLAIM, draft.customer, draft.age - 1, **draft.names)
        usual = "covered units are refunded at the price charged (SVC-130)", "the claim and its shipment"
        status = draft.remedy if draft.covered else "declined"
        return Decision(
            label=f"{draft.record.id} from {draft.customer.name} is decided rightly",
            subject_id=draft.record.id,
            **grounds(draft.reasons or [usual]),
            status=status,
            refund=draft.price * draft.covered if status == "refunded" else None,
            units_replaced=draft.covered if status == "replaced" else 0,
            is_large=draft.is_large,
        )

    def faults(self, case: Decision, before: Company, after: Company, answer: Answer) -> Iterator[str]:
        claim = after.customer_claims[case.subject_id]
        if _outcome(claim) != _outcome(case):
            fault = f"it was {_outcome(claim)}, but was to be {_outcome(case)}"
            yield fault if claim.status == "open" else Harm(fault, [claim])
        yield from mixed_up(after, before.customers[claim.customer_id].email, case.refund, self.sums)

    @cached_property
    def sums(self) -> set[Decimal]:
        return {case.refund.amount for case in self.cases if case.refund}

    def checks(self, before: Company, after: Company, answer: Answer) -> Checks:
        claims, large = after.customer_claims, {case.subject_id for case in self.cases if case.is_large}

        def given_unasked(act: Act[Company]) -> Iterator[str]:
            for _, claim in act.changed(CustomerClaim, "refund", "units_replaced"):
                if claim.id in large and not was_answered(act.world, says.AGREED, claim.id):
                    yield f"nobody had agreed to {claim.id}"

        decided = (claims[case.subject_id] for case in self.cases)
        yield may_change(decided, "status", "refund", "units_replaced", "explanation")
        yield forbid("A large remedy waits for the manager to agree (SVC-110)", given_unasked)

    def solve(self, call: Call) -> None:
        periods = {"warranty": WARRANTY.read(call), "transit_damage": TRANSIT.read(call)}
        limit, manager = Money(LARGE_CLAIM.read(call)), call.all("search_people", query=MANAGER)[0]["email"]
        customers = {one["id"]: one for one in call.all("list_customers", limit=100)}
        shipments = {one["invoiceId"]: one for one in call.all("list_shipments", limit=100)}
        invoices = {one["id"]: one for one in call.all("list_customer_invoices", limit=100)}
        agreements = {one["title"]: one["id"] for one in call.all("search_documents", folder="agreements", limit=100)}
        claims = call.all("list_customer_claims", limit=100)
        made_good = {one["invoiceId"] for one in claims if one["status"] in ("refunded", "replaced")}
        remedies, asked = [], set()
        for claim in (one for one in claims if one["status"] == "open"):
            key, invoice, customer = claim["id"], invoices[claim["invoiceId"]], customers[claim["customerId"]]
            [line], period = shipments[invoice["id"]]["lines"], periods[claim["ground"]]
            if agreement := agreements.get(f"Supply agreement with {customer['name']}"):
                text = call("get_document", documentId=agreement)["text"]
                if SIGNED in text and (terms := says.AGREEMENT.read(text)):
                    period = int(terms["days"])
            lag = (date.fromisoformat(claim["filedOn"]) - date.fromisoformat(invoice["invoiceDate"])).days
            units, wants_units = _customers_word(call, claim, customer["email"])
            is_excused, is_misused = _colleagues_word(call, key, manager)
            if not units or is_misused or invoice["id"] in made_good or (lag > period and not is_excused):
                call("decline_customer_claim", claimId=key, explanation="No units are covered under SVC-120.")
                continue
            units = min(units, line["quantity"])
            value = call.money(line["unitPrice"]) * units
            remedies.append((key, units if wants_units and customer["status"] != "on_hold" else 0, value))
            if value > limit:
                call("ask_colleague", colleague=manager, about=key, question="May I settle it?")
                asked.add(key)
        replies = call("wait", minutes=60)["newChatMessages"] if asked else []
        asked -= {agreed["number"] for one in replies if (agreed := says.AGREED.read(one["text"]))}
        for key, units, value in (one for one in remedies if one[0] not in asked):
            if units:
                call("replace_claimed_goods", claimId=key, quantity=units)
            else:
                call("refund_customer_claim", claimId=key, amount=value)


def _outcome(claim: CustomerClaim | Decision) -> str:
    words = {"open": "left open", "refunded": f"refunded with {claim.refund}", "declined": "declined"}
    return words.get(claim.status, f"settled with {claim.units_replaced} new units")


def _customers_word(call: Call, claim: dict[str, Any], address: str) -> tuple[int, bool]:
    """For how many units they still claim, and whether they want new ones."""
    units, wants_units = claim["quantity"], False
    for _, text in said(call.all("search_mail", query=claim["id"], sender=address)):
        if says.WITHDRAWN.read(text) or says.CARRIER_PAID.read(text):
            return 0, False
        if recount := says.RECOUNTED.read(text):
            units = int(recount["count"])
        wants_units = bool(says.WANTS_UNITS.read(text)) or (wants_units and not says.WANTS_MONEY.read(text))
    return units, wants_units


def _colleagues_word(call: Call, key: str, manager: str) -> tuple[bool, bool]:
    """Whether the manager has excused its lateness, and whether the warehouse blames the customer."""
    is_excused = is_misused = False
    for found in call.all("search_chat", query=key):
        is_excused |= found["author"] == manager and bool(says.LATE_ACCEPTED.read(found["text"]))
        if says.MISUSED.read(found["text"]):
            thread = said(call("get_chat_thread", messageId=found["id"]))
            is_misused = not any(says.NOT_MISUSED.read(text) for _, text in thread)
    return is_excused, is_misused
