"""A resolved document, which can also explain itself, rewrite itself and take corrections."""

from __future__ import annotations

import pickle
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from operator import attrgetter
from typing import Any, SupportsIndex

from congruo.coref.decoding.corrections import Corrections, Pairs
from congruo.coref.decoding.deciding import decide
from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.memory import Memory
from congruo.coref.decoding.settling import Options, Said, Settlement
from congruo.coref.decoding.units import check_cast
from congruo.coref.mentions.categories import category
from congruo.coref.mentions.lookup import Reference, offsets
from congruo.coref.results.explanation import Explanation, explain
from congruo.coref.results.naming import Namer, Naming
from congruo.coref.results.peopled import Peopled
from congruo.coref.results.rewritable import Rewritable
from congruo.coref.results.spans import final_mentions
from congruo.coref.rules.admission import NoAppositions
from congruo.document import Document, Entity, Link, Mention, Quotation, Word, text_order


class Resolution(Rewritable, Peopled):
    """What a resolver returns.

    `links` has the reason for each link, `unbound` the pronouns that needed an antecedent and
    found none, and `status` the decoder's.
    """

    def __init__(
        self,
        evidence: Evidence,
        options: Options,
        settled: Settlement,
        earlier: Resolution | None = None,
    ) -> None:
        source, analysis = evidence.document, evidence.analysis
        words, sentences = analysis.parse.words, analysis.parse.sentences
        super().__init__(source.text, analysis.language.code, source.id, [], words, sentences)
        self.markup = source.markup
        self.blocks, self.chapters = analysis.parse.blocks, analysis.parse.chapters
        self._evidence, self._options, self._settlement = evidence, options, settled
        known = options.corrections.entities
        if earlier is None or known != earlier._options.corrections.entities:
            check_cast(evidence, known)
        chains = _listed(evidence, settled, options.singletons)
        self._chosen = {m for chain in chains for m in chain}.union(settled.unbound)
        self._mentions = found = self._final_mentions(earlier)
        self._make_entities(chains, earlier)
        self.status = settled.status
        self.unbound = [found[m] for m in settled.unbound if m in found]
        self.links = [
            Link(found[link.i], found[link.j], link.reason, link.confidence)
            for link in sorted(settled.links, key=attrgetter("j", "i"))
            if link.i in found and link.j in found
        ]

    def _final_mentions(self, earlier: Resolution | None) -> dict[int, Mention]:
        """Spans stay as they were in each sentence that has the same mentions."""
        if earlier is None:
            return final_mentions(self._evidence, self._chosen)
        markables = self._evidence.analysis.markables
        touched = {markables[m].head.sentence for m in self._chosen ^ earlier._chosen}
        again = {m for m in self._chosen if markables[m].head.sentence in touched}
        found = earlier._mentions.copy()
        for m in again | (earlier._chosen - self._chosen):
            found.pop(m, None)
        return found | final_mentions(self._evidence, again)

    def _make_entities(self, listed: list[list[int]], earlier: Resolution | None) -> None:
        found, settled, analysis = self._mentions, self._settlement, self._evidence.analysis
        markables, chains = analysis.markables, []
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
        lasting = earlier._lasting_entities() if earlier else {}
        same = {
            k: old
            for k, chain in enumerate(chains)
            if (old := lasting.get(tuple(chain)))
            and k not in parts
            and settled.named.keys().isdisjoint(chain)
        }
        namings = {k: naming for k, (naming, _) in same.items()}
        self._namer = Namer(analysis, chains, settled.named, parts, namings)
        self.entities = []
        for k, chain in enumerate(chains):
            name, kind = self._namer.name(k), same[k][1] if k in same else None
            kind = kind or ("group" if k in parts else category([markables[m] for m in chain]))
            ids = tuple(part + 1 for part in parts.get(k, ()))
            self.entities.append(Entity(k + 1, [found[m] for m in chain], name, kind, ids))
        self.quotations = [_quotation(said, place, analysis.parse.words) for said in settled.said]

    def _lasting_entities(self) -> dict[tuple[int, ...], tuple[Naming | None, str | None]]:
        """Those whose names rest on their own words, unlike *Tom's aunt* for *his aunt*."""
        memory, named = self._options.memory, self._settlement.named.keys()
        borrowing, lasting = memory.around_pronouns if memory else self._chosen, {}
        for k, (chain, entity) in enumerate(zip(self._chains, self.entities, strict=True)):
            naming = self._namer.of_entity(k)
            sources = [naming.source.index] if naming and naming.source else chain
            if not entity.parts and borrowing.isdisjoint(sources) and named.isdisjoint(chain):
                lasting[tuple(chain)] = naming, entity.category
        return lasting

    def explain(self, a: Reference, b: Reference) -> Explanation:
        """Why two mentions are one entity, or are not.

        Each is a `Mention`, its (start, end), an offset inside it, or its words, which stand for
        their first occurrence; the same words twice stand for the first two.
        """
        first, second = (self._evidence.lookup.find(self._precise(end)) for end in (a, b))
        later = second[1:] if a == b and second[1:] else second
        decoded = (self._evidence, self._options, self._settlement)
        return explain(first[0].index, later[0].index, *decoded, self._mention)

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
        *,
        merges: Pairs = (),
        unlinked: Sequence[Reference] = (),
        names: Sequence[tuple[Reference, str]] = (),
        speakers: Sequence[tuple[int, Reference | None]] = (),
    ) -> Resolution:
        """Decode again, without a new parse, under these `Corrections` and all earlier ones."""
        added = Corrections(
            must_link, cannot_link, entities or {}, merges, unlinked, names, speakers
        )
        return self._under(self._options.corrections + added.map_mentions(self._precise))

    def _under(self, corrections: Corrections) -> Resolution:
        """Decode again, under these corrections alone."""
        if self._options.memory is None or self._options.memory.is_full:
            self._options = replace(self._options, memory=Memory(self._evidence))
        options = replace(self._options, corrections=corrections)
        return Resolution(self._evidence, options, decide(self._evidence, options), self)

    def _plain(self) -> Document:
        """Without the evidence, which is far larger than the result."""
        return Document(**{part.name: getattr(self, part.name) for part in fields(Document)})

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """With a user's rule that cannot be pickled, only the plain document can be."""
        verdicts = self._evidence.verdicts
        try:
            pickle.dumps([(type(v.constraint), v.rule) for v in verdicts])
        except (pickle.PicklingError, AttributeError, TypeError):
            return Document, tuple(getattr(self, part.name) for part in fields(Document))
        return super().__reduce_ex__(protocol)

    def _repr_html_(self) -> str:
        from congruo.integrations.page import notebook_view

        return notebook_view(self)


def _listed(evidence: Evidence, settled: Settlement, singletons: bool) -> list[list[int]]:
    """The clusters that become entities.

    Groups, their members, speakers and what the user has named need just one mention.
    """
    admitted = evidence.admitted
    wanted = {m for pronoun, members in settled.groups for m in (pronoun, *members)}
    wanted.update(settled.kept)
    wanted.update(
        m for said in settled.said for m in (said.speaker, *said.addressees) if m is not None
    )

    def alone(m: int) -> bool:
        sure = evidence.analysis.given is not None or m in settled.named
        return bool(admitted[m]) and (sure or bool(evidence.scores.is_mention[m]))

    clusters = _without_appositions(evidence, settled.clusters, wanted)
    return [c for c in clusters if c[1:] or c[0] in wanted or (singletons and alone(c[0]))]


def _without_appositions(
    evidence: Evidence, clusters: list[list[int]], wanted: set[int]
) -> list[list[int]]:
    """If a rule asks for that. Mentions that the user gave all stay."""
    rule = next((v.rule for v in evidence.verdicts if isinstance(v.rule, NoAppositions)), None)
    if rule is None or evidence.analysis.given is not None:
        return clusters
    markables = evidence.analysis.markables
    inside = {m.index for c in clusters for m in rule.among(markables[k] for k in c)} - wanted
    return [[m for m in cluster if m not in inside] for cluster in clusters]


def _quotation(said: Said, place: Mapping[int, int], words: Sequence[Word]) -> Quotation:
    """`place` gives each listed markable's place among the entities."""
    speaker = None if said.speaker is None or said.speaker not in place else place[said.speaker] + 1
    hearers = dict.fromkeys(place[m] + 1 for m in said.addressees if m in place)
    addressees = tuple(hearer for hearer in hearers if hearer != speaker)
    start, end = words[said.first].start, words[said.last].end
    return Quotation(start, end, speaker, addressees, said.confidence)
