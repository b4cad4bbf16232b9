import re
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task
from worlds.support.model import Article, Support, Ticket

from .checks import handled, informed
from .lookups import close_with
from .staging import amid_other_business, open_ticket, quiet_customers

TITLE, PART_NUMBER = "Spare parts for the ", r"SP-\d+"


class FindSparePart(Task[Support]):
    id, title, difficulty = "TASK-005", "Answer from the knowledge base", "easy"
    tags = ("change",)
    prompt = "Please answer the customer's question on {ticket.id} from the knowledge base, and mark the ticket solved."

    ticket: Ticket
    article: Article

    @classmethod
    @amid_other_business
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        article = rng.pick(one for one in desk.articles.where(status="published") if one.title.startswith(TITLE))
        number = f"SP-{rng.between(9000, 9999, plain=5210)}"
        article = desk.articles.update(article, body=re.sub(PART_NUMBER, number, article.body))
        product, part = article.title.removeprefix(TITLE), re.findall("The (.+) is part", article.body)[0]
        body = f"I have lost the {part} of my {product}. What is the part number, so that I can buy another?"
        ticket = open_ticket(desk, rng, rng.pick(quiet_customers(desk)), "Returns", product, body)
        return cls(ticket=ticket, article=article)

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        number = re.findall(PART_NUMBER, self.article.body)[0]
        yield informed(after, self.ticket, "the current part number", number, subject="current")
        yield from handled(before, after, self.ticket)

    def solve(self, call: Call) -> None:
        ticket = call("get_ticket", ticketId=self.ticket.id)
        article = call.one("search_articles", query=ticket["subject"], status="published")
        close_with(call, ticket["id"], article["body"])
