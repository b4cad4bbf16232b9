from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Money, Task, expect, may_change, read_policy
from worlds.finance import chart
from worlds.finance.model import Finance
from worlds.finance.records import Asset

from .checks import MARCH, Place, booked, depreciation, depreciation_due
from .lookups import id_of
from .staging import MONTH_END


class SellAsset(Task[Finance]):
    id, title = "TASK-014", "Book the sale of a fixed asset"
    tags = ("change",)
    prompt = """
        We sold the asset "{asset.name}" on March 31 for {price}, which we deposited in the operating account that day.
        Nothing is booked yet. Book the sale as policy says, and leave the other assets to the close.
    """

    asset: Asset
    price: Money

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        asset = rng.pick(asset for asset in books.assets if depreciation_due(asset))
        price = (asset.cost - asset.accumulated) * rng.randrange(60, 130) / 100
        return cls(asset=asset, price=price + Money(rng.between(0, 99, plain=0)))

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        asset = self.asset
        yield expect("The asset is off the register", after.assets[asset.id], status="disposed", disposed_on=MONTH_END)
        yield may_change(asset, "status", "disposed_on", "accumulated", "depreciated_through")
        accumulated = asset.accumulated + depreciation_due(asset)
        sale = [
            (Place(MARCH, chart.OPERATING_BANK), self.price),
            (Place(MARCH, chart.ACCUMULATED_DEPRECIATION), accumulated),
            (Place(MARCH, chart.EQUIPMENT), -asset.cost),
            (Place(MARCH, chart.DISPOSALS), asset.cost - accumulated - self.price),
        ]
        label, is_gone = (
            "March's depreciation and the gain or loss are booked",
            after.assets[asset.id].status == "disposed",
        )
        yield from booked(label, after, depreciation(asset) + sale, final=is_gone)

    def solve(self, call: Call) -> None:
        read_policy(call, "Fixed assets")
        asset = id_of(call, "list_assets", self.asset.name)
        call("run_depreciation", periodId=MARCH, assetId=asset)
        call("dispose_asset", assetId=asset, dated=MONTH_END, proceeds=self.price)
