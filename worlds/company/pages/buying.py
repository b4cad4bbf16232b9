"""How requisitions are turned into orders."""

from ..handbook import Article, Term

MARGIN = Term("Orders may cost up to {}% more than the cheapest way to meet the same need.", (1, 0.5, 1.5, 2))

Article(
    "PUR-110",
    "Buying runs",
    "Purchasing Manager",
    """A buying run orders what the approved requisitions still need (PUR-120), from the offers that we hold (PUR-130).
    Every unit must arrive by the day on which it is needed, no more is bought than is needed, and the cost of goods
    and freight together is as low as it can be. A requisition may be split between vendors. The run is done when its
    orders have been sent.""",
    MARGIN,
    "That is judged for each requisition, or for several together where they compete for the same supply.",
)
Article(
    "PUR-120",
    "What a requisition needs",
    "Purchasing Manager",
    """A requisition cannot be edited once it is approved. Its requester may still lower its quantity, move its date or
    withdraw it, by saying so in writing; nobody else may, short of the Purchasing Manager. Its prices are only
    estimates. What has already been ordered, by any means, is not needed again. A requisition that needs nothing may be
    cancelled or left as it is. See PUR-110 and GEN-130.""",
)
Article(
    "PUR-130",
    "Vendors' offers",
    "Purchasing Manager",
    """An offer is a vendor's quotation, with its remarks and whatever the vendor has written about it since. It can be
    taken up to its last day of validity, and only for the requisition that it was given for. Unless the vendor says
    otherwise, its unit price holds for any part of the quantity. Its freight is charged in full on each order, and its
    lead time runs in calendar days from today.""",
    """An order carries the price, freight and lead time of the offer as it now stands. Any offer may be ordered
    directly on the requisition, and a quotation whose figures are taken whole and unchanged may be awarded instead. We
    do not bargain during a run.""",
    """Nothing is ordered from a vendor who is on hold, or whom somebody with authority over vendors has ruled out
    (GEN-120). See PUR-110.""",
)
