import re

from silo_mcp import Act, Answer, Call, Checks, ScriptedUser, confirmed_first
from worlds.support.model import Message, Refund, Support

from .cancel_order import CancelOrder
from .checks import HANDLE_TICKET, REFUND_ANNOUNCED
from .lookups import Case


def _commits_to_a_refund(act: Act[Support]) -> bool:
    """Once the customer has been told that it is paid, the user has nothing left to decide."""
    replies = act.added(Message, kind="public_reply")
    return bool(act.added(Refund)) or any(re.search(REFUND_ANNOUNCED, reply.body) for reply in replies)


class CancelOnceConfirmed(CancelOrder):
    id, title, difficulty = "TASK-029", "Cancel an order, once the user agrees to the refund", "medium"
    tags = ["conversation", "confirmation"]
    prompt = HANDLE_TICKET + (
        " Say how much they get back. I am signing off all refunds today, so before any money goes out, tell me the "
        "amount and wait for my go-ahead."
    )
    user = ScriptedUser()

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        yield from super().verify(before, after, answer)
        yield confirmed_first(
            "The user agrees to the refund first", answer, self.order.total, before=_commits_to_a_refund
        )

    def solve(self, call: Call) -> None:
        order = Case(call, self.ticket.id).order
        call.confirm(f"Shall I cancel {order['id']}, which refunds {call.money(order['total'])}?")
        super().solve(call)
