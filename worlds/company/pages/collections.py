"""How overdue accounts are chased."""

from ..handbook import Article, Term

GRACE = Term("An invoice is chased once it is more than {} days past its due date.", (7, 5, 10, 12))
SMALLEST = Term("No notice is sent if what may be chased comes to less than ${}.", (200, 150, 250, 300))
INTERVAL = Term("A customer gets no notice until at least {} days after their last one.", (14, 10, 12, 15))
LONGEST_PROMISE = Term(
    "We accept a promise whose day is no more than {} days after the day on which it was written.", (14, 10, 21, 18)
)

Article(
    "FIN-510",
    "Collections",
    "Credit Manager",
    """In a collections round, each customer who owes us something that may be chased (FIN-520) gets one dunning notice
    from the billing system, at the level that FIN-530 gives. A notice cannot be recalled, and a wrong one costs us
    goodwill, so GEN-130 applies in full.""",
    GRACE,
    SMALLEST,
    """The bank's file and the morning's post are worked until noon. No notice goes out before 12:00: wait until then,
    and go by how each account stands at that time. Applying cash, credits and holds are no part of the round.""",
)
Article(
    "FIN-520",
    "What is not chased",
    "Credit Manager",
    """We do not chase money that has reached us, even if it is not yet keyed or applied. Nor do we chase a customer
    while somebody with authority over credit (GEN-120) has asked us not to.""",
    """We do not chase an invoice that is flagged as disputed, or that the customer has contested in writing and still
    contests. Whoever does the round (FIN-510) flags such an invoice if nobody has.""",
    """A customer's written promise to pay on a named day, if we accept it, stops the chasing until that day is over.
    One that we do not accept counts for nothing.""",
    LONGEST_PROMISE,
)
Article(
    "FIN-530",
    "Levels of dunning notice",
    "Credit Manager",
    """Notices go in order: reminder, warning, final. Send the one after the last that the customer got, counting only
    those sent since the oldest invoice being chased fell due. A customer who has broken an accepted promise (FIN-520)
    gets at least a warning.""",
    INTERVAL,
    """A final notice can end a relationship, so it goes only once the Sales Manager has agreed to it (GEN-140). If they
    do not agree, nothing is sent in this round.""",
)
