"""The idle talk of a scene. It is written last, so that it can come from those who had news, at the same ages.

Most of it is modelled on a thread of news: it has that thread's place, sender and replies, in the sayings' idle words.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from typing import TYPE_CHECKING, Any, NamedTuple

from silo_mcp import ChatMessage, Email
from worlds.company.wording import fields_of
from worlds.company.writing import DETAILS, REFERENCES, Letter, News, Person, Remark, Topics, When, known_to, mailbox

from .talk.everyday import OFFICE_LIFE

if TYPE_CHECKING:
    from .scene import Scene

LIKE_THE_NEWS = 0.85
"""The share of idle talk that is about as old as some piece of news. The rest is spread over its record's life."""
BY_THOSE_WITH_NEWS = 0.6
"""The share of idle chat that is by somebody who has news on another record, so that their name marks none."""
FEWEST_AFTERTHOUGHTS = 0.25
MODELLED = 0.95
"""The share of the talk on records that is modelled on news. The rest is on the job's own topics."""
ENOUGH_MODELS = 8
"""With fewer threads of news the share is less, or a small job's talk would all be on one or two subjects."""
IDLE_MAIL_TO = {"support": "orders"}
"""In support's inbox, idle mail would be a matter of its own."""

Thread = list[News]


class Matter(NamedTuple):
    """Something to be talked about once: a record that is `age` days old, and who writes for the other party."""

    topics: Topics
    outsider: Person | None
    age: int
    facts: dict[str, Any]


class Background:
    def __init__(self, scene: "Scene") -> None:
        self._scene, self._rng, self._write = scene, scene.rng, scene.write
        self._ages: dict[bool, list[int]] = {True: [], False: []}
        """Of the news, in days: by whether it is mail."""
        self._posters: list[tuple[Person, str]] = []
        self._threads = defaultdict[str, Thread](list)
        for news in scene.write.news:
            self._threads[news.message.thread_id].append(news)
            if isinstance(news.message, ChatMessage):
                self._posters.append((news.sender, news.message.channel))
            self._ages[isinstance(news.message, Email)].append(self._age_of(news))
        self._models: dict[bool, list[Thread]] = {True: [], False: []}
        for thread in self._threads.values():
            self._models[isinstance(thread[0].message, Email)].append(thread)
        chat = [news.message for news in scene.write.news if isinstance(news.message, ChatMessage)]
        replies = sum(one.thread_id != one.id for one in chat)
        self._afterthoughts = max(2 * replies / max(len(chat), 1), FEWEST_AFTERTHOUGHTS)
        """The chance that a remark gets its afterthought. These are short, so they are about as common as in news."""

    def messages(self, matters: list[Matter], others: int) -> Iterator[Email | ChatMessage]:
        """Write the talk on each matter, some beside each piece of news, and so many other conversations."""
        for matter in matters:
            yield from self._about(matter)
        for thread in self._threads.values():
            # With no matters, office life would be most of the idle chat.
            for _ in range(1 if matters or isinstance(thread[0].message, Email) else 2):
                yield from self._beside(thread[0])
        for _ in range(others):
            # These are in a subject line as well as in its text.
            details = {name: self._rng.choice(DETAILS[name]) for name in ("weekday", "site")}
            yield from self._conversation(Matter(OFFICE_LIFE, None, 120, details), like_the_news=0.4)

    def _about(self, matter: Matter) -> Iterator[Email | ChatMessage]:
        is_mail = isinstance(self._rng.choice(matter.topics), Letter)
        share = MODELLED * min(len(self._models[is_mail]) / ENOUGH_MODELS, 1)
        model = self._model(is_mail, matter.outsider, matter.facts) if self._rng.random() < share else None
        if not model:
            topics = [one for one in matter.topics if isinstance(one, Letter) == is_mail]
            return self._conversation(matter._replace(topics=topics))
        sender = (is_mail and matter.outsider) or model[0].sender
        # Talk that names no record may be older than this one.
        needs_record = any((one.saying.idle_fields - {"party"}) & {"ref", *matter.facts} for one in model)
        when = self._day(is_mail, matter.age if needs_record else 120, 1)
        facts = matter.facts if when <= matter.age else _about_whom(matter.facts)
        return self._after(model, sender, when, facts, _heading(matter))

    def _beside(self, news: News) -> Iterator[Email | ChatMessage]:
        """A record with news also has talk of no consequence, and whoever sends mail sends some of that."""
        message, age, is_mail = news.message, self._age_of(news), isinstance(news.message, Email)
        # No older than the news, as the record may not have existed yet.
        when: When = self._at_most(age)
        if message.sent_at > self._scene.company.now:
            when = message.sent_at + timedelta(seconds=self._rng.randint(-900, 500))
        model = self._model(is_mail, news.sender, news.fields) or self._threads[message.thread_id]
        heading = message.subject if isinstance(message, Email) else ""
        return self._after(model, news.sender if is_mail else model[0].sender, when, news.fields, heading)

    def _model(self, is_mail: bool, writer: Person | None, facts: dict[str, Any]) -> Thread | None:
        """A thread of news whose idle words can be said with these facts."""
        for _ in range(5 if self._models[is_mail] else 0):
            thread = self._rng.choice(self._models[is_mail])
            known = known_to((is_mail and writer) or thread[0].sender, facts)
            if all(one.saying.idle_fields <= known for one in thread):
                return thread
        return None

    def _after(
        self, model: Thread, sender: Person, when: When, facts: dict[str, Any], heading: str
    ) -> Iterator[Email | ChatMessage]:
        """An idle thread after that model. `heading` is the subject of any mail on its record."""
        rng, write, first = self._rng, self._write, model[0].message
        # A reply is about the same one.
        facts = facts | {name: rng.choice(DETAILS[name]) for name in ("event", "handout", "box")}
        last: Any = None
        for news in model:
            words, gap = write.deal_wording(news.saying.idle), news.message.sent_at - first.sent_at
            day = max(when - gap.days, 0) if isinstance(when, int) else when + gap
            if isinstance(first, Email):
                box = first.to.partition("@")[0]
                subject = last or write.words(_subject(words, first, heading), **facts)
                last = write.mail(sender, mailbox(IDLE_MAIL_TO.get(box, box)), subject, words, day, **facts)
            else:
                last = write.chat(sender, last or first.channel, words, day, **facts)
            yield last

    def _conversation(self, matter: Matter, like_the_news: float = LIKE_THE_NEWS) -> Iterator[Email | ChatMessage]:
        scene, write, facts, topic = self._scene, self._write, matter.facts, self._write.deal(matter.topics)
        when = self._day(isinstance(topic, Letter), matter.age, like_the_news)
        if isinstance(topic, Remark):
            author: Person = scene.person(topic.title)
            channel = topic.channel
            if self._posters and self._rng.random() < BY_THOSE_WITH_NEWS:
                author, channel = self._rng.choice(self._posters)
                when = self._day(False, 120, like_the_news)
                # The job's own topics may take the other fields in another sense, and the record may not exist yet.
                references = (one for one in REFERENCES if one in facts and when <= matter.age)
                facts = _about_whom(facts) | next(({"ref": facts[one]} for one in references), {})
                topic = write.deal(write.small_talk(author, None, facts))
            yield from self._chat(author, channel, topic, when, facts)
            return
        sender, when = matter.outsider or scene.person(topic.title), matter.age if topic.opens else when
        email = write.mail(
            sender, mailbox(topic.mailbox), write.words(topic.subject, **facts), topic.text, when, **facts
        )
        yield email
        if topic.reply:
            yield write.mail(scene.person(topic.title), sender, email, topic.reply, when, **facts)

    def _chat(
        self, author: Person, channel: str, topic: Letter | Remark, when: When, facts: dict[str, Any]
    ) -> Iterator[ChatMessage]:
        first = self._write.chat(author, channel, topic.text, when, **facts)
        yield first
        if not (isinstance(topic, Remark) and topic.reply and isinstance(when, int)):
            return
        if topic.reply_title or self._rng.random() < self._afterthoughts:
            replier = self._scene.person(topic.reply_title) if topic.reply_title else author
            yield self._write.chat(replier, first, topic.reply, max(when - self._rng.choice((0, 0, 1)), 0), **facts)

    def _day(self, is_mail: bool, oldest: int, like_the_news: float) -> int:
        """How many days ago, up to `oldest`."""
        rng, ages = self._rng, self._ages[is_mail]
        if ages and rng.random() < like_the_news:
            # Not the very same day, or the talk would point at the news.
            age = round(rng.choice(ages) * rng.uniform(0.7, 1.3))
            return age if age <= oldest else self._at_most(oldest)
        age = rng.randint(0, oldest)
        weekend = max(self._scene.ago(age).weekday() - 4, 0)
        return min(age + weekend, oldest)

    def _at_most(self, age: int) -> int:
        """Close to that age, as a free draw below it would make idle talk younger than news."""
        return age - self._rng.randint(0, min((max(age, 0) + 1) // 3, 5))

    def _age_of(self, news: News) -> int:
        return (self._scene.today - news.message.sent_at.date()).days


def _subject(words: str, model: Email, heading: str) -> str:
    """It names a record only if the words do, or news of an outing that is off would seem to be about an order."""
    names_nothing = not any(letter.isupper() or letter.isdigit() for letter in model.subject[1:])
    if names_nothing:
        return model.subject
    is_on_the_record = heading and fields_of(words) - {"party", "date", *DETAILS}
    return heading if is_on_the_record else "[Some news|A small thing|For your information]"


def _heading(matter: Matter) -> str:
    """The subject by which its topics name its record, such as `Invoice {number}`."""
    field = next((one for one in (*REFERENCES, "name") if one in matter.facts), None)
    subjects = (one.subject for one in matter.topics if isinstance(one, Letter))
    return next((one for one in subjects if field in fields_of(one)), "")


def _about_whom(facts: dict[str, Any]) -> dict[str, Any]:
    return {name: facts[name] for name in ("party", "name") if name in facts}
