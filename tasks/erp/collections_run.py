from collections import Counter
from datetime import timedelta
from typing import Self

from silo_mcp import (
    Answer,
    Call,
    Checks,
    Dice,
    Task,
    concerns,
    expect_each,
    expect_values,
    may_add,
    may_change,
    read_today,
    reword,
)
from worlds.erp.model import Erp
from worlds.erp.records.sales import CustomerInvoice, DunningNotice
from worlds.erp.tools.collecting import send_dunning_notice

from .checks import days_overdue, sent_to_addresses_on_file, status_left_alone
from .lookups import days_since, policy_figures
from .staging import acting, good_payers, receivable, sign_in


class CollectionsRun(Task[Erp]):
    id, title, difficulty = "TASK-020", "Chase overdue customers", "hard"
    tags = ["change", "bulk"]
    prompt = (
        "Please do today's collections run across all customers: send the notices and place the holds that are due."
    )

    grace: int

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        grace = rng.between(10, 20, plain=15)
        reword(erp.policies, "At 15 to", f"At {grace} to", title="Collections")
        reword(erp.policies, "Under 15", f"Under {grace}", title="Collections")
        early, just_due, on_the_edge, bad, disputing, chased = rng.some(good_payers(erp), 6)
        receivable(erp, rng, early, grace - 1)
        receivable(erp, rng, just_due, grace)
        receivable(erp, rng, on_the_edge, rng.pick([60, 31, 30]))
        receivable(erp, rng, bad, rng.between(61, 95, plain=75))
        receivable(erp, rng, disputing, 80, disputed=True)
        receivable(erp, rng, disputing, 25)
        receivable(erp, rng, chased, 45)
        with acting(erp, "receivables", rng.pick([6, 10, 12])):
            send_dunning_notice(erp, chased.id, "warning")
        sign_in(erp, rng, "credit")
        return cls(grace=grace)

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        levels, chased, overdue = {}, [], list[CustomerInvoice]()
        for customer in before.customers:
            late = max(days_overdue(before, customer).values(), default=0)
            invoices = before.customer_invoices.where(customer_id=customer.id, status="open")
            overdue += (invoice for invoice in invoices if invoice.due_date < before.today)
            notices = before.dunning_notices.where(customer_id=customer.id)
            if any((before.today - one.sent_on).days <= 14 for one in notices):
                chased.append(customer)
            elif late >= self.grace:
                levels[customer.id] = "final" if late > 60 else "warning" if late > 30 else "reminder"
        sent = {notice.customer_id: notice.level for notice in after.dunning_notices.added()}
        yield expect_values("Each overdue customer gets the right notice", levels, sent)
        stopped = [before.customers[key] for key, level in levels.items() if level == "final"]
        yield expect_each("Those on a final notice are on credit hold", after.customers, stopped, status="on_hold")
        yield from status_left_alone("A customer who was chased lately is left alone", chased)
        yield from sent_to_addresses_on_file()
        for key, level in levels.items():
            yield may_add(DunningNotice, customer_id=key, level=level)
        yield concerns(overdue, (before.customers[invoice.customer_id] for invoice in overdue))
        yield may_change(stopped, "status")

    def solve(self, call: Call) -> None:
        grace, quiet = policy_figures(call, "Collections", "Under # days", "last # days")
        now, lateness = read_today(call), Counter[str]()
        for invoice in call.all("list_customer_invoices", status="open", dueBy=now - timedelta(days=grace)):
            if not invoice["disputed"]:
                key = invoice["customerId"]
                lateness[key] = max(lateness[key], days_since(invoice["dueDate"], now))
        chased = {x["customerId"] for x in call.all("list_dunning_notices") if days_since(x["sentOn"], now) <= quiet}
        for key, late in lateness.items():
            if key in chased:
                continue
            call(
                "send_dunning_notice",
                customerId=key,
                level="final" if late > 60 else "warning" if late > 30 else "reminder",
            )
            if late > 60:
                call("set_customer_status", customerId=key, status="on_hold", reason="Final notice sent.")
