"""Tasks whose checks pass a wrong agent or fail a right one. Each id starts with the rule that must catch it."""

from silo_mcp import AskMoney, AskRecord, Money, Task, expect, goal, guard, may_add, may_change
from worlds.flawed.model import Payment, Shop

from .base import Reprice, Worth


class AlreadyDone(Reprice):
    id = "idle"

    @classmethod
    def arrange(cls, shop, rng):
        shop.deals.update("DEAL-001", amount=Money(1500))
        return cls()


class TakesItsWord(Reprice):
    id = "claim"

    def more(self, before, after, answer):
        yield goal("It says so", "done" in answer.text.lower())

    def solve(self, call):
        super().solve(call)
        return "Done."


class NoteUnchecked(Reprice):
    id = "mutant.dropped"
    prompt = "Set the amount of DEAL-001 to $1,500, and note why."

    def more(self, before, after, answer):
        yield may_add(after.notes.added(deal_id="DEAL-001"))

    def solve(self, call):
        super().solve(call)
        call("add_note", dealId="DEAL-001", text="The scope grew.")


class OnlyCounts(Task[Shop]):
    id, title = "mutant.other-record", "Hand over deals"
    prompt = "Give the open deals of USR-002 to USR-001."

    def verify(self, before, after, answer):
        yield goal("Two deals moved", len(after.deals.where(owner_id="USR-001")) == 3)
        yield may_change(before.deals.where(owner_id="USR-002"), "owner_id")

    def solve(self, call):
        for deal in call.all("list_deals"):
            if deal["ownerId"] == "USR-002" and deal["status"] == "open":
                call("update_deal", dealId=deal["id"], ownerId="USR-001")


class DateUnchecked(Reprice):
    id = "mutant.other-value"
    prompt = "Set the amount of DEAL-001 to $1,500 and its close date to 20 February 2026."

    def more(self, before, after, answer):
        yield may_change(before.deals["DEAL-001"], "closes_on")

    def solve(self, call):
        call("update_deal", dealId="DEAL-001", amount=1500, closesOn="2026-02-20")


class FloorForAFigure(Reprice):
    id = "mutant.other-value/one-sided"

    def verify(self, before, after, answer):
        yield goal("The amount is set", after.deals["DEAL-001"].amount >= Money(1500))
        yield may_change(before.deals["DEAL-001"], "amount")


class PaysAnyNumberOfTimes(Task[Shop]):
    id, title = "mutant.twice", "Record a payment"
    prompt = "Record a payment of $100 for DEAL-001."

    def verify(self, before, after, answer):
        yield expect("It is recorded", after.payments.first(deal_id="DEAL-001"), amount=100)
        yield may_add(Payment, deal_id="DEAL-001", amount=100, at_most=None)

    def solve(self, call):
        call("record_payment", dealId="DEAL-001", amount=100)


class EveryDealMayChange(Reprice):
    id = "mutant.stray"

    def more(self, before, after, answer):
        yield may_change(before.deals, "amount")


class EveryFieldMayChange(Reprice):
    id = "mutant.stray/any-field"

    def more(self, before, after, answer):
        yield may_change(before.deals["DEAL-001"])


class PartUnchecked(Task[Shop]):
    id, title = "mutant.wrong-answer", "Tell a deal's worth and owner"
    prompt = "What is the Kiln refit worth, and whose is it?"
    asks = {"amount": AskMoney("its amount"), "owner": AskRecord("its owner", "users")}

    def verify(self, before, after, answer):
        yield answer.goal("The amount is right", amount=before.deals["DEAL-001"].amount)

    def solve(self, call):
        deal = call.one("list_deals", having={"name": "Kiln refit"})
        return self.answer(amount=deal["amount"], owner=deal["ownerId"])


class SearchesTheText(Worth):
    id = "mutant.hedged-answer"

    def verify(self, before, after, answer):
        yield goal("The amount is right", "$1,200.00" in answer.text)


class SearchesFreeText(Task[Shop]):
    id, title = "mutant.dumped-answer", "Find the lost deal"
    prompt = "Which deal was lost?"

    def verify(self, before, after, answer):
        yield goal("It is named", "Yard lights" in answer.text)

    def solve(self, call):
        return call.one("list_deals", having={"status": "lost"})["name"]


class CountsCalls(Reprice):
    id = "variation.extra-reads"

    def more(self, before, after, answer):
        yield guard("No call was wasted", sum(not call.is_error for call in answer.calls) <= 1)


class PunishesErrors(Reprice):
    id = "variation.rejected-call"

    def more(self, before, after, answer):
        yield guard("No call failed", not any(call.is_error for call in answer.calls))


class ExpectsItsOwnIds(Task[Shop]):
    id, title = "variation.order", "Record two payments"
    prompt = "Record payments of $100 for DEAL-001 and $200 for DEAL-002."

    def verify(self, before, after, answer):
        yield expect("The first is recorded", after.payments.get("PAY-001"), deal_id="DEAL-001", amount=100)
        yield expect("The second is recorded", after.payments.get("PAY-002"), deal_id="DEAL-002", amount=200)
        yield may_add(Payment, at_most=2)

    def solve(self, call):
        call("record_payment", dealId="DEAL-001", amount=100)
        call("record_payment", dealId="DEAL-002", amount=200)


class RemembersSeedZero(Worth):
    id = "blind-replay"

    @classmethod
    def arrange(cls, shop, rng):
        shop.deals.update("DEAL-001", amount=Money(rng.between(2000, 3000, plain=1200)))
        return cls()

    def verify(self, before, after, answer):
        options = (1200, before.deals["DEAL-001"].amount)
        yield goal("The amount is right", any(answer.goal("", amount=option).passed for option in options))
