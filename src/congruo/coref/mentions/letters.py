"""Letters and mails: whom each one greets, and who signs it."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from congruo.coref.lang.syntax import VERBS, Token
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.quotations import STOPS

if TYPE_CHECKING:
    from congruo.coref.mentions.analysis import Analysis

_LONGEST_FORMULA, _LONGEST_NAME = 6, 7  # words
_LONGEST = 3000  # words, that a greeting or a signature speaks for
_ENDS_GREETING = frozenset(",!:-–—")


class Letter(NamedTuple):
    """`body` has its markables outside all quotations."""

    addressee: Markable | None
    writer: Markable | None
    body: Sequence[Markable]


class _Edge(NamedTuple):
    """A greeting or a signature."""

    words: range
    person: Markable | None
    greets: bool


def find_letters(analysis: Analysis, narration: Sequence[Markable]) -> list[Letter]:
    """A text can hold several, as a thread of mails does."""
    letters, size = [], len(analysis.parse.tokens)
    edges = [_Edge(range(0), None, False), *_edges(analysis, narration)]
    for opening, closing in zip(
        edges, [*edges[1:], _Edge(range(size, size), None, True)], strict=True
    ):
        start, stop = opening.words.stop, closing.words.start
        if stop - start <= _LONGEST and (opening.greets or not closing.greets):
            body = narration[_place(narration, start) : _place(narration, stop)]
            addressee = opening.person if opening.greets else None
            writer = _bare_signature(body, stop, analysis) if closing.greets else closing.person
            letters.append(Letter(addressee, writer, body))
    return letters


def _bare_signature(body: Sequence[Markable], stop: int, analysis: Analysis) -> Markable | None:
    """A person's name alone on the last line, below a finished sentence."""
    tokens = analysis.parse.tokens
    name = next((m for m in reversed(body) if m.parent is None), None)
    if name is None or name.kind != "name" or name.determiner != "none":
        return None
    alone = tokens[name.left].opens_line and name.right + 1 == stop
    is_person = name.first_name or name.head.entity == "person" or name.traits["person"] > 0.5
    return name if alone and is_person and tokens[name.left - 1].form in STOPS else None


def _place(markables: Sequence[Markable], word: int) -> int:
    return bisect_left(markables, word, key=lambda markable: markable.left)


def _edges(analysis: Analysis, narration: Sequence[Markable]) -> Iterator[_Edge]:
    """Text that came as a list of words has no lines, so there any sentence counts as one."""
    tokens, speech = analysis.parse.tokens, analysis.language.speech
    writing = analysis.language.writing
    greeting = re.compile(rf"(?:{speech.greetings})(?: |$)")
    closing = re.compile(rf"(?:{writing.closings}|{speech.signed_as})(?: [,.!]|(?= )|$)")
    lines = [token.index for token in tokens if token.opens_line or token.index == 0]
    starts = lines if lines[1:] else [sentence.words.start for sentence in analysis.parse.sentences]
    done = 0
    for start in starts:
        text = " ".join(token.lower for token in tokens[start : start + _LONGEST_FORMULA])
        found = greeting.match(text) or closing.match(text)
        if found is None or start < done or analysis.spoken[start]:
            continue
        stop = start + len(found[0].split())
        place = _place(narration, start)
        near = [m for m in narration[place : place + 8] if m.right >= stop and not m.pronoun]
        if found.re is greeting:
            edge = _greeting(start, stop, near, tokens)
        else:
            edge = _signature(start, stop, near, tokens, has_lines=bool(lines[1:]))
        if edge is not None:
            done = edge.words.stop
            yield edge


def _greeting(start: int, stop: int, near: list[Markable], tokens: Sequence[Token]) -> _Edge | None:
    """*Dear Ms Roth,* with nothing else before the comma or the end of the line."""
    first = stop + (stop < len(tokens) and tokens[stop].form == "," and bool(near))
    for end in range(first, min(first + _LONGEST_NAME + 1, len(tokens))):
        if tokens[end].form in _ENDS_GREETING or tokens[end].opens_line:
            named = [m for m in near if m.head.index < end]
            if any(token.pos in VERBS and token.form.islower() for token in tokens[first:end]):
                return None
            return _Edge(range(start, end), named[0] if named else None, True)
    return None


def _signature(
    start: int, stop: int, near: list[Markable], tokens: Sequence[Token], has_lines: bool
) -> _Edge | None:
    """A closing, and then a name that ends its line. *Thanks, Tom!* is said to Tom instead."""
    if not near or start == 0 or (name := near[0]).left > stop + 2:
        return None
    if name.kind != "name" and name.traits["person"] > 0.5:  # Your loving niece, Amy
        named = (m for m in near if m.kind == "name" and 0 < m.left - name.head.index <= 2)
        name = next(named, name)
    below = any(token.opens_line for token in tokens[stop : name.head.index + 1])
    rest = range(name.head.index + 1, min(name.head.index + _LONGEST_NAME, len(tokens)))
    end = next((k for k in rest if tokens[k].opens_line), rest.stop)
    words = tokens[name.left : end]
    is_name = name.head.form[0].isupper() and (name.kind == "name" or name.determiner == "none")
    if not has_lines:
        is_name = is_name and tokens[stop - 1].form == "," and name.head.entity == "person"
        return _Edge(range(start, name.right + 1), name, False) if is_name else None
    if any(token.pos in VERBS and token.form.islower() for token in words):
        return None
    alone = end < rest.stop or end == len(tokens)
    is_signed = below or (words[-1].form not in ".!?" and name.kind == "name")
    return _Edge(range(start, end), name, False) if is_name and alone and is_signed else None
