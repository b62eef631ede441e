"""From a document's text to its words, blocks and chapters, before anything is parsed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

from congruo.coref.lang.base import Language
from congruo.coref.parsing import structure
from congruo.coref.parsing.segmentation import LINE, PARAGRAPH, find_breaks, split_words
from congruo.coref.parsing.tidying import tidy
from congruo.coref.parsing.vocabulary import for_tokenizer
from congruo.document import Block, Chapter, Document, Word, word_range
from congruo.errors import CongruoError
from congruo.formats.markup import render
from congruo.formats.markup.prose import BREAK, OPAQUE, Prose


@dataclass
class Layout:
    """A document's words, and how they stand on the page. The sets and keys index `words`."""

    words: list[Word]
    spaced: list[bool]  # whether a space comes before each word
    breaks: dict[int, int]  # LINE or PARAGRAPH, for the words that open one
    blocks: list[Block]
    chapters: list[Chapter]
    wraps: set[int] = field(default_factory=set)  # they open a line only because the last was full
    opaque: set[int] = field(default_factory=set)
    fixed: set[int] = field(default_factory=set)  # they cannot be replaced


def read(document: Document, language: Language) -> Layout:
    """The layout of a document's prose, or of the words that it brings."""
    if document.words and document.markup is None:
        return of_words(document, document.words, language)
    prose = render(document.text, document.markup, document.id or "the text")
    layout = _of_prose(document, tidy(prose, document.markup, language), language)
    if document.words and document.words != layout.words:
        raise CongruoError("A document with markup cannot bring words of its own.")
    return layout


def of_words(document: Document, words: list[Word], language: Language) -> Layout:
    """The layout of a text that is already cut into words."""
    breaks = find_breaks(document.text, words) if words else {}
    spaced = [True, *(word.start > before.end for before, word in pairwise(words))][: len(words)]
    firsts = [index for index, kind in breaks.items() if kind == PARAGRAPH]
    paragraphs = [
        Block("paragraph", words[first].start, words[stop - 1].end)
        for first, stop in pairwise([*firsts, len(words)])
    ]

    def between(start: int, end: int) -> str:
        return " ".join(document.text[start:end].split())

    blocks, chapters = _structure(document, words, paragraphs, [], between, language)
    return Layout(words, spaced, breaks, blocks, chapters)


def _of_prose(document: Document, prose: Prose, language: Language) -> Layout:
    found = split_words(for_tokenizer(prose.text, language), language.pipeline)
    starts = prose.starts[[word.start for word in found]].tolist()
    ends = prose.ends[[word.end - 1 for word in found]].tolist()
    words = list(map(Word, starts, ends, (prose.text[a:b] for a, b, _ in found)))
    opaque, fixed = set(), set()
    for index, (start, end, form) in enumerate(words):
        if form == OPAQUE and start in prose.opaque:
            words[index] = Word(start, end, prose.opaque[start])
            opaque.add(index)
        elif end - start != len(form) and _is_interrupted(found[index], prose):
            fixed.add(index)
    fixed.update(opaque, *(word_range(words, start, end) for start, end in prose.fixed))

    gaps = [" ", *(prose.text[before.end : word.start] for before, word in pairwise(found))]
    odd = {index: gap for index, gap in enumerate(gaps) if gap not in ("", " ")}
    breaks = {index: LINE for index, gap in odd.items() if BREAK in gap}
    blocks = prose.blocks
    if document.markup is None:
        blocks = _with_headings_apart(blocks, words, sorted(breaks), prose, language)
    blocks, chapters = _structure(document, words, blocks, prose.chapters, prose.between, language)
    breaks |= {block.words.start: PARAGRAPH for block in blocks if block.words}
    wraps = {index for index, gap in odd.items() if "\n" in gap} - breaks.keys()
    spaced = list(map(bool, gaps))[: len(words)]
    return Layout(
        words, spaced, dict(sorted(breaks.items())), blocks, chapters, wraps, opaque, fixed
    )


def _is_interrupted(word: Word, prose: Prose) -> bool:
    """Whether something that is no prose lies inside a word of the prose."""
    start, end, _ = word
    return bool((prose.starts[start + 1 : end] > prose.ends[start : end - 1]).any())


def _with_headings_apart(
    blocks: list[Block], words: list[Word], lines: list[int], prose: Prose, language: Language
) -> list[Block]:
    """Cut a paragraph around a line that is a chapter's heading."""
    if not lines:
        return blocks
    apart, opens_line = [], set(lines)
    for block in blocks:
        inside = word_range(words, block.start, block.end)
        firsts = [inside.start, *(k for k in inside[1:] if k in opens_line), inside.stop]
        cuts: set[int] = set()
        for first, stop in pairwise(firsts if len(firsts) > 2 else ()):
            title = prose.between(words[first].start, words[stop - 1].end)
            is_short = stop - first <= structure.LONGEST_HEADING
            if is_short and structure.division_level(title, language):
                cuts.update((first, stop))
        inner = sorted(cuts - {inside.start, inside.stop})
        starts = [block.start, *(words[k].start for k in inner)]
        ends = [*(words[k - 1].end for k in inner), block.end]
        apart += [block._replace(start=a, end=b) for a, b in zip(starts, ends, strict=True)]
    return apart


def _structure(
    document: Document,
    words: list[Word],
    blocks: list[Block],
    chapters: list[Chapter],
    between: Callable[[int, int], str],
    language: Language,
) -> tuple[list[Block], list[Chapter]]:
    """The document's own blocks and chapters stand, then those of the markup."""
    blocks = structure.with_words(document.blocks or blocks, words)
    titles = {
        number: title
        for number, block in enumerate(blocks)
        if block.kind == "heading" or 0 < len(block.words) <= structure.LONGEST_HEADING
        if (title := between(block.start, block.end))
    }
    marked_up = bool(document.markup) or any(block.kind == "heading" for block in blocks)
    if not marked_up:
        blocks = structure.find_headings(blocks, titles, language)
    chapters = (
        document.chapters
        or chapters
        or structure.find_chapters(blocks, titles, language, marked_up)
    )
    return blocks, [c._replace(words=word_range(words, c.start, c.end)) for c in chapters]
