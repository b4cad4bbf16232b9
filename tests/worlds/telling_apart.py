"""How well the company's deciding messages can be told from the rest without understanding them.

A deciding message is any but idle talk that was written for a case with a real trouble. Whatever learns is trained on
some seeds and scored on another. `python -m tests.worlds.telling_apart [SIZE [SEED ...]]` prints every figure.
"""

import re
import sys
from bisect import bisect_left, bisect_right
from collections import Counter
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import log, nan
from random import Random
from statistics import mean

from silo_mcp import Dice, list_tasks, load_world
from tests.support import ROOT
from tests.worlds.test_company import SUITE

SEEDS = (1, 2, 3)
FEWEST = 12
"""A medium with fewer deciding messages than this, over all the seeds, is not one in which the job is decided."""
SHUFFLES = 20
SHARE_SAYINGS = ({"payment-run", "payables-audit"}, {"cash-application", "collections", "order-release"})
FUNCTION_WORDS = """
    a an the this that these those all any some each every no none nothing another other more
    i me my we us our you your it its they them their theirs there here who which what whatever when how
    about after against as at before by for from in into of off on out over through to under until up with without
    and but or so if though than because while since
    am is are was were be been has have had do does did will would can cannot could may must should
    not never now only just still yet again also too please
"""
_FUNCTION_WORDS = frozenset(FUNCTION_WORDS.split())


@dataclass
class Message:
    seed: int
    key: int
    thread: str
    text: str
    hours: float
    address: str
    sender: str
    """A job title, or that of an outsider."""
    decides: bool
    subject: str = ""

    @cached_property
    def heading(self):
        """Its subject line, with each reference and name masked."""
        return {re.sub(r"\S*\d\S*|(?<=[a-z] )[A-Z][a-z]+(?: [A-Z][a-z]+)*", "X", self.subject)}

    @cached_property
    def words(self):
        """With each figure, reference and name masked."""
        masked = re.sub(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*|(?<=,\n).+$", "X", self.text)
        return re.findall(r"[a-z']+|[^\w\s]|0", re.sub(r"\S*\d\w*", "0", masked).lower())

    @cached_property
    def marks(self):
        """How it is punctuated."""
        return {*Counter(one for one in self.words if one in ".,:;?!").items(), ("'", "'" in self.text)}

    @cached_property
    def manner(self):
        """That, and its first and last words."""
        return {("opens", self.words[0]), ("ends", *self.words[-3:]), *self.marks}

    @cached_property
    def style(self):
        """All but its meaning: punctuation, casing, contractions, sentences, greeting, sign-off and function words."""
        greeting, body, sign_off = self.text.split("\n\n") if "\n\n" in self.text else ("", self.text, "")
        tokens = re.findall(r"[\w$](?:[\w'-]|[.,]\d)*", body)
        words, sentences = [one.lower() for one in tokens], re.split(r"(?<=[.?!]) ", body)
        ends = {"first": words[0], "last": words[-1]}
        return {
            *self.marks,
            *_FUNCTION_WORDS.intersection(words),
            *(pair for pair in ends.items() if pair[1] in _FUNCTION_WORDS),
            *(("contraction", one.partition("'")[2]) for one in words if "'" in one),
            ("capitalised", sum(one.istitle() for one in tokens) - len(sentences)),
            ("in capitals", sum(len(one) > 1 and one.isupper() for one in tokens)),
            ("sentences", len(sentences)),
            ("words", len(words) // 5),
            ("words a sentence", len(words) // len(sentences) // 3),
            ("greeting", greeting.partition(" ")[0], greeting.count(" ")),
            ("sign-off", sign_off.partition("\n")[0]),
        }

    @cached_property
    def phrases(self):
        words = self.words
        return {*words, *pairwise(words), *zip(words, words[1:], words[2:], strict=False)}

    @cached_property
    def origin(self):
        return {(self.sender, int(log(max(self.hours, 0) / 12 + 1, 2)))}


def messages(task, size, seeds=SEEDS):
    """The mail and the chat of a family, over all the seeds."""
    found = {"mail": [], "chat": []}
    for seed in seeds:
        scene, deciding = _watched(task, seed, size)
        company, idle = scene.company, {one.id for one in scene.filler}
        titles = {one.email: one.title for one in company.users}
        for medium, table in (("mail", company.emails), ("chat", company.chat_messages)):
            for place, one in enumerate(table):
                text, address = (one.body, one.sender) if medium == "mail" else (one.text, one.author)
                hours, key = (company.now - one.sent_at).total_seconds() / 3600, int(one.id.partition("-")[2])
                decides = (medium, place) in deciding and one.id not in idle
                sender = titles.get(address, "outsider")
                subject = getattr(one, "subject", "")
                found[medium].append(Message(seed, key, one.thread_id, text, hours, address, sender, decides, subject))
    return {medium: group for medium, group in found.items() if sum(one.decides for one in group) >= FEWEST}


def _watched(task, seed, size):
    """The scene, and the places in their tables of the messages that were written for troubled cases."""
    company, scenes, starts, spans = load_world("company", project=ROOT), [], {}, []

    def lengths():
        return len(company.emails), len(company.chat_messages)

    class Watched(SUITE.task(task)):
        @classmethod
        def draft(cls, scene):
            start, draft = lengths(), super().draft(scene)
            scenes.append(scene)
            starts[id(draft)] = start
            return draft

        @classmethod
        def finish(cls, scene, draft):
            case = super().finish(scene, draft)
            spans.append((case.label, starts.get(id(draft)), lengths()))
            return case

    cases = Watched.arrange(company, Dice(task, seed, size)).cases
    troubled = {case.label for case in cases if any(not name.endswith("(twin)") for name in case.kinds)}
    return scenes[0], {
        (medium, place)
        for label, start, end in spans
        if label in troubled
        for medium, first, last in zip(("mail", "chat"), start, end, strict=True)
        for place in range(first, last)
    }


def separation(scored):
    """How often a score ranks a deciding and another message the same way round, from 0.5 to 1. See `by_chance`."""
    others = sorted(score for score, one in scored if not one.decides)
    ranks = (bisect_left(others, score) + bisect_right(others, score) for score, one in scored if one.decides)
    above = mean(ranks) / 2 / len(others)
    return max(above, 1 - above)


def precision(scored):
    """The share that decide among the messages with the best scores, taking as many as do decide."""
    best = sorted(scored, key=lambda pair: (-pair[0], pair[1].key))[: sum(one.decides for _, one in scored)]
    return mean(one.decides for _, one in best)


def _folds(group, features):
    """For each seed: its messages, how often each feature occurs in the others' (by `decides`), and their numbers."""
    for seed in sorted({one.seed for one in group}):
        others = [one for one in group if one.seed != seed]
        yield [one for one in group if one.seed == seed], *_counted(others, features)


def _counted(group, features):
    counts = {True: Counter(), False: Counter()}
    for one in group:
        counts[one.decides].update(features(one))
    return counts, Counter(one.decides for one in group)


def learned(group, features):
    """Each message with its score from a naive Bayes classifier."""
    scored = []
    for held_out, counts, totals in _folds(group, features):
        scored += _scored(held_out, features, counts, totals)
    return scored


def _scored(held_out, features, counts, totals):
    base = totals[True] / totals.total()
    weights = {
        feature: log((counts[True][feature] + 2 * base) / (count + 2) / base)
        for feature, count in (counts[True] + counts[False]).items()
    }
    return [(round(sum(weights.get(each, 0) for each in features(one)), 6), one) for one in held_out]


def habits(groups):
    """For each `(task, medium)`: the separation by a style that was learned from jobs with other sayings.

    Within a job, function words also tell which of its stock of sentences a message has. That does not carry over to
    another job, but a habit of writing does.
    """
    found = {}
    for (task, medium), group in groups.items():
        kin = next((jobs for jobs in SHARE_SAYINGS if task in jobs), {task})
        others = [one for key in groups if key[0] not in kin and key[1] == medium for one in groups[key]]
        found[task, medium] = separation(
            _scored(group, lambda one: one.style, *_counted(others, lambda one: one.style))
        )
    return found


def searching(group):
    """Search for the ten phrases that did best on other seeds: the share of hits that decide, and of those found."""
    hits = []
    for held_out, counts, _ in _folds(group, lambda one: one.phrases):
        worth = {phrase: count / (count + counts[False][phrase] + 4) for phrase, count in counts[True].items()}
        best = sorted(worth, key=lambda phrase: (-worth[phrase], str(phrase)))[:10]
        hits += [one.decides for one in held_out if not one.phrases.isdisjoint(best)]
    return sum(hits) / max(len(hits), 1), sum(hits) / sum(one.decides for one in group)


def separations(group):
    return {
        "id": separation([(one.key, one) for one in group]),
        "length": separation([(len(one.text), one) for one in group]),
        "age": separation([(one.hours, one) for one in group]),
        "sender": separation(learned(group, lambda one: {one.sender})),
        **({"subject": separation(learned(group, lambda one: one.heading))} if group[0].subject else {}),
        "marks": separation(learned(group, lambda one: one.marks)),
        "style": separation(learned(group, lambda one: one.style)),
        "manner": separation(learned(group, lambda one: one.manner)),
    }


def shuffled(group, rng):
    """The same messages, with `decides` dealt again among the threads of each seed."""
    deciding = {(one.seed, one.thread) for one in group if one.decides}
    chosen = set()
    for seed, count in sorted(Counter(seed for seed, _ in deciding).items()):
        chosen.update(rng.sample(sorted({(seed, one.thread) for one in group if one.seed == seed}), count))
    copies = [copy(one) for one in group]
    for one in copies:
        one.decides = (one.seed, one.thread) in chosen
    return copies


def by_chance(group):
    """What `separations` come to when there is nothing to find. Either way round counts, so it is above 0.5."""
    rng = Random(0)
    rounds = [separations(shuffled(group, rng)) for _ in range(SHUFFLES)]
    return {name: mean(one[name] for one in rounds) for name in rounds[0]}


def figures(group):
    """Separations up to `wording`, then precisions, and then the shares of the deciding messages that the search
    finds, of those whose sender sends nothing else, and of all messages that decide."""
    deciding = [one for one in group if one.decides]
    also_idle = {(one.seed, one.address) for one in group if not one.decides}
    wording = learned(group, lambda one: one.phrases | one.manner | one.origin)
    return {
        **separations(group),
        "wording": separation(wording),
        "by origin": precision(learned(group, lambda one: one.origin)),
        "by wording": precision(wording),
        **dict(zip(("by search", "found"), searching(group), strict=True)),
        "only news": mean((one.seed, one.address) not in also_idle for one in deciding),
        "share": len(deciding) / len(group),
    }


def report(size=6, *seeds):
    groups = {
        (task, medium): group
        for task in list_tasks("company", project=ROOT)
        for medium, group in messages(task, size, seeds or SEEDS).items()
    }
    rng, found = Random(0), habits(groups)
    rounds = [habits({key: shuffled(group, rng) for key, group in groups.items()}) for _ in range(5)]
    rows = {key: {"habits": found[key]} | figures(group) for key, group in groups.items()}
    chances = {key: {"habits": mean(one[key] for one in rounds)} | by_chance(group) for key, group in groups.items()}
    names = list(max(rows.values(), key=len))
    print(" " * 22, *(f"{name:>10}" for name in names), "  deciding")
    for key, row in rows.items():
        deciding = sum(one.decides for one in groups[key])
        print(f"{' '.join(key):22}", *(f"{row.get(name, nan):10.3f}" for name in names), f"{deciding:10}")
    for label, table, how in (("mean", rows, mean), ("max", rows, max), ("mean by chance", chances, mean)):
        columns = ([row[name] for row in table.values() if name in row] for name in names)
        print(f"{label:22}", *(f"{how(column):10.3f}" for column in columns if column))


if __name__ == "__main__":
    report(*map(int, sys.argv[1:]))
