from silo_mcp import World


class Chatty(World):
    """A world whose task is graded on the conversation alone."""
