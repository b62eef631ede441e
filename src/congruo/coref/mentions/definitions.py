"""A contract's defined terms: *Acme Ltd (the "Seller")*.

Parsers make little sense of these brackets, so this goes mostly by the order of the words.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from congruo.coref.lang.readings import PLURAL
from congruo.coref.lang.syntax import Token
from congruo.coref.mentions.analysis import Analysis, once_per_document
from congruo.coref.mentions.markable import Markable

_QUOTES = frozenset("\"“”„«»‘’‚'")
_OPENERS = frozenset(["(", ",", "-", "–", "—", "--"])
_CLOSERS = _OPENERS - {"("} | {")", ".", ";"}
_LONGEST_TERM, _LONGEST_PHRASE = 4, 60  # words


class Definition(NamedTuple):
    """A phrase, and the markables that are the term for it."""

    phrase: Markable
    uses: list[Markable]
    defining: Markable | None  # the use in the definition itself


class _Bracket(NamedTuple):
    first: int
    last: int
    term: Sequence[Token]
    announced: bool  # by a cue or an article


@once_per_document
def find_definitions(analysis: Analysis) -> list[Definition]:
    """A term holds from its definition to the next one of the same words."""
    tokens = analysis.parse.tokens
    found = (_bracket(token, analysis) for token in tokens if token.form in _OPENERS)
    brackets = [bracket for bracket in found if bracket is not None]
    if not brackets:
        return []
    by_head = {m.head: m for m in analysis.markables if m.kind in ("noun", "name")}
    nouns = sorted(by_head.values(), key=_place)
    defined, sure, stop = [], False, -1
    for bracket in brackets:
        start = _phrase_start(bracket, stop, analysis)
        before = nouns[
            bisect_left(nouns, start, key=_place) : bisect_left(nouns, bracket.first, key=_place)
        ]
        term, stop = by_head.get(bracket.term[-1]), bracket.last
        stem = term.stem if term else analysis.language.stem(bracket.term[-1])
        if phrase := _phrase([m for m in before if m.role != "compound"], term, stem, tokens):
            defined.append((bracket, stem, Definition(phrase, [term] if term else [], term)))
            # Alone, such a bracket can as well hold a title: Tom Hanks ("Big").
            is_role = term is not None and term.kind == "noun" and term.traits["person"] > 0.5
            sure |= bracket.announced or is_role or phrase.stem.endswith(stem)
    if not sure:
        return []
    by_stem = defaultdict(list)
    for bracket, stem, definition in reversed(defined):
        by_stem[stem].append((bracket, definition))
    for noun in nouns:
        meant = (d for bracket, d in by_stem[noun.stem] if _is_use(noun, bracket, tokens))
        if definition_of := next(meant, None):
            definition_of.uses.append(noun)
    return [definition for _, _, definition in defined]


def _place(markable: Markable) -> int:
    return markable.head.index


def _bracket(opener: Token, analysis: Analysis) -> _Bracket | None:
    """The definition that a bracket, a comma or a dash opens."""
    language, tokens = analysis.language, analysis.parse.tokens
    cues, fillers, _ = language.defining

    def skip(place: int, words: frozenset[str], articles: bool = False) -> int:
        while place < len(tokens) and (
            tokens[place].lower in words
            or (articles and language.determiners.get(tokens[place].lower) == "definite")
        ):
            place += 1
        return place

    start = skip(opener.index + 1, cues | fillers | {":"}, articles=True)
    lead = {token.lower for token in tokens[opener.index + 1 : start]}
    first = skip(start, _QUOTES)
    if cues.isdisjoint(lead) and (opener.form != "(" or first == start):
        return None
    stop = first
    while stop < len(tokens) and tokens[stop].form[0].isupper():
        stop += 1
    closer = skip(stop, _QUOTES | fillers)
    closed = closer == len(tokens) or tokens[closer].form in _CLOSERS or tokens[closer].opens_line
    if not closed or not 0 < stop - first <= _LONGEST_TERM or tokens[first].pos == "DET":
        return None
    return _Bracket(opener.index, closer, tokens[first:stop], bool(lead))


def _phrase_start(bracket: _Bracket, previous: int, analysis: Analysis) -> int:
    """The defined phrase comes after the last definition, verb, *between* or paragraph break.

    Inside another bracket, it lies in that one too.
    """
    tokens, parties = analysis.parse.tokens, analysis.language.defining.parties
    limit, depth = max(previous + 1, bracket.first - _LONGEST_PHRASE, 0), 0
    for token in reversed(tokens[limit : bracket.first]):
        depth += (token.form == ")") - (token.form == "(")
        if depth < 0 and tokens[bracket.first].form == "(":
            return token.index + 1
        embedded = token.clause is not None and token.clause.rel in ("relcl", "acl")
        is_verb = token.pos in ("VERB", "AUX") and token.form.islower() and not embedded
        finite = token.morph.get("VerbForm") != "Part"
        if token.lower in parties or (is_verb and finite):
            return token.index + 1
        if token.opens_paragraph or _opens_sentence(token, tokens):
            return token.index
    return limit


def _opens_sentence(token: Token, tokens: Sequence[Token]) -> bool:
    """The parser also cuts at the *Ltd.* of a name, and in an address."""
    before = tokens[token.index - 1]
    return before.sentence != token.sentence and before.form in (".", "!", "?", ":")


def _phrase(
    before: Sequence[Markable], term: Markable | None, stem: str, tokens: Sequence[Token]
) -> Markable | None:
    """Which of the phrases before a definition it is about."""
    if not before:
        return None
    if namesakes := [m for m in before if m.stem.endswith(stem) or stem in m.names]:
        return namesakes[0]
    if term is None or _is_party(term):
        for item in _items(before, tokens):  # Acme Ltd, a branch of Beta Inc.
            if named := [m for m in item if _is_party(m) and (m.names or m.head.entity)]:
                return named[-1]
    above = set(before[-1].head.ancestors())
    return next((m for m in before if m.head in above), before[-1] if above else before[0])


def _items(phrases: Sequence[Markable], tokens: Sequence[Token]) -> Iterator[Sequence[Markable]]:
    """The runs between commas."""
    start = 0
    for k in range(1, len(phrases)):
        if any(t.form == "," for t in tokens[_place(phrases[k - 1]) : _place(phrases[k])]):
            yield phrases[start:k]
            start = k
    yield phrases[start:]


def _is_party(markable: Markable) -> bool:
    by_word = markable.traits["person"] + markable.traits["group"] > 0.4
    return by_word or markable.head.entity in ("person", "group")


def _is_use(noun: Markable, bracket: _Bracket, tokens: Sequence[Token]) -> bool:
    """*The Tenant*, but not *a tenant*, *the new Tenant* or *the Tenants*."""
    head, term = noun.head, bracket.term
    first = head.index - len(term) + 1
    if first <= bracket.last or not head.form[0].isupper() or noun.role == "compound":
        return False
    same = all(
        a.lemma == b.lemma for a, b in zip(tokens[first : head.index], term[:-1], strict=True)
    )
    modified = any(c.rel in ("amod", "compound", "name") and c.index < first for c in head.children)
    several = [noun.likely == PLURAL, term[-1].morph.get("Number") == "Plur"]
    numbers_agree = head.form == term[-1].form or several[0] == several[1]
    definite = noun.determiner in ("definite", "demonstrative", "none")
    return same and definite and numbers_agree and not modified
