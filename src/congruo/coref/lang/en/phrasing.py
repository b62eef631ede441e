"""Names in place of English pronouns."""

from __future__ import annotations

from collections.abc import Sequence

from congruo.coref.lang.en import words
from congruo.coref.lang.phrasing import Phrasing
from congruo.coref.lang.syntax import Token


class EnglishPhrasing(Phrasing):
    conjunction = "and"
    shared_possessive = True

    def inflect(self, heads: Sequence[Token], forms: dict[Token, str], case: str) -> None:
        for article in (head.child("det") for head in heads):
            if article is not None and article in forms and article.lower in ("a", "an", "some"):
                forms[article] = "the"
        if case == "Gen":
            last = next(reversed(forms))
            plural = last.tag in ("NNS", "NNPS") and last.lower.endswith("s")
            forms[last] += "'" if plural else "'s"

    def possessive(self, name: str) -> str:
        return f"{name}'s"

    def always_capital(self, token: Token) -> bool:
        nationality = token.pos == "ADJ" and token.lower.endswith(words.NATIONAL_ENDINGS)
        return token.pos == "PROPN" or token.form == "I" or nationality or not token.initial
