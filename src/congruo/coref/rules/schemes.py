"""What counts as a mention and a link. Corpora disagree; `general` is for readers."""

from __future__ import annotations

from dataclasses import dataclass

from congruo.coref.mentions.markables import Markable


@dataclass(frozen=True)
class Scheme:
    """The rules of a scheme. A model that trained on it learns the rest from the corpus."""

    links: tuple[str, ...] = ("speaker", "addressee", "reflexive")  # the rules that make links
    bound: tuple[str, ...] = ("possessive",)  # the pronouns that need an antecedent
    singletons: bool = False  # the corpus marks them, so a model can learn what they are
    groups: bool = False  # a plural pronoun can stand for several entities
    relatives: bool = False
    reflexives: bool = True
    predicatives: bool = True
    indefinites: bool = True  # "a man" can take an antecedent
    eager: bool = False  # a personal pronoun takes its best antecedent on less evidence
    compounds: bool = True  # the first noun of "art museum"
    prepositions: bool = False  # inside the span
    clauses: bool = True  # relative clauses and appositions inside the span

    def admits(self, markable: Markable) -> bool:
        """Tell whether a markable can be a mention."""
        if markable.kind == "relative":
            return self.relatives
        if markable.kind == "reflexive":
            return self.reflexives
        if markable.describes:
            return self.predicatives
        return self.compounds or markable.role != "compound" or markable.kind == "name"


SCHEMES = {
    "general": Scheme(
        links=("speaker", "addressee", "relative", "reflexive", "apposition", "name", "acronym"),
        bound=("possessive", "relative"),
        groups=True,
        relatives=True,
        predicatives=False,
        compounds=False,
        clauses=False,
        indefinites=False,
        eager=True,
    ),
    "gum": Scheme(singletons=True),
    "ontonotes": Scheme(),
    "litbank": Scheme(bound=(), singletons=True),
    "pcc": Scheme(
        links=("speaker", "addressee", "name", "acronym"),
        reflexives=False,
        prepositions=True,
        indefinites=False,
    ),
    "gerdracor": Scheme(relatives=True),
}
