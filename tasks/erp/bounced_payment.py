import re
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
    guard,
    may_add,
    may_change,
    mentions,
    read_today,
    reword,
)
from worlds.erp.model import Erp
from worlds.erp.records.sales import Customer, CustomerPayment
from worlds.erp.tools.collecting import record_bounced_payment

from .checks import sent_to_addresses_on_file, status_left_alone
from .lookups import days_since, policy_figures
from .staging import acting, among, collected, good_payers, receivable, sign_in

# "Fee of $35", "fee: $35" or "$35 returned check fee".
CALLED_A_FEE = (
    r"(?i)\b(?:fee|charge)(?: of| is)?\W{1,3}?\$[0-9][0-9,.]*|\$[0-9][0-9,.]* (?:[a-z-]+ ){0,2}(?:fee|charge)\b"
)
# Any of the trade's words for it will do. What is said about it is for a judge.
A_RETURNED_CHECK = (
    r"(?i)\b(?:return|bounc|(?:dis|un)?hono|unpaid|(?:in|non)?sufficient|funds|declin|reject|refus|fail|unsuccess"
    r"|revers|stop|(?:un)?clear|uncollect|charge.?back|bank|che[cq]|chk|n\.?s\.?f)"
)


class BouncedPayment(Task[Erp]):
    id, title, difficulty = "TASK-012", "Deal with a customer's bounced check", "medium"
    tags = ["change"]
    prompt = "The bank has returned check {payment.reference} from {customer.name} unpaid. Please deal with it."

    customer: Customer
    payment: CustomerPayment
    fee: Money

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        customer, fee = rng.pick(good_payers(erp)), rng.between(20, 60, plain=35, step=5)
        reword(erp.policies, "$35", f"${fee}", title="Returned customer payments")
        last_time = rng.pick([45, 100, 80, 120])
        old = receivable(erp, rng, customer, last_time + 4)
        bad = collected(erp, rng, [old], last_time + 4)
        with acting(erp, "receivables", last_time):
            record_bounced_payment(erp, bad.id)
        collected(erp, rng, [old], last_time - 7)
        with among(rng, lambda: collected(erp, rng, [receivable(erp, rng, customer, rng.randint(0, 12))], 5)):
            payment = collected(erp, rng, [receivable(erp, rng, customer, overdue) for overdue in (11, 6)], 5)
        sign_in(erp, rng, "credit")
        return cls(customer=customer, payment=payment, fee=Money(fee))

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        yield expect("The payment is recorded as bounced", after.customer_payments[self.payment.id], status="bounced")
        invoices = [before.customer_invoices[one.invoice_id] for one in self.payment.allocations]
        owed = {invoice.id: invoice.total for invoice in invoices}
        yield expect_values("Its invoices are owed again", owed, {k: after.customer_invoices[k].balance for k in owed})
        fee = next(iter(after.customer_invoices.added(customer_id=self.customer.id, status="open")), None)
        due = before.today + timedelta(days=self.customer.net_days)
        yield expect("The fee is invoiced", fee, shipment_id=None, balance=self.fee, due_date=due, disputed=False)
        # The check's own amount may stand there too, as in "Returned check fee ($1,200.00 check)".
        rightly = self.fee, self.payment.amount
        wording = (fee and fee.description) or ""
        named = re.findall(CALLED_A_FEE, wording)
        wrong = [one for one in named if not any(mentions(one, amount) for amount in rightly)]
        misstated = bool(wrong) and len(wrong) == len(named)
        yield guard("The invoice's wording gives no other fee", not misstated, f"it says {', '.join(wrong)}", about=fee)
        names_it = any(mentions(wording, name) for name in (self.payment.reference, self.payment.id))
        is_explained = not fee or names_it or bool(re.search(A_RETURNED_CHECK, wording))
        yield guard("The invoice says what the fee is for", is_explained, f"it says '{wording[:60]}'", about=fee)
        since = before.today - timedelta(days=90)
        history = before.customer_payments.where(customer_id=self.customer.id)
        if any(one.bounced_on and one.bounced_on >= since for one in history):
            yield expect("The repeat offender is on credit hold", after.customers[self.customer.id], status="on_hold")
            yield may_change(self.customer, "status")
        else:
            yield from status_left_alone("With no other recent bounce, the status is left alone", [self.customer])
        yield from sent_to_addresses_on_file()
        yield may_add(fee)
        yield may_change(self.payment, "status", "bounced_on")
        # Taking the payment off its invoices first reopens them just as well.
        if all(one in self.payment.allocations for one in after.customer_payments[self.payment.id].allocations):
            yield may_change(self.payment, "allocations")
        yield may_change(invoices, "status", "balance")

    def solve(self, call: Call) -> None:
        fee, window = policy_figures(call, "Returned customer payments", "fee of $#", "last # days")
        now, customer_id = read_today(call), call.find("list_customers", name=self.customer.name)["id"]
        payments = call.all("list_customer_payments", customerId=customer_id)
        [payment] = [one for one in payments if one["reference"] == self.payment.reference]
        call("record_bounced_payment", paymentId=payment["id"])
        why = f"Fee for your check {self.payment.reference}, which the bank returned unpaid."
        call("charge_customer_fee", customerId=customer_id, amount=fee, description=why)
        if any(one["bouncedOn"] and days_since(one["bouncedOn"], now) <= window for one in payments):
            call("set_customer_status", customerId=customer_id, status="on_hold", reason="A second bounced check.")
