"""The names that each mention could be given, and how sure each of them is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.settling import Settlement
from congruo.coref.mentions.markable import Markable
from congruo.coref.results.choices import DEFAULT_CONFIDENCE
from congruo.coref.results.confidence import Guesses, Support
from congruo.coref.results.naming import Namer, Naming, can_name

_LOOK_BACK = 12  # mentions before a nearer name that can lead to it
# That a plural stands for just the people before it: if one sentence names them all, and if not.
_GROUP_TOGETHER, _GROUP_SCATTERED = 0.85, 0.4


class Claim(NamedTuple):
    """That a name is right for a mention. It rests on no link less sure than `weakest_link`."""

    naming: Naming
    confidence: float
    weakest_link: float


class Claims:
    """Those of one document."""

    def __init__(
        self, evidence: Evidence, settled: Settlement, chains: Sequence[Sequence[int]], namer: Namer
    ) -> None:
        self.namer, self._guesses = namer, Guesses(evidence, settled)
        markables = evidence.analysis.markables
        self._members = [[markables[m] for m in sorted(chain)] for chain in chains]
        self._groups = {
            markables[pronoun]: [markables[m] for m in members]
            for pronoun, members in settled.groups
        }
        self._own = {k: self._support_entity(k) for k in range(len(chains))}
        self._nearer: dict[Markable, Support] = {}
        for entity in range(len(chains)):
            self._support_nearer_names(entity)

    def bears_name(self, mention: Markable) -> bool:
        """Tell whether a mention's own words name its entity."""
        support = self._own[self.namer.entity_of[mention]]
        return support is not None and mention.index in support.bearers and not mention.pronoun

    def supports(self, mention: Markable) -> list[Support]:
        """For its entity's name, and for the last other phrase before a pronoun."""
        found = (self._own[self.namer.entity_of[mention]], self._nearer.get(mention))
        return [support for support in found if support is not None]

    def of(self, mention: Markable) -> list[Claim]:
        """The entity's name comes first, unless it is doubtful and a nearer phrase is surer."""
        claims = [self._claim(mention, support) for support in self.supports(mention)]
        return sorted(claims, key=lambda claim: -min(claim.confidence, DEFAULT_CONFIDENCE))

    def of_entity_name(self, mention: Markable) -> Claim | None:
        """That its entity's name is right for it."""
        support = self._own[self.namer.entity_of[mention]]
        return None if support is None else self._claim(mention, support)

    def _claim(self, mention: Markable, support: Support) -> Claim:
        claim = Claim(support.naming, support.confidence(mention), support.weakest_link(mention))
        entity = self.namer.entity_of[mention]
        if support is self._own[entity] and entity in self.namer.parts:
            return self._for_group(claim, self._members[entity][0])
        whole = self._resting_on(claim, support.naming.inner)
        as_sure = whole.confidence >= min(claim.confidence, DEFAULT_CONFIDENCE)
        if (as_sure and not claim.naming.dangling) or not claim.naming.source:
            return whole
        plain = self.namer.of_mention(claim.naming.source, name_pronouns=False)  # the aunt
        return whole if plain is None else claim._replace(naming=plain)

    def _resting_on(self, claim: Claim, mentions: Sequence[Markable]) -> Claim:
        """A name that holds the names of other mentions is right only if those are."""
        naming, confidence, weakest = claim
        for mention in mentions:
            inner = self.of_entity_name(mention)
            confidence *= inner.confidence if inner else 0
            weakest = min(weakest, inner.weakest_link if inner else 0)
        return Claim(naming, confidence, weakest)

    def _for_group(self, claim: Claim, pronoun: Markable) -> Claim:
        members = self._groups.get(pronoun, [])
        sentences = {member.head.sentence for member in members}
        together = len(sentences) == 1 and all(member.names for member in members)
        share = _GROUP_TOGETHER if together else _GROUP_SCATTERED
        weighed = Claim(claim.naming, claim.confidence * share, min(claim.weakest_link, share))
        return self._resting_on(weighed, members)

    def _support_entity(self, entity: int) -> Support | None:
        members, naming = self._members[entity], self.namer.of_entity(entity)
        if naming is None:
            return None
        is_group = entity in self.namer.parts
        bearers = {members[0].index} if is_group else self.namer.bearers(naming, members)
        return Support(self._guesses, members, naming, bearers) if bearers else None

    def _support_nearer_names(self, entity: int) -> None:
        """A phrase that lacks the entity's name can still name the pronouns that follow it."""
        members, own = self._members[entity], self._own[entity]
        phrases = [place for place, member in enumerate(members) if can_name(member)]
        for place, stop in zip(phrases, [*phrases[1:], len(members)], strict=False):
            phrase = members[place]
            pronouns = [member for member in members[place + 1 : stop] if member.pronoun]
            is_own_name = own is not None and own.naming.proper and phrase.index in own.bearers
            naming = self.namer.of_mention(phrase) if pronouns and not is_own_name else None
            if naming is None or (own is not None and own.naming.name == naming.name):
                continue
            near = members[max(place - _LOOK_BACK, 0) : stop]
            support = Support(self._guesses, near, naming, self.namer.bearers(naming, near))
            self._nearer.update(dict.fromkeys(pronouns, support))
