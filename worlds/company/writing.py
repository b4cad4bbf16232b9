"""The one writer of the firm's mail and chat.

Idle talk and the messages that decide a case both pass through `Writer`. It gives them their ids and hours, puts them
in their sender's voice, and often joins a remark on another subject to them, before or after.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property
from random import Random
from typing import Any, NamedTuple, Protocol

from silo_mcp import ChatMessage, Dice, Email, Money, Table

from .model import DOMAIN, Company
from .wording import Saying, contracted, fields_of, forms, led_in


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


ANY = ""
"""In a topic: any mailbox, channel or job title."""


@dataclass(frozen=True)
class Letter:
    """Idle mail to a shared mailbox: from the other party, whom `title` answers, or with no party from `title`."""

    mailbox: str
    title: str
    subject: str
    text: str
    reply: str = ""
    opens: bool = False
    """It brings or announces the record, so it is sent on the first day of the talk about that."""

    @cached_property
    def fields(self) -> frozenset[str]:
        return fields_of(self.subject + self.text)


@dataclass(frozen=True)
class Remark:
    """An idle chat message by somebody with that job title. A reply with no title is the author's afterthought."""

    channel: str
    title: str
    text: str
    reply_title: str = ""
    reply: str = ""

    @cached_property
    def fields(self) -> frozenset[str]:
        return fields_of(self.text)


Topics = Sequence[Letter | Remark]

GREETINGS = ("Hi {},", "Hello {},", "Dear {},", "Good day {},", "Hello,", "Hi,", "Good morning,")
SIGN_OFFS = ("Thanks,", "Best regards,", "Kind regards,", "Many thanks,", "Regards,", "Best,", "Yours,", "Thank you,")
OPENERS = (
    "I hope [the week is going well|all is well with you|you are keeping well].",
    "[A quick|Just a short] note [from our side|from me].",
    "Sorry to [add to your pile|trouble you].",
    "I meant to write [sooner|yesterday].",
    "Just so that you have it [in writing|on file].",
)
CLOSERS = (
    "[Mornings|Afternoons] are best if you need to ring me.",
    "I am [in meetings for much of the day|at my desk for most of this week].",
    "We are [a little short-handed|very busy] this week, so forgive any slow replies.",
    "I have kept a copy [with my own notes|of this].",
    "[Have a good|Enjoy the rest of the] week.",
)
CHAT_OPENERS = ("[Hi|Morning|Hello] all.", "Quick one.", "Between meetings, so briefly.", "For the record.", "FYI.")
CHAT_CLOSERS = ("[Thanks|Cheers|Thanks, all].", "That is all from me.", "Sorry for the noise.")

DETAILS: dict[str, Sequence[object]] = {
    "weekday": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday"),
    "site": ("Dayton", "Fort Wayne"),
    "room": ("the board room", "the small meeting room", "the canteen", "the training room"),
    "thing": ("label printer", "coffee machine", "shredder", "projector", "franking machine", "water cooler"),
    "cost": [Money(dollars) for dollars in range(45, 900, 13)],
    "several": range(3, 40),
    "ticket": [f"REF-{number}" for number in range(104_729, 999_999, 397)],
    "form": [f"{series}-{number}" for series in ("GN", "MK", "TR") for number in range(1013, 9999, 37)],
    "box": [f"BOX-{number}" for number in range(10_243, 99_999, 173)],
    "event": ("golf day", "charity walk", "quiz night", "summer party", "bowling night", "family day", "fun run"),
    "handout": ("newsletter", "bulletin", "staff magazine", "yearbook", "house journal"),
    "gift": ("calendar", "poster", "mug", "notepad", "tote bag", "wall chart"),
}
"""Fields that any idle talk may use. So may it `date`, a day some weeks after it was written."""
REFERENCES = ("number", "reference", "invoice", "rfq", "request", "order", "paper")
"""The first of these that a message has is the `ref` of a remark that goes with it."""
TWO_SUBJECTS = 0.6
"""The share of conversations that begin with a message on two subjects."""

Words = str | Saying
When = int | date | datetime
"""So many days ago, a day, or an exact time. A time in the future makes the message arrive while the agent works."""


class Voice(NamedTuple):
    """How one person writes, whatever they have to say."""

    greeting: str
    sign_off: str
    chattiness: float
    contracts: bool


class News(NamedTuple):
    """A message that has a `Saying` in it."""

    message: Email | ChatMessage
    sender: Person
    saying: Saying
    fields: dict[str, Any]


class _Facts(dict[str, Any]):
    """A message's fields, with any detail of idle talk made up where it is needed."""

    rng: Random
    day: date

    def __missing__(self, name: str) -> object:
        if name == "ref":
            return next(self[one] for one in REFERENCES if one in self)
        if name == "date":
            day = self.day + timedelta(days=self.rng.randint(9, 45))
            return day - timedelta(days=max(day.weekday() - 4, 0))
        return self.rng.choice(DETAILS[name])


class Writer:
    def __init__(self, company: Company, rng: Dice) -> None:
        self._company, self._rng, self._now, self._me = company, rng, company.now, company.acting_user.email
        self.topics: Topics = ()
        """What people may bring up beside another subject. Each must hold whatever has become of its record."""
        self.news: list[News] = []
        self._voices: dict[str, Voice] = {}
        self._heard: set[str] = set()
        self._first_digits: dict[tuple[str, Saying | None], list[int]] = {}
        self._fitting: dict[tuple[object, ...], Topics] = {}

    def words(self, what: Words, /, **fields: Any) -> str:
        """One wording, with its fields filled in."""
        return self._form(what).format_map(self._facts(fields, self._now))

    def mail(
        self, sender: Person, to: Person, subject: str | Email, what: Words, when: When, /, **fields: Any
    ) -> Email:
        """An email. Give an earlier one in place of a subject to answer it."""
        key, voice = self._key(self._company.emails, "MSG", what), self._voice(sender)
        parent = None if isinstance(subject, str) else subject
        sent_at = self._moment(when, parent)
        beside, openers = ((), ()) if parent else (self.small_talk(sender, to.email, fields), OPENERS)
        text = self._composed(voice, what, beside, openers, CLOSERS).format_map(self._facts(fields, sent_at))
        is_ours = sender.email == self._me or not to.email.endswith(f"@{DOMAIN}")
        email = self._company.emails.add(
            id=key,
            thread_id=parent.thread_id if parent else key,
            sender=sender.email,
            to=to.email,
            subject=f"Re: {parent.subject.removeprefix('Re: ')}" if parent else subject,
            body=f"{voice.greeting.format(to.name.partition(' ')[0])}\n\n{text}\n\n{voice.sign_off}\n{sender.name}",
            sent_at=sent_at,
            folder="sent" if is_ours else "inbox" if self._now - sent_at < timedelta(days=7) else "archive",
        )
        if isinstance(what, Saying):
            self.news.append(News(email, sender, what, fields))
        return email

    def chat(
        self, author: Person, channel: str | ChatMessage, what: Words, when: When, /, **fields: Any
    ) -> ChatMessage:
        """A chat message. Give an earlier one in place of a channel to answer in its thread."""
        key = self._key(self._company.chat_messages, "CHAT", what)
        parent = None if isinstance(channel, str) else channel
        sent_at = self._moment(when, parent)
        beside, openers = ((), ()) if parent else (self.small_talk(author, None, fields), CHAT_OPENERS)
        text = self._composed(self._voice(author), what, beside, openers, CHAT_CLOSERS)
        message = self._company.chat_messages.add(
            id=key,
            channel=self._company.channels[channel].id if isinstance(channel, str) else channel.channel,
            thread_id=parent.thread_id if parent else key,
            author=author.email,
            text=text.format_map(self._facts(fields, sent_at)),
            sent_at=sent_at,
        )
        if isinstance(what, Saying):
            self.news.append(News(message, author, what, fields))
        return message

    def answer(self, colleague: Person, about: list[str], what: Words, /, **fields: Any) -> None:
        """What a colleague says if asked about any of these ids. List every id by which an agent might ask."""
        text = self._composed(self._voice(colleague), what, (), (), CHAT_CLOSERS).format_map(fields)
        self._company.known_answers.add(
            colleague=colleague.email, about=about, text=text, minutes=self._rng.randint(5, 40)
        )

    def small_talk(self, sender: Person, address: str | None, fields: dict[str, Any]) -> Topics:
        """The topics that this person could bring up with these facts, in mail to `address` or else in chat."""
        title, is_self = getattr(sender, "title", None), fields.get("name") == sender.name
        if (key := (title, address, is_self, *fields)) not in self._fitting:
            known, box = known_to(sender, fields), address and address.partition("@")[0]
            self._fitting[key] = [one for one in self.topics if one.fields <= known and _suits(one, title, box)]
        return self._fitting[key]

    def deal(self, topics: Topics) -> Letter | Remark:
        """One of `topics`. None is heard again, from anybody, until all of them have been."""
        texts = [one.text for one in topics]
        return topics[texts.index(self.deal_wording(texts))]

    def deal_wording(self, wordings: Sequence[str]) -> str:
        """One of `wordings`, by the same rule."""
        if not (fresh := [one for one in wordings if one not in self._heard]):
            self._heard.difference_update(wordings)
        self._heard.add(wording := self._rng.choice(fresh or wordings))
        return wording

    def _form(self, what: Words) -> str:
        return self._rng.choice(forms(self._rng.choice(what.wordings) if isinstance(what, Saying) else what))

    def _facts(self, fields: dict[str, Any], written: datetime) -> _Facts:
        facts = _Facts(fields)
        facts.rng, facts.day = self._rng, written.date()
        return facts

    def _voice(self, person: Person) -> Voice:
        if person.email not in self._voices:
            rng = self._rng
            habits = rng.choice(GREETINGS), rng.choice(SIGN_OFFS), rng.random() * 0.6, rng.random() < 0.5
            self._voices[person.email] = Voice(*habits)
        return self._voices[person.email]

    def _composed(
        self, voice: Voice, what: Words, beside: Topics, openers: Sequence[str], closers: Sequence[str]
    ) -> str:
        """The whole text, with its fields still to be filled in."""
        rng, parts = self._rng, [self._form(what)]
        if beside and rng.random() < TWO_SUBJECTS and (other := self.deal(beside).text) is not what:
            # A question comes last, next to its answer.
            parts.insert(0 if "?" in parts[0] else rng.randrange(2), self._form(other))
            parts[1] = led_in(parts[1], rng)
        if openers and rng.random() < voice.chattiness:
            parts.insert(0, self._form(rng.choice(openers)))
        if rng.random() < voice.chattiness:
            parts.append(self._form(rng.choice(closers)))
        text = " ".join(parts)
        return contracted(text) if voice.contracts else text

    def _key(self, table: Table[Any], prefix: str, what: Words) -> str:
        """A random id. First digits are dealt, so that no kind of news gathers at one end even by chance."""
        digits = self._first_digits.setdefault((prefix, what if isinstance(what, Saying) else None), [])
        digits += [] if digits else self._rng.sample(range(1, 9), 8)
        first = digits.pop()
        while (key := f"{prefix}-{first}{self._rng.randrange(10_000_000):07}") in table:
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
        return start + timedelta(seconds=int(self._rng.random() * (end - start).total_seconds() * 0.9))


def known_to(sender: Person, fields: dict[str, Any]) -> set[str]:
    """The fields that this person's idle talk may use. Nobody speaks of themselves by name."""
    known = {*fields, *DETAILS, "date", *(["ref"] if fields.keys() & REFERENCES else [])}
    return known - {"name"} if fields.get("name") == sender.name else known


def _suits(topic: Letter | Remark, title: str | None, box: str | None) -> bool:
    """Whether it needs no answer, and could come from that colleague or, with no title, from an outsider."""
    if isinstance(topic, Remark):
        return title is not None and topic.title in (ANY, title) and not topic.reply_title
    if box is None or topic.reply or topic.opens:
        return False
    return topic.mailbox in (ANY, box) if title is None else topic.mailbox == box and topic.title in (ANY, title)
