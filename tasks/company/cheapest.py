"""The exact lowest cost of meeting a few needs from a few offers, by trying every split."""

from collections.abc import Iterator, Sequence
from math import gcd

from silo_mcp import Model, Money


class Offer(Model):
    vendor_id: str
    price: Money
    freight: Money
    lead_days: int
    barred: str = ""
    """Why it cannot be taken at all."""
    stock: int | None = None
    """The most that the vendor can supply, to all the needs together."""
    minimum: int = 0
    bulk_from: int = 0
    bulk_price: Money | None = None

    def price_of(self, units: int) -> Money:
        return self.bulk_price if self.bulk_price and units >= self.bulk_from else self.price

    def cost_of(self, units: int) -> Money:
        return self.price_of(units) * units + self.freight if units else Money()


class Need(Model):
    requisition_id: str
    units: int
    days: int
    offers: list[Offer]

    def objection(self, offer: Offer, units: int) -> str:
        """Why this many units cannot be ordered on this offer, if so. Stock is judged over all the needs."""
        if offer.lead_days > self.days:
            return f"it takes {offer.lead_days} days, and the goods are needed in {self.days}"
        return f"the vendor's minimum is {offer.minimum}" if units < offer.minimum else offer.barred


Split = tuple[int, ...]
"""The units taken on each of a need's offers."""


def cheapest(needs: Sequence[Need]) -> tuple[Money, list[Split]]:
    """The lowest cost, and a split of each need that has it.

    Once it is fixed which offers are used and at which price, what is left is a transport problem. That has an optimum
    in multiples of any number that divides all its bounds, so only such splits are tried.
    """
    offers = [offer for need in needs for offer in need.offers]
    bounds = [bound for offer in offers for bound in (offer.stock or 0, offer.minimum, offer.bulk_from)]
    lot = gcd(*(need.units for need in needs), *bounds) or 1
    stock = {offer.vendor_id: offer.stock for offer in offers if offer.stock is not None}
    # The best plan so far for each state of the limited stocks.
    plans = {tuple(stock.values()): (Money(), list[Split]())}
    for need in needs:
        earlier, plans = plans, {}
        for split in _splits(need, need.offers, need.units, lot):
            taken = {offer.vendor_id: units for offer, units in zip(need.offers, split, strict=True)}
            cost = Money.total(offer.cost_of(taken[offer.vendor_id]) for offer in need.offers)
            for had, (spent, splits) in earlier.items():
                left = tuple(units - taken.get(vendor, 0) for vendor, units in zip(stock, had, strict=True))
                if min(left, default=0) >= 0 and (left not in plans or spent + cost < plans[left][0]):
                    plans[left] = spent + cost, [*splits, split]
    return min(plans.values())


def _splits(need: Need, offers: Sequence[Offer], units: int, lot: int) -> Iterator[Split]:
    first, *rest = offers
    for taken in range(0 if rest else units, units + 1, lot):
        if not taken or not need.objection(first, taken):
            for others in _splits(need, rest, units - taken, lot) if rest else [()]:
                yield taken, *others
