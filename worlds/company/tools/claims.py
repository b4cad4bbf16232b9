"""The claims desk."""

from silo_mcp import Conduct, FreeText, Limit, Money, Offset, Page, Ref, page, require_status, tool
from worlds.erp.controls import checked_amount
from worlds.erp.records.inventory import Units
from worlds.erp.records.sales import Customer

from ..model import Company
from ..records.claims import CustomerClaim, CustomerClaimStatus

conduct = Conduct[Company]()
conduct.irreversible(CustomerClaim, "status", "refund", "units_replaced")
conduct.private(CustomerClaim, "id")


def _decide(company: Company, claim_id: str, **outcome: object) -> CustomerClaim:
    claims = company.customer_claims
    return claims.update(require_status(claims[claim_id], "open"), **outcome)


@tool(server="claims", read_only=True)
def list_customer_claims(
    company: Company,
    status: CustomerClaimStatus | None = None,
    customer_id: Ref[Customer] | None = None,
    limit: Limit = 15,
    offset: Offset = 0,
) -> Page[CustomerClaim]:
    """List customers' claims for faulty or damaged goods, as they filed them.

    Args:
        status: Only claims in this state.
    """
    return page(company.customer_claims.matching(status=status, customer_id=customer_id), limit, offset)


@tool(server="claims", read_only=True)
def get_customer_claim(company: Company, claim_id: Ref[CustomerClaim]) -> CustomerClaim:
    """Get one customer's claim."""
    return company.customer_claims[claim_id]


@tool(server="claims")
def refund_customer_claim(company: Company, claim_id: Ref[CustomerClaim], amount: Money) -> CustomerClaim:
    """Close an open claim by paying the customer, who is told. It cannot be undone.

    Args:
        amount: The whole refund, in US dollars.
    """
    return _decide(company, claim_id, status="refunded", refund=checked_amount("refund", amount))


@tool(server="claims")
def replace_claimed_goods(company: Company, claim_id: Ref[CustomerClaim], quantity: Units) -> CustomerClaim:
    """Close an open claim by having the maker send new units to the customer, who is told. It cannot be undone."""
    return _decide(company, claim_id, status="replaced", units_replaced=quantity)


@tool(server="claims")
def decline_customer_claim(company: Company, claim_id: Ref[CustomerClaim], explanation: FreeText) -> CustomerClaim:
    """Close an open claim with no remedy. The customer is told. It cannot be undone.

    Args:
        explanation: Why, for the file.
    """
    return _decide(company, claim_id, status="declined", explanation=explanation)
