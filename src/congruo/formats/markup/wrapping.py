"""Tell the line ends that a margin forced from those that the writer meant."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

Span = tuple[int, int]

_ENDS_SENTENCE = re.compile(r"""[.!?:…][\s"'“”‘’«»‹›)\]*_]*(?:\[\d+\]\s*)*$""")
_LABEL = re.compile(
    r"[\W\d]{0,25}(?:[AaPp][Mm]\W{1,3})?(?:[^\W\d][\w.'-]{0,20} ?){1,3}[*_]{0,2}:[*_]{0,2}\s"
)
_FIRST_WORD = re.compile(r"[\s>]*(\S{0,100})")
_FULL = 0.8  # of the margin; lines set in a proportional font differ this much in length
_NARROWEST = 18


def ends_sentence(text: str, line: Span) -> bool:
    """Whether a line ends in a full stop or the like."""
    return bool(_ENDS_SENTENCE.search(text, max(line[0], line[1] - 20), line[1]))


def find_wraps(text: str, paragraphs: Iterable[Sequence[Span]]) -> set[Span]:
    """The lines that run on into the next, given each run of lines between blank ones.

    A text is wrapped if its full lines mostly stop in the middle of a sentence. Then every full
    line runs on. In any text, a long line does if its sentence goes on in lower case.
    """
    pairs = [pair for lines in paragraphs for pair in pairwise(lines)]
    if not pairs:
        return set()
    labelled = {after for _, after in pairs if _LABEL.match(text, *after)}
    if len(labelled) * 5 > len(pairs):  # a chat, or the head of a mail
        pairs = [(line, after) for line, after in pairs if after not in labelled]
    widths = sorted(end - start for (start, end), _ in pairs) or [0]
    margin = max(widths[len(widths) * 9 // 10] * _FULL, _NARROWEST)
    full, open_ended, continued = set(), set(), set()
    for line, after in pairs:
        word = _FIRST_WORD.findall(text, after[0], min(after[1], after[0] + 120))[0]
        needed = line[1] - line[0] + 1 + len(word)
        if needed > margin:
            full.add(line)
        if not ends_sentence(text, line):
            open_ended.add(line)
            if word[:1].islower() and needed > 2 * _NARROWEST:
                continued.add(line)
    evidence = full & open_ended
    wrapped = len(evidence) * 2 >= len(full) and (len(evidence) > 2 or margin > 2 * _NARROWEST)
    return continued | full if wrapped else continued
