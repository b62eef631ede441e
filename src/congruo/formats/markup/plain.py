"""The prose of plain text: its paragraphs and lists, without mail quote marks and bullets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from congruo.formats.gutenberg import find_body
from congruo.formats.markup.builder import Builder
from congruo.formats.markup.prose import BREAK, WRAP, Piece, Prose
from congruo.formats.markup.wrapping import Span, ends_sentence, find_wraps

_LINE = re.compile(r"([^\n\r\x0b\x85\u2028\u2029\f]*)(\r\n|.|\Z)", re.S)
_QUOTED = re.compile(r"\ufeff?[ \t]*+(?:>[ \t]*+)*+\s*")
_QUOTED_WITH_SPACE = re.compile(r"\ufeff?[ \t]*+(?:>++(?:[ \t]++|$))*+\s*")
_BULLET = re.compile(r"[•◦▪‣●*+][ \t]+(?=\S)")
_ENUMERATOR = re.compile(r"(?:-|\d{1,2}[.)]|\(?[a-z]\)|\(\d{1,2}\))[ \t]+(?=\S)")
_RULE = re.compile(r"(?:[-=*_~#+•·][ \t]*+){3,}+")
_FENCE = re.compile(r"^ {0,3}```[^`\n]*$", re.M)
_STATEMENT = re.compile(
    r"""[a-z_][\w.]{0,60}+(?:\[[^\]]{0,40}\])?(?:\ [a-z_]\w{0,40}+)?\ ?[-+:]?=\ ?[^\s=].*  # x = 1
    |(?:[a-z]{2,8}\ )?[a-z_][\w.]{0,60}+\((?![a-z]{1,2}\)$).*\)[;:]?  # save(row)
    |(?:for\ [\w,\ ]{1,40}\ in|if|while|with\ \S+\ as)\ [^\s]{1,80}:
    |import\ [\w.]+|from\ [\w.]+\ import\ .+|.*\{|\}[;)]*""",
    re.X,
)
_LONGEST_WRAPPED = 120  # a longer line that does not run on is a paragraph


class _Line(NamedTuple):
    margin: int  # where it starts, before indentation and quote marks
    start: int
    end: int
    depth: int  # how many quote marks it has

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def indent(self) -> int:
        return self.start - self.margin


def render(source: str) -> Prose:
    """Read plain text. Code is no prose, nor are Project Gutenberg's header and licence."""
    builder, (start, end) = Builder(), find_body(source)
    if start:
        builder.element("other", 0, start)
    fences = list(_FENCE.finditer(source, start, end)) if "```" in source else []
    code = [(a.start(), b.end()) for a, b in zip(fences[::2], fences[1::2], strict=False)]
    edges = [start, *(edge for span in code for edge in span), end]
    stretches = [list(_runs(source, a, b)) for a, b in zip(edges[::2], edges[1::2], strict=True)]
    wraps = find_wraps(source, ([line.span for line in run] for runs in stretches for run in runs))
    for number, runs in enumerate(stretches):
        if number:
            builder.element("code", *code[number - 1])
        for run in runs:
            _add_run(builder, source, run, wraps)
    if end < len(source):
        builder.element("other", end, len(source))
    return builder.finish(len(source))


def _runs(source: str, start: int, end: int) -> Iterator[list[_Line]]:
    """Runs of lines between blank ones, each quoted to one depth. A rule is a run of its own."""
    quoted = _QUOTED_WITH_SPACE if "<<" in source else _QUOTED  # >>Speech<< is not quoted mail
    run: list[_Line] = []
    for found in _LINE.finditer(source, start, end):
        margin, stop = found.start(), found.start() + len(found[1].rstrip())
        marks = quoted.match(source, margin, stop)
        assert marks is not None
        line = _Line(margin, marks.end(), stop, marks[0].count(">"))
        is_rule = _RULE.fullmatch(source, *line.span)
        if run and (line.start == stop or is_rule or line.depth != run[0].depth):
            yield run
            run = []
        if line.start < stop:
            run.append(line)
        if run and (is_rule or found[2] in ("\f", "\u2029", "")):
            yield run
            run = []


def _add_run(builder: Builder, source: str, run: list[_Line], wraps: set[Span]) -> None:
    if _RULE.fullmatch(source, *run[0].span):
        builder.element("other", run[0].margin, run[0].end)
        return
    if _is_code(source, run):
        builder.element("code", run[0].margin, run[-1].end)
        return
    marks = [_BULLET.match(source, *x.span) or _ENUMERATOR.match(source, *x.span) for x in run]
    listed = _items(source, run, marks, wraps)
    item: _Line | None = None
    for number, line in enumerate(run):
        before, mark = run[number - 1], marks[number] if number in listed else None
        hangs = item is not None and line.indent > item.indent
        if number == 0 or mark or (not hangs and _parts_paragraphs(source, before, line, wraps)):
            item = line if mark else None
            builder.close("block", before.end, before.end)
            builder.open("block", "item" if mark else "paragraph", line.margin)
        else:
            builder.text(Piece(WRAP if before.span in wraps else BREAK, before.end, line.start))
        start = mark.end() if mark and _BULLET.match(mark[0] + ".") else line.start
        builder.text(Piece(source[start : line.end], start, line.end))
    builder.close("block", run[-1].end, run[-1].end)


def _is_code(source: str, run: list[_Line]) -> bool:
    """Whether at least half of the lines are statements of a program, and none ends a sentence."""
    if any(source[line.end - 1] in ".!?" for line in run):
        return False
    return 2 * sum(bool(_STATEMENT.fullmatch(source, *line.span)) for line in run) >= len(run)


def _items(
    source: str, run: list[_Line], marks: list[re.Match[str] | None], wraps: set[Span]
) -> set[int]:
    """The lines that open list items. A dash or a date can open a wrapped line by chance."""
    items: set[int] = set()
    shapes = set()
    for number, mark in enumerate(marks):
        if mark:
            shape, before = re.sub(r"\w+|\s+", "0", mark[0]), run[number - 1].span
            introduced = number == 0 or before not in wraps or source[before[1] - 1] == ":"
            if introduced or shape in shapes:
                items.add(number)
                shapes.add(shape)
    return items


def _parts_paragraphs(source: str, before: _Line, line: _Line, wraps: set[Span]) -> bool:
    """Whether a single line end ends a paragraph."""
    if source[line.start].islower():
        return False
    ended = ends_sentence(source, before.span)
    if before.span in wraps:  # but a first line may be indented
        return ended and line.indent > before.indent and line.span in wraps
    long = max(before.end - before.start, line.end - line.start) > _LONGEST_WRAPPED
    return long or (ended and bool(wraps)) or line.span in wraps
