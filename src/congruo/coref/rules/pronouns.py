"""Pronouns whose antecedent the syntax gives or calls for."""

from __future__ import annotations

from collections.abc import Iterable

from congruo.coref.lang.readings import FEMININE, MASCULINE
from congruo.coref.lang.syntax import subject_of
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markable import Markable
from congruo.coref.rules.base import Pairs, Rule


class Relative(Rule):
    """A relative pronoun takes the phrase that its clause describes, or the nearest that agrees."""

    name = "relative"
    confidence = 0.8

    def links(self, analysis: Analysis) -> Pairs:
        markables = analysis.markables
        for pronoun in (m for m in markables if m.kind == "relative"):
            clause = next((t for t in pronoun.head.ancestors() if t.rel == "relcl"), None)
            attached = clause.head if clause else None
            before = [
                m
                for m in markables[max(0, pronoun.index - 12) : pronoun.index]
                if m.head.sentence == pronoun.head.sentence
                and m.right < pronoun.left
                and m.role not in ("compound", "name")
                and m.kind not in ("possessive", "reflexive", "relative")
            ]
            agreeing = [m for m in reversed(before) if m.likely & pronoun.readings]
            described = [m for m in before if m.head is attached]
            ranked = [m for m in described if m in agreeing] + agreeing + described
            if ranked and (
                described or pronoun.head.lower not in analysis.language.clause_relatives
            ):
                yield pronoun, ranked[0]

    def binds(self, markable: Markable) -> bool:
        return markable.kind == "relative"


class Reflexive(Rule):
    """A reflexive takes the subject of its clause; an emphatic one, the phrase before it."""

    name = "reflexive"
    confidence = 0.92

    def links(self, analysis: Analysis) -> Pairs:
        described = dict(Relative().links(analysis))
        for pronoun in (m for m in analysis.markables if m.kind == "reflexive"):
            token = pronoun.head
            subject = token.head if token.rel == "appos" else subject_of(token.clause)
            binder = analysis.by_head.get(subject)
            if binder is None or binder is pronoun:
                continue
            binder = described.get(binder, binder)
            # Where the form shows gender, the model does better than a guess at a missing subject.
            if pronoun.person == 0 or (
                binder.person in (0, pronoun.person)
                and binder.likely & pronoun.readings
                and (token.rel == "appos" or binder.head.clause is token.clause)
            ):
                yield pronoun, binder


class Cataphora(Rule):
    """In *When she came, Ida ...* and *In her talk, Ida ...*, the subject is a fair guess."""

    name = "cataphora"
    confidence, cost, last_resort = 0.6, 0.5, True

    def links(self, analysis: Analysis) -> Pairs:
        for m in analysis.markables:
            if m.kind not in ("personal", "possessive") or not m.is_third_person:
                continue
            fronted = ("advcl", "obl") if m.kind == "possessive" else ("advcl",)
            if m.kind == "personal" and m.family == "it":
                continue
            for part in m.head.ancestors():
                verb = part.head if part.rel in fronted else None
                subject = analysis.by_head.get(verb.child("subj")) if verb else None
                if subject and subject.left > part.right and subject.voice == m.voice:
                    if subject.pronoun is None and subject.likely & m.likely:
                        yield m, subject
                    break


class Bound(Rule):
    """Third-person pronouns of these kinds need an antecedent: equation 6 of Klenner & Ailloud."""

    name = "bound"

    def __init__(self, *kinds: str) -> None:
        self.kinds = kinds

    def binds(self, markable: Markable) -> bool:
        return markable.kind in self.kinds and markable.is_third_person


class SeldomAlone(Rule):
    """*He* and *she* seldom lack an antecedent. *It* and *they* often stand for no noun."""

    name = "eager"

    def urges(self, analysis: Analysis) -> Iterable[Markable]:
        personal = (m for m in analysis.markables if m.kind == "personal" and m.is_third_person)
        return (m for m in personal if m.readings & (MASCULINE | FEMININE) and m.family != "it")
