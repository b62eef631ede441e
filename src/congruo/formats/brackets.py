"""CorefUD's `Entity` attribute: mentions as brackets on words."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from congruo.errors import InputError

STANDARD_HEADER = ("eid", "etype", "head", "other")
_ID_FIELDS = ("eid", "GRP")
_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_PART = re.compile(r"(.+)\[(\d+)/(\d+)\]")


@dataclass
class Span:
    """A mention in a CoNLL-U document.

    `nodes` index the document's words and empty nodes and may have gaps. `head` is one of them,
    if the file declares it. `fields` holds the other values that the header names.
    """

    entity: str
    nodes: tuple[int, ...]
    head: int | None = None
    fields: dict[str, str] = field(default_factory=dict)


@dataclass
class _Open:
    span: Span
    line: int
    parts: int
    parts_done: int = 0
    start: int | None = None  # of the part that is open now


class BracketReader:
    """Collects a document's mentions, node by node."""

    def __init__(self, header: Sequence[str], source: object) -> None:
        self.header, self.source = header, source
        self.id_field = _id_field(header)
        self.spans: list[Span] = []
        self.unfinished: dict[str, list[_Open]] = defaultdict(list)

    def read(self, value: str, node: int, line: int) -> None:
        """Take in one node's `Entity` value."""
        if not value or _BRACKET.sub("", value):
            raise InputError(self.source, line, f"Entity={value} is not a series of brackets")
        for opening, closed, closing in _BRACKET.findall(value):
            if opening:
                closing = self._open(opening, node, line)
            if closed or not opening:
                self._close(closing, node, line)

    def finish(self) -> list[Span]:
        """Return the mentions in the order in which they open."""
        for mention in (m for mentions in self.unfinished.values() for m in mentions):
            cause = f"the mention of {mention.span.entity} that starts here is never completed"
            raise InputError(self.source, mention.line, cause)
        return self.spans

    def _open(self, text: str, node: int, line: int) -> str:
        # The last field takes any surplus, so a hyphen in it is no fault.
        fields = dict(zip(self.header, text.split("-", len(self.header) - 1), strict=False))
        label = fields.pop(self.id_field, "")
        entity, part, parts = _split_label(label)
        if not entity or not 1 <= part <= parts:
            raise InputError(self.source, line, f"({text} has no valid entity id")
        if part == 1:
            mention = _Open(Span(entity, (), None, fields), line, parts)
            self.spans.append(mention.span)
            self.unfinished[entity].append(mention)
        else:
            mention = self._find(label, line, is_open=False)
            mention.span.fields = fields | {k: v for k, v in mention.span.fields.items() if v}
        mention.start = node
        return label

    def _close(self, label: str, node: int, line: int) -> None:
        mention = self._find(label, line, is_open=True)
        span = mention.span
        assert mention.start is not None
        span.nodes = tuple(sorted({*span.nodes, *range(mention.start, node + 1)}))
        mention.start, mention.parts_done = None, mention.parts_done + 1
        if mention.parts_done < mention.parts:
            return
        self.unfinished[span.entity] = [m for m in self.unfinished[span.entity] if m is not mention]
        if head := span.fields.pop("head", ""):
            if not head.isdecimal() or not 1 <= int(head) <= len(span.nodes):
                cause = f"the head of {span.entity} is {head}, not 1 to {len(span.nodes)}"
                raise InputError(self.source, mention.line, cause)
            span.head = span.nodes[int(head) - 1]

    def _find(self, label: str, line: int, is_open: bool) -> _Open:
        entity, part, parts = _split_label(label)
        for mention in reversed(self.unfinished[entity]):
            state = (mention.parts_done + 1, mention.parts, mention.start is not None)
            if state == (part, parts, is_open):
                return mention
        cause = "closes a mention that is not open" if is_open else "lacks the part before it"
        raise InputError(self.source, line, f"{label} {cause}")


def write_brackets(spans: Iterable[Span], header: Sequence[str]) -> dict[int, str]:
    """The `Entity` value of each node that has one.

    On a node, closing brackets come first, the last opened first; then opening ones, the longest
    first; one-word mentions last. With no opening bracket they precede the closing ones, inside
    which they lie. So brackets nest where mentions do, and an id never runs into another.
    """
    id_field = _id_field(header)
    parts = []
    for span in spans:
        values = dict(span.fields)
        if span.head is not None:
            values["head"] = str(span.nodes.index(span.head) + 1)
        runs = _runs(span.nodes)
        for number, (start, end) in enumerate(runs, 1):
            label = span.entity + (f"[{number}/{len(runs)}]" if len(runs) > 1 else "")
            values[id_field] = label
            text = "-".join(values.get(name, "") for name in header).rstrip("-")
            parts.append((start, end, label, text))
    opening: dict[int, str] = defaultdict(str)
    closing: dict[int, str] = defaultdict(str)
    single: dict[int, str] = defaultdict(str)
    for start, end, label, text in sorted(parts, key=lambda part: (part[0], -part[1])):
        if start == end:
            single[start] += f"({text})"
        else:
            opening[start] += f"({text}"
            closing[end] = f"{label}){closing[end]}"
    return {
        node: closing[node] + opening[node] + single[node]
        if node in opening
        else single[node] + closing[node]
        for node in {*opening, *closing, *single}
    }


def _id_field(header: Sequence[str]) -> str:
    return next((name for name in header if name in _ID_FIELDS), header[0])


def _split_label(label: str) -> tuple[str, int, int]:
    found = _PART.fullmatch(label)
    return (found[1], int(found[2]), int(found[3])) if found else (label, 1, 1)


def _runs(nodes: Sequence[int]) -> list[tuple[int, int]]:
    present = set(nodes)
    starts = [node for node in nodes if node - 1 not in present]
    return list(zip(starts, [node for node in nodes if node + 1 not in present], strict=True))
