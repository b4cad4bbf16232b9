from silo_mcp import Record, Table, World


class Mail(Record, prefix="MAIL"):
    text: str


class Post(Record, prefix="POST"):
    text: str


class Office(World, policy="Keep messages short."):
    """Mail and chat, each with a search of its own."""

    mails: Table[Mail]
    posts: Table[Post]
