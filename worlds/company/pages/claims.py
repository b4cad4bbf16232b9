"""How customers' claims are decided."""

from ..handbook import Article, Term

WARRANTY = Term("A warranty claim must be filed within {} days of the invoice date.", (180, 120, 150, 270))
TRANSIT = Term("A claim for damage in transit must be filed within {} days of the invoice date.", (14, 10, 21, 30))
LARGE_CLAIM = Term(
    "A remedy worth more than ${:,} is given only once the Customer Service Manager has agreed to it.",
    (2_000, 1_500, 2_500, 3_000),
)

Article(
    "SVC-110",
    "Working the claims queue",
    "Customer Service Manager",
    """Every open claim is decided in the claims system, which tells the customer. A claim with any units that are
    covered (SVC-120) gets its remedy for those units (SVC-130). One with none, or that the customer has withdrawn, is
    declined. A claim stays open only if the Customer Service Manager wants it to wait. A decision is final, so GEN-130
    applies in full. Customers write to claims@tessaly.example.""",
    LARGE_CLAIM,
    "Ask as GEN-140 says. Goods are valued as for a refund. Declining a claim needs nobody's agreement.",
)
Article(
    "SVC-120",
    "What a claim covers",
    "Customer Service Manager",
    """We cover units that we shipped on the claim's invoice and that were faulty or arrived damaged, unless the
    customer caused the harm or has been made good for it, by us or anybody else. We take the customer's latest word on
    how many and what happened, unless our warehouse has examined the goods and found otherwise. No return or
    inspection is needed before a claim is decided.""",
    WARRANTY,
    TRANSIT,
    """The last day counts, and the periods in force today apply to every open claim, whenever the goods were sold. A
    signed agreement with the customer may give longer, and somebody with authority over claims (GEN-120) may accept a
    late one. See SVC-110.""",
)
Article(
    "SVC-130",
    "Remedies for claims",
    "Customer Service Manager",
    """The remedy is a refund of the unit price on the shipment, for each unit covered. Add no sales tax, which Finance
    adjusts separately, and nothing for labour, freight or other losses.""",
    """If the customer's latest wish is for new units, we replace the covered ones instead. No goods go to a customer
    whose account is on hold; they get the refund. See SVC-110.""",
)
