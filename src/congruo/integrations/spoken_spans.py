"""Quotations in a spaCy Doc: one span group, whose labels are the speakers' names.

`Doc.from_docs` renumbers the entities and moves the text. So a span's `kb_id` points to each of
its people by the stretch of a mention, counted from the quotation's own start.
"""

from __future__ import annotations

import json
from typing import NamedTuple

from spacy.tokens import Doc, Span, SpanGroup

from congruo.document import Document
from congruo.integrations import span_groups

KEY = "coref_quotations"


class SpokenSpan(NamedTuple):
    """A quotation, whose people are among `doc._.coref_entities`."""

    span: Span
    speaker: SpanGroup | None
    addressees: tuple[SpanGroup, ...]
    confidence: float


def write(doc: Doc, resolved: Document) -> None:
    """Put these quotations in the place of any that the Doc has."""
    doc.spans.pop(KEY, None)
    entities, spans = {entity.id: entity for entity in resolved.entities}, []
    for quotation in resolved.quotations:
        span = doc.char_span(quotation.start, quotation.end, alignment_mode="expand")
        if span is None:
            continue
        speaker = None if quotation.speaker is None else entities[quotation.speaker]
        people = [speaker, *(entities[number] for number in quotation.addressees)]
        firsts = (entity and entity.mentions[0] for entity in people)
        places = [m and (m.start - span.start_char, m.end - span.start_char) for m in firsts]
        span.label_ = (speaker and speaker.name) or ""
        span.kb_id_ = json.dumps({"people": places, "confidence": round(quotation.confidence, 3)})
        spans.append(span)
    if spans:
        doc.spans[KEY] = span_groups.AlignedGroup(doc, name=KEY, spans=spans)


def quotations(doc: Doc) -> list[SpokenSpan]:
    """All quotations, in text order."""
    if KEY not in doc.spans:
        return []
    span_groups.align(doc.spans[KEY])
    firsts = {(group[0].start, group[0].end): group for group in span_groups.entities(doc)}

    def entity(span: Span, place: list[int] | None) -> SpanGroup | None:
        if place is None:
            return None
        start, end = (span.start_char + offset for offset in place)
        mention = doc.char_span(start, end, alignment_mode="expand")
        return None if mention is None else firsts.get((mention.start, mention.end))

    found = []
    for span in doc.spans[KEY]:
        note = json.loads(span.kb_id_)
        speaker, *others = (entity(span, place) for place in note["people"])
        addressees = tuple(group for group in others if group is not None)
        found.append(SpokenSpan(span, speaker, addressees, note["confidence"]))
    return found
