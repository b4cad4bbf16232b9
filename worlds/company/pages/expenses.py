"""How staff are repaid for what they spend."""

from ..handbook import Article, Term

MEALS = Term("Meals are repaid up to ${} a day, all of that day's meals together.", (70, 60, 65, 80))
HOTEL = Term("A hotel is repaid up to ${} a night.", (180, 160, 200, 220))
RECEIPT = Term("Every expense above ${} needs a receipt.", (25, 20, 30, 40))
DEADLINE = Term("A claim is submitted within {} days of its earliest expense, the last day included.", (45, 30, 60))
LARGE_EXPENSES = Term(
    "A claim above ${:,} is approved only once the claimant's manager has confirmed the trip; ask as GEN-140 says.",
    (1_500, 1_200, 1_800, 2_000),
)

Article(
    "FIN-310",
    "Reviewing expense claims",
    "Controller",
    """A submitted claim is approved whole if every line of it may be repaid (FIN-320) and is in order (FIN-330).
    Otherwise it is rejected whole, and the claimant may submit a corrected one. Both are final, so GEN-130 applies in
    full. The figures in force on the day of the review apply. Claimants write to expenses@tessaly.example. Payables
    pays approved claims later.""",
    LARGE_EXPENSES,
    "If the manager disowns the trip, the claim is rejected.",
    """A rejection gives a reason that is true of the claim: over_cap, missing_receipt, duplicate for an expense that we
    have paid already, not_reimbursable for one that we do not bear, or other.""",
)
Article(
    "FIN-320",
    "Expenses that we repay",
    "Controller",
    """We repay, once, what a business trip has really cost the claimant out of their own pocket. We never bear alcohol,
    or the cost of private days, whatever a line is called.""",
    MEALS,
    HOTEL,
    """Fares have no cap. The claimant's own manager may allow more than a cap, in writing; the reviewer makes no
    exceptions. See FIN-310.""",
)
Article(
    "FIN-330",
    "Receipts and deadlines for expenses",
    "Controller",
    RECEIPT,
    "It may be attached to the line, or mailed afterwards to expenses@tessaly.example. A card statement is no receipt.",
    DEADLINE,
    "See FIN-310.",
)
