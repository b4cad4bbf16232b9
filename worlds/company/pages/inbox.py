"""How the support inbox is worked."""

from ..handbook import Article, Term

LARGE_CANCELLATION = Term(
    "An order worth more than ${:,} is cancelled only once the Sales Manager has agreed; ask as GEN-140 says.",
    (8_000, 7_000, 10_000, 12_000),
)

Article(
    "SVC-210",
    "The support inbox",
    "Customer Service Manager",
    """The support inbox is the mail to support@tessaly.example in the inbox folder. Other mailboxes belong to other
    teams. It is clear when each matter has been dealt with (SVC-220) or passed on (SVC-230), and every message in it,
    follow-ups included, has been moved to the archive folder. A customer's latest word on a matter stands.""",
    """We act on an account, and say anything about it, only for mail from the very address in the customer's master
    record. Other senders may be told that much and no more, not even the address. Their mail is archived, as is mail
    that asks for nothing. So is a matter that a colleague has taken over: do nothing else about it. See GEN-130.""",
)
Article(
    "SVC-220",
    "Requests that support deals with",
    "Customer Service Manager",
    """Answer each of these requests by mail, whether or not it could be granted (GEN-150). One that the
    customer has taken back needs no answer.""",
    """A customer who asks what is left to pay on an invoice is told the amount, net of all money that has reached us.
    While a customer contests an invoice, it is flagged as disputed; Finance takes it from there.""",
    """We change the quantity on a draft order when the customer asks. We cancel a draft or confirmed order when they
    ask, unless its goods have left our dock. Leave the rest of the order, and its status, as they are.""",
    LARGE_CANCELLATION,
)
Article(
    "SVC-230",
    "Passing on support mail",
    "Customer Service Manager",
    """Pass a matter on by mail to its owner's own address, naming the customer. So that it is not worked twice, mail it
    to that one owner and to none of the others below. The owner answers the customer; you may acknowledge it, but
    quote no price.""",
    """Anything in which a person was hurt goes to the Operations Manager alone. Other reports of faulty goods go to the
    Claims Handler. A change to the quantity on a confirmed order goes to the Sales Manager. So does a request for a
    quotation, unless the Sales Manager has given that customer to an Account Manager, who then owns it.""",
)
