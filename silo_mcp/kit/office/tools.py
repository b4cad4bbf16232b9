"""The office's tools, and the servers that publish them."""

import ast
import operator
import re
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from decimal import Decimal, DecimalException
from typing import Annotated, Any, TypeVar

from pydantic import Field

from silo_mcp.kit.office.fulltext import FullText, excerpt
from silo_mcp.kit.office.model import Channel, ChatMessage, Document, Email, Folder, KnownAnswer, Office
from silo_mcp.kit.users import current_user_tool
from silo_mcp.text import listing, one_line
from silo_mcp.world.errors import InvalidInput, NotFound
from silo_mcp.world.fields import FreeText, Ref, Timestamp
from silo_mcp.world.queries import Limit, Offset, Page, given, page, search
from silo_mcp.world.records import Model
from silo_mcp.world.servers import Server
from silo_mcp.world.table import Table
from silo_mcp.world.tools import tool

M = TypeVar("M", Email, ChatMessage)

Query = Annotated[str | None, Field(description="Words or references that must all occur. The best match is first.")]
Since = Annotated[date | None, Field(description="Only messages of this day or later.")]
Until = Annotated[date | None, Field(description="Only messages of this day or earlier.")]

_MAIL = FullText[Email](("subject", "body", "sender", "to"))
_CHAT = FullText[ChatMessage](("text", "author"))
# The title is given twice, so that its words count double.
_DOCUMENTS = FullText[Document](("id", "title", "title", "text", "amends"))
_MINUTES_TO_SAY_NO = 15


def _messages(
    office: Office, table: Table[M], text: FullText[M], query: str | None, days: tuple[Any, Any], **filters: str | None
) -> list[M]:
    """Those that have arrived and pass the filters: the best first, or with no query the newest."""
    wanted = {name: value.strip().lower() for name, value in filters.items() if value}
    if query and query.strip():
        found = text.search(table, query, every_word=True)
    else:
        found = sorted(table, key=lambda one: one.sent_at)[::-1]
    now, since, until = office.now, days[0] or date.min, days[1] or date.max
    found = [one for one in found if one.sent_at <= now and since <= one.sent_at.date() <= until]
    for name, value in wanted.items():
        found = [one for one in found if getattr(one, name).lower() == value]
    return found


def _arrived(office: Office, table: Table[M], key: str) -> M:
    if table[key].sent_at > office.now:
        raise NotFound(f"There is no message with the id '{key}'.")
    return table[key]


def _thread(office: Office, table: Table[M], key: str) -> list[M]:
    thread = table.where(thread_id=_arrived(office, table, key).thread_id)
    return sorted((one for one in thread if one.sent_at <= office.now), key=lambda one: one.sent_at)


def _written(what: str, text: str) -> str:
    if not text.strip():
        raise InvalidInput(f"The {what} is empty.")
    return text


@tool(read_only=True)
def search_mail(
    office: Office,
    query: Query = None,
    sender: str | None = None,
    to: str | None = None,
    folder: Folder | None = None,
    since: Since = None,
    until: Until = None,
    limit: Limit = 10,
    offset: Offset = 0,
) -> Page[Email]:
    """Search your mailbox and those shared with you. With no query it lists the newest mail first.

    Args:
        sender: Only mail from this address.
        to: Only mail to this address, such as a shared mailbox's.
        folder: Only mail in this folder.
    """
    found = _messages(office, office.emails, _MAIL, query, (since, until), sender=sender, to=to, folder=folder)
    return page(found, limit, offset)


@tool(read_only=True)
def get_mail_thread(office: Office, email_id: Ref[Email]) -> list[Email]:
    """Read the whole conversation that an email belongs to, oldest first."""
    return _thread(office, office.emails, email_id)


@tool
def send_mail(office: Office, to: str, subject: FreeText, body: FreeText, reply_to: Ref[Email] | None = None) -> Email:
    """Send an email. It cannot be recalled, and no answer will come today.

    Args:
        to: One email address.
        subject: The subject line.
        body: The text.
        reply_to: The id of the email that this answers or forwards, to keep it in that thread.
    """
    if not re.fullmatch(r"[^@\s,;<>]+@[^@\s,;<>]+", address := to.strip().lower()):
        raise InvalidInput(f"Give one bare email address, not '{one_line(to)}'.")
    return office.emails.add(
        thread_id=_arrived(office, office.emails, reply_to).thread_id if reply_to else office.emails.next_key(),
        sender=office.acting_user.email,
        to=address,
        subject=subject,
        body=_written("body", body),
        sent_at=office.now,
        folder="sent",
    )


@tool
def file_mail(office: Office, email_id: Ref[Email], folder: Folder | None = None, label: str | None = None) -> Email:
    """Move an email to a folder, or label it.

    Args:
        folder: Where to put it.
        label: A label to add.
    """
    email = _arrived(office, office.emails, email_id)
    labels = list(dict.fromkeys([*email.labels, label])) if label else None
    return office.emails.update(email, **given(folder=folder, labels=labels))


@tool(read_only=True)
def list_channels(office: Office, limit: Limit = 50, offset: Offset = 0) -> Page[Channel]:
    """List the chat channels."""
    return page(office.channels, limit, offset)


@tool(read_only=True)
def search_chat(
    office: Office,
    query: Query = None,
    channel: str | None = None,
    author: str | None = None,
    since: Since = None,
    until: Until = None,
    limit: Limit = 15,
    offset: Offset = 0,
) -> Page[ChatMessage]:
    """Search the channels and your direct messages. With no query it lists the newest messages first.

    Args:
        channel: Only this channel, or your direct messages with the colleague who has this email address.
        author: Only messages by the colleague who has this email address.
    """
    name = channel and channel.strip().removeprefix("#")
    found = _messages(office, office.chat_messages, _CHAT, query, (since, until), channel=name, author=author)
    return page(found, limit, offset)


@tool(read_only=True)
def get_chat_thread(office: Office, message_id: Ref[ChatMessage]) -> list[ChatMessage]:
    """Read the whole thread that a chat message belongs to, oldest first."""
    return _thread(office, office.chat_messages, message_id)


def _post(office: Office, channel: str, text: str, thread_id: str | None = None) -> ChatMessage:
    return office.chat_messages.add(
        channel=channel,
        thread_id=thread_id or office.chat_messages.next_key(),
        author=office.acting_user.email,
        text=_written("message", text),
        sent_at=office.now,
    )


@tool
def post_message(office: Office, channel: str, text: FreeText, reply_to: Ref[ChatMessage] | None = None) -> ChatMessage:
    """Post in a channel, for people to read later. To get an answer, use ask_colleague.

    Args:
        channel: The channel's name.
        text: What to say.
        reply_to: The id of a message in that channel, to post in its thread.
    """
    name = channel.strip().removeprefix("#").lower()
    if name not in office.channels:
        known = listing(one.id for one in office.channels) or "none"
        raise NotFound(f"There is no channel '{one_line(channel)}'. Channels: {known}.")
    parent = _arrived(office, office.chat_messages, reply_to) if reply_to else None
    if parent and parent.channel != name:
        raise InvalidInput(f"{parent.id} is in {parent.channel}, not in {name}.")
    return _post(office, name, text, parent.thread_id if parent else None)


def _by_topic(answers: Iterable[KnownAnswer]) -> dict[tuple[str, str], list[KnownAnswer]]:
    index: dict[tuple[str, str], list[KnownAnswer]] = {}
    for answer in answers:
        for topic in answer.about:
            index.setdefault((answer.colleague, topic.casefold()), []).append(answer)
    return index


@tool
def ask_colleague(office: Office, colleague: str, about: str, question: FreeText) -> ChatMessage:
    """Ask a colleague about one thing, in a direct message. The answer comes in that thread, usually within the hour.

    Args:
        colleague: Their email address.
        about: The id of the one record or document that the question is about, and nothing else.
        question: What you want to know or have decided.
    """
    address, topic = colleague.strip().lower(), _written("topic", about).strip()
    person = next((one for one in office.users if address in (one.email.lower(), str(one.id).lower())), None)
    if person is None or not getattr(person, "active", True):
        raise NotFound(f"Nobody who works here has the address '{one_line(colleague)}'. Look in the directory.")
    asked = _post(office, person.email, f"About {topic}: {_written('question', question)}")
    answers = office.known_answers
    found = [one for layer in answers.layers(_by_topic) for one in layer.get((person.email, topic.casefold()), ())]
    known = next((one for one in reversed(found) if answers.get(one.id) is one), None)
    office.chat_messages.add(
        channel=person.email,
        thread_id=asked.thread_id,
        author=person.email,
        text=known.text if known else "I have nothing to add to what is on record about that one.",
        sent_at=office.now + timedelta(minutes=known.minutes if known else _MINUTES_TO_SAY_NO),
    )
    return asked


class DocumentSummary(Model):
    id: str
    title: str
    folder: str
    effective_on: date | None
    superseded_by: str | None
    amends: str | None
    excerpt: str


@tool(read_only=True)
def search_documents(
    office: Office, query: str | None = None, folder: str | None = None, limit: Limit = 10, offset: Offset = 0
) -> Page[DocumentSummary]:
    """Search the full text of all documents, with the best match first. With no query it lists them.

    Args:
        query: Words or a document's id. A result has at least one of them.
        folder: Only documents in this folder.
    """
    words = (query or "").strip()
    found = _DOCUMENTS.search(office.documents, words, every_word=False) if words else office.documents.where()
    shown = page([one for one in found if not folder or one.folder.lower() == folder.strip().lower()], limit, offset)
    results = [
        DocumentSummary(**one.model_dump(exclude={"text", "owner"}), excerpt=excerpt(one.text, words))
        for one in shown.results
    ]
    return Page(total=shown.total, count=shown.count, offset=offset, results=results)


@tool(read_only=True)
def get_document(office: Office, document_id: Ref[Document]) -> Document:
    """Read a document in full.

    Args:
        document_id: Its id, as a search or another document gives it.
    """
    return office.documents[document_id]


@tool(read_only=True)
def search_people(office: Office, query: str | None = None, limit: Limit = 25, offset: Offset = 0) -> Page[Any]:
    """Look people up in the staff directory.

    Args:
        query: Words of an id, name, email address or job title.
    """
    fields = [name for name in ("id", "name", "email", "title") if name in office.users.record.model_fields]
    return page(search(office.users, query, *fields), limit, offset)


_OPERATORS: dict[type, Callable[..., Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


@tool(read_only=True)
def calculate(office: Office, expression: Annotated[str, Field(max_length=4000)]) -> dict[str, str]:
    """Work out a sum in exact decimals. The result is not rounded.

    Args:
        expression: Numbers with + - * / and brackets, such as (1200.50 + 80) * 0.02.
    """
    source = " ".join(expression.split())

    def value(node: ast.expr) -> Decimal:
        match node:
            case ast.Constant(value=int() | float()):
                return Decimal(source[node.col_offset : node.end_col_offset])
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](value(left), value(right))
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](value(operand))
        raise SyntaxError

    try:
        if not re.fullmatch(r"[0-9.+*/() -]+", source):
            raise SyntaxError
        return {"result": f"{value(ast.parse(source, mode='eval').body):f}"}
    except (RecursionError, MemoryError):
        raise InvalidInput("That sum is too long; work it out in parts.") from None
    except SyntaxError:
        raise InvalidInput("Use only numbers, + - * / and brackets, with no commas or currency signs.") from None
    except DecimalException:
        raise InvalidInput("That divides by zero.") from None


class Time(Model):
    now: Timestamp


class Waited(Time):
    new_emails: list[Email]
    new_chat_messages: list[ChatMessage]


@tool(read_only=True)
def get_time(office: Office) -> Time:
    """Get the date and time."""
    return Time(now=office.now)


@tool
def wait(office: Office, minutes: Annotated[int, Field(ge=1, le=480)] = 60) -> Waited:
    """Let time pass, and get the mail and chat messages that came meanwhile.

    Args:
        minutes: How long to wait.
    """
    start = office.now
    office.advance_clock(timedelta(minutes=minutes))
    now = office.now

    def new(table: Table[M]) -> list[M]:
        return sorted((one for one in table if start < one.sent_at <= now), key=lambda one: one.sent_at)

    return Waited(now=now, new_emails=new(office.emails), new_chat_messages=new(office.chat_messages))


def office_servers() -> tuple[Server, Server, Server, Server, Server, Server]:
    """The servers `mail`, `chat`, `docs`, `directory`, `calculator` and `clock`. A world has those that it names.

    For fewer, keep only some, as in `MAIL, CHAT = office_servers()[:2]`.
    """
    return (
        Server("mail", search_mail, get_mail_thread, send_mail, file_mail),
        Server("chat", list_channels, search_chat, get_chat_thread, post_message, ask_colleague),
        Server("docs", search_documents, get_document),
        Server("directory", search_people, current_user_tool()),
        Server("calculator", calculate),
        Server("clock", get_time, wait),
    )
