"""How payments are audited, and what a vendor may bill."""

from ..handbook import Article, Term

PRICE_TOLERANCE = Term("A billed unit price up to {}% above the agreed one is accepted as if agreed.", (2, 1, 3, 4))

Article(
    "FIN-610",
    "Auditing payments to vendors",
    "Internal Auditor",
    """An audit of payables examines every vendor invoice that was paid in its period. It asks whether money left the
    firm that should not have, by the rules in force on the day of the payment (FIN-220, FIN-230, FIN-620, FIN-630).
    Whether a payment was early or late is not its concern. Evidence is what is on record or was written down at the
    time: an agreement of which there is no trace was not given. The auditor reports, and corrects nothing.""",
    """Each invoice on which money was wrongly paid gets one finding in the audit file. Its amount is the cash paid
    beyond what we owed, to the cent, or all the cash paid on that invoice if a control forbade the payment. Where the
    same goods were paid for more than once, the finding goes against the invoice that was paid last.""",
    """A finding is an accusation, so doubts and remarks go in the report's summary instead. Every audit ends with a
    filed report, whether or not it found anything.""",
)
Article(
    "FIN-620",
    "What a vendor may bill",
    "Controller",
    """A vendor may bill the units that we received and kept, at the agreed price, and the freight on the order. The
    agreed price is the order's, unless a signed agreement that covers the order, or a decision by somebody with
    authority over orders, sets another (GEN-110, GEN-120). Agreements are in the documents' folder vendors.
    Units that have gone back are not owed, but they do not stop the rest of an invoice from being paid.""",
    PRICE_TOLERANCE,
    "Beyond that, none of the difference is owed. There is no tolerance on units or freight. See FIN-220.",
)
Article(
    "FIN-630",
    "Vendors' bank accounts",
    "Controller",
    """A vendor's bank account is changed only after we have called the telephone number in their master record, and
    they have confirmed the change. Nothing may be paid to an account that was set in any other way. See FIN-230.""",
)
