"""One decoding of a text under review, in the terms of the page and its reader."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from congruo.coref.decoding.offers import Offer
from congruo.coref.mentions.lookup import Reference, offsets
from congruo.coref.mentions.markable import Markable
from congruo.coref.results.resolution import Resolution
from congruo.document import Mention, Quotation
from congruo.errors import CongruoError
from congruo.formats.markup.prose import Prose
from congruo.formats.rendered import readable
from congruo.integrations.view import LOOSE, Mark, View, name_of, short

_KIND_RANKS = {"name": 0, "noun": 1, "coordination": 2}  # pronouns come last


class Decoded:
    """A result in which a mention goes by its markable's index, and an entity by a number.

    An entity's id changes with every decoding. Its number is that of the `earlier` entity with
    which it shares the most mentions, so that the reader can keep track of it.
    """

    def __init__(self, document: Resolution, earlier: Decoded | None = None) -> None:
        self.document = document
        self.markables: Sequence[Markable] = document._evidence.analysis.markables
        chains, ids = document._chains, [entity.id for entity in document.entities]
        numbers = ids if earlier is None else earlier._numbers_for(chains)
        self._highest: int = max([*numbers, earlier._highest if earlier else 0])
        self.number_of_id = dict(zip(ids, numbers, strict=True))
        self.chains = dict(zip(numbers, chains, strict=True))
        self.names = dict(zip(numbers, map(name_of, document.entities), strict=True))
        self.entity_of = {m: number for number, chain in self.chains.items() for m in chain}
        self.quotations = {quotation.start: quotation for quotation in document.quotations}
        self._loose: Mapping[int, Mark] = earlier._loose if earlier else dict(self._heads())
        self._prose: Prose | None = earlier._prose if earlier else None
        if document.markup and not earlier:
            self._prose = readable(document)

    def _numbers_for(self, chains: Sequence[Sequence[int]]) -> list[int]:
        shared = Counter(
            (k, self.entity_of[m]) for k, c in enumerate(chains) for m in c if m in self.entity_of
        )
        numbers: dict[int, int] = {}
        taken = set()
        for (k, number), _ in shared.most_common():
            if k not in numbers and number not in taken:
                numbers[k] = number
                taken.add(number)
        fresh = iter(range(self._highest + 1, self._highest + 1 + len(chains)))
        return [numbers.get(k) or next(fresh) for k in range(len(chains))]

    def _heads(self) -> Iterator[tuple[int, Mark]]:
        """A mark on each markable's head, by which to choose it while it is in no entity."""
        words = self.document.words
        for markable in self.markables:
            if markable.kind != "coordination":  # its first part has the same head
                start, end, _ = words[markable.head.index]
                yield markable.index, Mark(start, end, LOOSE, handle=markable.index)

    @cached_property
    def view(self) -> View:
        mentions = self.document._mentions
        handles = {(mentions[m].start, mentions[m].end): m for m in self.entity_of}
        loose = (mark for m, mark in self._loose.items() if m not in self.entity_of)
        return View(self.document, loose, self.number_of_id, handles, self._prose)

    @property
    def links(self) -> Sequence[Offer]:
        return self.document._settlement.links

    def offers(self, markables: Sequence[int]) -> Sequence[Offer]:
        """Those with an end among these."""
        return self.document._settlement.offers.touching(markables)

    def _markable(self, m: int) -> Markable:
        if not 0 <= m < len(self.markables):
            raise CongruoError(f"There is no mention {m}.")
        return self.markables[m]

    def mention(self, m: int) -> Mention:
        return self.document._mention(self._markable(m).index)

    def quoted(self, m: int) -> str:
        return f"“{short(self.mention(m).text)}”"

    def chain(self, entity: int) -> list[int]:
        if entity not in self.chains:
            raise CongruoError(f"There is no entity {entity}.")
        return self.chains[entity]

    def is_named(self, m: int) -> bool:
        """Whether a correction has tied a name to this mention."""
        return m in self.document._settlement.named

    def given_name(self, entity: int) -> str | None:
        """Its name in full, unless it has only pronouns."""
        return self.document.entities[list(self.chains).index(entity)].name

    def quotation(self, start: int) -> Quotation:
        if start not in self.quotations:
            raise CongruoError(f"No quotation starts at {start}.")
        return self.quotations[start]

    def speaker(self, quotation: Quotation) -> int | None:
        return None if quotation.speaker is None else self.number_of_id[quotation.speaker]

    def opening(self, quotation: Quotation) -> str:
        return short(self.document.text[quotation.start : quotation.end][:200])

    def find(self, reference: Reference) -> list[int]:
        return [markable.index for markable in self.document._evidence.lookup.find(reference)]

    def reference(self, m: int) -> Reference:
        """Offsets by which corrections name this markable and no other."""
        markable, evidence = self._markable(m), self.document._evidence
        for words in (None, (markable.head.index, markable.head.index)):
            if self.find(span := offsets(evidence.mention(markable, words))) == [m]:
                return span
        raise CongruoError(f"{self.quoted(m)} cannot be told from a phrase that overlaps it.")

    def surest(self, members: Sequence[int]) -> int:
        """The mention that is least likely to leave its entity: the first of its commonest name."""
        markables = self.markables
        best = min(_KIND_RANKS.get(markables[m].kind, len(_KIND_RANKS)) for m in members)
        full = [m for m in members if _KIND_RANKS.get(markables[m].kind, best + 1) == best]
        if not full:
            return members[0]
        uses = Counter(markables[m].text for m in full)
        return max(full, key=lambda m: uses[markables[m].text])
