"""How a language names people."""

from __future__ import annotations

import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from congruo.coref.lang.readings import HUMAN
from congruo.coref.lang.syntax import Token

# What users type in a list of names, whatever the language of their text.
GENERATION = re.compile(r"[JS]r\.?|[IVX]+\.?")
GENITIVE_MARK = re.compile(r"\s*['’]s?$")
_WITHOUT_UMLAUT = str.maketrans("äöü", "aou")


class Honorific(NamedTuple):
    """A word that stands before a name.

    `word` is one form for all its spellings. `kind` is "plain" (Mr), "married", "unmarried",
    "noble", "rank" (Captain, Doctor), "kin" (Aunt), or "office", which is no part of a name.
    """

    word: str
    kind: str
    sex: int = HUMAN

    @property
    def is_courtesy(self) -> bool:
        """Anyone can bear it."""
        return self.kind in ("plain", "married", "unmarried")


class Kin(NamedTuple):
    """A word for a relative. `relation` is the English word, for all its synonyms."""

    relation: str
    sex: int = HUMAN


def honorifics(kind: str, sex: int, listed: str) -> dict[str, Honorific]:
    """Spaces part the titles, and slashes join the forms of one."""
    return {
        form: Honorific(forms.split("/")[0], kind, sex)
        for forms in listed.split()
        for form in forms.split("/")
    }


def relatives(sex: int, listed: str) -> dict[str, Kin]:
    """Spaces part the relations. Each is followed by a colon and its words, joined by slashes."""
    entries = (entry.split(":") for entry in listed.split())
    return {word: Kin(relation, sex) for relation, words in entries for word in words.split("/")}


def short_forms(listed: str) -> dict[str, frozenset[str]]:
    """From entries like "margaret:meg/peggy", the first names that each short form stands for."""
    found: dict[str, frozenset[str]] = {}
    for name, forms in (entry.split(":") for entry in listed.split()):
        for form in forms.split("/"):
            found[form] = found.get(form, frozenset()) | {name}
    return found


class People:
    """All words are in lower case, and abbreviations in `honorifics` have no full stop."""

    titles: Mapping[str, int] = MappingProxyType({})  # form -> the readings it makes sure, or 0
    honorifics: Mapping[str, Honorific] = MappingProxyType({})
    nominatives: Mapping[str, str] = MappingProxyType({})  # of inflected honorifics, as printed
    kin: Mapping[str, Kin] = MappingProxyType({})
    nicknames: Mapping[str, frozenset[str]] = MappingProxyType({})
    pet_endings: tuple[str, ...] = ()  # these make a pet name of a first name's beginning
    neuter_endings: tuple[str, ...] = ()  # these make a name's grammatical gender neuter
    case_endings: tuple[str, ...] = ()  # of a name, longest first
    ages: Mapping[str, str] = MappingProxyType({})  # a word beside a name -> "old" or "young"
    households: frozenset[str] = frozenset()  # before a surname, these make it a family's
    anybody: frozenset[str] = frozenset()  # nouns for people that single out no one
    locatives: frozenset[str] = frozenset()  # prepositions that take places rather than people
    wedded: frozenset[str] = frozenset()  # the past forms of *to marry*
    particles = frozenset("von v. vom van de der den du da di del della la le ten ter zu".split())
    wordlike_particles = frozenset("der den du zu da".split())  # no particle starts with one
    family_ending = ""  # of a surname in the plural
    family_articles: frozenset[str] = frozenset()  # where a genitive has that ending too
    capital_nouns = False  # so a capital does not show a name
    narrator = "the narrator"  # the name of one who has no other
    article = ""  # of a name that needs one, as "the Hatter" does

    def honorific(self, token: Token) -> Honorific | None:
        """What a word means before a name."""
        return self.honorifics.get(token.lower.rstrip("."))

    def is_pet_name(self, pet: str, name: str) -> bool:
        """By the list, or by an ending: *Evie*, *Gretchen*. Both are in lower case."""
        if name in self.nicknames.get(pet, ()):
            return True
        for ending in self.pet_endings:
            stem = pet.removesuffix(ending)
            if stem != pet and pet != name and len(stem) > 1:
                stem = stem.translate(_WITHOUT_UMLAUT) if not name.startswith(stem) else stem
                stem = stem[:-1] if stem[-1] == stem[-2] and not name.startswith(stem) else stem
                return name.startswith(stem) and len(stem) + len(ending) > 3
        return False

    def sex_by_article(self, head: Token) -> int:
        """The sex that the article of a name shows."""
        return HUMAN
