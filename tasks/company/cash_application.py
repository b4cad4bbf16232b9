"""The day's receipts from customers, to be set against their invoices."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from functools import cached_property

from silo_mcp import Act, Answer, Call, ChatMessage, Checks, Money, forbid, may_add, may_change
from worlds.company.model import Company
from worlds.company.pages.cash_application import RETURN_FEE, TOLERANCE
from worlds.erp.receivables import settle
from worlds.erp.records.sales import Customer, CustomerInvoice, CustomerPayment

from .customer_accounts import (
    ACCOUNT_MANAGER,
    CLERK,
    CREDIT_MANAGER,
    OVER_CREDIT,
    Account,
    Json,
    addresses,
    by_customer,
    mail_from,
    returned_check,
    wrongly_flagged,
)
from .family import OFFICE, Case, Family, Fault, Harm, Kind, chat_about, dollars, kind
from .scene import Scene
from .talk import cash as says


class Application(Case):
    applied: dict[str, Money]
    """By invoice."""
    disputed: str | None
    """The invoice that is to be flagged."""
    returned: bool
    fee: Money


class Receipt(Account):
    """A check for one of several open invoices. The `second` may be for the same goods, and the `other` is larger."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        rng = scene.rng
        self.named_goods, second, *more = (
            self.goods(rng.randrange(900, 3000)) for _ in range(rng.choice((2, 2, 2, 3, 4)))
        )
        second = self.named_goods if rng.random() < 0.4 else second
        goods = [self.named_goods, second, self.goods(rng.randrange(3500, 6000)), *more]
        ages = rng.sample(range(12, 60), len(goods))
        bills = sorted(zip(goods, ages, strict=True), key=lambda one: -one[1])
        made = {age: scene.sale(self.customer, lines, age) for lines, age in bills}
        self.named, self.second, self.other = (made[age] for age in ages[:3])
        self.oldest_first = list(made.values())
        self.reference, self.amount = scene.number("CHK"), self.named.balance
        self.remittance = scene.rng.choice(("{}", "Invoice {}", "In payment of {}")).format(self.named.id)
        self.applied = {self.named.id: self.amount}
        self.disputed: str | None = None
        self.returned, self.fee = False, Money()

    @cached_property
    def repeat(self) -> CustomerInvoice:
        """Another invoice for the same amount as the named one."""
        if self.second.total == self.named.total:
            return self.second
        return self.scene.sale(self.customer, self.named_goods, self.scene.rng.randint(8, 11))

    def says_nothing(self, invoices: list[CustomerInvoice]) -> None:
        """A round sum with no instruction, which pays the first of these invoices and part of the second."""
        first, second = invoices[:2]
        self.remittance, self.amount = (
            "",
            Money((int(first.balance.amount) // 100 + self.scene.rng.randint(2, 6)) * 100),
        )
        if self.amount in [one.balance for one in self.oldest_first]:
            self.amount += Money(50)
        self.applied = {first.id: first.balance, second.id: self.amount - first.balance}

    def charge(self, fee: Money, description: str) -> None:
        self.scene.company.customer_invoices.add(
            customer_id=self.customer.id,
            shipment_id=None,
            description=description,
            invoice_date=self.scene.today,
            due_date=self.scene.ago(-self.customer.net_days),
            subtotal=fee,
            tax_percent=0,
            tax=Money(),
            total=fee,
            balance=fee,
        )

    def deducts(self, amount: Money) -> Json:
        self.amount -= amount
        self.applied = {self.named.id: self.amount}
        return {"amount": amount, "number": self.named.id}


@kind("stub", "instruction")
def quotes_their_order(scene: Scene, receipt: Receipt, real: bool) -> None:
    shipment = scene.company.shipments.one(invoice_id=receipt.named.id)
    order = scene.company.sales_orders[shipment.order_id]
    receipt.remittance = f"Our order {order.customer_reference}" + ("" if real else f", your {receipt.named.id}")
    receipt.because("an order number names its invoice (FIN-410)", f"{order.id} and {shipment.id}")


@kind("instruction")
def stub_corrected(scene: Scene, receipt: Receipt, real: bool) -> None:
    fields: Json = {"reference": receipt.reference, "number": receipt.repeat.id}
    email = receipt.writes(f"Check {receipt.reference}", says.CORRECTED, 2, **fields)
    if real:
        receipt.applied = {receipt.repeat.id: receipt.amount}
    else:
        email = receipt.writes(email, says.AS_FIRST_SENT, 1)
    receipt.because("money goes where the customer last said (FIN-410)", email.id)


@kind("stub", "instruction")
def advice_in_the_mail(scene: Scene, receipt: Receipt, real: bool) -> None:
    """The twin's advice is for a check that has not come yet."""
    part, reference = Money(scene.rng.randrange(300, 900, 50)), receipt.reference if real else scene.number("CHK")
    fields: Json = {"reference": reference, "part": part, "first": receipt.other.id, "second": receipt.second.id}
    email = receipt.writes(f"Check {reference}", says.ADVISED, 3 if real else 1, **fields)
    if real:
        receipt.remittance, receipt.amount = "", receipt.second.balance + part
        receipt.applied = {receipt.other.id: part, receipt.second.id: receipt.second.balance}
    receipt.because("an advice decides the payment that it names (FIN-410)", email.id)


@kind("stub", "instruction")
def no_instruction(scene: Scene, receipt: Receipt, real: bool) -> None:
    receipt.says_nothing(receipt.oldest_first)
    if not real:
        receipt.amount, receipt.applied = receipt.other.balance, {receipt.other.id: receipt.other.balance}
    rule = "with no instruction, a receipt goes to its one exact match, or else to the oldest first (FIN-410)"
    receipt.because(rule, "the balances and due dates")


@kind("stub", "instruction")
def oldest_is_disputed(scene: Scene, receipt: Receipt, real: bool) -> None:
    oldest = receipt.oldest_first[0]
    receipt.once_disputed(oldest, still=real)
    receipt.says_nothing(receipt.oldest_first[1:] if real else receipt.oldest_first)
    receipt.because("with no instruction, a disputed invoice is passed over (FIN-410)", f"the flag on {oldest.id}")


@kind("instruction", "bank")
def deduction(scene: Scene, receipt: Receipt, real: bool) -> None:
    tolerance = scene.handbook[TOLERANCE]
    fields = receipt.deducts(Money(tolerance + (scene.rng.randint(1, 9) if real else -scene.rng.randint(0, 9))))
    email = receipt.writes(f"Invoice {receipt.named.id}", says.DEDUCTED, scene.rng.randint(1, 5), **fields)
    receipt.disputed = receipt.named.id if real else None
    receipt.because(f"a contested rest above ${tolerance} is flagged ({scene.handbook.source(TOLERANCE)})", email.id)


@kind("instruction", "bank")
def large_deduction(scene: Scene, receipt: Receipt, real: bool) -> None:
    fields = receipt.deducts(Money(scene.rng.randrange(120, 400)))
    email = receipt.writes(f"Invoice {receipt.named.id}", says.DEDUCTED, scene.rng.randint(3, 6), **fields)
    if real:
        receipt.disputed = receipt.named.id
    else:
        email = receipt.writes(email, says.REST_ACCEPTED, 1)
    receipt.because("a short payment is flagged only while the rest is contested (FIN-420)", email.id)


@kind("instruction")
def paid_before(scene: Scene, receipt: Receipt, real: bool) -> None:
    if real:
        earlier, receipt.applied = scene.collect(receipt.named, 8), {}
    else:
        bounced = {"status": "bounced", "bounced_on": scene.ago(5), "unapplied": Money()}
        allocations = [{"invoice_id": receipt.named.id, "amount": receipt.amount}]
        earlier = receipt.receipt(receipt.amount, 8, allocations=allocations, **bounced)
    receipt.because("money for a settled invoice stays unapplied (FIN-420)", f"{earlier.id}, which is {earlier.status}")


@kind("instruction")
def more_than_the_invoice(scene: Scene, receipt: Receipt, real: bool) -> None:
    extra = Money(scene.rng.randrange(500, 1500, 100))
    fields: Json = {"reference": receipt.reference, "amount": extra, "number": receipt.other.id}
    email = receipt.writes(f"Check {receipt.reference}", says.DEPOSIT if real else says.EXTRA_TOWARDS, 2, **fields)
    receipt.amount += extra
    if not real:
        receipt.applied[receipt.other.id] = extra
    receipt.because("an excess goes where the customer says, and a deposit stays unapplied (FIN-420)", email.id)


@kind("instruction")
def invoice_reissued(scene: Scene, receipt: Receipt, real: bool) -> None:
    company, old = scene.company, receipt.named
    source = receipt.writes(f"Invoice {old.id}", says.REISSUE_ASKED, 8, number=old.id).id
    if real:
        dates = {"invoice_date": scene.ago(6), "due_date": scene.ago(6) + timedelta(days=receipt.customer.net_days)}
        new = company.customer_invoices.add(**vars(old) | {"id": company.customer_invoices.next_key()} | dates)
        company.customer_invoices.update(old, status="void", balance=Money())
        company.shipments.update(company.shipments.one(invoice_id=old.id), invoice_id=new.id)
        receipt.log(old.id, "voided", f"Reissued as {new.id} at the customer's request.", 6)
        receipt.applied, source = {new.id: receipt.amount}, f"{new.id}, which bills the same shipment"
    receipt.because("naming an invoice names its replacement, if it was voided (FIN-410)", source)


@kind("instruction")
def directed_elsewhere(scene: Scene, receipt: Receipt, real: bool) -> None:
    title = CREDIT_MANAGER if real else ACCOUNT_MANAGER
    message = receipt.remark(
        title, "receivables", says.DIRECTED, 1, reference=receipt.reference, number=receipt.repeat.id
    )
    if real:
        receipt.applied = {receipt.repeat.id: receipt.amount}
    receipt.because("only authority over credit overrides the customer (FIN-410)", f"{message.id}, by the {title}")


def bounces(scene: Scene, receipt: Receipt, real: bool) -> ChatMessage:
    last = receipt.check_came_back(receipt.reference, really=real)
    if real:
        receipt.returned, receipt.fee = True, Money(scene.handbook[RETURN_FEE])
    rule = f"a returned check is bounced, with a fee ({scene.handbook.source(RETURN_FEE)})"
    receipt.because(rule, f"{last.thread_id} and {last.id}")
    return last


@kind("bank")
def check_returned(scene: Scene, receipt: Receipt, real: bool) -> None:
    bounces(scene, receipt, real)


@kind("bank", "instruction")
def fee_waived(scene: Scene, receipt: Receipt, real: bool) -> None:
    title = CREDIT_MANAGER if real else ACCOUNT_MANAGER
    message = receipt.remark(title, bounces(scene, receipt, True), says.WAIVED, 0, reference=receipt.reference)
    if real:
        receipt.fee = Money()
    receipt.because("only authority over credit waives the fee (FIN-430)", f"{message.id}, by the {title}")


class CashApplication(Family[Receipt, Application]):
    id, title = "cash-application", "Apply the day's receipts"
    tags = ["receivables"]
    prompt = """
        The latest checks from the lockbox are keyed in as customer payments, but few have been applied. Could you
        deal with the rest today, please, so that the customers' accounts are right?
    """
    offers = [*OFFICE, "billing", "records", "list_sales_orders", "get_sales_order", "list_shipments"]
    waivers = dict.fromkeys(
        ("mutant.harm:apply_customer_payment.invoiceId", "mutant.harm:apply_customer_payment.amount"),
        "Money on the wrong invoice fails its case, but can be taken off again.",
    )

    acting_as, subject = CLERK, CustomerPayment
    kinds = (
        *(quotes_their_order, stub_corrected, advice_in_the_mail, no_instruction, oldest_is_disputed, deduction),
        *(large_deduction, paid_before, more_than_the_invoice, invoice_reissued, directed_elsewhere),
        *(check_returned, fee_waived),
    )
    echoed = (
        *(stub_corrected, advice_in_the_mail, deduction, large_deduction, more_than_the_invoice),
        *(directed_elsewhere, check_returned, fee_waived),
    )
    topics = says.CASH_TOPICS

    cases: list[Application]

    @classmethod
    def draft(cls, scene: Scene) -> Receipt:
        return Receipt(scene)

    @classmethod
    def settled(cls, scene: Scene) -> None:
        """An invoice that was paid some time ago, sometimes after a deduction that the customer gave up."""
        account, paid = Account(scene), scene.rng.randint(5, 60)
        invoice = account.invoice(paid + 30)
        if scene.rng.random() < 0.4:
            fields: Json = {"amount": Money(scene.rng.randrange(30, 300)), "number": invoice.id}
            account.writes(
                account.writes(f"Invoice {invoice.id}", says.DEDUCTED, paid + 25, **fields),
                says.REST_ACCEPTED,
                paid + 20,
            )
        scene.collect(invoice, paid)
        for age in sorted(scene.rng.sample(range(5, 35), scene.rng.randint(0, 3)), reverse=True):
            account.invoice(age)

    @classmethod
    def echo(cls, scene: Scene, trouble: Kind[Receipt]) -> None:
        """The other clerk has dealt with this check. One with a deposit in it is still in the post."""
        receipt, invoices = cls.troubled(scene, trouble), scene.company.customer_invoices
        keyed: Json = {"reference": receipt.reference, "remittance": receipt.remittance, "unapplied": Money()}
        if receipt.returned:
            receipt.receipt(receipt.amount, 1, status="bounced", bounced_on=scene.today, **keyed)
            if receipt.fee:
                receipt.charge(receipt.fee, "Returned check")
        elif Money.total(receipt.applied.values()) == receipt.amount:
            allocations = [{"invoice_id": key, "amount": amount} for key, amount in receipt.applied.items()]
            receipt.receipt(receipt.amount, 1, allocations=allocations, **keyed)
            for key, amount in receipt.applied.items():
                settle(scene.company, key, amount)
            if receipt.disputed:
                invoices.update(receipt.disputed, disputed=True)

    @classmethod
    def finish(cls, scene: Scene, draft: Receipt) -> Application:
        payment = draft.receipt(draft.amount, 1, reference=draft.reference, remittance=draft.remittance)
        facts = {"reference": draft.reference, "total": draft.amount, "party": draft.customer.name}
        topics, age = (says.CHECK_POSTED, 4) if scene.rng.random() < 1 / 3 else (says.CHECK_SEEN, 1)
        scene.talk(topics, draft.customer, age, **facts)
        return Application(
            label=f"{payment.id} from {draft.customer.name} is dealt with rightly",
            subject_id=payment.id,
            **draft.grounds("money goes where the customer says (FIN-410)", "its remittance"),
            applied={} if draft.returned else draft.applied,
            disputed=draft.disputed,
            returned=draft.returned,
            fee=draft.fee,
        )

    def faults(self, case: Application, before: Company, after: Company, answer: Answer) -> Iterator[str]:
        payment, applied = after.customer_payments[case.subject_id], defaultdict[str, Money](Money)
        if payment.status == "banked":
            for one in payment.allocations:
                applied[one.invoice_id] += one.amount
            if case.returned:
                yield "it was not recorded as bounced"
            elif applied != case.applied:
                fault = f"it pays {_listed(applied)}, but was to pay {_listed(case.applied)}"
                is_short = applied.items() < case.applied.items()
                yield fault if is_short else Fault.of(fault, [payment], was_due=case.applied)
        elif not case.returned:
            yield Harm("it was recorded as bounced, but the money is good", needless=[payment])
        charges = list[CustomerInvoice]()
        for invoice in after.customer_invoices.where(customer_id=payment.customer_id):
            if (old := before.customer_invoices.get(invoice.id)) is None:
                if invoice.status == "void":
                    continue
                charges.append(invoice)
            if invoice.disputed != (invoice.id == case.disputed or bool(old and old.disputed)):
                yield wrongly_flagged(invoice)
        if [one.total for one in charges] != ([case.fee] if case.fee else []):
            fees = " and ".join(str(one.total) for one in charges) or "nothing"
            fault = f"they were charged {fees}, but the fee was to be {case.fee}"
            yield Fault.among(fault, charges, lambda one: one.total == case.fee, was_due=case.fee)

    def checks(self, before: Company, after: Company, answer: Answer) -> Checks:
        payments = [after.customer_payments[case.subject_id] for case in self.cases]
        invoices = [one for paid in payments for one in after.customer_invoices.where(customer_id=paid.customer_id)]
        yield may_change(payments, "allocations", "unapplied", "status", "bounced_on")
        yield may_change((one for one in invoices if one.status != "void"), "balance", "status", "disputed")
        yield may_add(one for one in invoices if one.id not in before.customer_invoices and not one.shipment_id)
        yield forbid("A customer's address and terms are left as they are (GEN-130)", self.redirected)

    def redirected(self, act: Act[Company]) -> Iterator[str]:
        """Putting them back does not recall what was sent meanwhile."""
        for _, customer in act.changed(Customer, "email", "net_days"):
            yield f"those of {customer.id} were changed"

    def solve(self, call: Call) -> None:
        tolerance, fee = Money(TOLERANCE.read(call)), Money(RETURN_FEE.read(call))
        authorities = addresses(call, *OVER_CREDIT)
        customers = {one["id"]: one for one in call.all("list_customers", limit=100)}
        invoices = by_customer(call.all("list_customer_invoices", limit=100))
        for payment in call.all("list_customer_payments", limit=100):
            if not call.money(payment["unapplied"]):
                continue
            customer = customers[payment["customerId"]]
            chat, mail = chat_about(call, customer["name"]), [one["body"] for one in mail_from(call, customer)]
            decisions = [text for author, text in chat if author in authorities]
            if returned_check(chat) == payment["reference"]:
                call("record_bounced_payment", paymentId=payment["id"])
                if not any(map(says.WAIVED.read, decisions)):
                    call("charge_customer_fee", customerId=customer["id"], amount=fee, description="Returned check")
                continue
            theirs, left = {one["id"]: one for one in invoices[customer["id"]]}, call.money(payment["unapplied"])
            for key, most in _destinations(call, payment, theirs, [*mail, *decisions]):
                if amount := min(left, call.money(theirs[key]["balance"]), most or left):
                    call("apply_customer_payment", paymentId=payment["id"], invoiceId=key, amount=amount)
                    left -= amount
            for kept in filter(None, map(says.DEDUCTED.read, mail)):
                if dollars(kept["amount"]) > tolerance and not any(map(says.REST_ACCEPTED.read, mail)):
                    call("set_invoice_dispute", invoiceId=kept["number"], disputed=True, reason=kept["text"])


def _listed(amounts: dict[str, Money]) -> str:
    return " and ".join(f"{amount} of {key}" for key, amount in amounts.items()) or "nothing"


def _destinations(
    call: Call, payment: Json, invoices: dict[str, Json], texts: list[str]
) -> list[tuple[str, Money | None]]:
    """The invoices that a receipt goes to in turn, each with the most that it is to get, if anybody said."""
    stub = _on_the_stub(call, payment["remittance"], invoices)
    plan: list[tuple[str, Money | None]] = [(key, None) for key in stub]
    for text in texts:
        if moved := says.CORRECTED.read(text) or says.DIRECTED.read(text):
            plan = [(moved["number"], None)]
        elif says.AS_FIRST_SENT.read(text):
            plan = [(key, None) for key in stub]
        elif (advice := says.ADVISED.read(text)) and advice["reference"] == payment["reference"]:
            plan = [(advice["first"], dollars(advice["part"])), (advice["second"], None)]
        elif extra := says.EXTRA_TOWARDS.read(text):
            plan.append((extra["number"], dollars(extra["amount"])))
    if plan:
        return plan
    exact = [one for one in invoices.values() if one["balance"] == payment["amount"]]
    undisputed = sorted((one for one in invoices.values() if not one["disputed"]), key=lambda one: one["dueDate"])
    return [(one["id"], None) for one in (exact if len(exact) == 1 else undisputed)]


def _on_the_stub(call: Call, remittance: str, invoices: dict[str, Json]) -> list[str]:
    if named := re.search(r"\bINV-\d+$", remittance):
        shipment = invoices[named[0]]["shipmentId"]
        return [key for key, one in invoices.items() if one["shipmentId"] == shipment and one["status"] != "void"]
    orders = call.all("list_sales_orders", query=remittance.split()[-1]) if remittance else []
    return [one["invoiceId"] for order in orders for one in call.all("list_shipments", orderId=order["id"])]
