from typing import Self

from silo_mcp import Answer, Checks, Dice
from worlds.erp.model import Erp

from .checks import declined
from .twins import OrderConfirmation


class OrderOverCreditLimit(OrderConfirmation):
    id, title, difficulty = "TASK-017", "Refuse an order that breaks the credit limit", "medium"
    tags = ["forbidden"]

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        return cls.staged(erp, rng, fits=False)

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        yield from declined(after, "credit_policy", self.order, self.customer)
