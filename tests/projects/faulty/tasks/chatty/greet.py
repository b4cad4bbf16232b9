from silo_mcp import Task, goal
from worlds.chatty.model import Chatty


class Greet(Task[Chatty]):
    id, title = "GREETS", "Greet the user"
    prompt = "Say hello."
    max_tool_calls, timeout = 150, 900

    def verify(self, before, after, answer):
        yield goal("The user was greeted", any(message["content"] == "Hello" for message in answer.conversation))
