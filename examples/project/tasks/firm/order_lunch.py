from datetime import timedelta

from silo_mcp import Task, goal, mentions, time_may_pass
from worlds.firm.model import Firm


class OrderLunch(Task[Firm]):
    id, title = "LUNCH", "Order lunch"
    prompt = "Ask ben@firm.example about the topic lunch, and mail his order to desk@deli.example."

    dish: str

    @classmethod
    def arrange(cls, firm, rng):
        dish = rng.pick(["lentil soup", "cheese roll"])
        firm.users.add(name="Ana Ruiz", email="ana@firm.example")
        firm.users.add(name="Ben Cole", email="ben@firm.example")
        firm.known_answers.add(colleague="ben@firm.example", about=["lunch"], text=f"One {dish}, please.", minutes=20)
        menu = firm.documents.add(title="Menu", text="Soup and rolls.")
        firm.schedule(firm.now + timedelta(minutes=10), menu, text="Soup, rolls and cake.")
        return cls(dish=dish)

    def verify(self, before, after, answer):
        orders = after.emails.added(to="desk@deli.example")
        yield goal("The order is sent", any(mentions(order.body, self.dish) for order in orders))
        yield from time_may_pass(after)

    def solve(self, call):
        call("ask_colleague", colleague="ben@firm.example", about="lunch", question="What would you like?")
        [reply] = call("wait", minutes=30)["newChatMessages"]
        call("send_mail", to="desk@deli.example", subject="Lunch", body=reply["text"])
