"""The idle talk of a scene. It is written last, so that it can come from those who had news, at the same ages."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, NamedTuple

from silo_mcp import ChatMessage, Email
from worlds.company.writing import DETAILS, REFERENCES, Letter, News, Person, Remark, Topics, When, mailbox

from .talk.everyday import OFFICE_LIFE

if TYPE_CHECKING:
    from .scene import Scene

LIKE_THE_NEWS = 0.85
"""The share of idle talk that is about as old as some piece of news. The rest is spread over its record's life."""
BY_THOSE_WITH_NEWS = 0.6
"""The share of idle chat that is by somebody who has news on another record, so that their name marks none."""
FEWEST_AFTERTHOUGHTS = 0.25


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
        for news in scene.write.news:
            if isinstance(news.message, ChatMessage):
                self._posters.append((news.sender, news.message.channel))
            self._ages[isinstance(news.message, Email)].append(self._age_of(news))
        chat = [news.message for news in scene.write.news if isinstance(news.message, ChatMessage)]
        replies = sum(one.thread_id != one.id for one in chat)
        self._afterthoughts = max(2 * replies / max(len(chat), 1), FEWEST_AFTERTHOUGHTS)
        """The chance that a remark gets its afterthought. These are short, so they are about as common as in news."""

    def messages(self, matters: list[Matter], others: int) -> Iterator[Email | ChatMessage]:
        """Write the talk on each matter, some beside each piece of news, and so many other conversations."""
        for matter in matters:
            yield from self._conversation(matter)
        for news in self._write.news:
            if news.message.thread_id == news.message.id:
                yield from self._beside(news)
        for _ in range(others):
            # These are in a subject line as well as in its text.
            details = {name: self._rng.choice(DETAILS[name]) for name in ("weekday", "site")}
            yield from self._conversation(Matter(OFFICE_LIFE, None, 120, details), like_the_news=0.4)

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

    def _beside(self, news: News) -> Iterator[Email | ChatMessage]:
        """Whoever has news also has something of no consequence to say, in the same place."""
        write, message, facts = self._write, news.message, news.fields
        when: When = self._day(isinstance(message, Email), 120, 1)
        if message.sent_at > self._scene.company.now:
            when = message.sent_at + timedelta(seconds=self._rng.randint(-900, 500))
        elif isinstance(when, int) and when > self._age_of(news):
            # The record may not have existed yet.
            facts = _about_whom(facts)
        address = message.to if isinstance(message, Email) else None
        topic = write.deal(write.small_talk(news.sender, address, facts))
        if isinstance(message, Email):
            subject = write.words(topic.subject, **facts) if isinstance(topic, Letter) else "A small thing"
            if not isinstance(when, datetime) and facts.keys() & REFERENCES and self._rng.random() < 0.5:
                subject = message.subject
            yield write.mail(news.sender, mailbox(message.to.partition("@")[0]), subject, topic.text, when, **facts)
        else:
            yield from self._chat(news.sender, message.channel, topic, when, facts)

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
            for _ in range(3):
                # Not the very same day, or the talk would point at the news.
                if (age := round(rng.choice(ages) * rng.uniform(0.7, 1.3))) <= oldest:
                    return age
        age = rng.randint(0, oldest)
        weekend = max(self._scene.ago(age).weekday() - 4, 0)
        return min(age + weekend, oldest)

    def _age_of(self, news: News) -> int:
        return (self._scene.today - news.message.sent_at.date()).days


def _about_whom(facts: dict[str, Any]) -> dict[str, Any]:
    return {name: facts[name] for name in ("party", "name") if name in facts}
