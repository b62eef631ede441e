"""Find the markables that a user means."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import TypeAlias

from congruo.coref.lang.people import GENITIVE_MARK
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markable import Markable
from congruo.document import Mention, word_range
from congruo.errors import CongruoError

# A mention, its offsets, one offset inside its head word, or its words: "she", "she#2".
Reference: TypeAlias = Mention | tuple[int, int] | int | str


def plain(phrase: str) -> str:
    """A phrase without regard to case, spacing, punctuation and a final 's."""
    phrase = GENITIVE_MARK.sub("", unicodedata.normalize("NFC", phrase).casefold().strip())
    return " ".join(re.findall(r"\w+", phrase))


class Lookup:
    """An index of a document's markables by place and by wording."""

    def __init__(self, text: str, analysis: Analysis) -> None:
        self._text, self._analysis = text, analysis

    @cached_property
    def _by_wording(self) -> dict[str, list[Markable]]:
        index = defaultdict(list)
        for markable in self._analysis.markables:
            for wording in set(map(plain, self._wordings(markable))):
                index[wording].append(markable)
        return dict(index)

    def _wordings(self, markable: Markable) -> Iterator[str]:
        """The phrase, the phrase without its article, and the name in it."""
        tokens, head = self._analysis.parse.tokens, markable.head
        language = self._analysis.language
        phrase = tokens[markable.left : markable.right + 1]
        options = [
            phrase,
            phrase[phrase[0].rel == "det" or phrase[0].tag in language.tags.possessives :],
        ]
        if markable.kind == "name":
            parts = [head, *(c for c in head.children if c.rel in ("name", "compound"))]
            parts.sort(key=lambda part: part.index)
            titles = language.people.titles
            options.append([p for p in parts if p.pos == "PROPN" or p.lower in titles])
        for words in filter(None, options):
            yield (wording := " ".join(token.form for token in words))
            if markable.role == "poss" and markable.kind == "name":
                yield wording.removesuffix(language.genitive_ending)  # Annas

    def worded(self, phrase: str) -> list[Markable]:
        """All markables with these words."""
        return self._by_wording.get(plain(phrase), [])

    def find(self, reference: Reference) -> list[Markable]:
        """The markable at a place, or all with a wording."""
        if isinstance(reference, str):
            numbered = re.fullmatch(r"(.+)#([1-9]\d{0,8})", reference)
            found = self.worded(numbered[1] if numbered else reference)
            if found := found[int(numbered[2]) - 1 :][:1] if numbered else found:
                return found
            raise CongruoError(f"No noun phrase or pronoun in the text reads {reference!r}.")
        start, end = offsets(reference)
        words = word_range(self._analysis.parse.words, start, end)
        headed = [m for k in words for m in self._by_head.get(k, ())]
        if not headed or not 0 <= start < end <= len(self._text):
            there = repr(self._text[start:end][:60]) if 0 <= start < len(self._text) else "no text"
            raise CongruoError(f"At {start}:{end} there is {there}, no noun phrase or pronoun.")
        return [min(headed, key=lambda m: _misfit(m, words, self._analysis))]

    @cached_property
    def _by_head(self) -> dict[int, list[Markable]]:
        index = defaultdict(list)
        for markable in self._analysis.markables:
            for part in (markable.head, *(c for c in markable.head.children if c.rel == "name")):
                index[part.index].append(markable)
        return dict(index)


def offsets(reference: Reference) -> tuple[int, int]:
    """The stretch of text that a reference by place points to."""
    match reference:
        case Mention(start=start, end=end) | (int(start), int(end)):
            return start, end
        case int(start):
            return start, start + 1
    raise CongruoError(f"{reference!r} is no mention, pair of offsets, offset or phrase.")


def _misfit(markable: Markable, words: range, analysis: Analysis) -> tuple[bool, bool, int]:
    above, given = markable.head.head, analysis.given or {}
    distance = abs(markable.left - words[0]) + abs(markable.right - words[-1])
    exact = given.get(markable) == (words[0], words[-1])
    return not exact, above is not None and above.index in words, distance
