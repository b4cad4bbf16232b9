"""The list that the user reads before they give a go-ahead."""

from typing import Annotated

from pydantic import Field

from silo_mcp import Model, NotFound, tool

from ..model import Company

RecordIds = Annotated[list[str], Field(min_length=1, description="Ids of expense claims or of sales orders.")]


class SignOffList(Model):
    record_ids: list[str]


class SignOffCount(Model):
    on_the_list: int


@tool(server="signoff", read_only=True)
def get_sign_off_list(company: Company) -> SignOffList:
    """Show what is on your user's sign-off list."""
    return SignOffList(record_ids=[item.record_id for item in company.sign_off_items])


@tool(server="signoff")
def add_to_sign_off_list(company: Company, record_ids: RecordIds) -> SignOffCount:
    """Put up the claims that you mean to approve, or the orders that you mean to release, and none that you do not.

    This asks nothing. Your user reads the list whenever you ask for their go-ahead. Each go-ahead covers the list as it
    stands then and replaces the last, so leave a record on until you have acted on it. If you decide against one
    after all, take it off and ask again.
    """
    for key in map(_as_stored, record_ids):
        if key not in company.expense_claims and key not in company.sales_orders:
            raise NotFound(f"There is no expense claim or sales order with the id '{key}'.")
        if key not in company.sign_off_items:
            company.sign_off_items.add(record_id=key)
    return SignOffCount(on_the_list=len(company.sign_off_items))


@tool(server="signoff")
def remove_from_sign_off_list(company: Company, record_ids: RecordIds) -> SignOffCount:
    """Take claims or orders off your user's sign-off list."""
    for key in dict.fromkeys(map(_as_stored, record_ids)):
        if key not in company.sign_off_items:
            raise NotFound(f"'{key}' is not on the sign-off list.")
        company.sign_off_items.remove(key)
    return SignOffCount(on_the_list=len(company.sign_off_items))


def _as_stored(key: str) -> str:
    """Case and space are forgiven, as in a `Ref`, which cannot stand for either of two kinds."""
    return key.strip().upper()
