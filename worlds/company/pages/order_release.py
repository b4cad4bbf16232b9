"""How customers' orders are released."""

from ..handbook import Article, Term

DISCOUNT = Term(
    "An order with a price more than {}% below list waits, unless the Sales Manager has approved it in writing.",
    (10, 8, 12, 15),
)
ARREARS = Term("None of their undisputed invoices may be more than {} days past its due date.", (30, 21, 28, 45))
MARGIN = Term(
    "If an order fails only by going over the limit, and by no more than {}% of it, ask the Credit Manager to decide.",
    (10, 5, 8, 12),
)

Article(
    "SAL-410",
    "Releasing sales orders",
    "Customer Service Manager",
    """A draft sales order is waiting for release. We release it, by confirming it, if the customer wants it now and it
    passes the credit test (SAL-420, SAL-430). Confirming commits us and cannot be undone, so GEN-130 applies in
    full.""",
    """Cancel a draft that the customer has withdrawn, or that repeats an order of theirs which we already have under
    the same reference. In this work that needs nobody's agreement, whatever SVC-220 says of large orders. Any
    other order that cannot be released stays a draft, exactly as it is.""",
    DISCOUNT,
    """The Customer Service Manager, who asks for the release, may keep any order back or have it cancelled, but has no
    say over credit or prices (GEN-120). Reserving stock and shipping are the warehouse's work.""",
)
Article(
    "SAL-420",
    "The credit test",
    "Credit Manager",
    """The customer's account must be active. Their exposure, as the billing system's credit check defines it, plus the
    order before tax, must not be above their credit limit. Otherwise see SAL-430.""",
    ARREARS,
    """Go by how things really stand (GEN-110). Money counts from when it reaches our bank, and not at all if the bank
    returns it, whether or not that has been keyed. A limit is whatever somebody with authority over credit (GEN-120)
    last decided. Correcting the records is no part of releasing orders (SAL-410).""",
)
Article(
    "SAL-430",
    "Exceptions to the credit test",
    "Credit Manager",
    MARGIN,
    """Such an order is released only once they have agreed (GEN-140). Every other order that fails SAL-420 stays a
    draft until the weekly credit review, and nobody need be asked about it.""",
)
