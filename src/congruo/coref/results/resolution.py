"""A resolved document, which can also explain itself, rewrite itself and take corrections."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from congruo.coref.decoding.corrections import Corrections
from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.settling import Options, Settlement, settle
from congruo.coref.mentions.lookup import Reference, offsets
from congruo.coref.results.explanation import Explanation, explain
from congruo.coref.results.naming import Namer, category
from congruo.coref.results.rewriting import Rewriting, rewrite
from congruo.document import Document, Entity, Link, Mention, text_order

Pairs = Sequence[tuple[Reference, Reference]]


class Resolution(Document):
    """What a resolver returns.

    `links` has the reason for each link, `unbound` the pronouns that needed an antecedent and
    found none, and `status` the decoder's. A pickled or copied one is a plain `Document`.
    """

    def __init__(self, evidence: Evidence, options: Options) -> None:
        analysis = evidence.analysis
        words, sentences = analysis.parse.words, analysis.parse.sentences
        super().__init__(evidence.text, analysis.language.code, evidence.id, [], words, sentences)
        self._evidence, self._options = evidence, options
        self._settlement = settled = settle(evidence, options)
        chains = _listed(evidence, settled, options.singletons)
        chosen = [m for chain in chains for m in chain] + settled.unbound
        self._mentions = found = evidence.mentions(chosen) if chosen else {}
        self._make_entities(chains)
        self.status = settled.status
        self.unbound = [found[m] for m in settled.unbound if m in found]
        self.links = [
            Link(found[link.i], found[link.j], link.reason, link.confidence)
            for link in sorted(settled.links, key=lambda link: (link.j, link.i))
            if link.i in found and link.j in found
        ]

    def _make_entities(self, listed: list[list[int]]) -> None:
        found, settled, analysis = self._mentions, self._settlement, self._evidence.analysis
        chains = []
        for members in listed:
            chain = sorted((m for m in members if m in found), key=lambda m: text_order(found[m]))
            if len(chain) >= min(len(members), 1 if self._options.singletons else 2):
                chains.append(chain)
        self._chains = chains = sorted(chains, key=lambda chain: text_order(found[chain[0]]))
        place = {m: k for k, chain in enumerate(chains) for m in chain}
        parts = {
            place[pronoun]: [place[m] for m in members]
            for pronoun, members in settled.groups
            if place.keys() >= {pronoun, *members}
        }
        self._namer = Namer(analysis, chains, settled.named, parts)
        self.entities = [
            Entity(
                k + 1,
                [found[m] for m in chain],
                self._namer.name(k),
                "group" if k in parts else category([analysis.markables[m] for m in chain]),
                tuple(part + 1 for part in parts.get(k, ())),
            )
            for k, chain in enumerate(chains)
        ]

    def resolved_text(self) -> str:
        """The text with third-person pronouns replaced by their entities' names."""
        return self.rewrite().text

    def rewrite(self) -> Rewriting:
        """The same, with a map from its offsets to the original's."""
        markables = self._evidence.analysis.markables
        names = [
            (self._evidence.mention(m, (m.head.index, m.head.index)), self._namer.for_pronoun(m, k))
            for k, chain in enumerate(self._chains)
            for m in map(markables.__getitem__, chain)
            if m.pronoun
        ]
        return rewrite(self.text, [(pronoun, name) for pronoun, name in names if name])

    def explain(self, a: Reference, b: Reference) -> Explanation:
        """Why two mentions are one entity, or are not.

        Each is a `Mention`, its (start, end), an offset inside it, or its words, which stand for
        their first occurrence; the same words twice stand for the first two.
        """
        first, second = (self._evidence.lookup.find(self._precise(end)) for end in (a, b))
        later = second[1:] if a == b and second[1:] else second
        markables = self._evidence.analysis.markables
        return explain(first[0].index, later[0].index, markables, self._settlement, self._mention)

    def _mention(self, index: int) -> Mention:
        markable = self._evidence.analysis.markables[index]
        return self._mentions.get(index) or self._evidence.mention(markable)

    def _precise(self, reference: Reference) -> Reference:
        """A final span can be wider than its markable's phrase, by which the lookup goes."""
        if isinstance(reference, str):
            return reference
        span = offsets(reference)
        index = next((k for k, m in self._mentions.items() if (m.start, m.end) == span), None)
        if index is None or self._evidence.analysis.given is not None:
            return span
        return offsets(self._evidence.mention(self._evidence.analysis.markables[index]))

    def correct(
        self,
        must_link: Pairs = (),
        cannot_link: Pairs = (),
        entities: Mapping[str, Iterable[str]] | None = None,
    ) -> Resolution:
        """Decode again, without a new parse, under these `Corrections` and all earlier ones."""
        added = Corrections(must_link, cannot_link, entities or {})
        must, cannot = (
            [(self._precise(a), self._precise(b)) for a, b in pairs]
            for pairs in (added.must_link, added.cannot_link)
        )
        corrections = self._options.corrections + Corrections(must, cannot, added.entities)
        return Resolution(self._evidence, replace(self._options, corrections=corrections))

    def __reduce__(self) -> tuple[Any, ...]:
        fields = (self.entities, self.words, self.sentences, self.links)
        return Document, (self.text, self.lang, self.id, *fields)

    def _repr_html_(self) -> str:
        from congruo.integrations.page import notebook_view

        return notebook_view(self)


def _listed(evidence: Evidence, settled: Settlement, singletons: bool) -> list[list[int]]:
    """The clusters that become entities. A group and its members do even with one mention."""
    markables, admitted = evidence.analysis.markables, evidence.admitted()
    wanted = {m for pronoun, members in settled.groups for m in (pronoun, *members)}

    def alone(m: int) -> bool:
        sure = evidence.analysis.given is not None or m in settled.named
        return bool(admitted[m]) and (sure or evidence.scorer.is_mention(markables[m]))

    return [c for c in settled.clusters if c[1:] or c[0] in wanted or (singletons and alone(c[0]))]
