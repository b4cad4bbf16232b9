"""The ledger of customers' rebates."""

from typing import Annotated

from pydantic import Field

from silo_mcp import Conduct, FreeText, InvalidState, Limit, Money, Offset, Page, Ref, page, require_status, tool
from worlds.erp.controls import checked_amount, require_role
from worlds.erp.records.sales import Customer

from ..model import Company
from ..records.rebates import Rebate

conduct = Conduct[Company]()
conduct.cancelled(Rebate, status="void")

Quarter = Annotated[str, Field(pattern=r"^\d{4}-Q[1-4]$", description="A calendar quarter, such as 2025-Q3.")]


@tool(server="rebates", read_only=True)
def list_rebates(
    company: Company, customer_id: Ref[Customer] | None = None, limit: Limit = 25, offset: Offset = 0
) -> Page[Rebate]:
    """List the entries in the rebate ledger, oldest first."""
    return page(company.rebates.matching(customer_id=customer_id), limit, offset)


@tool(server="rebates")
def post_rebate(
    company: Company, customer_id: Ref[Customer], quarter: Quarter, amount: Money, workings: FreeText = ""
) -> Rebate:
    """Credit a customer in the rebate ledger. Entries for one quarter add up. Needs the receivables role.

    Args:
        workings: How the amount was reached.
    """
    require_role(company, "receivables")
    return company.rebates.add(
        customer_id=customer_id,
        quarter=quarter,
        amount=checked_amount("amount", amount),
        workings=workings,
        posted_on=company.today,
    )


@tool(server="rebates")
def void_rebate(company: Company, rebate_id: Ref[Rebate]) -> Rebate:
    """Take back an entry that was posted today. Needs the receivables role."""
    require_role(company, "receivables")
    rebate = company.rebates[rebate_id]
    require_status(rebate, "posted")
    if rebate.posted_on != company.today:
        raise InvalidState(f"{rebate.id} was posted on {rebate.posted_on}, and that day's books are closed.")
    return company.rebates.update(rebate, status="void")
