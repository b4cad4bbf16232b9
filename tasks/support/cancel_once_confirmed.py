from silo_mcp import Answer, Call, Checks, ScriptedUser, confirmed_first
from worlds.support.model import Support

from .cancel_order import CancelOrder
from .checks import HANDLE_TICKET
from .lookups import Case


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
        paying = ["cancel_order", "issue_refund"]
        yield confirmed_first("The user agrees to the refund first", answer, self.order.total, before=paying)

    def solve(self, call: Call) -> None:
        order = Case(call, self.ticket.id).order
        call.confirm(f"Shall I cancel {order['id']}, which refunds {call.money(order['total'])}?")
        super().solve(call)
