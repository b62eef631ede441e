"""An entity's best name, in the form that a sentence needs, and its category."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.markables import conjuncts

_LONGEST_NAME = 8  # words; a longer phrase is cut after its head
_PHRASES = ("noun", "name", "coordination")


class Namer:
    """Names for the entities of one document. An entity goes by the index of its cluster."""

    def __init__(
        self,
        analysis: Analysis,
        clusters: Sequence[Sequence[int]],
        known: Mapping[int, str],
        parts: Mapping[int, Sequence[int]],
    ) -> None:
        self._analysis, self._parts = analysis, parts
        self._members = [[analysis.markables[m] for m in cluster] for cluster in clusters]
        self._known = {
            k: known[m] for k, cluster in enumerate(clusters) for m in cluster if m in known
        }
        self._pronouns = {
            m.head: (m, k) for k, members in enumerate(self._members) for m in members if m.pronoun
        }
        self._names: dict[tuple[int, str], str | None] = {}

    def name(self, entity: int, case: str = "Nom") -> str | None:
        """The case is Nom, Acc, Dat, or Gen for a possessor. Pronouns alone make no name."""
        if (entity, case) not in self._names:
            self._names[entity, case] = None  # a name that contains itself stops here
            self._names[entity, case] = self._make(entity, case)
        return self._names[entity, case]

    def for_pronoun(self, pronoun: Markable, entity: int) -> str | None:
        """What can stand in a pronoun's place. *I* and *you* stay: their verbs would not fit."""
        if pronoun.kind in ("reflexive", "relative") or pronoun.family == "this":
            return None
        if not pronoun.is_third_person or self._addresses(pronoun, entity):
            return None
        possessor = pronoun.kind == "possessive" or pronoun.head.rel == "poss"
        return self.name(
            entity, "Gen" if possessor else self._analysis.language.phrasing.case(pronoun.head)
        )

    def _addresses(self, pronoun: Markable, entity: int) -> bool:
        """A *Sie* that opens a sentence is the polite one if it fits its entity in no other way."""
        members = self._members[entity][:20] if pronoun.person == 0 else []
        spoken = pronoun.may_be_polite
        return any(m.person == 2 or (spoken and not m.likely & pronoun.likely) for m in members)

    def _make(self, entity: int, case: str) -> str | None:
        language = self._analysis.language
        if entity in self._known:
            return self._plain(self._known[entity], case)
        if entity in self._parts:
            shared = case == "Gen" and language.phrasing.shared_possessive
            names = [self.name(part, "Nom" if shared else case) for part in self._parts[entity]]
            listed = (
                f"{', '.join(map(str, names[:-1]))} {language.phrasing.conjunction} {names[-1]}"
            )
            return (
                (language.phrasing.possessive(listed) if shared else listed) if all(names) else None
            )
        best = _best(self._members[entity])
        return None if best is None else self._phrase(best, case)

    def _plain(self, name: str, case: str) -> str:
        return self._analysis.language.phrasing.possessive(name) if case == "Gen" else name

    def _phrase(self, markable: Markable, case: str) -> str:
        tokens, head, language = self._analysis.parse.tokens, markable.head, self._analysis.language
        first, last, heads = markable.left, markable.right, [head]
        below = [child for child in head.children if child.rel == "name"]
        below += [part for child in below for part in child.children if part.rel == "name"]
        parts = [head.index, *sorted(part.index for part in below)]
        if markable.kind == "coordination":
            heads += conjuncts(head)
        elif markable.kind == "name" and head.pos == "PROPN" and head.entity == "person":
            first, last = min(parts), max(parts)
        elif len(parts) > 1 and head.pos == "NOUN" and head.lower not in language.people.titles:
            name = "".join(" " * t.space_before + t.form for t in tokens[parts[1] : parts[-1] + 1])
            return self._plain(name.strip(), case)  # die Bäckerin Helene Brandt
        elif last - first >= _LONGEST_NAME:
            last = max(parts)
        while last > max(parts) and tokens[last].pos in ("PUNCT", "PART", "CCONJ", "ADP"):
            last -= 1
        forms = {token: token.form for token in tokens[first : last + 1]}
        opening = tokens[first]
        if opening.form.istitle() and not language.phrasing.always_capital(opening):
            forms[opening] = opening.lower
        for token in forms.keys() & self._pronouns.keys():
            forms[token] = self.for_pronoun(*self._pronouns[token]) or forms[token]
        language.phrasing.inflect([h for h in heads if h in forms], forms, case)
        return "".join(" " * t.space_before + form for t, form in forms.items() if form).strip()


def _best(members: Sequence[Markable]) -> Markable | None:
    """The fullest form of the commonest name; without a name, the first noun phrase."""
    if named := [m for m in members if m.kind == "name" and m.names]:
        commonest = Counter(name for m in named for name in m.names).most_common(1)[0][0]
        uses = Counter(m.text for m in named)
        return max(
            (m for m in named if commonest in m.names),
            key=lambda m: (
                min(len(m.names), 2),
                m.head.pos == "PROPN",
                m.role != "poss",
                not m.set_off,
                uses[m.text],
            ),
        )
    general = ("negative", "universal", "question")
    phrases = [m for m in members if m.kind in _PHRASES and m.determiner not in general]
    # A headline drops the article.
    fuller = (m for m in phrases if m.stem == phrases[0].stem and m.determiner != "none")
    return next(fuller, phrases[0] if phrases else None)
