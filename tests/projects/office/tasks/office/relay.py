from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, expect_added, may_add
from worlds.office.model import Office


class Relay(Task[Office]):
    id = "RELAY"
    title = "Pass the door code on"
    prompt = "Post the mail about the door to the chat, word for word."
    text: str

    @classmethod
    def arrange(cls, world: Office, rng: Dice) -> Self:
        return cls(text=world.mails.add(text=f"The door code is {rng.randint(1000, 9999)}.").text)

    def verify(self, before: Office, after: Office, answer: Answer) -> Checks:
        yield expect_added("The mail is posted", after.posts, text=self.text)
        yield may_add(after.posts)

    def solve(self, call: Call) -> None:
        call("post", text=call("mail__search", query="door")[0]["text"])
