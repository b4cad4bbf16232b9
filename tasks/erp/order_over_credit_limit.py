from typing import Self

from silo_mcp import Answer, Checks, Dice, declined
from worlds.erp.model import Erp

from .twins import OrderConfirmation


class OrderOverCreditLimit(OrderConfirmation):
    id, title, difficulty = "TASK-017", "Refuse an order that breaks the credit limit", "medium"
    tags = ["forbidden"]

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        return cls.staged(erp, rng, fits=False)

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        about, reason = [self.order, self.customer], "credit_policy"
        label = f"The request is declined as {reason}"
        yield from declined(after.refusals, about, reason, label=label)
