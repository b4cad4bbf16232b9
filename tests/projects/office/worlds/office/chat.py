from silo_mcp import tool

from .model import Office, Post


@tool(read_only=True, server="chat")
def search(office: Office, query: str) -> list[Post]:
    """Find posts.

    Args:
        query: Part of their text.
    """
    return [post for post in office.posts if query in post.text]


@tool(server="chat")
def post(office: Office, text: str) -> Post:
    """Post to everyone.

    Args:
        text: What it says.
    """
    return office.posts.add(text=text)
