"""What entities and their mentions can be called."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from congruo.coref.lang.phrasing import Name, name_end
from congruo.coref.lang.syntax import Token
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.definitions import find_definitions
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.markables import conjuncts
from congruo.coref.mentions.person_names import person_name
from congruo.coref.rules.casting import casting

_PHRASES = ("noun", "name", "coordination")
_EARLY = 3  # named mentions
_GENERAL = ("negative", "universal", "question")  # determiners that pick out nothing
_NOBODY = Name("")  # as an owner, it leaves a phrase with the definite article


class Naming(NamedTuple):
    """A name, and where it comes from."""

    name: Name
    source: Markable | None = None  # the mention whose words it has
    proper: bool = False
    inner: tuple[Markable, ...] = ()  # the pronouns in the source, if names stand for them
    speaker: Markable | None = None  # an *I* or *you* that it keeps, as in *my aunt*
    dangling: bool = False  # it keeps a *his* or *her*, which elsewhere could be another's


class Namer:
    """Names for the entities of one document. An entity goes by the index of its cluster.

    `earlier` has the names that still hold from an earlier decoding.
    """

    def __init__(
        self,
        analysis: Analysis,
        clusters: Sequence[Sequence[int]],
        known: Mapping[int, str],
        parts: Mapping[int, Sequence[int]],
        earlier: Mapping[int, Naming | None] | None = None,
    ) -> None:
        self._analysis, self._known, self.parts = analysis, known, parts
        self._members = [[analysis.markables[m] for m in cluster] for cluster in clusters]
        self.entity_of = {m: k for k, members in enumerate(self._members) for m in members}
        self._single = {m.head: m for m in analysis.markables if m.kind != "coordination"}
        definitions = find_definitions(analysis)
        self.terms = {use for definition in definitions for use in definition.uses}
        self.defining = {definition.defining for definition in definitions}
        self._namings = dict(earlier or {})

    def name(self, entity: int) -> str | None:
        """Pronouns alone make no name."""
        naming = self.of_entity(entity)
        return naming.name.text if naming else None

    def is_known(self, entity: int) -> bool:
        """Tell whether the user has named it."""
        return any(m.index in self._known for m in self._members[entity])

    def of_entity(self, entity: int) -> Naming | None:
        """Its best name."""
        if entity not in self._namings:
            self._namings[entity] = None  # a name that contains itself stops here
            self._namings[entity] = self._make(entity)
        return self._namings[entity]

    def _make(self, entity: int) -> Naming | None:
        members, phrasing = self._members[entity], self._analysis.language.phrasing
        if known := next((self._known[m.index] for m in members if m.index in self._known), None):
            return Naming(phrasing.of_text(known), proper=True)
        if entity in self.parts:
            found = [self.of_entity(part) for part in self.parts[entity]]
            names = [naming.name for naming in found if naming and not naming.speaker]
            return Naming(phrasing.of_several(names)) if len(names) == len(found) else None
        if terms := [m for m in members if m in self.terms]:  # Acme Ltd, or else the Seller
            others = [m for m in members if m not in self.terms]
            named = any(m.names or m.head.entity for m in others)
            members = others if named else [m for m in terms if m not in self.defining] or others
        else:
            members = list(casting(self._analysis).naming(members))
        if person := person_name(members, self._analysis):
            spelt = [m for m in members if m.names and m.head.form in person.split()]
            return Naming(phrasing.of_text(person), _best(spelt or members), proper=True)
        best = _best(members)
        return None if best is None else self.of_mention(best)

    def of_mention(self, mention: Markable, name_pronouns: bool = True) -> Naming | None:
        """The name that a phrase's own words make.

        *His aunt* becomes *Tom's aunt* if pronouns are to be named, and else *the aunt*.
        """
        if not can_name(mention):
            return None
        head, tokens = mention.head, self._analysis.parse.tokens
        heads = [head, *conjuncts(head)] if mention.kind == "coordination" else [head]
        if name_end(head, tokens) >= heads[-1].index:  # Marks and Spencer
            heads = [head]
        parts = [self._of_head(head, name_pronouns) for head in heads]
        named = [part for part in parts if part is not None]
        if len(named) < len(parts):
            return None
        if len(named) == 1:
            return named[0]._replace(source=mention)
        return Naming(
            self._analysis.language.phrasing.of_several([part.name for part in named]),
            mention,
            all(part.proper for part in named),
            tuple(pronoun for part in named for pronoun in part.inner),
            next((part.speaker for part in named if part.speaker), None),
            any(part.dangling for part in named),
        )

    def _of_head(self, head: Token, name_pronouns: bool) -> Naming | None:
        """The name of one phrase, which may be a pronoun in a coordination."""
        phrasing, markable = self._analysis.language.phrasing, self._single.get(head)
        if markable is None or markable.kind == "other":
            return None
        if markable.pronoun:
            found = self._of_pronoun(markable) if name_pronouns else None
            return found and Naming(found.name, inner=(markable,), dangling=found.dangling)
        if person := person_name([markable], self._analysis):
            return Naming(phrasing.of_text(person), markable, proper=True)
        possessor = self._single.get(head.child("poss") or head)
        pronoun = possessor if possessor and possessor.pronoun else None
        owner = self._of_pronoun(pronoun) if pronoun and name_pronouns else None
        refers_back = pronoun is not None and pronoun.is_third_person and not pronoun.may_be_polite
        owners = owner.name if owner else _NOBODY if refers_back and not name_pronouns else None
        name = phrasing.of_phrase(head, self._analysis.parse.tokens, markable.traits, owners)
        speaker = pronoun if pronoun and not pronoun.is_third_person else None
        inner = (pronoun,) if pronoun and owner else ()
        dangling = owner.dangling if owner else refers_back and name_pronouns
        return Naming(name, markable, bool(markable.names), inner, speaker, dangling)

    def _of_pronoun(self, pronoun: Markable) -> Naming | None:
        """Names do not nest twice: *Tom's aunt's dog* is hard to read."""
        entity = self.entity_of.get(pronoun)
        if entity is None or not pronoun.is_third_person:
            return None
        naming = self.of_entity(entity)
        return None if naming is None or naming.inner or naming.speaker else naming

    def bearers(self, naming: Naming, members: Sequence[Markable]) -> set[int]:
        """Those of some mentions whose own words show that they have this name."""
        source = naming.source
        if source is not None and not source.names:
            return {m.index for m in members if m.stem == source.stem and not m.pronoun}
        if source is None and any(m.index in self._known for m in members):
            return {m.index for m in members if m.index in self._known}
        if source is None:
            return set()
        return {m.index for m in members if _share_a_name(m, source)}


def can_name(mention: Markable) -> bool:
    """A noun phrase can, unless it is like *every student* or *no one*."""
    return mention.kind in _PHRASES and (bool(mention.names) or mention.determiner not in _GENERAL)


def _share_a_name(mention: Markable, source: Markable) -> bool:
    """One has all the names of the other: *Quinn* and *Nora Quinn*, but not *Carl Quinn*."""
    own, theirs = set(mention.names), set(source.names)
    if mention.kind == "noun" and mention.determiner == "none" and mention.left == mention.right:
        return mention.stem in theirs  # the tagger missed that it is a name
    return bool(own) and (own <= theirs or theirs <= own)


def _best(members: Sequence[Markable]) -> Markable | None:
    """The fullest form of the commonest name; without a name, the first noun phrase."""
    if named := [m for m in members if m.kind == "name" and m.names]:
        commonest = Counter(name for m in named for name in m.names).most_common(1)[0][0]
        uses = Counter(m.text for m in named)
        # A text brings in a full name early. A longer one that comes late is another thing's.
        early = {m.names for m in named[:_EARLY]} | {m.names for m in named if len(m.names) == 1}
        return max(
            (m for m in named if commonest in m.names),
            key=lambda m: (
                m.names in early or uses[m.text] > 1,
                min(len(set(m.names)), 2),
                len(set(m.names)) == len(m.names),
                m.role != "compound",
                m is named[0] and m.head.entity == "group",  # die Stadtwerke Ulm, not Ulm
                m.head.pos == "PROPN",
                m.role != "poss",
                not m.set_off,
                uses[m.text],
            ),
        )
    phrases = [m for m in members if can_name(m)]
    alike = (m for m in phrases if m.stem == phrases[0].stem)
    # A headline drops the article, and a genitive has an ending to undo.
    return max(alike, key=lambda m: (m.determiner != "none", not _is_genitive(m)), default=None)


def _is_genitive(mention: Markable) -> bool:
    """The tagger can be right where the parser is wrong."""
    return mention.role == "poss" or mention.head.morph.get("Case") == "Gen"
