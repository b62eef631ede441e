"""Everything that is known about a document before any model sees it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from congruo.coref.lang.base import Language
from congruo.coref.lexicon import Lexicon
from congruo.coref.markables import Markable, find_markables, outermost
from congruo.coref.parsing import Parse
from congruo.coref.syntax import Token
from congruo.coref.voices import Label, Voice, find_labels, find_voices


@dataclass
class Analysis:
    """A parsed document with its markables and voices."""

    language: Language
    lexicon: Lexicon
    parse: Parse
    markables: list[Markable]
    labels: list[Label]
    voices: list[Voice]
    spoken: list[int]  # each word's voice

    @cached_property
    def by_head(self) -> dict[Token | None, Markable]:
        """The outermost markable of each head word."""
        return outermost(self.markables)


def analyse(parse: Parse, language: Language, lexicon: Lexicon) -> Analysis:
    """Look up the words, then find markables and voices."""
    rows: dict[str, int] = {}
    for token in parse.tokens:
        if token.form not in rows:
            rows[token.form] = lexicon.row(token.form, language.compounds)
        token.row = rows[token.form]
    labels = find_labels(parse.tokens, language, lexicon)
    heads = {label.head.index for label in labels}
    markables = find_markables(parse.tokens, language, lexicon, heads)
    voices, spoken = find_voices(parse, labels, markables, language)
    return Analysis(language, lexicon, parse, markables, labels, voices, spoken)
