"""Find the headings of plain text, and the chapters of any text."""

from __future__ import annotations

import functools
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from congruo.coref.lang.base import Language
from congruo.document import Block, Chapter, Word, word_range

PART, CHAPTER, SECTION = 1, 2, 3  # the levels of headings in plain text
LONGEST_HEADING = 40  # words
_LONGEST_SECTION_TITLE = 10
_ROMAN = r"(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_NUMERAL = re.compile(rf"[-–—\s]*(?:(\d{{1,3}})|({_ROMAN}))(?:[-–—.)\s]*$|\.\s+(\S.*))", re.I)
_ROMAN_VALUES = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}


@functools.cache
def _heading_pattern(language: Language) -> re.Pattern[str]:
    writing = language.writing
    number = rf"(?:(?:{writing.article}) )?(?:\d{{1,3}}|{_ROMAN}|{writing.numbers})\b\.?"

    def numbered(nouns: str) -> str:
        return rf"(?:{nouns}) {number}|{number} (?:{nouns})\b"

    chapter = rf"{numbered(writing.chapters)}|(?:{writing.unnumbered})(?=\.?$|:)"
    return re.compile(
        rf"(?:(?P<chapter>{chapter})|(?P<part>{numbered(writing.parts)}))(?P<title>.*)", re.I
    )


def division_level(title: str, language: Language) -> int:
    """PART for "Book Two", CHAPTER for "Erstes Kapitel: Die Reise", else 0."""
    found = _heading_pattern(language).fullmatch(title)
    if not found:
        return 0
    rest = found["title"]
    set_off = title.removesuffix(rest).endswith(".") or re.match(r"\s*[-–—.:(]", rest)
    if rest and not set_off and (not rest.strip()[:1].isupper() or _is_sentence(rest)):
        return 0  # "Chapter 3 shows why."
    return CHAPTER if found["chapter"] else PART


def _is_sentence(text: str) -> bool:
    return text.endswith((".", ",", ";", ":")) and any(
        len(w) > 4 and w.islower() for w in text.split()
    )


def find_headings(blocks: list[Block], titles: dict[int, str], language: Language) -> list[Block]:
    """Turn the paragraphs of plain text that are headings into headings.

    `titles` has the text of each short block, by its number.
    """
    levels = {k: level for k, title in titles.items() if (level := division_level(title, language))}
    numerals = _counted(titles)
    named = sum(
        level == CHAPTER and bool(re.search(r"\s", titles[k])) for k, level in levels.items()
    )
    levels |= dict.fromkeys(numerals, SECTION if named > 1 else CHAPTER)
    for number, title in titles.items():
        size, after = len(blocks[number].words), blocks[number + 1 : number + 2]
        bare = title[-1].isalnum() and not title[0].islower() and size <= _LONGEST_SECTION_TITLE
        if bare and blocks[number].kind == "paragraph" and after and len(after[0].words) > 2 * size:
            levels.setdefault(number, SECTION)
    return [
        block._replace(kind="heading", level=levels[k]) if k in levels else block
        for k, block in enumerate(blocks)
    ]


def _counted(titles: dict[int, str]) -> set[int]:
    """The blocks such as "II." or "3. THE STORM" that count up, with text between them."""
    values = {}
    for number, title in titles.items():
        if found := _NUMERAL.fullmatch(title):
            arabic, roman, name = found.groups()
            if not name or name.isupper() or (roman and not _is_sentence(name)):
                values[number] = int(arabic) if arabic else _roman_value(roman)
    steps = [(a, b) for a, b in pairwise(values) if values[b] == values[a] + 1 and b > a + 1]
    return {number for step in steps for number in step}


def _roman_value(numeral: str) -> int:
    values = [_ROMAN_VALUES.get(letter, 1) for letter in numeral.lower()]
    return sum(-a if a < b else a for a, b in pairwise([*values, 0]))


def find_chapters(
    blocks: list[Block], titles: dict[int, str], language: Language, marked_up: bool
) -> list[Chapter]:
    """A chapter runs from its heading to the next one that is as high, and holds some text."""
    headings = {k: block.level for k, block in enumerate(blocks) if block.kind == "heading"}
    if marked_up:
        named = (k for k in headings if division_level(titles.get(k, ""), language) == CHAPTER)
        counts = Counter(map(headings.__getitem__, named))
        counts = counts if counts.total() > 1 else Counter(headings.values())
        level = min(
            (level for level in counts if counts[level] > 1), default=min(counts, default=0)
        )
    else:
        level = CHAPTER if CHAPTER in headings.values() else PART
    cuts = [number for number in headings if headings[number] <= level]
    chapters = []
    for first, stop in pairwise([*cuts, len(blocks)]):
        inside = [block for block in blocks[first:stop] if block.words or block.kind == "code"]
        ends_contents = all(headings.get(first - back) == level for back in (1, 2))
        repeated = ends_contents and any(
            titles.get(k) == titles.get(first) for k in cuts if k > first
        )
        has_text = any(block.kind != "heading" for block in inside)
        if headings[first] == level and has_text and not repeated:
            title = titles.get(first, "")
            subtitled = not marked_up and headings.get(first + 1) == SECTION
            if subtitled and not _NUMERAL.fullmatch(titles[first + 1]):
                title += " " + titles[first + 1]
            chapters.append(Chapter(title, blocks[first].start, inside[-1].end))
    return chapters


def with_words(blocks: Sequence[Block], words: Sequence[Word]) -> list[Block]:
    """The blocks with their words. Prose that has none, such as a lone note mark, is "other"."""
    placed = []
    for kind, start, end, _, level in blocks:
        inside = word_range(words, start, end)
        is_empty = not inside and kind != "code"
        placed.append(
            Block("other", start, end, inside)
            if is_empty
            else Block(kind, start, end, inside, level)
        )
    return placed
