"""How a language puts a name in a pronoun's place."""

from __future__ import annotations

from collections.abc import Sequence

from congruo.coref.lang.syntax import Token


class Phrasing:
    """By default a phrase keeps its form."""

    conjunction = "&"
    shared_possessive = True  # Ida and Tom's, but Idas und Toms

    def case(self, pronoun: Token) -> str:
        """Nom, Acc or Dat: the case that a name needs in a personal pronoun's place."""
        return "Nom"

    def inflect(self, heads: Sequence[Token], forms: dict[Token, str], case: str) -> None:
        """Change a phrase's forms so that it is definite and in a case. Gen is a possessor's."""

    def possessive(self, name: str) -> str:
        """A name as a possessor."""
        return name

    def always_capital(self, token: Token) -> bool:
        """Tell whether a word keeps its capital inside a sentence."""
        return token.pos == "PROPN" or not token.initial
