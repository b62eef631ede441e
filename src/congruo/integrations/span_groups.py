"""Entities in a spaCy Doc: one span group each, made to outlast what spaCy does to a Doc.

Merging or splitting tokens leaves a span's token numbers stale, but not its character offsets.
`Doc.from_docs` and `Doc.from_json` drop a group's `attrs`, and the first also joins the groups of
one name. Both keep a span's label and `kb_id`, so these repeat what `attrs` says: the label is the
entity's name, and `kb_id` a note in JSON on an entity's first mention and on a replaced pronoun.
"""

from __future__ import annotations

import json
import re
import struct
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span, SpanGroup, Token
from srsly import msgpack_loads

from congruo.document import Entity

PREFIX = "coref_clusters_"
Replacement = tuple[int, int, str]  # a pronoun's start and end, and the name for it
_STORED_SPAN = struct.Struct(">QQQllll")  # id, kb_id, label, and both ends by token and character


class AlignedGroup(SpanGroup):
    """A group whose spans follow their characters when tokens are merged or split."""

    _tokens = 0  # how many the Doc had when the spans were last aligned

    def __getitem__(self, index: int) -> Span:
        self._align()
        return super().__getitem__(index)

    def __iter__(self) -> Iterator[Span]:
        return (self[index] for index in range(len(self)))

    def to_bytes(self) -> bytes:
        self._align()
        return super().to_bytes()

    def _align(self) -> None:
        if self._tokens != len(self.doc):
            self._tokens = len(self.doc)
            align(self)


def align(group: SpanGroup) -> None:
    """Put a group's spans back on their characters."""
    # A Span that is taken out of a group computes its offsets anew, from the stale token numbers.
    for index, stored in enumerate(msgpack_loads(SpanGroup.to_bytes(group))["spans"]):
        span_id, kb_id, label, _, _, start, end = _STORED_SPAN.unpack(stored)
        group[index] = group.doc.char_span(  # type: ignore[index]
            start, end, label, kb_id, alignment_mode="expand", span_id=span_id
        )


class _Reading(NamedTuple):
    """A Doc's entities, and those around each token, for as long as its `shape` lasts."""

    shape: tuple[int, int]
    entities: list[SpanGroup]
    around: dict[int, list[SpanGroup]]


_readings: WeakKeyDictionary[Doc, _Reading] = WeakKeyDictionary()


def write(doc: Doc, found: Iterable[Entity], replacements: Iterable[Replacement]) -> None:
    """Put these entities in the place of any that the Doc has."""
    for key in _keys(doc):
        del doc.spans[key]
    by_start = {replacement[0]: replacement for replacement in replacements}
    for entity in found:
        about = {"category": entity.category, "parts": list(entity.parts)}
        spans: list[Span] = []
        own = []
        for mention in entity.mentions:
            note: dict[str, Any] = {} if spans else dict(about)
            if len(mention.words) == 1 and mention.start in by_start:
                start, end, name = by_start[mention.start]
                own.append([start, end, name])
                note["replace"] = [mention.text[: end - start], name]
            written = json.dumps(note, ensure_ascii=False) if note else ""
            if span := doc.char_span(mention.start, mention.end, entity.name or "", written):
                spans.append(span)
        key, attrs = f"{PREFIX}{entity.id}", {"name": entity.name, **about, "replacements": own}
        doc.spans[key] = AlignedGroup(doc, name=key, spans=spans, attrs=attrs)
    _readings.pop(doc, None)


def entities(doc: Doc) -> list[SpanGroup]:
    """All entities, in order of first mention."""
    return list(_reading(doc).entities)


def entities_around(token: Token) -> list[SpanGroup]:
    """Those with a mention around the token, the closest first."""
    return list(_reading(token.doc).around.get(token.i, ()))


def closest_entity(token: Token) -> SpanGroup | None:
    """The entity of the shortest mention around the token."""
    return next(iter(entities_around(token)), None)


def resolved_text(doc: Doc) -> str:
    """The text with names for its pronouns."""
    text, parts, position = doc.text, [], 0
    edits = (edit for group in entities(doc) for edit in group.attrs.get("replacements", ()))
    for start, end, name in sorted(map(tuple, edits)):
        parts += [text[position:start], name]
        position = end
    return "".join([*parts, text[position:]])


def _keys(doc: Doc) -> list[str]:
    return [key for key in doc.spans if key.startswith(PREFIX)]


def _reading(doc: Doc) -> _Reading:
    shape = len(doc), len(doc.spans)
    if doc not in _readings or _readings[doc].shape != shape:
        groups = [doc.spans[key] for key in _keys(doc)]
        for group in groups:
            align(group)
        if not any(group.attrs for group in groups):
            groups = _restored(doc, groups)
        around = defaultdict(list)
        mentions = [(span, group) for group in groups for span in group]
        for span, group in sorted(mentions, key=lambda pair: (len(pair[0]), pair[0].start)):
            for place in range(span.start, span.end):
                around[place].append(group)
        _readings[doc] = _Reading(shape, groups, around)
    return _readings[doc]


class _Chain(NamedTuple):
    """An entity as it was in its own Doc, where `key` was its group's."""

    key: str
    spans: list[Span]


def _restored(doc: Doc, groups: Iterable[SpanGroup]) -> list[SpanGroup]:
    """Groups with `attrs`, from their spans' notes. Entities of joined Docs are numbered anew."""
    chains: list[_Chain] = []
    for group in groups:
        for index, span in enumerate(group):
            if index == 0 or "category" in _note(span):
                chains.append(_Chain(group.name, []))
            chains[-1].spans.append(span)
    chains.sort(key=lambda chain: chain.spans[0].start)
    # Each of the joined Docs has its first mention in its first entity.
    openings = [spans[0].start for key, spans in chains if key == f"{PREFIX}1"]
    origins = [bisect_right(openings, spans[0].start) for _, spans in chains]
    numbers = {(origins[k], chain.key): k + 1 for k, chain in enumerate(chains)}
    restored: list[SpanGroup] = []
    for number, (origin, (_, spans)) in enumerate(zip(origins, chains, strict=True), 1):
        note = _note(spans[0])
        parts = (numbers.get((origin, f"{PREFIX}{part}")) for part in note.get("parts", ()))
        attrs = {
            "name": spans[0].label_ or None,
            "category": note.get("category"),
            "parts": list(filter(None, parts)),
            "replacements": list(filter(None, map(_replacement, spans))),
        }
        restored.append(AlignedGroup(doc, name=f"{PREFIX}{number}", spans=spans, attrs=attrs))
    return restored


def _note(span: Span) -> dict[str, Any]:
    return json.loads(span.kb_id_) if span.kb_id_.startswith("{") else {}


def _replacement(span: Span) -> list[int | str] | None:
    """The pronoun may have been merged into a longer token."""
    pronoun, name = _note(span).get("replace", ("", ""))
    found = pronoun and re.search(rf"(?<!\w){re.escape(pronoun)}(?!\w)", span.text)
    return [span.start_char + found.start(), span.start_char + found.end(), name] if found else None
