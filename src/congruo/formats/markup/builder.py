"""Collect prose and blocks from a stream of elements and text, whatever the markup."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from congruo.document import Block
from congruo.formats.markup.prose import BOUNDARY, BREAK, OPAQUE, Piece, Prose

# What an element can do. The kinds of blocks are roles too.
INLINE = "inline"  # nothing: its text runs on
SILENT = "silent"  # its text is no part of the sentence around it
WORD = "word"  # it is one opaque word
MARKER = "marker"  # it is silent if it reads like a note's number
LINE = "line"  # it stands on a line of its own
QUOTED = "quoted"  # it is shown in quotation marks, unless it has its own
PROSE_BLOCKS = frozenset({"paragraph", "heading", "item", "cell"})
OTHER_BLOCKS = frozenset({"code", "other"})
_HIDING = OTHER_BLOCKS | {SILENT, WORD}
_NOTE_NUMBER = re.compile(r"\s*(?:\[[^\]]{1,30}\]|\(?(?:[\d,–\- ]{1,12}|[a-z]|[^\w\s]{1,3})\)?)\s*")
_MOST_MARKER_PIECES = 12
_OPENING_MARKS = frozenset("\"'“”„‘‚«»‹›")
_DASHES = frozenset("-–—―")


class _Open(NamedTuple):
    name: str
    role: str
    start: int
    pieces: int  # how many there were before it
    kind: str  # of the block that its text falls into
    level: int


class Builder:
    """Blocks are flat: an element inside a block cuts it, and a paragraph in a list is an item."""

    def __init__(self) -> None:
        self._pieces: list[Piece] = []
        self._blocks: list[Block] = []
        self._opaque: dict[int, str] = {}
        self.fixed: list[tuple[int, int]] = []
        self._stack = [_Open("", INLINE, 0, 0, "paragraph", 0)]
        self._open_names: Counter[str] = Counter()
        self._hiding: _Open | None = None
        self._start: int | None = None  # of the block under way
        self._end = 0
        self._has_text = False
        self._unmarked: _Open | None = None  # a quotation whose first text is still to come
        self._marked: list[_Open] = []  # the open ones that were given a mark

    @property
    def parent(self) -> str:
        """The name of the innermost open element."""
        return self._stack[-1].name

    @property
    def in_word(self) -> bool:
        """Whether text would follow the last text with no space between."""
        return self._has_text and not self._pieces[-1].text[-1].isspace()

    @property
    def _follows_mark(self) -> bool:
        return self._has_text and self._pieces[-1].text[-1] in _OPENING_MARKS

    def open(self, name: str, role: str, start: int, level: int = 0) -> None:
        """An element begins at `start`."""
        outer = self._stack[-1]
        role = INLINE if self._hiding else role
        if role in PROSE_BLOCKS or role in OTHER_BLOCKS:
            self._cut()
            self._start, self._unmarked = start, None
        if role == LINE:
            self.text(Piece(BREAK, start, start))
        if self._start is None and not self._hiding and role != SILENT:
            self._start = start
        inherits = role == "paragraph" or role not in PROSE_BLOCKS
        kind, level = (outer.kind, outer.level) if inherits else (role, level)
        self._stack.append(_Open(name, role, start, len(self._pieces), kind, level))
        self._open_names[name] += 1
        if role in _HIDING:
            self._hiding = self._stack[-1]
        elif role == QUOTED and not self._follows_mark:
            self._unmarked = self._stack[-1]

    def close(self, name: str, start: int, end: int) -> None:
        """An end tag, which also ends what is still open inside. A stray one does nothing."""
        if self._open_names[name]:
            while self.parent != name:
                self._pop(start)
            self._pop(end, start)

    def element(self, role: str, start: int, end: int, text: str = "") -> None:
        """A whole element."""
        self.open("", role, start)
        self.text(Piece(text, start, end))
        self._pop(end)

    def text(self, piece: Piece) -> None:
        """Text in the innermost open element."""
        if not piece.text or (self._hiding and self._hiding.role != WORD):
            return
        if self._unmarked and not self._hiding and not piece.text.isspace():
            self._open_quotation(self._unmarked, piece)
        self._pieces.append(piece)
        if not self._hiding and not piece.text.isspace():
            spaces = len(piece.text) - len(piece.text.lstrip())
            if self._start is None:
                self._start = min(piece.start + spaces, piece.end - 1)
            self._end = max(piece.start + 1, piece.end - len(piece.text) + len(piece.text.rstrip()))
            self._has_text = True

    def join(self) -> None:
        """Take back the white space after the last word, which is to go on."""
        while self._has_text and not self._hiding and not self.in_word:
            text, start, _ = self._pieces.pop()
            if text := text.rstrip():
                self._pieces.append(Piece(text, start, start + len(text)))

    def finish(self, end: int) -> Prose:
        """The prose of a source of this length."""
        while len(self._stack) > 1:
            self._pop(end)
        self._cut()
        prose = Prose.of(self._pieces)
        return replace(prose, blocks=self._blocks, opaque=self._opaque, fixed=self.fixed)

    def _open_quotation(self, element: _Open, first: Piece) -> None:
        """The mark stands for the start tag."""
        self._unmarked = None
        blank = all(piece.text.isspace() for piece in self._pieces[element.pieces :])
        if blank and first.text.lstrip()[0] not in _OPENING_MARKS | _DASHES:
            self._take_back(element)
            self._mark("“", element.start, first.start)
            self._marked.append(element)

    def _mark(self, mark: str, start: int, end: int) -> None:
        self.text(Piece(mark, start, end))
        self.fixed.append((start, end))

    def _pop(self, end: int, start: int | None = None) -> None:
        """`start` is that of the end tag, if there is one."""
        element = self._stack[-1]
        if element is self._unmarked:
            self._unmarked = None
        if self._marked and element is self._marked[-1]:
            self._marked.pop()
            if start is not None and start < end and self._has_text:
                self._mark("”", start, end)
        if element is self._hiding:
            self._hiding = None
        if element.role == WORD:
            if text := " ".join(self._take_back(element).split()):
                self._opaque[element.start] = text
                self.text(Piece(OPAQUE, element.start, end))
        elif element.role == MARKER and self._is_note_number(element):
            self._take_back(element)
        elif element.role == LINE:
            self.text(Piece(BREAK, end, end))
        if self._has_text and not self._hiding:
            self._end = end
        if element.role in OTHER_BLOCKS:
            self._blocks.append(Block(element.role, element.start, end))
        if element.role in PROSE_BLOCKS or element.role in OTHER_BLOCKS:
            self._cut()
            self._start = None
        self._open_names[self._stack.pop().name] -= 1

    def _is_note_number(self, element: _Open) -> bool:
        if not 0 < element.pieces < len(self._pieces) <= element.pieces + _MOST_MARKER_PIECES:
            return False
        text = "".join(piece.text for piece in self._pieces[element.pieces :])
        return bool(_NOTE_NUMBER.fullmatch(text)) and OPAQUE not in text and BOUNDARY not in text

    def _take_back(self, element: _Open) -> str:
        text = "".join(piece.text for piece in self._pieces[element.pieces :])
        del self._pieces[element.pieces :]
        return text

    def _cut(self) -> None:
        if self._has_text and self._start is not None:
            inner = self._stack[-1]
            self._blocks.append(Block(inner.kind, self._start, self._end, level=inner.level))
            last = max(self._end, self._pieces[-1].end if self._pieces else 0)
            self._pieces.append(Piece(BOUNDARY, last, last))
            self._start, self._has_text = None, False
