"""What the resolver needs to know about a language."""

from __future__ import annotations

import inspect
from collections.abc import Container, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

from congruo.coref.lang import universal
from congruo.coref.lang.defining import Defining
from congruo.coref.lang.lexicon import LEXICON, Lexicon, shared_lexicon
from congruo.coref.lang.people import People
from congruo.coref.lang.phrasing import Phrasing
from congruo.coref.lang.readings import ANY
from congruo.coref.lang.speech import Speech
from congruo.coref.lang.syntax import Token
from congruo.coref.lang.writing import Writing
from congruo.metrics.errors import WordKinds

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


class Tags(NamedTuple):
    """The parser's own tags for a few things that universal ones do not tell."""

    possessive_marks: Container[str] = ()  # the 's of a genitive
    possessives: Container[str] = ()
    fused_articles: Container[str] = ()  # a preposition with a definite article in it
    fragments: Container[str] = ()  # the first part of a compound, cut off at its hyphen
    questions: Container[str] = ()  # words that never head a markable, unless as pronouns
    question_pronouns: Container[str] = ()  # these can, if they stand in a noun's place
    plural_names: Container[str] = ()


class Language:
    """A language's words, tags and grammar. All lists are in lower case.

    As it stands it serves any parser of Universal Dependencies, so a new language needs only a
    `code` and a `pipeline`. Whatever else it sets makes the rules fire more often.
    """

    code: str
    pipeline: str  # spaCy's
    prior = 1.0  # its odds against other languages, before a text has been read
    speech = Speech()
    people = People()
    phrasing = Phrasing()
    writing = Writing()
    defining = Defining()
    tags = Tags()
    entity_types: Mapping[str, str] = forms(
        {"PER PERSON": "person", "ORG": "group", "LOC GPE": "place", "MISC": "other"}
    )
    foreign_relations: frozenset[str] = frozenset()  # these show a parse in another scheme
    compounds = False  # written as one word
    grammatical_gender = True
    learnable: frozenset[str] = frozenset()  # rules that a network beats in this language alone
    determiners: Mapping[str, str] = MappingProxyType({})  # form -> definite, indefinite, ...
    headings: frozenset[str] = frozenset()  # look like a speaker's label, but are none
    contrasts: Mapping[str, tuple[int, int]] = MappingProxyType({})  # opposed adjectives
    others: frozenset[str] = frozenset()  # "other" in all its forms
    place_adverbs: frozenset[str] = frozenset()
    copulas: frozenset[str] = frozenset()  # verbs whose arguments can be one thing
    as_words: frozenset[str] = frozenset()  # "as" in "she works as a nurse"
    clause_relatives: frozenset[str] = frozenset()  # relatives that can stand for a whole clause
    also_subjects: frozenset[str] = frozenset()  # object pronouns that look like subjects
    other_possessors: frozenset[str] = frozenset()  # possessives that avoid the subject
    genitive_ending = ""  # of a name
    word_kinds = WordKinds()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()

    @property
    def lexicon(self) -> Lexicon:
        """The one in the language's folder. Without it, every word is unknown."""
        path = Path(inspect.getfile(type(self))).with_name(LEXICON)
        return shared_lexicon(path if path.is_file() else None)

    def reshape(self, tokens: Sequence[Token]) -> None:
        """Turn the parser's tree into the one that `syntax` describes."""
        universal.reshape(tokens)

    def pronoun(self, token: Token) -> Pronoun | None:
        """Analyse a pronoun."""
        found = universal.pronoun(token)
        return None if found is None else Pronoun(*found)

    def is_pleonastic(self, token: Token) -> bool:
        """Tell whether a pronoun surely refers to nothing."""
        return token.rel == "expl" and token.morph.get("Reflex") != "Yes"

    def needs_reflexive(self, pronoun: Token) -> bool:
        """Tell whether a preposition's object would be a reflexive if it meant the subject."""
        return False

    def agreement(self, noun: Token, traits: Mapping[str, float]) -> Agreement:
        """The readings of a phrase with this head and these lexical traits."""
        return Agreement(ANY, universal.readings(noun.morph))

    def determiner(self, token: Token) -> str:
        """Definite, indefinite, demonstrative, negative, universal, other, question, quantifier."""
        if self.determiners:
            return self.determiners.get(token.lower, "quantifier")
        return universal.determiner(token.morph)

    def stem(self, token: Token) -> str:
        """A form that the inflections of a word share."""
        return token.lemma
