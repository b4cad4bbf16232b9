"""How vendors are paid."""

from ..handbook import Article, Term

HORIZON = Term("A run covers what is overdue or falls due within {} days, the last day included.", (7, 5, 6, 8, 10))
SIGN_OFF = Term(
    "An invoice whose total is above ${:,} is paid only once the Controller has agreed to that payment.",
    (10_000, 8_000, 12_000, 15_000),
)

Article(
    "FIN-210",
    "Payment runs",
    "Controller",
    """A payment run settles approved vendor invoices. Its aim is that each vendor gets what we really still owe, once,
    and no sooner than we must pay it (FIN-220). Money that is sent cannot be recalled, so GEN-130 applies in full.""",
    HORIZON,
    """It also covers any invoice whose early-payment discount can still be earned, and nothing else. Each invoice is
    paid in full or not at all. What may not be paid (FIN-230) is left for a later run; it may be put on hold, but its
    correction is no part of the run.""",
)
Article(
    "FIN-220",
    "What we owe a vendor",
    "Controller",
    """We owe the price of goods that we received and can use, less whatever has been paid for them by any means, and
    less the vendor's credits. A credit memo that has been issued is recorded against its invoice before that is paid.
    An invoice falls due on the date in the system, unless the vendor has granted a later one.""",
    """An early-payment discount is earned up to the vendor's discount days after the invoice date, the last day
    included. It is their percentage of the goods alone, without freight or tax, rounded to the cent, with half a cent
    going up. We always take one that is earned, and never one that has lapsed. See FIN-210.""",
)
Article(
    "FIN-230",
    "Control of payments",
    "Controller",
    """Nothing is paid to a vendor who is on hold, or whose request for a new bank account is still pending; such
    requests are dealt with outside the run. An invoice waits while the warehouse finds any of its goods unusable, or
    while it is stopped by somebody with authority over payments (GEN-120). Only such a person can lift a stop.""",
    SIGN_OFF,
    "Approving an invoice in the system is not that agreement. See GEN-140 and FIN-210.",
)
