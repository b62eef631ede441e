"""Give mentions their final spans."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from congruo.coref.decoding.evidence import Evidence
from congruo.coref.lang.syntax import Token
from congruo.coref.mentions.markable import Markable, Span
from congruo.coref.rules.schemes import SCHEMES, Scheme
from congruo.document import Mention

_NAME_PARTS = ("name", "compound", "det")
_OPENING, _CLOSING = "([{„“‚‘«»", ")]}“”‘’»«"


def final_mentions(evidence: Evidence, indices: Iterable[int]) -> dict[int, Mention]:
    """These markables with their final spans. One whose span another took is left out."""
    analysis, scheme = evidence.analysis, SCHEMES[evidence.scheme]
    markables = [analysis.markables[index] for index in sorted(set(indices))]
    spans: Iterable[Span | None]
    if analysis.given is not None:
        spans = [analysis.given.get(m, (m.left, m.right)) for m in markables]
    else:
        found, tokens = evidence.scores.spans.tolist(), analysis.parse.tokens
        spans = untangle(markables, [adapt(m, found[m.index], tokens, scheme) for m in markables])
    return {m.index: evidence.mention(m, s) for m, s in zip(markables, spans, strict=True) if s}


def adapt(markable: Markable, span: Span, tokens: Sequence[Token], scheme: Scheme) -> Span:
    """Apply a scheme's span rules to the span that the model found."""
    head = markable.head
    first, last = (head.index, head.index) if markable.pronoun else span
    if not scheme.clauses and markable.kind == "name":  # the model may be unsure of a first part
        first = min([first, *(c.left for c in head.children if c.rel in _NAME_PARTS)])
    case = next((c for c in head.children if c.rel == "case" and c.index < head.index), None)
    if case is not None and not scheme.prepositions:
        first = max(first, case.index + 1)
    elif case is not None and 0 <= markable.left - case.index <= 2:
        first_conjunct = markable.parent is not None and markable.parent.head is head
        if markable.kind != "possessive" and not first_conjunct:
            first = min(first, case.index)
    if not scheme.clauses:
        last = min(last, markable.right)
        while (
            last > head.index
            and tokens[last].pos in ("PUNCT", "CCONJ", "ADP")
            and not _closes(tokens[first : last + 1])
        ):
            last -= 1
    return first, last


def _closes(tokens: Sequence[Token]) -> bool:
    """Does the last token close a bracket or a quotation that opens inside the span?"""
    marks = _OPENING + '"'
    return tokens[-1].form in _CLOSING + '"' and any(token.form in marks for token in tokens[:-1])


def untangle(markables: Sequence[Markable], spans: Sequence[Span]) -> list[Span | None]:
    """Make spans nest: none may cross or equal another. None marks one that had to go."""
    placed = _Placed()
    result: list[Span | None] = [None] * len(spans)
    for k in sorted(range(len(spans)), key=lambda k: spans[k][1] - spans[k][0]):
        head = markables[k].head.index
        for span in (_clear_of(spans[k], head, placed), (head, head)):
            if span not in placed.turns and not placed.crossing(span):
                placed.add(span)
                result[k] = span
                break
    return result


class _Placed:
    """Spans by the gaps between words that they bridge, since a text can be one long sentence."""

    def __init__(self) -> None:
        self.turns: dict[Span, int] = {}
        self._bridging: dict[int, list[Span]] = defaultdict(list)  # by the word after the gap

    def add(self, span: Span) -> None:
        self.turns[span] = len(self.turns)
        for word in range(span[0] + 1, span[1] + 1):
            self._bridging[word].append(span)

    def crossing(self, span: Span, after: int = -1) -> list[Span]:
        """Those that cross a span, and were placed after a turn."""
        near = (other for word in (span[0], span[1] + 1) for other in self._bridging.get(word, ()))
        return [other for other in near if _cross(span, other) and self.turns[other] > after]


def _cross(a: Span, b: Span) -> bool:
    return a[0] < b[0] <= a[1] < b[1] or b[0] < a[0] <= b[1] < a[1]


def _clear_of(span: Span, head: int, placed: _Placed) -> Span:
    """Retreat from each span that it crosses, or take that in if the head lies there."""
    turn = -1
    while others := placed.crossing(span, turn):
        turn, other = min((placed.turns[other], other) for other in others)
        if other[0] <= head <= other[1]:
            span = (min(span[0], other[0]), max(span[1], other[1]))
        else:
            span = (span[0], other[0] - 1) if head < other[0] else (other[1] + 1, span[1])
    return span
