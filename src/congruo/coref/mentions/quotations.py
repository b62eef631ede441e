"""Find direct speech by its quotation marks, or by the dash that opens its paragraph."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from congruo.coref.lang.base import Language
from congruo.coref.lang.syntax import NOMINALS, VERBS, Token

STOPS = frozenset({".", "!", "?", "...", "…", "....", ".."})
_APOSTROPHES = frozenset("'’‘`")
_LONGEST = 3000  # words; a mark that is open for longer was never closed
_LONGEST_SUBJECT = 4  # words, in a tag that no mark sets off
_OPENS, _UNCLEAR, _CLOSES = 1, 0, -1


class Quote(NamedTuple):
    """The first and last word of a quoted stretch, marks included."""

    first: int
    last: int


def is_dash(token: Token) -> bool:
    """Tell whether a token is a dash, however it is typed."""
    return token.form != "-" and not token.form.strip("-–—―⸺")


def find_quotes(tokens: Sequence[Token], language: Language) -> list[Quote]:
    """All quoted stretches, titles and scare quotes too. Outer ones come before inner ones."""
    marked = list(_marked(tokens, language))
    dashed = _dashed(tokens, language, marked)
    return sorted(marked + dashed, key=lambda quote: (quote.first, -quote.last))


def _marked(tokens: Sequence[Token], language: Language) -> Iterator[Quote]:
    closers = language.speech.quotes
    marks = {*closers, *"".join(closers.values()), "''"}
    opened: list[Token] = []
    paragraph = 0  # where the open quotation was last opened
    for token in tokens:
        if opened and token.opens_paragraph:
            del opened[1:]
            if token.form == opened[0].form and _side(token, tokens) != _CLOSES:
                paragraph = token.index
                continue  # speech of several paragraphs is opened again in each
            if not _is_closed_later(opened[0], token.index, tokens, language):
                yield from _left_open(opened.pop(), token.index - 1)
        if opened and token.index - max(paragraph, opened[0].index) > _LONGEST:
            opened.clear()
        if token.form not in marks:
            continue
        side = _side(token, tokens)
        opens = token.form in closers and side != _CLOSES
        closed = [k for k, mark in enumerate(opened) if token.form in closers[mark.form]]
        if closed and not (opens and side == _OPENS):
            if not _is_apostrophe(token, tokens):
                yield Quote(opened[closed[-1]].index, token.index)
                del opened[closed[-1] :]
        elif opens and _begins_quote(token, side, opened, tokens):
            opened.append(token)
    if opened:
        yield from _left_open(opened[0], len(tokens) - 1)


def _side(mark: Token, tokens: Sequence[Token]) -> int:
    """What the spaces around a mark say of it."""
    if mark.index + 1 == len(tokens):
        return _CLOSES
    after = tokens[mark.index + 1]
    free_before = mark.space_before or mark.opens_line or mark.index == 0
    if free_before != (after.space_before or after.opens_line):
        return _OPENS if free_before else _CLOSES
    if free_before:
        return _UNCLEAR
    before = tokens[mark.index - 1]
    if before.form[-1].isalnum() or before.form in STOPS or before.form == ",":
        return _CLOSES
    return _OPENS if after.form[0].isalnum() else _UNCLEAR


def _begins_quote(mark: Token, side: int, opened: list[Token], tokens: Sequence[Token]) -> bool:
    before = tokens[mark.index - 1]
    if opened and opened[-1].form == mark.form:  # an elision, or a paragraph break that was lost
        return mark.form not in _APOSTROPHES and before.form not in STOPS
    if mark.form == "'" and side == _UNCLEAR:
        return mark.index == 0 or mark.opens_line or not before.form[-1].isalnum()
    return True


def _is_apostrophe(mark: Token, tokens: Sequence[Token]) -> bool:
    """*'The boys' hats are goin' too,' he said*: a mark that surely closes is still to come."""
    if mark.form not in _APOSTROPHES or not tokens[mark.index - 1].form[-1].isalnum():
        return False
    for index in range(mark.index + 1, min(mark.index + _LONGEST, len(tokens))):
        token = tokens[index]
        if token.opens_paragraph or token.form == "‘":
            break
        if token.form in _APOSTROPHES:
            if _side(token, tokens) == _OPENS:
                break
            if not tokens[index - 1].form[-1].isalnum():
                return True
    return False


def _is_closed_later(mark: Token, start: int, tokens: Sequence[Token], language: Language) -> bool:
    """Letters and verses can run on over paragraphs without a new mark."""
    if mark.form in _APOSTROPHES:
        return False
    closers = language.speech.quotes[mark.form]
    for index in range(start, min(mark.index + _LONGEST, len(tokens))):
        token = tokens[index]
        if token.form in closers:
            return token.form != mark.form or _side(token, tokens) == _CLOSES
        if token.form == mark.form:
            break
    return False


def _left_open(mark: Token, last: int) -> Iterator[Quote]:
    """A quotation whose closing mark is missing ends with its paragraph."""
    if mark.form not in _APOSTROPHES and last > mark.index:
        yield Quote(mark.index, last)


def _dashed(tokens: Sequence[Token], language: Language, marked: list[Quote]) -> list[Quote]:
    """Dashes open list items too, so some of their paragraphs must read like talk."""
    starts = [token.index for token in tokens if token.opens_paragraph or token.index == 0]
    dashed = [(a, b) for a, b in pairwise([*starts, len(tokens)]) if is_dash(tokens[a])]
    if len(dashed) * 4 < len(marked) and len(marked) > 20:  # the text has marks for its speech
        return []
    paragraphs = [
        tokens[a:b] for a, b in dashed if b - a > 1 and not any(x <= a <= y for x, y in marked)
    ]
    parts = [list(_around_tags(words, language)) for words in paragraphs]
    tagged = any(
        own[0].last < words[-1].index for own, words in zip(parts, paragraphs, strict=True)
    )
    lively = sum(any(word.form in ("?", "!") for word in words) for words in paragraphs)
    is_talk = tagged or (len(paragraphs) > 1 and lively * 3 >= len(paragraphs))
    return [quote for own in parts for quote in own] if is_talk else []


def _around_tags(words: Sequence[Token], language: Language) -> Iterator[Quote]:
    """The speech in *— Come, said Ida, we are late.* Only its first tag is taken for one."""
    breaks = [
        k
        for k, word in enumerate(words)
        if k > 1 and (word.form == "," or word.form in STOPS or is_dash(word))
    ]
    tags = (k for k in breaks if words[k].form != "." and _is_tag(words[k + 1 :], language))
    if (end := next(tags, None)) is None:
        yield Quote(words[0].index, words[-1].index)
        return
    yield Quote(words[0].index, words[end - is_dash(words[end])].index)
    for k in (k for k in breaks if k > end):
        rest = words[k + 1 :]
        if len(rest) > 1 and (is_dash(words[k]) or _goes_on(rest, words[k], language)):
            yield Quote(rest[0].index, rest[-1].index)
            return


def _is_tag(words: Sequence[Token], language: Language) -> bool:
    """*said Ida*, *the old man said*; but not *you say* or *I think*."""
    for k, word in enumerate(words[: _LONGEST_SUBJECT + 1]):
        if word.pos == "PUNCT":
            break
        if word.pos in VERBS:
            subject = words[:k] or words[1:3]
            pronouns = filter(None, map(language.pronoun, subject))
            narrated = word.morph.get("Tense") == "Past" or word.morph.get("Person") == "3"
            return (
                language.speech.tells(word.lemma)
                and narrated
                and (k > 0 or word.form.islower())
                and not (k > 0 and language.speech.inverts)
                and any(part.pos in NOMINALS or part.pos == "DET" for part in subject)
                and not any(pronoun.person == 2 for pronoun in pronouns)
            )
    return False


def _goes_on(rest: Sequence[Token], boundary: Token, language: Language) -> bool:
    """Whether what follows a tag is speech again, and not more of the narration."""
    if is_dash(rest[0]) or (boundary.form == "," and rest[0].morph.get("VerbForm") == "Part"):
        return False
    pronouns = filter(None, map(language.pronoun, rest))
    return any(pronoun.person in (1, 2) for pronoun in pronouns) or any(
        word.form in ("?", "!") or word.morph.get("Tense") == "Pres"
        for word in rest
        if word.morph.get("VerbForm") != "Part"
    )
