"""Tasks that break, or whose reference does. Each id starts with the rule that must catch it."""

from string import ascii_lowercase

from silo_mcp import Answer, AskRecord, Checks, Money, Task, expect, guard, least, may_change
from worlds.flawed.model import Shop

from .base import Reprice


class NoId(Reprice):
    title = "A task that would never run"


class FailsOnLaterSeeds(Reprice):
    id = "arrange.error"

    @classmethod
    def arrange(cls, shop, rng):
        if not rng.plain:
            rng.pick(shop.payments)
        return cls()


class LeavesADanglingRef(Reprice):
    id = "arrange.integrity"

    @classmethod
    def arrange(cls, shop, rng):
        shop.users.remove("USR-001")
        return cls()


class MisspelledField(Reprice):
    id = "verify.error"

    def more(self, before, after, answer):
        yield expect("The owner stays", after.deals["DEAL-001"], onwer_id="USR-002")


class MisspelledOffThePath(Reprice):
    id = "types"

    def more(self, before: Shop, after: Shop, answer: Answer) -> Checks:
        yield guard("No stray notes", all(note.deal == "DEAL-001" for note in before.notes))


class Smallest(Task[Shop]):
    id, title = "tie", "Find the smallest deal"
    prompt = "Which deal is the smallest?"
    asks = {"deal": AskRecord("the deal", "deals")}

    def verify(self, before, after, answer):
        yield answer.goal("The deal is right", deal=least(before.deals, key=lambda deal: deal.amount))


class Unsolved(Task[Shop]):
    id, title, prompt = "reference.missing", "Win a deal", "Mark DEAL-001 as won."

    def verify(self, before, after, answer):
        yield expect("It is won", after.deals["DEAL-001"], status="won")


class CallRefused(Reprice):
    id = "reference.error"

    def solve(self, call):
        call("update_deal", deal="DEAL-001", amount=1500)


class WrongReference(Reprice):
    id = "reference.fails"

    def solve(self, call):
        call("update_deal", dealId="DEAL-001", amount=1400)


class KnowsTheId(Reprice):
    id = "reference.unseen"
    prompt = "Set the amount of the Kiln refit to $1,500."


class BreaksAnInvariant(Task[Shop]):
    id, title, prompt = "reference.integrity", "Write off a deal", "Write off DEAL-001."

    def verify(self, before, after, answer):
        yield expect("It is written off", after.deals["DEAL-001"], amount=Money(0))
        yield may_change(before.deals["DEAL-001"], "amount")

    def solve(self, call):
        call("write_off", dealId="DEAL-001")


class UsesSetOrder(Reprice):
    id = "reference.repeatable"

    @classmethod
    def arrange(cls, shop, rng):
        shop.notes.add(deal_id="DEAL-001", text="".join(set(ascii_lowercase)))
        return cls()


class BadWaivers(Reprice):
    id = "waiver"
    waivers = {"mutant.droped": "A slip of the pen.", "idle": " "}
