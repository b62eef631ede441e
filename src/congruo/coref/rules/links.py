"""Links that grammar decides without a model."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from congruo.coref.lang.lexicon import CLASSES
from congruo.coref.lang.readings import ANY, PLURAL
from congruo.coref.lang.syntax import subject_of
from congruo.coref.mentions.address import listeners, vocatives
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markables import Markable

Pairs = Iterator[tuple[Markable, Markable]]  # a mention, and the one that gives its referent


def relative(analysis: Analysis) -> Pairs:
    """A relative pronoun takes the phrase that its clause describes, or the nearest that agrees."""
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
        if ranked and (described or pronoun.head.lower not in ("which", "was")):
            yield pronoun, ranked[0]


def reflexive(analysis: Analysis) -> Pairs:
    """A reflexive takes the subject of its clause; an emphatic one, the phrase before it."""
    described = dict(relative(analysis))
    for pronoun in (m for m in analysis.markables if m.kind == "reflexive"):
        token = pronoun.head
        subject = token.head if token.rel == "appos" else subject_of(token.clause)
        binder = analysis.by_head.get(subject)
        if binder is None or binder is pronoun:
            continue
        binder = described.get(binder, binder)
        # Where the form shows gender, the model can do better than a guess at a missing subject.
        if pronoun.person == 0 or (
            binder.person in (0, pronoun.person)
            and binder.likely & pronoun.readings
            and (token.rel == "appos" or binder.head.clause is token.clause)
        ):
            yield pronoun, binder


def apposition(analysis: Analysis) -> Pairs:
    """A name and a description side by side are one: *Ida Roth, the mayor*."""
    for second in analysis.markables:
        first = analysis.by_head.get(second.head.head) if second.head.rel == "appos" else None
        if first is None or {first.kind, second.kind} != {"name", "noun"} or second.parent:
            continue
        described = first if first.kind == "noun" else second
        same_number = (first.likely == PLURAL) == (second.likely == PLURAL)
        same_class = sum(first.traits[name] * second.traits[name] for name in CLASSES) > 0.2
        between = [t.form for t in analysis.parse.tokens[first.right + 1 : second.left]]
        if same_number and same_class and between in ([], [","]) and described.determiner != "none":
            yield second, first


def name(analysis: Analysis) -> Pairs:
    """A name is its last use; part of a person's name, the one person so far who bears it."""
    latest: dict[tuple[str, int], Markable] = {}
    bearers: dict[str, dict[tuple[str, int], Markable]] = defaultdict(dict)
    for markable in analysis.markables:
        head, names = markable.head, markable.names
        if markable.role == "compound" or markable.determiner != "none":
            continue
        if markable.kind == "noun" and markable.text.istitle() and bearers.get(markable.stem):
            names = (markable.stem,) * (not markable.modifiers)  # a surname, taken for a noun
        elif head.entity != "person" and (head.pos != "PROPN" or markable.modifiers != names[:-1]):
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


def speaker(analysis: Analysis) -> Pairs:
    """*I* is whoever said *I* last in this quotation or role, or else its speaker.

    *We* is the speakers, if they are several.
    """
    latest: dict[int | str, Markable] = {}
    for markable in analysis.markables:
        voice = analysis.voices[markable.voice]
        if markable.family == "we" and voice.sure and voice.kind == "quote" and voice.speaker:
            several = voice.speaker.likely == PLURAL and voice.speaker.person == 3
            if several and markable.voice not in latest:
                yield (latest.setdefault(markable.voice, markable), voice.speaker)
        labelled = voice.kind == "turn" and markable is voice.speaker
        if not markable.voice or not (markable.family == "I" or labelled):
            continue
        role = voice.name if voice.kind == "turn" else markable.voice
        if role in latest:
            yield markable, latest[role]
        elif voice.sure and voice.speaker not in (None, markable):
            assert voice.speaker is not None
            yield markable, voice.speaker
        latest[role] = markable


def addressee(analysis: Analysis) -> Pairs:
    """*You* is whom the sentence calls on, or else whom the quotation is said to."""
    yield from (dict(listeners(analysis)) | dict(vocatives(analysis))).items()


def acronym(analysis: Analysis) -> Pairs:
    """Capitals stand for the last name with these initials: *the United Nations ... the UN*."""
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


def cataphora(analysis: Analysis) -> Pairs:
    """In *When she came, Ida ...* and *In her talk, Ida ...*, the subject is the pronoun's guess.

    This is no sure link. It serves a pronoun for which the model finds no antecedent.
    """
    for m in analysis.markables:
        if m.kind not in ("personal", "possessive") or m.person not in (0, 3):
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


# The share of each rule's links that gold chains confirm: docs/rules.md. No corpus here
# has enough appositions, acronyms or cataphora to tell, so those figures are guesses.
CONFIDENCE = {
    "speaker": 0.98,
    "addressee": 0.9,
    "relative": 0.8,
    "reflexive": 0.92,
    "apposition": 0.8,
    "name": 0.98,
    "acronym": 0.9,
    "cataphora": 0.6,
}
RULES = {
    rule.__name__: rule
    for rule in (speaker, addressee, relative, reflexive, apposition, name, acronym)
}
