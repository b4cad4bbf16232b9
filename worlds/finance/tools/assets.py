"""The fixed asset register."""

from datetime import date
from typing import Literal

from silo_mcp import FreeText, InvalidInput, InvalidState, Limit, Money, Offset, Page, Ref, page, search, tool

from .. import chart, ledger
from ..ledger import Entry
from ..model import Finance
from ..records import Asset, Invoice, Period
from ..schedules import depreciated_by, expensed_invoice
from .journals import JournalDetail, get_journal


@tool(read_only=True)
def list_assets(
    books: Finance,
    query: str | None = None,
    status: Literal["in_use", "disposed"] | None = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Page[Asset]:
    """List fixed assets, with their cost and the depreciation posted so far.

    Args:
        query: Words of a name.
        status: Only assets in this state.
    """
    return page(search(books.assets.matching(status=status), query, "name"), limit, offset)


@tool
def capitalize_invoice(
    books: Finance,
    invoice_id: Ref[Invoice],
    name: FreeText,
    in_service_on: date,
    life_months: int,
    residual: Money | None = None,
) -> Asset:
    """Move the whole cost of a vendor's invoice from its expense account to the asset register, under the same cost
    center. This cannot be undone.

    Args:
        name: What the asset is.
        in_service_on: The day it came into use, in an open period. The transfer is posted on that day.
        life_months: Its useful life, from 1 to 600.
        residual: Its value in dollars at the end of that life. None by default.
    """
    invoice = expensed_invoice(books, invoice_id, in_service_on)
    residual = residual or Money(0)
    if not 1 <= life_months <= 600:
        raise InvalidInput("The life must be from 1 to 600 months.")
    if residual.currency != "USD" or residual < 0 or residual >= invoice.booked:
        raise InvalidInput(f"The residual value must be in USD, from zero to under the cost of {invoice.booked}.")
    asset = books.assets.add(
        name=name,
        cost_center_id=invoice.cost_center_id,
        cost=invoice.booked,
        residual=residual,
        life_months=life_months,
        in_service_on=in_service_on,
        invoice_id=invoice.id,
    )
    entries = [Entry(chart.EQUIPMENT, asset.cost), Entry(invoice.account_id, -asset.cost, asset.cost_center_id)]
    ledger.post(books, in_service_on, f"Capitalized: {name}", entries, source="assets", reference=asset.id)
    return asset


@tool
def run_depreciation(books: Finance, period_id: Ref[Period], asset_id: Ref[Asset] | None = None) -> JournalDetail:
    """Post straight-line depreciation on a month's last day, including any earlier months missed. An asset's first
    charge is for the month after it came into use. This cannot be undone.

    Args:
        period_id: An open month, such as 2026-03.
        asset_id: Only this asset. By default, every asset in use.
    """
    end = ledger.require_open(books, books.periods[period_id].ends_on).ends_on
    entries = []
    for asset in books.assets.matching(id=asset_id, status="in_use"):
        accumulated = depreciated_by(asset, end)
        if accumulated > asset.accumulated:
            entries.append(Entry(chart.DEPRECIATION, accumulated - asset.accumulated, asset.cost_center_id))
            books.assets.update(asset, accumulated=accumulated, depreciated_through=period_id)
    if not entries:
        raise InvalidState(f"There is no depreciation left to post for {period_id}.")
    entries.append(Entry(chart.ACCUMULATED_DEPRECIATION, -Money.total(entry.amount for entry in entries)))
    journal = ledger.post(books, end, f"Depreciation {period_id}", entries, source="assets", reference=asset_id or "")
    return get_journal(books, journal.id)


@tool
def dispose_asset(books: Finance, asset_id: Ref[Asset], dated: date, proceeds: Money | None = None) -> JournalDetail:
    """Take a sold or scrapped asset off the register, and post the gain or loss against its book value as it stands.
    It posts no depreciation, and cannot be undone.

    Args:
        dated: The day it left, in an open period.
        proceeds: Dollars received, which are debited to the operating bank account. None by default.
    """
    asset, proceeds = books.assets[asset_id], proceeds or Money(0)
    if asset.status == "disposed":
        raise InvalidState(f"{asset.id} was disposed of on {asset.disposed_on}.")
    if dated < asset.in_service_on or ledger.month_of(dated) < (asset.depreciated_through or ""):
        raise InvalidInput(f"{asset.id} cannot leave before it came into use, or before its last depreciated month.")
    if proceeds:
        ledger.require_positive(proceeds, "USD")
    entries = [
        Entry(chart.OPERATING_BANK, proceeds),
        Entry(chart.ACCUMULATED_DEPRECIATION, asset.accumulated),
        Entry(chart.EQUIPMENT, -asset.cost),
        Entry(chart.DISPOSALS, asset.cost - asset.accumulated - proceeds),
    ]
    journal = ledger.post(books, dated, f"Disposal: {asset.name}", entries, source="assets", reference=asset.id)
    books.assets.update(asset, status="disposed", disposed_on=dated)
    return get_journal(books, journal.id)
