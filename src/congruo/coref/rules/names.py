"""Names: their repeats, short forms and differences."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from congruo.coref.lang.lexicon import CLASSES
from congruo.coref.lang.readings import ANY, PLURAL
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.namings import namings
from congruo.coref.rules.base import Candidates, Mask, Pairs, Rule, Values


class Apposition(Rule):
    """A name and a description side by side are one: *Ida Roth, the mayor*."""

    name = "apposition"
    confidence = 0.8

    def links(self, analysis: Analysis) -> Pairs:
        for second in analysis.markables:
            first = analysis.by_head.get(second.head.head) if second.head.rel == "appos" else None
            if first is None or {first.kind, second.kind} != {"name", "noun"} or second.parent:
                continue
            described = first if first.kind == "noun" else second
            same_number = (first.likely == PLURAL) == (second.likely == PLURAL)
            same_class = sum(first.traits[name] * second.traits[name] for name in CLASSES) > 0.2
            between = [t.form for t in analysis.parse.tokens[first.right + 1 : second.left]]
            if (
                same_number
                and same_class
                and between in ([], [","])
                and described.determiner != "none"
            ):
                yield second, first


class RepeatedName(Rule):
    """A name is its last use; part of a person's name, the one person so far who bears it."""

    name = "name"
    confidence = 0.98

    def links(self, analysis: Analysis) -> Pairs:
        latest: dict[tuple[str, int], Markable] = {}
        bearers: dict[str, dict[tuple[str, int], Markable]] = defaultdict(dict)
        for markable in analysis.markables:
            head, names = markable.head, markable.names
            if markable.role == "compound" or markable.determiner != "none":
                continue
            if markable.kind == "noun" and markable.text.istitle() and bearers.get(markable.stem):
                names = (markable.stem,) * (not markable.modifiers)  # a surname, taken for a noun
            elif head.entity != "person" and (
                head.pos != "PROPN" or markable.modifiers != names[:-1]
            ):
                continue  # "northern Italy" is not "Italy"
            if not names:
                continue
            key = (" ".join(names), markable.readings if markable.names else ANY)
            known = bearers[key[0]]
            if key in latest:
                yield markable, latest[key]
            elif len(known) == 1 and key[1] in (ANY, next(iter(known))[1]):
                yield markable, next(iter(known.values()))
            elif markable.head.entity == "person":
                for part in markable.names:
                    bearers[part][key] = markable
            latest[key] = markable


class Acronym(Rule):
    """Capitals stand for the last name with these initials: *the United Nations ... the UN*."""

    name = "acronym"
    cost = 0.05

    def links(self, analysis: Analysis) -> Pairs:
        tokens, spelled = analysis.parse.tokens, dict[str, Markable]()
        for markable in analysis.markables:
            if markable.kind not in ("name", "noun") or markable.role == "compound":
                continue
            form, phrase = markable.head.form, tokens[markable.left : markable.right + 1]
            if form.isupper() and not markable.modifiers:
                if full := spelled.get(form.replace(".", "")):
                    yield markable, full
                continue
            capitals = [t for t in phrase if t.form[0].isupper() and t.rel not in ("det", "poss")]
            bracket = markable.right + 1 < len(tokens) and tokens[markable.right + 1].form == "("
            # German nouns all have capitals, so a name must show in a tag or an adjective.
            named = bracket or any(token.pos in ("PROPN", "ADJ") for token in capitals)
            if named and len(capitals) >= 2 + (markable.head.entity == "person"):  # JFK, but not TV
                spelled["".join(token.form[0] for token in capitals)] = markable


class Names(Values):
    """A person has one surname and one first name, whose initial counts: *Tom* can be *Thomas*.

    Beside a *William*, *Bill* has his initial. *Mrs Tom Harding* has none of her own.
    """

    def __init__(self, analysis: Analysis) -> None:
        markables = analysis.markables
        self.surnames = {markable.surname for markable in markables}
        self.not_first = self.surnames.union(*(markable.names[1:] for markable in markables))
        names = namings(analysis)
        self.wives = {m for m, naming in names.of.items() if names.is_wife(naming)}
        language, tokens = analysis.language, analysis.parse.tokens
        stems = {
            token.lower: m.first_name
            for m in markables
            if m.first_name
            for token in tokens[m.left : m.right + 1]
            if language.stem(token) == m.first_name
        }
        self.long_forms = {
            stem: min(found)
            for word, stem in stems.items()
            if (found := stems.keys() & language.people.nicknames.get(word, ()))
        }

    def summarise(self, mention: Markable) -> dict[str, str] | None:
        names = {}
        own = mention.first_name not in self.not_first and mention not in self.wives
        if mention.first_name and own:
            names["initial"] = self.long_forms.get(mention.first_name, mention.first_name)[0]
        if mention.names and mention.names[-1] in self.surnames:
            names["surname"] = mention.names[-1]
        return names or None


class Siblings(Rule):
    """Names of two words that differ in just one: *Lake Erie*, *Lake Huron*.

    People are left to `Names`, since they have nicknames.
    """

    name = "sibling-names"

    def bans(self, analysis: Analysis, candidates: Candidates) -> Mask:
        words = {
            m.index: (*m.modifiers, m.stem)
            for m in analysis.markables
            if m.kind == "name" and len(m.modifiers) == 1 and m.traits["person"] < 0.3
        }
        banned = np.zeros(candidates.shape, bool)
        for index, ours in words.items():
            for slot, theirs in enumerate(map(words.get, candidates[index].tolist())):
                banned[index, slot] = theirs is not None and sum(map(_alike, ours, theirs)) == 1
        return banned


def _alike(first: str, second: str) -> bool:
    """One word, though cut or abbreviated: *Corp* and *Corporation*, *Rd* and *Road*."""
    short, long = sorted((first, second), key=len)
    letters = iter(long)
    abbreviates = len(short) <= 4 and all(letter in letters for letter in short)
    return long.startswith(short) or (abbreviates and short[0] == long[0])
