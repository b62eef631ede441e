"""Rendered text that remembers its source."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from congruo.document import Block, Chapter

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

WRAP = "\n"  # a line end that means no more than a space
BREAK = "\u2028"  # a line end that the writer meant
BOUNDARY = "\u2029"  # between blocks
OPAQUE = "\ufffc"  # stands for a piece of inline code or a URL


class Piece(NamedTuple):
    """Text, and the stretch that it stands for: letter by letter if their lengths are equal."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Prose:
    """Text without markup. Its character `i` comes from `source[starts[i]:ends[i]]`.

    All other offsets are the source's. `opaque` has the text of each `OPAQUE`, by its start.
    No word in a `fixed` stretch may be replaced. `chapters` are those that the markup declares.
    """

    text: str
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    blocks: list[Block] = field(default_factory=list)
    chapters: list[Chapter] = field(default_factory=list)
    opaque: dict[int, str] = field(default_factory=dict)
    fixed: list[tuple[int, int]] = field(default_factory=list)

    @classmethod
    def of(cls, pieces: Sequence[Piece]) -> Prose:
        """Join pieces of a source."""
        import numpy as np  # not earlier, as `congruo --help` lists the formats

        table = np.array([(len(text), a, b) for text, a, b in pieces], np.int64).reshape(-1, 3)
        lengths, starts, ends = table.T
        verbatim = np.repeat(lengths == ends - starts, lengths)
        within = np.arange(len(verbatim)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        firsts = np.repeat(starts, lengths) + within * verbatim
        lasts = np.where(verbatim, firsts + 1, np.repeat(ends, lengths))
        return cls("".join(piece.text for piece in pieces), firsts, lasts)

    def edited(self, edits: Iterable[Piece]) -> Prose:
        """With new text for stretches of `text`, which come in order and do not overlap."""
        pieces, position = [], 0
        for edit in edits:
            pieces += [Piece(self.text[position : edit.start], position, edit.start), edit]
            position = edit.end
        if not pieces:
            return self
        new = Prose.of([*pieces, Piece(self.text[position:], position, len(self.text))])
        starts, ends = self.starts[new.starts], self.ends[new.ends - 1]
        return replace(self, text=new.text, starts=starts, ends=ends)

    def stretch(self, start: int, end: int, opaque: str = "{}") -> str:
        """What a stretch of the source reads as, with its opaque words put into this format."""
        first, stop = self.starts.searchsorted((start, end)).tolist()
        text = self.text[first:stop].replace(BOUNDARY, "\n")
        if OPAQUE not in text:
            return text
        places = zip(text, self.starts[first:stop].tolist(), strict=True)
        return "".join(
            opaque.format(self.opaque.get(place, "")) if letter == OPAQUE else letter
            for letter, place in places
        )

    def between(self, start: int, end: int) -> str:
        """The same on one line."""
        return " ".join(self.stretch(start, end).split())
