"""A phrase that may be a mention."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from congruo.coref.lang.base import Pronoun
from congruo.coref.lang.lexicon import TRAITS
from congruo.coref.lang.readings import ANY
from congruo.coref.lang.syntax import Token

Span = tuple[int, int]  # first and last word
_NO_TRAITS: Mapping[str, float] = dict.fromkeys(TRAITS, 0.0)


@dataclass(slots=True, eq=False)
class Markable:
    """A phrase that may be a mention, as constraints see it.

    `kind` is "name", "noun", "coordination", "other" (a number, an indefinite pronoun, a place
    adverb), or a pronoun's: "personal", "possessive", "reflexive", "relative", "demonstrative".
    """

    head: Token
    kind: str
    left: int  # first and last word, without appositions and relative clauses
    right: int
    pronoun: Pronoun | None = None
    stem: str = ""
    names: tuple[str, ...] = ()
    first_name: str = ""  # a person's, if it is a common one
    surname: str = ""  # if a first name or a title shows that it is one
    modifiers: tuple[str, ...] = ()
    determiner: str = "none"
    role: str = "other"  # the head's relation; a conjunct has that of its coordination
    readings: int = ANY  # those it surely lies within
    likely: int = ANY  # those that its form suggests
    traits: Mapping[str, float] = field(default_factory=lambda: _NO_TRAITS, repr=False)
    set_off: bool = False  # by punctuation on both sides, as an address is
    describes: bool = False  # a predicate that only says what its subject is
    index: int = 0
    text: str = ""
    parent: Markable | None = field(default=None, repr=False)  # the noun phrase around it
    voice: int = 0  # the quotation or turn that it is in; 0 is the narrator
    in_title: bool = False  # in a first sentence that ends without a mark, above more text

    @property
    def person(self) -> int:
        """1, 2 or 3; 0 if the form leaves it open."""
        return self.pronoun.person if self.pronoun else 3

    @property
    def family(self) -> str:
        """A pronoun's nearest English subject form; else the empty string."""
        return self.pronoun.family if self.pronoun else ""

    @property
    def is_third_person(self) -> bool:
        """Or it may be."""
        return self.person in (0, 3)

    @property
    def may_be_polite(self) -> bool:
        """A third-person form that can as well address someone, where someone is spoken to."""
        return self.person == 0 and self.readings == ANY and self.kind != "reflexive"
