"""Cut raw text into words and paragraphs, so that its spacing does not sway the parser."""

from __future__ import annotations

import functools
import re
import unicodedata
from itertools import pairwise

from congruo.coref.parsing.pipelines import load_pipeline
from congruo.document import Word

LINE, PARAGRAPH = 1, 2
_INVISIBLE = "\u00ad\u200b\u200c\u200e\u200f\u2060\ufeff"
_PLAIN = str.maketrans({"’": "'", **dict.fromkeys(_INVISIBLE)})
# The tokenizer's time grows with the square of an unbroken run, so long runs are cut.
_RUN = re.compile(r"[^\s\u200b\ufeff\x00-\x1f\x7f]{1,200}")
# Dashes, double quotation marks and opaque words stand alone, with or without spaces around them.
_APART = re.compile(r"""(-{2,}|[—―⸺]+|(?<!\d)–|–(?!\d)|["“”„«»‹›\ufffc])""")
_LINE_END = re.compile(r"\r\n|[\n\r\x0b\x85\u2028]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_TREEBANK = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "/.": ".", "/?": "?"}
_WRAP_WIDTH = 120


def normal_form(form: str) -> str:
    """A word as the parser knows it: composed letters, plain apostrophes, nothing invisible."""
    if form.isascii():
        return _TREEBANK.get(form, form)
    plain = form if len(form) == 1 else form.translate(_PLAIN) or form
    return unicodedata.normalize("NFC", _SURROGATE.sub("\ufffd", plain))


@functools.lru_cache(50_000)
def _lengths(chunk: str, pipeline: str) -> tuple[int, ...]:
    tokenizer, lengths = load_pipeline(pipeline).tokenizer, list[int]()
    for number, part in enumerate(_APART.split(_SURROGATE.sub("\ufffd", chunk))):
        lengths += [len(part)] if number % 2 else map(len, tokenizer(part))
    return tuple(lengths)


def split_words(text: str, pipeline: str) -> list[Word]:
    """Tokenise. White space is never a word."""
    words = []
    for run in _RUN.finditer(text):
        start = run.start()
        for length in _lengths(run[0], pipeline):
            words.append(Word(start, start + length, text[start : start + length]))
            start += length
    return words


def find_breaks(text: str, words: list[Word]) -> dict[int, int]:
    """Of words that came with the text, map each that opens a line to LINE or PARAGRAPH.

    A blank line ends a paragraph. So does a single line break beside a line too long to have been
    wrapped, unless the next line goes on in lower case.
    """
    newlines = {}
    for index, (before, word) in enumerate(pairwise(words), 1):
        if (gap := text[before.end : word.start]) not in ("", " "):
            count = len(_LINE_END.findall(gap)) + 2 * ("\f" in gap or "\u2029" in gap)
            if count:
                newlines[index] = count
    starts = [0, *newlines, len(words)]
    widths = [sum(len(word.form) + 1 for word in words[a:b]) for a, b in pairwise(starts)]
    breaks = {0: PARAGRAPH}
    for line, (index, count) in enumerate(newlines.items()):
        unwrapped = max(widths[line : line + 2]) > _WRAP_WIDTH and not words[index].form.islower()
        breaks[index] = PARAGRAPH if count > 1 or unwrapped else LINE
    return breaks
