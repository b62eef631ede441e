"""What the resolver needs to know about a language."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

from congruo.coref.lang.syntax import Token

T = TypeVar("T")


class Pronoun(NamedTuple):
    """A pronoun's analysis, in terms that all languages share."""

    kind: str  # personal, possessive, reflexive, relative or demonstrative
    family: str  # its nearest English subject form: I, we, you, he, she, it, they, this, ...
    person: int  # 0 if unknown
    readings: int


class Agreement(NamedTuple):
    """A noun's readings: those it surely lies within, and those its form suggests."""

    sure: int
    likely: int


def forms(table: Mapping[str, T]) -> dict[str, T]:
    """Spread a table whose keys list several forms."""
    return {form: value for listed, value in table.items() for form in listed.split()}


def scales(text: str, endings: Sequence[str] = ("",)) -> dict[str, tuple[int, int]]:
    """Map adjectives to (scale, value). Semicolons part scales, slashes join spellings."""
    return {
        spelling + ending: (scale, value)
        for scale, listed in enumerate(text.split(";"))
        for value, spellings in enumerate(listed.split())
        for spelling in spellings.split("/")
        for ending in endings
    }


class Language(ABC):
    """Rules and word lists. All lists are in lower case."""

    code: str
    pipeline: str
    compounds: bool  # written as one word
    grammatical_gender: bool
    common_words: frozenset[str]  # frequent here and rare in the other languages
    determiners: Mapping[str, str]  # form -> definite, indefinite, demonstrative, ...
    speech_verbs: frozenset[str]
    titles: Mapping[str, int]  # form -> the readings that it makes sure, or 0
    headings: frozenset[str]  # look like a speaker's label, but are none
    contrasts: Mapping[str, tuple[int, int]]  # adjectives that exclude each other
    others: frozenset[str]  # "other" in all its forms
    place_adverbs: frozenset[str]
    conjunction: str
    shared_possessive: bool  # Ida and Tom's, but Idas und Toms
    quotes: Mapping[str, str]  # opening mark -> the marks that can close it

    @abstractmethod
    def reshape(self, tokens: Sequence[Token]) -> None:
        """Turn the parser's tree into the one that `syntax` describes."""

    @abstractmethod
    def pronoun(self, token: Token) -> Pronoun | None:
        """Analyse a pronoun."""

    @abstractmethod
    def is_pleonastic(self, token: Token) -> bool:
        """Tell whether a pronoun surely refers to nothing."""

    @abstractmethod
    def needs_reflexive(self, pronoun: Token) -> bool:
        """Tell whether a preposition's object would be a reflexive if it meant the subject."""

    @abstractmethod
    def agreement(self, noun: Token, traits: Mapping[str, float]) -> Agreement:
        """The readings of a phrase with this head and these lexical traits."""

    @abstractmethod
    def case(self, pronoun: Token) -> str:
        """Nom, Acc or Dat: the case that a name needs in a personal pronoun's place."""

    @abstractmethod
    def inflect(self, heads: Sequence[Token], forms: dict[Token, str], case: str) -> None:
        """Change a phrase's forms so that it is definite and in a case. Gen is a possessor's."""

    @abstractmethod
    def possessive(self, name: str) -> str:
        """A name as a possessor."""

    @abstractmethod
    def always_capital(self, token: Token) -> bool:
        """Tell whether a word keeps its capital inside a sentence."""

    @abstractmethod
    def stem(self, token: Token) -> str:
        """A form that the inflections of a word share."""
