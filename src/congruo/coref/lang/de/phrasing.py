"""Names in place of German pronouns."""

from __future__ import annotations

from collections.abc import Sequence

from congruo.coref.lang.de import inflection
from congruo.coref.lang.phrasing import Phrasing
from congruo.coref.lang.syntax import Token


class GermanPhrasing(Phrasing):
    conjunction = "und"
    shared_possessive = False

    def case(self, pronoun: Token) -> str:
        if pronoun.lower in ("ihm", "ihr", "ihnen", "dem", "denen", "diesem", "jenem"):
            return "Dat"
        if pronoun.rel == "subj" or pronoun.lower == "er":
            return "Nom"
        ambiguous = pronoun.lower not in ("ihn", "sie", "es") and pronoun.morph.get("Case") == "Dat"
        return "Dat" if ambiguous else "Acc"

    def inflect(self, heads: Sequence[Token], forms: dict[Token, str], case: str) -> None:
        for head in heads:
            inflection.inflect(head, forms, case)

    def possessive(self, name: str) -> str:
        return inflection.possessive(name)

    def always_capital(self, token: Token) -> bool:
        of_a_place = (
            token.tag == "ADJA" and token.lower.endswith("er") and token.lemma == token.lower
        )
        return token.pos in ("NOUN", "PROPN") or of_a_place or not token.initial
