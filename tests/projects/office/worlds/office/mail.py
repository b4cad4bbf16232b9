from silo_mcp import tool

from .model import Mail, Office


@tool(read_only=True)
def search(office: Office, query: str) -> list[Mail]:
    """Find mail.

    Args:
        query: Part of its text.
    """
    return [mail for mail in office.mails if query in mail.text]


@tool
def send(office: Office, text: str) -> Mail:
    """Send mail.

    Args:
        text: What it says.
    """
    return office.mails.add(text=text)


@tool
def purge(office: Office) -> None:
    """Delete all mail."""
    for mail in list(office.mails):
        office.mails.remove(mail.id)
