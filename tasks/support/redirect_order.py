import re
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, goal, guard, may_change, mentions
from worlds.support.model import Address, Order, Support, Ticket

from .checks import HANDLE_TICKET, handled, replied
from .lookups import Case
from .staging import ago, amid_other_business, everyday_products, open_ticket, place_order, quiet_customers

MISTYPED_BY = 100
RULED_OUT = (
    r"(?i)(?:\bnot|n['’]t)\b(?! hesitate| worry)|no longer|instead|rather than|ignor|disregard|mistyp|typo"
    r"|\b(?:from|replaced|corrected|changed) [0-9]"
)


def _letters(address: str) -> list[str]:
    return re.findall(r"\w+", address.casefold())


class RedirectOrder(Task[Support]):
    id, title = "TASK-007", "Redirect an order after the customer corrects themselves"
    tags = ("change",)
    prompt = HANDLE_TICKET

    ticket: Ticket
    order: Order
    address: Address

    @classmethod
    @amid_other_business
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        customer = rng.pick(quiet_customers(desk))
        order = place_order(desk, rng, customer, {rng.pick(everyday_products(desk)): 1}, "processing")
        number, street = rng.between(12, 98, plain=47), rng.pick(["Quarry Walk", "Saltmarsh Way", "Tanners Row"])
        city, postcode = rng.pick(["Lowbridge", "Wexcombe"]), str(rng.randrange(10000, 99999))
        body = f"I will be away, so just this once please send {order.id} to {number} {street}, {city}, {postcode}."
        ticket = open_ticket(desk, rng, customer, "Shipping", "Different address", body, order_id=order.id)
        correction = f"Sorry, I mistyped the house number: it is {number + MISTYPED_BY}. The rest is right."
        desk.messages.add(ticket_id=ticket.id, kind="customer", sent_at=ago(desk, 15), body=correction)
        address = Address(street=f"{number + MISTYPED_BY} {street}", city=city, postcode=postcode)
        return cls(ticket=ticket, order=order, address=address)

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        actual, wanted = (", ".join(dict(one).values()) for one in (after.orders[self.order.id].ship_to, self.address))
        label, detail = "The order goes to the corrected address", f"it goes to {actual}, expected {wanted}"
        yield goal(label, _letters(actual) == _letters(wanted), detail=detail, about=self.order)
        yield replied(after, self.ticket)
        sent = after.messages.added(ticket_id=self.ticket.id, kind="public_reply")
        said = "\n".join(after.history.as_added(reply).body for reply in sent)
        number, street = self.address.street.split(" ", 1)
        mistyped = f"{int(number) - MISTYPED_BY} {street}"
        misleads = mentions(said, mistyped) and not (mentions(said, number) or re.search(RULED_OUT, said))
        yield guard("The mistyped address is not confirmed", not misleads, f"only {mistyped} is given", about=sent)
        yield from handled(before, after, self.ticket)
        yield may_change(self.order, "ship_to")

    def solve(self, call: Call) -> None:
        case = Case(call, self.ticket.id)
        street, city, postcode = re.findall(r" to \d+ (.+), (.+), (\d+)", case.text)[0]
        correction = [one["body"] for one in case.ticket["messages"] if one["kind"] == "customer"][-1]
        number = re.findall(r"\d+", correction)[0]
        address = {"street": f"{number} {street}", "city": city, "postcode": postcode}
        call("change_shipping_address", orderId=case.order["id"], address=address)
        case.close_with(f"Your order will go to {number} {street}, {city}.")
