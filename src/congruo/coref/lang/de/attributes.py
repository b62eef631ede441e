"""Mend what the parser makes of long attributes: *das vor dem Krieg am Fluss errichtete Haus*."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise, takewhile

from congruo.coref.lang.de.inflection import ARTICLES, WEAK
from congruo.coref.lang.syntax import VERBS, Token

_LONGEST = 15  # words from an article to its noun


def mend_attributes(tokens: Sequence[Token]) -> None:
    """Give each noun its article, and all that stands between them."""
    for token, following in pairwise(tokens):
        if token.tag in ("ART", "PRELS", "PIS") and token.rel != "det" and not token.children:
            _return_article(token, following)
    for place, token in enumerate(tokens):
        stray = token.tag in ("ART", "PDS") and token.rel != "det"
        relative = place > 0 and tokens[place - 1].form == ","
        if stray and not relative and (words := _phrase(tokens[place : place + _LONGEST])):
            _gather(words)
    for token in tokens:
        if token.pos == "NOUN":
            _enclose(token)


def _return_article(stray: Token, following: Token) -> None:
    """In *das von der Stadt gebaute Haus*, the parser can take the far article for a pronoun."""
    attribute = next((t for t in following.ancestors() if t.tag == "ADJA" or t.pos in VERBS), None)
    if attribute is None or attribute.tag != "ADJA" or (noun := attribute.head) is None:
        return
    bare = noun.pos == "NOUN" and not noun.child("det") and stray.index < attribute.index
    agrees = stray.morph.get("Number") == noun.morph.get("Number")
    if bare and agrees and (stray.tag == "ART" or stray.head is noun):
        if stray.head is noun.head:
            noun.rel = stray.rel
        _make_article(stray, noun)


def _phrase(words: Sequence[Token]) -> list[Token]:
    """An article, a preposition, and all up to a bare noun whose attribute's ending fits it.

    The forms decide, since the parser can hang the preposition on the verb.
    """
    article = words[0]
    run = list(takewhile(lambda word: _goes_on(word, article), words))
    if len(run) < 2 or run[1].pos != "ADP":
        return []
    for attribute, noun in pairwise(run[3:]):
        modifies = attribute.tag == "ADJA" and attribute.head is noun and noun.pos == "NOUN"
        if modifies and not any(_opens(child, article, attribute) for child in noun.children):
            return run[: run.index(noun) + 1] if _fit(article, attribute, noun) else []
    return []


def _goes_on(word: Token, article: Token) -> bool:
    ends = word.tag in ("$,", "$.") or word.tag.startswith("V")
    return not ends and word.sentence == article.sentence


def _opens(word: Token, article: Token, attribute: Token) -> bool:
    """Whether it starts a phrase, unlike the *zu* of *bei dem im Bild zu sehenden Blitz*."""
    if word.lower == "zu" and attribute.lower.endswith(("ende", "enden")) and article.child("case"):
        return False
    return word.rel in ("det", "poss", "case") and article.index < word.index < attribute.index


def _fit(article: Token, attribute: Token, noun: Token) -> bool:
    """Not so in *weil das in Bonn großes Aufsehen erregte*."""
    kind = "Plur" if noun.morph.get("Number") == "Plur" else noun.morph.get("Gender")
    return any(
        cell[0] == kind and form == article.lower and attribute.lower.endswith(WEAK[cell])
        for cell, form in ARTICLES.items()
    )


def _gather(words: Sequence[Token]) -> None:
    """Make one phrase of the words, in the article's place in the clause if it has one."""
    article, noun = words[0], words[-1]
    attribute = next(word for word in words if word.head is noun and word.tag == "ADJA")
    tops = [word for word in words if not any(above in words for above in word.ancestors())]
    if article in tops:
        noun.attach(article.head, article.rel)
    elif noun not in tops:
        return
    for child in list(article.children):
        child.attach(noun, child.rel)
    for word in words[1 : words.index(attribute)]:
        if word in tops or word.head is noun:
            word.attach(attribute, "obl" if word.child("case") else word.rel)
    _make_article(article, noun)


def _make_article(stray: Token, noun: Token) -> None:
    stray.attach(noun, "det")
    stray.pos, stray.tag = "DET", "ART"


def _enclose(noun: Token) -> None:
    """What stands between an article and its noun is an attribute: *die Vor- und Nachteile*."""
    opener = min((c.index for c in noun.children if c.rel in ("det", "poss")), default=noun.index)
    for child in noun.children:
        if opener < child.index < noun.index and (
            child.tag in ("TRUNC", "KON", "ADJA", "PTKNEG", "PTKA")
            or (child.dep, child.rel) == ("nk", "other")
        ):
            child.rel = "amod"
