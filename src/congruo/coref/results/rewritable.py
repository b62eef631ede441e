"""A result's text with names for its pronouns, whole or in chunks."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import Any, Self

from congruo.coref.decoding.deciding import decide
from congruo.coref.results.choices import (
    DEFAULT_CHUNK,
    DEFAULT_CONFIDENCE,
    Choices,
    check_chunk_size,
)
from congruo.coref.results.chunking import Chunk, Cutter
from congruo.coref.results.claims import Claims
from congruo.coref.results.presented import Presented
from congruo.coref.results.rewriter import Candidate, Rewriter, firsts
from congruo.coref.results.rewriting import Edit, Rewriting, apply
from congruo.document import Entity, Mention

_START = attrgetter("start")


class Rewritable(Presented):
    """The part of a result that rewrites it."""

    def resolved_text(self, min_confidence: float | None = None, **choices: bool) -> str:
        """The text of `rewrite`, which takes the same options."""
        return self.rewrite(min_confidence, **choices).text

    def rewrite(
        self,
        min_confidence: float | None = None,
        *,
        descriptions: bool = False,
        possessives: bool = True,
        first_only: bool = False,
        annotate: bool = False,
    ) -> Rewriting:
        """The text with names for its third-person pronouns, where that is sure and grammatical.

        Args:
            min_confidence: Make no replacement that is less sure. 0 makes them all.
            descriptions: Also give a proper name for *the company* and the like.
            possessives: Also replace *her*, *its* and other possessors.
            first_only: Replace only an entity's first mention in each paragraph.
            annotate: Keep the words, and add the name: *she [Ida]*.
        """
        choices = Choices(min_confidence, descriptions, possessives, first_only, annotate)
        candidates = self._candidates(self._claims(), choices)
        if first_only:
            starts = [block.start for block in self.blocks]
            paragraphs = groupby(candidates, lambda found: bisect_right(starts, found.start))
            candidates = [found for _, paragraph in paragraphs for found in firsts(paragraph)]
        return apply(self.text, self._sure_edits(candidates, choices))

    def chunks(
        self,
        max_characters: int = DEFAULT_CHUNK,
        *,
        min_confidence: float | None = None,
        descriptions: bool = True,
        possessives: bool = True,
        first_only: bool = True,
        annotate: bool = False,
    ) -> list[Chunk]:
        """Pieces that are cut at the document's structure, and name each entity's first mention.

        No chunk's text is longer than `max_characters`. The other options are those of `rewrite`,
        but `first_only` goes by the chunk.
        """
        check_chunk_size(max_characters)
        choices = Choices(min_confidence, descriptions, possessives, first_only, annotate)
        claims = self._claims()
        candidates = self._candidates(claims, choices)

        def within(start: int, end: int) -> list[Candidate]:
            found = _starting_in(candidates, start, end)
            whole = [c for c in found if c.edit is None or c.edit.end <= end]
            short = [c for c in whole if c.edit is None or 2 * len(c.edit.text) <= max_characters]
            return firsts(short) if first_only else short

        def fits(start: int, end: int) -> bool:
            """Even with the doubtful edits, so that the cuts do not depend on the threshold."""
            room = max_characters - (end - start)
            return room >= 0 and room >= sum(_growth(c.edit) for c in within(start, end) if c.edit)

        mentions, chunks = self._sure_mentions(claims, choices), []
        for start, end in Cutter(self, fits).stretches():
            new = apply(self.text, self._sure_edits(within(start, end), choices), start, end)
            named = {replacement.entity for replacement in new.replacements}
            entities = self._entities_in(mentions, start, end, named)
            chunks.append(Chunk(new.text, new.replacements, start, end, entities))
        return chunks

    def _claims(self) -> Claims:
        """From the entities as they are without a link threshold, which could add a name."""
        whole = self._without_link_threshold()
        return Claims(whole._evidence, whole._settlement, whole._chains, whole._namer)

    def _without_link_threshold(self) -> Self:
        if not self._options.min_confidence:
            return self
        options = replace(self._options, min_confidence=0.0)
        make: Any = type(self)
        return make(self._evidence, options, decide(self._evidence, options))

    def _ids(self) -> dict[int, int]:
        """The id of each listed markable's entity."""
        return {
            m: entity.id
            for entity, chain in zip(self.entities, self._chains, strict=True)
            for m in chain
        }

    def _candidates(self, claims: Claims, choices: Choices) -> list[Candidate]:
        return Rewriter(self._evidence, claims, choices, self._ids()).candidates()

    def _is_sure(self, confidence: float, weakest_link: float, choices: Choices) -> bool:
        for_links, least = self._options.min_confidence, choices.min_confidence
        least = max(DEFAULT_CONFIDENCE, for_links) if least is None else least
        return confidence >= least and weakest_link >= for_links

    def _sure_edits(self, candidates: Iterable[Candidate], choices: Choices) -> list[Edit]:
        return [
            found.edit
            for found in candidates
            if found.edit and self._is_sure(found.edit.confidence, found.weakest_link, choices)
        ]

    def _sure_mentions(self, claims: Claims, choices: Choices) -> list[tuple[Mention, int, bool]]:
        """The named entities' mentions in text order, with their ids and whether they are sure."""
        markables, found = self._evidence.analysis.markables, []
        for index, entity in self._ids().items():
            listed = markables[index] in claims.namer.entity_of
            claim = claims.of_entity_name(markables[index]) if listed else None
            sure = claim is not None and self._is_sure(*claim[1:], choices)
            found.append((self._mentions[index], entity, sure))
        return sorted(found, key=lambda item: item[0].start)

    def _entities_in(
        self,
        mentions: Sequence[tuple[Mention, int, bool]],
        start: int,
        end: int,
        named: set[int | None],
    ) -> list[Entity]:
        first, stop = (
            bisect_left(mentions, at, key=lambda item: item[0].start) for at in (start, end)
        )
        by_entity: dict[int, list[Mention]] = defaultdict(list)
        for mention, entity, sure in mentions[first:stop]:
            if sure and self.entities[entity - 1].name:
                by_entity[entity].append(mention)
        return [replace(self.entities[k - 1], mentions=own) for k, own in by_entity.items()]


def _starting_in(candidates: Sequence[Candidate], start: int, end: int) -> Sequence[Candidate]:
    return candidates[
        bisect_left(candidates, start, key=_START) : bisect_left(candidates, end, key=_START)
    ]


def _growth(edit: Edit) -> int:
    return max(len(edit.text) - (edit.end - edit.start), 0)
