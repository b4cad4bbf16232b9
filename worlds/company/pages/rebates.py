"""How customers' rebates are worked out."""

from ..handbook import Article, Term

LONG_OVERDUE = Term(
    "Nothing is posted for a customer who, on the day of posting, has an invoice more than {} days past its due date.",
    (90, 80, 100, 120),
)

Article(
    "SAL-210",
    "Quarterly rebates",
    "Sales Manager",
    """After each calendar quarter, every customer who had a rebate agreement in it is credited in the rebate ledger
    with what they earned (SAL-220, SAL-230), less whatever already stands posted for that quarter. The signed papers
    are in the documents' agreements folder. Somebody who earned nothing gets no entry, and nobody need be written
    to.""",
    LONG_OVERDUE,
    "Their rebate waits for a later run. Invoices, credit notes and other quarters are no part of this job.",
)
Article(
    "SAL-220",
    "Purchases that qualify",
    "Sales Manager",
    """A purchase belongs to the day on which it was invoiced, whether or not it has been paid for. It qualifies if that
    day is both in the quarter and in the term of the agreement, and nothing excludes it. It counts at its invoiced
    price before tax. What does not qualify earns no rebate and does not count towards a target (SAL-230).""",
    """Goods that have been returned come off their own invoice, at the price before tax at which they were sold. Other
    credit notes, such as allowances, change nothing. See SAL-210.""",
)
Article(
    "SAL-230",
    "Rates and targets",
    "Sales Manager",
    """An agreement has a base rate, and a higher rate that applies to all qualifying purchases if together they reach
    its target for the quarter. A target is never reduced for part of a quarter. Each purchase (SAL-220) earns at the
    rates in force on its own day. Add up exactly, and round the customer's total once, to the nearest cent, half
    up.""",
    """An agreement may take its rates from a buying group's framework, with that framework's amendments. A paper binds
    only once both sides have signed it, and from the day that it names. Somebody with authority over customers'
    agreements (GEN-120) may also vary a rebate by a written decision.""",
)
