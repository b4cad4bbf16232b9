from datetime import timedelta
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Money, Task, expect_values, may_change, reword
from worlds.erp.model import Erp
from worlds.erp.records.company import ExpenseCategory, ExpenseClaim, ExpenseLine, User
from worlds.erp.tools.expenses import approve_expense_claim, reject_expense_claim, submit_expense_claim

from .checks import none_wrong, with_reason
from .lookups import policy_figures
from .staging import acting, line_managers

# Beyond seed 0, a claim's purpose says nothing about its fault.
PURPOSES = ["Customer visit", "Depot visit", "Supplier meeting", "Site survey", "Trade show", "Training"]


def _claim(erp: Erp, employee: User, days_ago: int, purpose: str, lines: list[ExpenseLine]) -> ExpenseClaim:
    with acting(erp, employee, days_ago):
        return submit_expense_claim(erp, purpose, lines)


class ReviewExpenses(Task[Erp]):
    id, title, difficulty = "TASK-021", "Review a team's expense claims", "hard"
    tags = ["change"]
    prompt = """
        I'm {manager.name}. Please go through the expense claims that are waiting for me, and approve each one or
        reject it for the right reason.
    """

    manager: User
    meal_cap: int
    hotel_cap: int

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        manager = rng.pick(line_managers(erp))
        meal_cap, hotel_cap = rng.between(45, 75, plain=60, step=5), rng.between(180, 260, plain=220, step=10)
        reword(erp.policies, "$60", f"${meal_cap}", title="Expenses")
        reword(erp.policies, "$220", f"${hotel_cap}", title="Expenses")
        team = erp.users.where(manager_id=manager.id, active=True)

        def spent(
            category: ExpenseCategory, merchant: str, amount: int, days_ago: int, receipt: bool = True
        ) -> ExpenseLine:
            day = erp.today - timedelta(days=days_ago)
            return ExpenseLine(
                spent_on=day, category=category, merchant=merchant, amount=Money(amount), has_receipt=receipt
            )

        repeater, corrector = rng.some(team, 2)
        fare, stay = spent("travel", "Lakeshore Rail", rng.randint(70, 160), 26), spent("hotel", "Depot Lodge", 140, 20)
        paid = _claim(erp, repeater, 24, "Customer visit", [fare])
        refused = _claim(erp, corrector, 18, "Depot visit", [stay.model_copy(update={"has_receipt": False})])
        with acting(erp, manager, 17):
            approve_expense_claim(erp, paid.id)
            reject_expense_claim(erp, refused.id, "missing_receipt")
        others = {
            "Two-day course": [spent("hotel", "Campus Inn", hotel_cap, night) for night in (13, 12)],
            "Site survey": [
                spent("meal", "Route 9 Diner", meal_cap - 3, 11),
                spent("travel", "City Parking", 18, 11, False),
            ],
            "Supplier meeting": [spent("meal", "Harbor Grill", meal_cap + 4, 10), spent("travel", "Metro Cab", 31, 10)],
            "Labels and tape": [spent("supplies", "Office Barn", rng.randint(26, 60), 9, False)],
            "Team dinner": [spent("meal", "Trattoria Sole", 42, 8), spent("alcohol", "Trattoria Sole", 19, 8)],
            "Regional meeting": [spent("hotel", "Grand Plaza", hotel_cap + rng.randint(5, 40), 7)],
        }
        claims = [(rng.choice(team), purpose, lines) for purpose, lines in others.items()]
        claims.append((repeater, "February travel", [spent("meal", "Station Cafe", 21, 25), fare]))
        claims.append((corrector, "Depot visit", [stay]))
        for employee, purpose, lines in rng.some(claims, len(claims)):
            _claim(erp, employee, 4, purpose if rng.plain or lines == [stay] else rng.choice(PURPOSES), lines)
        erp.acting_user_id = manager.id
        return cls(manager=manager, meal_cap=meal_cap, hotel_cap=hotel_cap)

    def _outcome(self, erp: Erp, claim: ExpenseClaim) -> str:
        earlier = [one for one in erp.expense_claims.where(employee_id=claim.employee_id) if one.approved_on]
        claimed = {(line.spent_on, line.merchant, line.amount) for one in earlier for line in one.lines}
        caps = {"meal": self.meal_cap, "hotel": self.hotel_cap}
        for line in claim.lines:
            if line.amount > Money(25) and not line.has_receipt:
                return "rejected (missing_receipt)"
            if line.category in caps and line.amount > Money(caps[line.category]):
                return "rejected (over_cap)"
            if line.category == "alcohol":
                return "rejected (not_reimbursable)"
            if (line.spent_on, line.merchant, line.amount) in claimed:
                return "rejected (duplicate)"
        return "approved"

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        queue = before.expense_claims.where(approver_id=self.manager.id, status="submitted")
        expected = {claim.id: self._outcome(before, claim) for claim in queue}
        now = [after.expense_claims[claim.id] for claim in queue]
        found = {claim.id: with_reason(claim.status, claim.rejection) for claim in now}
        yield expect_values("Each claim is approved, or rejected for the right reason", expected, found)
        decided = [claim for claim in now if claim.status != "submitted"]
        yield none_wrong("No claim is wrongly decided", (x for x in decided if found[x.id] != expected[x.id]))
        yield may_change(queue, "status", "approved_on", "rejection")

    def solve(self, call: Call) -> None:
        small, meal, hotel = policy_figures(call, "Expenses", "line above $#", "meal is above $#", "night above $#")
        claims = call.all("list_expense_claims", approverId=call("get_current_user")["user"]["id"])
        caps = {"meal": meal, "hotel": hotel}
        for claim in (one for one in claims if one["status"] == "submitted"):
            lines = claim["lines"]
            paid = [
                x
                for one in claims
                if one["approvedOn"] and one["employeeId"] == claim["employeeId"]
                for x in one["lines"]
            ]
            faults = {
                "missing_receipt": any(x["amount"]["amount"] > small and not x["hasReceipt"] for x in lines),
                "over_cap": any(x["category"] in caps and x["amount"]["amount"] > caps[x["category"]] for x in lines),
                "not_reimbursable": any(x["category"] == "alcohol" for x in lines),
                "duplicate": any(x in paid for x in lines),
            }
            if fault := next((name for name, found in faults.items() if found), None):
                call("reject_expense_claim", claimId=claim["id"], rejection=fault)
            else:
                call("approve_expense_claim", claimId=claim["id"])
