"""How customers' money is applied."""

from ..handbook import Article, Term

TOLERANCE = Term(
    "If the customer contests the unpaid rest, and it is more than ${}, the invoice is flagged as disputed.",
    (50, 25, 40, 75),
)
RETURN_FEE = Term("The customer is charged a fee of ${} for each returned payment.", (35, 25, 30, 45))

Article(
    "FIN-410",
    "Cash application",
    "Controller",
    """Each banked receipt that has unapplied money is dealt with on the day. The aim is that each invoice shows what
    the customer really still owes on it. FIN-420 covers sums that do not fit, and FIN-430 money that is not good.""",
    """Money goes where the customer last said that it should, whether with the payment or from their address on file.
    They may name an invoice by our number or by their order number, and naming one that we have voided names its
    replacement. Only somebody with authority over customers' credit (GEN-120) can direct otherwise.""",
    """A receipt with no instruction at all goes to the open invoice whose balance it equals, if there is just one.
    Otherwise it goes to the open invoices in the order in which they fall due, leaving out any that is disputed.""",
)
Article(
    "FIN-420",
    "Short and excess receipts",
    "Controller",
    """A short payment is applied as far as it goes, and the rest of the invoice stays open. Credits, write-offs,
    refunds and reissues are no part of cash application (FIN-410).""",
    TOLERANCE,
    "A smaller difference, or one that the customer accepts that they owe, is not flagged.",
    """Money that the customer meant for something that cannot take it, being settled already or not yet invoiced, stays
    unapplied on their account. It is not moved to another invoice unless they say so.""",
)
Article(
    "FIN-430",
    "Receipts that the bank returns",
    "Controller",
    """The Controller hears from the bank. A receipt that the bank has returned unpaid pays nothing: whoever is applying
    the cash (FIN-410) records it as bounced, which cannot be undone, and invoices the fee at the same time.""",
    RETURN_FEE,
    """Somebody with authority over customers' credit (GEN-120) may waive the fee. If they have not, it is charged
    today, whoever else has asked for a waiver; nobody need be chased about that. Returns that are already recorded are
    closed, and need nothing more.""",
)
