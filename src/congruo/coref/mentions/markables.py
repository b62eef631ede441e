"""Find the phrases that can refer: noun phrases, names, coordinations and pronouns."""

from __future__ import annotations

from collections.abc import Container, Sequence

from congruo.coref.lang.base import Language, Pronoun
from congruo.coref.lang.lexicon import Lexicon
from congruo.coref.lang.readings import COLLECTIVE, PLURAL
from congruo.coref.lang.syntax import ARGUMENTS, NOMINALS, NOUNS, VERBS, Token
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.phrases import extent, phrase

_NOUN_SLOTS = ARGUMENTS | {"poss", "nmod", "appos"}


def find_markables(
    tokens: Sequence[Token], language: Language, lexicon: Lexicon, labels: Container[int] = ()
) -> list[Markable]:
    """All markables, by first word, outer ones first. `labels` are heads of speakers' labels."""
    found = []
    for token in tokens:
        if token.pos == "PUNCT":
            continue
        before = tokens[token.index - 1]
        initial = token.opens_line or before.sentence != token.sentence or before.pos == "PUNCT"
        token.initial = initial and before.form != ","
        if pronoun := language.pronoun(token):
            if language.is_pleonastic(token):
                continue
            markable = _pronoun(token, pronoun)
        elif token.index in labels or _heads_phrase(token, language):
            markable = phrase(token, tokens, language, lexicon)
        else:
            continue
        conjunct = token.rel == "conj" and token.head is not None
        markable.role = token.head.rel if conjunct and token.head else token.rel
        markable.describes = _describes(markable, language)
        found.append(markable)
        if partners := conjuncts(token):
            found.append(_coordination(markable, partners, tokens, language))
    for markable in arrange(found, tokens):
        parent = markable.parent  # the parser can hang a short turn on its label
        if parent and parent.head.index in labels and markable.left > parent.head.index + 1:
            markable.parent = None
    return found


def markable_for(
    first: int, last: int, tokens: Sequence[Token], language: Language, lexicon: Lexicon
) -> Markable:
    """A markable for a given span that has none: a clause, say, or a pronoun that seemed empty."""
    inside = tokens[first : last + 1]
    tops = [t for t in inside if t.head is None or not first <= t.head.index <= last]
    head = max(tops, key=lambda t: (t.pos in NOMINALS, t.pos != "PUNCT", t.right - t.left))
    if pronoun := language.pronoun(head):
        markable = _pronoun(head, pronoun)
    else:
        markable = phrase(head, tokens, language, lexicon)
    markable.left, markable.right, markable.role = first, last, head.rel
    return markable


def _describes(markable: Markable, language: Language) -> bool:
    """Not so in *There was a king*, *This is my aunt* or *The winner is Tom*."""
    if markable.role != "pred" or markable.pronoun or markable.head.pos == "PROPN":
        return False
    verb = next((token for token in markable.head.ancestors() if token.pos in VERBS), None)
    for subject in (c for c in verb.children if c.rel in ("subj", "expl")) if verb else ():
        pronoun = language.pronoun(subject)
        if language.is_pleonastic(subject) or (pronoun and pronoun.family in ("this", "these")):
            return False
    return True


def _pronoun(token: Token, pronoun: Pronoun) -> Markable:
    markable = Markable(token, pronoun.kind, token.index, token.index, pronoun, pronoun.family)
    markable.readings = markable.likely = pronoun.readings
    return markable


def arrange(found: list[Markable], tokens: Sequence[Token]) -> list[Markable]:
    """Sort markables, number them and nest them."""
    found.sort(key=lambda m: (m.left, -m.right, m.kind != "coordination", m.head.index))
    title = _title_length(tokens)
    for index, markable in enumerate(found):
        markable.index, markable.in_title = index, markable.right < title
        markable.text = " ".join(t.form for t in tokens[markable.left : markable.right + 1])
        markable.set_off = _is_set_off(markable, tokens)
    _nest(found)
    return found


def _title_length(tokens: Sequence[Token]) -> int:
    second = next((token.index for token in tokens if token.sentence != tokens[0].sentence), 0)
    return second if second and tokens[second - 1].pos != "PUNCT" else 0


def conjuncts(token: Token) -> list[Token]:
    """The nominals that follow this one in a coordination."""
    return [
        child
        for child in token.children
        if child.rel == "conj" and child.pos in NOMINALS and child.index > token.index
    ]


def outermost(markables: Sequence[Markable]) -> dict[Token | None, Markable]:
    """The markable that each head word stands for: a coordination before its first conjunct."""
    return {markable.head: markable for markable in reversed(markables)}


def _heads_phrase(token: Token, language: Language) -> bool:
    if (
        token.rel in ("name", "expl", "det", "case", "punct")
        or token.tag in language.tags.questions
    ):
        return False
    if token.pos in NOUNS:
        return token.tag not in language.tags.fragments
    if token.pos in ("PRON", "NUM"):
        return token.rel != "nummod" and token.tag not in language.tags.question_pronouns
    if token.lower in language.place_adverbs:
        return True
    nominal_slot = token.rel in _NOUN_SLOTS or (token.rel == "obl" and token.child("case"))
    return (
        token.pos not in VERBS and token.pos != "ADP" and bool(nominal_slot or token.child("det"))
    )


def _coordination(
    first: Markable, partners: list[Token], tokens: Sequence[Token], language: Language
) -> Markable:
    right = max(first.right, extent(partners[-1], tokens, language)[1])
    stems = [first.stem, *(language.stem(partner) for partner in partners)]
    whole = Markable(first.head, "coordination", first.left, right, stem="+".join(sorted(stems)))
    whole.modifiers, whole.determiner, whole.role = tuple(stems), first.determiner, first.role
    whole.traits, whole.likely, whole.describes = first.traits, PLURAL | COLLECTIVE, first.describes
    return whole


def opens_sentence(markable: Markable, tokens: Sequence[Token]) -> bool:
    """Tell whether no word of its sentence comes before it."""
    return markable.left == 0 or tokens[markable.left - 1].sentence != markable.head.sentence


def _is_set_off(markable: Markable, tokens: Sequence[Token]) -> bool:
    around = tokens[max(markable.left - 1, 0) : markable.right + 2]
    opens = opens_sentence(markable, tokens) or around[0].pos in ("PUNCT", "INTJ")
    return opens and around[-1].pos == "PUNCT" and markable.role != "subj"


def _nest(markables: list[Markable]) -> None:
    """Find the noun phrase that each markable is part of, within its own clause."""
    inner = {m.head: m for m in markables if m.kind != "coordination"}
    whole = {m.head: m for m in markables if m.kind == "coordination"}
    for markable in markables:
        token = markable.head
        if markable.kind != "coordination" and token in whole:
            markable.parent = whole[token]
            continue
        while token.head and token.rel not in ("appos", "other") and token.head.pos not in VERBS:
            phrases, token = whole if token.rel == "conj" else inner, token.head
            above = phrases.get(token)
            if above is not None:
                markable.parent = above
                break
