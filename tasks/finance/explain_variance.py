from collections import defaultdict
from typing import Self

from silo_mcp import Answer, AskMoney, AskRecord, Call, Checks, Dice, Money, Task, concerns, most, read_policy
from worlds.finance import chart
from worlds.finance.model import Finance
from worlds.finance.records import CostCenter
from worlds.finance.tools.invoices import void_invoice

from .checks import MARCH
from .staging import MONTH_END, NEXT_MONTH, centers, enter_invoice, enter_journal, march, party, some_money

UNCONTROLLABLE = ("6000", chart.DEPRECIATION)
OVERRUNS = {"6500": "Consulting project", "6550": "Team training", "6600": "Emergency repair"}
VENDORS = ["Larkspur Consulting", "Foxhall Advisory", "Redwing Workshops", "Meridew Systems"]


class ExplainVariance(Task[Finance]):
    id, title, difficulty = "TASK-010", "Explain the month's worst budget variance", "hard"
    tags = ("question",)
    prompt = """
        I am writing March's variance commentary from the ledger as it stands. Measured the way policy says, which cost
        center is furthest over budget in dollars, by how much, and which vendor should the commentary name?
    """
    asks = {
        "center": AskRecord("the cost center", "cost_centers"),
        "variance": AskMoney("how far it is over budget", to=1),
        "vendor": AskRecord("the vendor", "parties"),
    }

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        worst, runner_up, bonus_paying = rng.some(centers(books), 3)
        steady, single, cancelled = (party(books, name) for name in rng.some(VENDORS, 3))
        account = rng.pick(OVERRUNS)
        charges = [
            (single, 7000, 8000, worst),
            *[(steady, 3500, 5000, worst)] * 3,
            (cancelled, 16000, 19000, worst),
            (single, 8000, 10000, runner_up),
        ]
        for vendor, low, high, center in rng.some(charges, len(charges)):
            invoice = enter_invoice(
                books, rng, vendor, OVERRUNS[account], some_money(rng, low, high), account, center.id
            )
            if vendor == cancelled:
                void_invoice(books, invoice.id, march(24), "Work was cancelled")
        bonus, debit = some_money(rng, 36000, 45000), ("6000", bonus_paying.id)
        enter_journal(books, MONTH_END, "Accrue retention bonuses", "HR-14", bonus, debit, chart.ACCRUED, NEXT_MONTH)
        return cls()

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        def overruns(center: CostCenter) -> dict[str, Money]:
            over = defaultdict[str, Money](Money)
            for posting in before.postings.where(period_id=MARCH, cost_center_id=center.id):
                over[posting.account_id] += posting.amount
            for budget in before.budgets.where(period_id=MARCH, cost_center_id=center.id):
                over[budget.account_id] -= budget.amount
            return {account: amount for account, amount in over.items() if account not in UNCONTROLLABLE}

        center = most(centers(before), key=lambda center: Money.total(overruns(center).values()))
        over = overruns(center)
        account = most(over, key=lambda account: over[account])
        charged = defaultdict[str | None, Money](Money)
        for posting in before.postings.where(period_id=MARCH, cost_center_id=center.id, account_id=account):
            charged[before.journals[posting.journal_id].party_id] += posting.amount
        yield answer.goal("The cost center is right", center=center)
        yield answer.goal("The variance is right", variance=Money.total(over.values()))
        yield answer.goal("The vendor is right", vendor=most(before.parties, key=lambda vendor: charged[vendor.id]))
        yield concerns(
            center, before.periods[MARCH], (before.parties[key] for key, net in charged.items() if key and net)
        )

    def solve(self, call: Call) -> str:
        read_policy(call, "Budget variances")
        over = {}
        for one in call.all("list_cost_centers"):
            rows = call("budget_vs_actual", periodId=MARCH, costCenterId=one["id"])["rows"]
            over[one["id"]] = {
                row["accountId"]: call.money(row["overBudget"])
                for row in rows
                if row["accountId"] not in UNCONTROLLABLE
            }
        center = max(over, key=lambda center: Money.total(over[center].values()))
        account = max(over[center], key=lambda account: over[center][account])
        charged = defaultdict[str, Money](Money)
        for row in call.all("list_postings", accountId=account, periodId=MARCH, costCenterId=center):
            charged[row["partyId"]] += call.money(row["amount"])
        vendor = max(charged, key=lambda vendor: charged[vendor])
        return self.answer(center=center, variance=Money.total(over[center].values()), vendor=vendor)
