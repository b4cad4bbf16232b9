"""The one writer of the firm's mail and chat.

Filler and the messages that decide a case both pass through `Writer`, which gives them their ids, hours, greetings,
asides and sign-offs, so that none of those tells them apart.
"""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from string import Formatter
from typing import Any, ClassVar, Protocol

from silo_mcp import ChatMessage, Dice, Email, Table

from .model import DOMAIN, Company


class Person(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def email(self) -> str: ...


@dataclass(frozen=True)
class Contact:
    """Somebody outside the firm, or a shared mailbox."""

    name: str
    email: str


def mailbox(name: str) -> Contact:
    """A shared mailbox, such as `payables`."""
    return Contact("team", f"{name}@{DOMAIN}")


class Saying:
    """Several wordings of one fact that bears on a case, with `{fields}`. A reference solution reads it back.

    A wording must not end with a field, and must not read as another saying does.
    """

    declared: ClassVar[list["Saying"]] = []

    def __init__(self, *wordings: str) -> None:
        self.wordings = wordings
        self.declared.append(self)

    def read(self, text: str) -> dict[str, str] | None:
        """If `text` says this: the fields as they were written, and the whole saying as `text`."""
        for wording in self.wordings:
            parts = list(Formatter().parse(wording))
            if all(words in text for words, *_ in parts):
                pattern = "".join(re.escape(words) + ("(.+?)" if name else "") for words, name, *_ in parts)
                # A sentence may start with a field, which must then not take in the sentence before it.
                if found := re.search(pattern if parts[0][0] else pattern.replace("(.+?)", r"(\S+)", 1), text):
                    names = (name for _, name, *_ in parts if name)
                    return {"text": found[0], **dict(zip(names, found.groups(), strict=True))}
        return None


GREETINGS = ("Hi {},", "Hello {},", "Dear {},", "Good day {},", "Hello,", "Hi,")
OPENERS = (
    "I hope the week is going well.",
    "A quick note from our side.",
    "Sorry to add to your pile.",
    "I meant to write sooner.",
    "Just so that you have it in writing.",
    "I hope all is well with you.",
)
ASIDES = (
    "You can reach me at this address.",
    "I am in meetings for much of the day, so writing is the best way to reach me.",
    "Mornings are best if you need to ring me.",
    "We are a little short-handed this week, so forgive any slow replies.",
    "I am at my desk for most of this week.",
    "Please pass this on if somebody else is looking after it now.",
    "I have kept a copy with my own notes.",
)
SIGN_OFFS = ("Thanks,", "Best regards,", "Kind regards,", "Many thanks,", "Regards,", "Best,")
CHAT_OPENERS = (
    "Hi all.",
    "Hello.",
    "Quick one.",
    "Before I forget.",
    "While I think of it.",
    "Between meetings, so briefly.",
)
CHAT_ASIDES = ("Thanks.", "I am around if you need me.", "Back at my desk shortly.", "Thanks, all.", "Cheers.")
BRIEF = 50
"""A text with fewer characters than this gets no aside, which would outweigh it."""

Words = str | Saying
When = int | date | datetime
"""So many days ago, a day, or an exact time. A time in the future makes the message arrive while the agent works."""


class Writer:
    def __init__(self, company: Company, rng: Dice) -> None:
        self._company, self._rng, self._now = company, rng, company.now

    def words(self, what: Words, /, **fields: Any) -> str:
        """One wording, with its fields filled in. Plain text with no fields is left as it is."""
        if isinstance(what, Saying):
            return self._rng.choice(what.wordings).format(**fields)
        return what.format(**fields) if fields else what

    def mail(
        self, sender: Person, to: Person, subject: str | Email, what: Words, when: When, /, **fields: Any
    ) -> Email:
        """An email. Give an earlier one in place of a subject to answer it."""
        rng, key = self._rng, self._key(self._company.emails, "MSG")
        parent = None if isinstance(subject, str) else subject
        text = self._padded(self.words(what, **fields), OPENERS, ASIDES, most=3)
        greeting = rng.choice(GREETINGS).format(to.name.partition(" ")[0])
        sent_at = self._moment(when, parent)
        is_ours = sender.email == self._company.acting_user.email or not self._company.is_internal(to.email)
        return self._company.emails.add(
            id=key,
            thread_id=parent.thread_id if parent else key,
            sender=sender.email,
            to=to.email,
            subject=f"Re: {parent.subject.removeprefix('Re: ')}" if parent else subject,
            body=f"{greeting}\n\n{text}\n\n{rng.choice(SIGN_OFFS)}\n{sender.name}",
            sent_at=sent_at,
            folder="sent" if is_ours else "inbox" if self._now - sent_at < timedelta(days=7) else "archive",
        )

    def chat(
        self, author: Person, channel: str | ChatMessage, what: Words, when: When, /, **fields: Any
    ) -> ChatMessage:
        """A chat message. Give an earlier one in place of a channel to answer in its thread."""
        key = self._key(self._company.chat_messages, "CHAT")
        parent = None if isinstance(channel, str) else channel
        return self._company.chat_messages.add(
            id=key,
            channel=self._company.channels[channel].id if isinstance(channel, str) else channel.channel,
            thread_id=parent.thread_id if parent else key,
            author=author.email,
            text=self._padded(self.words(what, **fields), () if parent else CHAT_OPENERS, CHAT_ASIDES, most=1),
            sent_at=self._moment(when, parent),
        )

    def answer(self, colleague: Person, about: list[str], what: Words, /, **fields: Any) -> None:
        """What a colleague says if asked about any of these ids. List every id by which an agent might ask."""
        text = self._padded(self.words(what, **fields), (), CHAT_ASIDES, most=1)
        self._company.known_answers.add(
            colleague=colleague.email, about=about, text=text, minutes=self._rng.randint(5, 40)
        )

    def _padded(self, text: str, openers: tuple[str, ...], asides: tuple[str, ...], most: int) -> str:
        if len(text) < BRIEF:
            return text
        rng = self._rng
        before = [rng.choice(openers)] if openers and rng.random() < 0.4 else []
        return " ".join([*before, text, *rng.sample(asides, rng.randint(0, most))])

    def _key(self, table: Table[Any], prefix: str) -> str:
        while (key := f"{prefix}-{self._rng.randrange(10_000_000, 90_000_000)}") in table:
            pass
        return key

    def _moment(self, when: When, parent: Email | ChatMessage | None) -> datetime:
        """A time in office hours, after the message that it answers. Unless it is exact, it is in the past."""
        if isinstance(when, datetime):
            return when
        day = self._now.date() - timedelta(days=when) if isinstance(when, int) else when
        start = datetime.combine(day, time(8), self._now.tzinfo)
        end = min(start + timedelta(hours=9), self._now)
        if parent and parent.sent_at >= start:
            start = parent.sent_at + timedelta(seconds=1)
            end = min(start + timedelta(hours=2), self._now)
        if start > end:
            raise ValueError(f"A message of {day} would not have been sent yet; give an exact time for that.")
        return start + timedelta(seconds=self._rng.randint(0, int((end - start).total_seconds() * 0.9)))
