"""The handbook: pages whose figures vary by seed, with their superseded versions and dated amendments.

A module in `pages/` declares `Term`s and the `Article`s that state them. `Handbook` draws each term's history once and
publishes every article, so that the documents, a task's expected outcomes and `Term.read` all follow from one draw.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from random import Random
from typing import Any, ClassVar, Generic, TypeVar

from silo_mcp import Call, Dice, read_today

from .model import Company

T = TypeVar("T")


class Term(Generic[T]):
    """A figure that varies by seed: a sentence with `{}` for it, and three or more values. Seed 0 has the first."""

    article: "Article"

    def __init__(self, sentence: str, values: Sequence[T]) -> None:
        if len({sentence.format(value) for value in values}) < max(len(values), 3):
            raise ValueError(f"'{sentence}' needs a {{}}, and three or more values that read differently.")
        self.sentence, self.values = sentence, values

    def read(self, call: Call, on: date | None = None) -> T:
        """In `solve`: the value that governs on a day, by default today, as the documents give it."""
        code, day = self.article.code, (on or read_today(call)).isoformat()
        found = call.all("search_documents", query=self.article.title, limit=100)
        versions = [one for one in found if code in (one["id"], one["amends"], one["supersededBy"])]
        for version in sorted(versions, key=lambda one: one["effectiveOn"], reverse=True):
            if version["effectiveOn"] <= day:
                text = call("get_document", documentId=version["id"])["text"]
                for value in self.values:
                    if self.sentence.format(value) in text:
                        return value
        raise LookupError(f"No version of {code} that was in force on {day} says '{self.sentence}'.")


class Article:
    """A page of the handbook. Declaring it puts it in every task's handbook. `owner` is a job title."""

    declared: ClassVar[dict[str, "Article"]] = {}

    def __init__(self, code: str, title: str, owner: str, *paragraphs: str | Term[Any]) -> None:
        if self.declared.setdefault(code, self) is not self:
            raise ValueError(f"{code} is already the code of '{self.declared[code].title}'.")
        self.code: str = code
        self.title: str = title
        self.owner: str = owner
        self.paragraphs = [" ".join(one.split()) if isinstance(one, str) else one for one in paragraphs]
        self.terms = [one for one in paragraphs if isinstance(one, Term)]
        for term in self.terms:
            term.article = self


@dataclass(frozen=True)
class _Version:
    effective_on: date
    value: Any
    document_id: str


class Handbook:
    """One seed's handbook, published in `company`. `handbook[TERM]` is the value in force today."""

    def __init__(self, company: Company, rng: Dice) -> None:
        self._company, self._today, self._plain = company, company.today, rng.plain
        self._versions: dict[Term[Any], list[_Version]] = {}
        salt = rng.random()
        for code, article in sorted(Article.declared.items()):
            # Each article has dice of its own, so that adding one changes nothing in the others.
            self._publish(article, Random(f"{salt}/{code}"))

    def __getitem__(self, term: Term[T]) -> T:
        return self.on(term, self._today)

    def on(self, term: Term[T], day: date) -> T:
        """The value that was in force on a day of the last two years. None changed between 90 and 200 days ago."""
        value: T = self._in_force(term, day).value
        return value

    def source(self, term: Term[Any], day: date | None = None) -> str:
        """The id of the document that gives that value."""
        return self._in_force(term, day or self._today).document_id

    def _in_force(self, term: Term[Any], day: date) -> _Version:
        versions = (one for one in self._versions[term] if one.effective_on <= day)
        return max(versions, key=lambda one: one.effective_on)

    def _publish(self, article: Article, rng: Random) -> None:
        code, old_code = article.code, f"{article.code}-V1"
        first, revised = self._day(-rng.randint(740, 1000)), self._day(-rng.randint(201, 400))
        old, printed, amendments = {}, {}, []
        for term in article.terms:
            governing = term.values[0] if self._plain else rng.choice(term.values)
            old[term], other = rng.sample([one for one in term.values if one != governing], 2)
            printed[term] = governing
            history = rng.choice(["unamended", "amended", "amended", "to be amended"])
            if history == "amended":
                printed[term] = other
                amendments.append((self._day(-rng.randint(20, 89)), term, governing))
            elif history == "to be amended":
                amendments.append((self._day(rng.randint(14, 60)), term, other))
            self._versions[term] = [_Version(first, old[term], old_code), _Version(revised, printed[term], code)]
        self._add(article, code, article.title, _text(article, printed), revised)
        if article.terms:
            self._add(article, old_code, article.title, _text(article, old), first, superseded_by=code)
        for number, (day, term, value) in enumerate(sorted(amendments, key=lambda one: one[0]), 1):
            text = (
                f"From {day}, this replaces the corresponding sentence of {code}. The rest of that page stands.\n\n"
                f"{term.sentence.format(value)}"
            )
            self._add(article, f"{code}-A{number}", f"{article.title}: amendment {number}", text, day, amends=code)
            self._versions[term].append(_Version(day, value, f"{code}-A{number}"))

    def _day(self, days_ahead: int) -> date:
        return self._today + timedelta(days=days_ahead)

    def _add(self, article: Article, key: str, title: str, text: str, day: date, **links: str) -> None:
        self._company.documents.add(
            id=key, title=title, text=text, folder="handbook", owner=article.owner, effective_on=day, **links
        )


def _text(article: Article, values: dict[Term[Any], Any]) -> str:
    return "\n\n".join(one if isinstance(one, str) else one.sentence.format(values[one]) for one in article.paragraphs)
