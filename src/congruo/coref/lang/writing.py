"""How a language is written down: its chapter headings, hyphens, capitals and formulas."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

_NEVER = "(?!)"
_NONE: frozenset[str] = frozenset()
_EMPTY: Mapping[str, str] = MappingProxyType({})


class Writing(NamedTuple):
    """The patterns are regular expressions for lower case."""

    chapters: str = _NEVER  # the words for a chapter
    parts: str = _NEVER  # those for a group of chapters
    unnumbered: str = _NEVER  # headings of chapters that have no number
    numbers: str = _NEVER  # numbers in words, cardinal or ordinal
    article: str = _NEVER  # as in "Chapter the First"
    after_open_hyphen: frozenset[str] = _NONE  # "pre- and post-war"
    before_hyphen: frozenset[str] = _NONE  # first parts of words that mostly keep their hyphen
    # All nouns have a capital, and the parser's words are in frequency order.
    capital_nouns: bool = False
    spellings: Mapping[str, str] = _EMPTY  # words with capitals that no tag gives away
    acronyms: frozenset[str] = _NONE  # in capitals if they are names
    no_abbreviations: frozenset[str] = _NONE  # the tokenizer takes them for such, with a capital
    polite_forms: frozenset[str] = _NONE  # they have a capital in a text with a salutation
    salutations: frozenset[str] = _NONE
    no_names: frozenset[str] = _NONE  # the name recogniser's labels for what has no capital
    lost_in_capitals: Mapping[str, str] = _EMPTY  # what a spelling in capitals may stand for
    closings: str = _NEVER  # they end a letter, before the writer's name
