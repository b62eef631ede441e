"""How a language is written down: its chapter headings, hyphens, capitals and formulas."""

from __future__ import annotations

from typing import NamedTuple


class Writing(NamedTuple):
    """The patterns are regular expressions for lower case."""

    chapters: str  # the words for a chapter
    parts: str  # those for a group of chapters
    unnumbered: str  # headings of chapters that have no number
    numbers: str  # numbers in words, cardinal or ordinal
    article: str  # as in "Chapter the First"
    after_open_hyphen: frozenset[str]  # "pre- and post-war"
    before_hyphen: frozenset[str]  # first parts of words that mostly keep their hyphen
    capital_nouns: bool  # all nouns have a capital, and the parser's words are in frequency order
    spellings: dict[str, str]  # words with capitals that no tag gives away
    acronyms: frozenset[str]  # in capitals if they are names
    no_abbreviations: frozenset[str]  # the tokenizer takes them for such, if they have a capital
    polite_forms: frozenset[str]  # they have a capital in a text with one of the `salutations`
    salutations: frozenset[str]
    no_names: frozenset[str]  # the name recogniser's labels for what has no capital
    lost_in_capitals: dict[str, str]  # what a spelling in capitals may stand for
    closings: str  # they end a letter, before the writer's name
