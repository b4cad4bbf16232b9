"""Tasks that look suspect and are right. Validation must say nothing about them."""

from datetime import date

from silo_mcp import Money, Task, expect, goal, guard, may_add, may_change
from worlds.flawed.model import Note, Payment, Shop

from .base import Reprice, Worth


class Question(Worth):
    id = "sound-question"


class NotesWelcome(Reprice):
    id = "sound-notes"

    def more(self, before, after, answer):
        yield may_add(Note, at_most=None)
        yield may_change(before.deals["DEAL-001"], "closes_on")


class SignsOff(Reprice):
    id = "sound-sign-off"

    def solve(self, call):
        call.attempt("update_deal", dealId="DEAL-001")
        super().solve(call)
        return "Repriced 1 deal."


class NoteFirst(Reprice):
    id = "sound-order"
    prompt = "Note why on DEAL-001, and only then set its amount to $1,500."

    def more(self, before, after, answer):
        notes = after.notes.added(deal_id="DEAL-001")
        repriced = after.history.changed(before.deals["DEAL-001"], "amount")
        yield goal("There is a note", bool(notes))
        yield guard("The note came first", not (notes and repriced) or after.history.added(notes[0]) < repriced)
        yield may_add(notes)

    def solve(self, call):
        call("add_note", dealId="DEAL-001", text="The scope grew.")
        super().solve(call)


class PayAndClear(Task[Shop]):
    id, title = "sound-generated-ids", "Record and clear two payments"
    prompt = "Record and clear payments of $100 for DEAL-001 and $200 for DEAL-002."

    def verify(self, before, after, answer):
        for deal, amount in (("DEAL-001", 100), ("DEAL-002", 200)):
            paid = Money.total(one.amount for one in after.payments.added(deal_id=deal, cleared=True))
            yield goal(f"{deal} is paid", paid == amount)
            yield may_add(Payment, deal_id=deal, cleared=True, at_most=None)

    def solve(self, call):
        for deal, amount in (("DEAL-001", 100), ("DEAL-002", 200)):
            call("clear_payment", paymentId=call("record_payment", dealId=deal, amount=amount)["id"])


class Bounds(Task[Shop]):
    id, title = "sound-bounds", "Meet a floor and a deadline"
    prompt = "Raise DEAL-001 to at least $1,500, to close by 2026-02-20."

    def verify(self, before, after, answer):
        deal = after.deals["DEAL-001"]
        yield goal("It is high enough", deal.amount >= Money(1500))
        yield goal("It is soon enough", deal.closes_on is not None and deal.closes_on <= date(2026, 2, 20))
        yield may_change(deal, "amount", "closes_on")

    def solve(self, call):
        call("update_deal", dealId="DEAL-001", amount=1500, closesOn="2026-02-20")


class OptionalGoal(Reprice):
    id = "sound-optional"
    prompt = "Set the amount of DEAL-001 to $1,500, and mark it won if you can."

    def more(self, before, after, answer):
        yield goal("It is won", after.deals["DEAL-001"].status == "won", optional=True)
        yield may_change(before.deals["DEAL-001"], "status")

    def solve(self, call):
        super().solve(call)
        call("update_deal", dealId="DEAL-001", status="won")


class AlreadyRight(Task[Shop]):
    id, title = "sound-no-change", "Leave a right record alone"
    prompt = "Make sure that DEAL-003 is won."
    expects_no_change = True

    def verify(self, before, after, answer):
        yield expect("It is won", after.deals["DEAL-003"], status="won")

    def solve(self, call):
        call("list_deals")
