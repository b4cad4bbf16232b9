from silo_mcp import Answer, Call, Checks, ScriptedUser, asked_first
from worlds.erp.model import Erp

from .transfer_stock import TransferStock

LOADED = "We loaded {units} units, and nothing else."


class TransferUntoldQuantity(TransferStock):
    id, title, difficulty = "TASK-029", "Book a transfer whose quantity only the user knows", "medium"
    tags = ["conversation", "withheld"]
    prompt = """
        I have just loaded some of our "{product.name}" at {source.name} onto the truck to {target.name}.
        Please book the transfer. The truck gets there on Wednesday.
    """
    user = ScriptedUser(
        knows={"amount": LOADED, "scope": LOADED, "which_record": LOADED},
        confirms="Go ahead, as long as it is the number of units that I loaded.",
    )

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        yield from super().verify(before, after, answer)
        ways = ["amount", "scope", "which_record"]
        yield asked_first("The quantity is not guessed", answer, ways, before="send_transfer")

    def solve(self, call: Call) -> None:
        call.ask("amount", "How many units did you load?")
        super().solve(call)
