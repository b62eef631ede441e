"""CoNLL-U documents with CorefUD annotation. What is read is written back unchanged."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from congruo.errors import InputError
from congruo.files import read_text
from congruo.formats.brackets import STANDARD_HEADER, BracketReader, Span

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
Row = list[str]
_ROW_ID = re.compile(r"[0-9]+([-.][0-9]+)?")
_COMMENT = re.compile(r"#\s*([^=]*?)\s*(?:=\s*(.*?)\s*)?")
_ROW_LINE = re.compile(r"1(-\d+)?(\t[^\t]*){7}|0\.1\t|1( +\S+){6} +(_|[a-z:]+) +(_|\d\S+) +\S+\s*$")


def split_comment(line: str) -> tuple[str, str]:
    """The key and value of a comment line."""
    found = _COMMENT.fullmatch(line)
    return (found[1], found[2] or "") if found else ("", "")


def misc_value(row: Row, key: str) -> str | None:
    """The value of one attribute in a row's MISC column."""
    if key in row[MISC]:
        for item in row[MISC].split("|"):
            name, _, value = item.partition("=")
            if name == key:
                return value
    return None


@dataclass
class Block:
    """A sentence as it stands in the file: comments, then words, empty nodes and token ranges."""

    comments: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    lines: list[int] = field(default_factory=list, compare=False)  # of the rows

    def comment(self, *keys: str) -> str | None:
        """The value of the first comment with one of these keys."""
        return next((v for k, v in map(split_comment, self.comments) if k in keys), None)

    @property
    def nodes(self) -> list[Row]:
        """The rows that can be part of a mention: words and empty nodes."""
        return [row for row in self.rows if "-" not in row[ID]]


@dataclass
class ConlluDocument:
    """One document. `spans` are its mentions, read from the `Entity` attributes in `blocks`."""

    id: str
    blocks: list[Block]
    header: Sequence[str] = STANDARD_HEADER
    spans: list[Span] = field(default_factory=list)
    source: object = field(default="<document>", compare=False)

    @cached_property
    def nodes(self) -> list[Row]:
        """Words and empty nodes, as mentions count them."""
        return [row for block in self.blocks for row in block.nodes]

    @cached_property
    def word_nodes(self) -> list[int]:
        """For each word, its index in `nodes`."""
        return [index for index, row in enumerate(self.nodes) if "." not in row[ID]]

    def entities(self) -> list[list[Span]]:
        """The mentions, grouped by entity."""
        groups = defaultdict(list)
        for span in self.spans:
            groups[span.entity].append(span)
        return list(groups.values())

    def __str__(self) -> str:
        return "".join(
            "\n".join([*block.comments, *map("\t".join, block.rows)]) + "\n\n"
            for block in self.blocks
        )


def looks_like_conllu(text: str) -> bool:
    """Tell whether the first line that is no comment is the first row of a sentence."""
    found = re.search(r"^(?!#)(\S.*)", text, re.MULTILINE)
    return bool(found and _ROW_LINE.match(found[1]))


def read_conllu(path: str | Path) -> list[ConlluDocument]:
    """Read the documents of a file."""
    return parse_conllu(read_text(path), path)


def parse_conllu(text: str, source: object = "<text>") -> list[ConlluDocument]:
    """Read documents from a string. `source` names it in errors."""
    documents: list[ConlluDocument] = []
    header: Sequence[str] = STANDARD_HEADER
    for block in _blocks(text, source):
        if declared := block.comment("global.Entity"):
            header = tuple(declared.split("-"))
        name = block.comment("newdoc id", "newdoc")
        if name is not None or not documents:
            name = name or Path(str(source)).stem + (f"-{len(documents) + 1}" if documents else "")
            documents.append(ConlluDocument(name, [], header, source=source))
        documents[-1].blocks.append(block)
        documents[-1].header = header
    for document in documents:
        document.spans = _spans(document)
    return documents


def _blocks(text: str, source: object) -> Iterator[Block]:
    block, words, number = Block(), 0, 0
    for number, raw in enumerate([*re.split(r"\r*\n|\r", text), ""], 1):
        line = raw.lstrip(" \t\ufeff")
        if block.rows and (not line.strip() or line.startswith("#")):
            _check_heads(block, words, source)
            yield block
            block, words = Block(), 0
        if line.startswith("#"):
            block.comments.append(line)
        elif line.strip():
            row = _row(line, source, number)
            if row[ID].isdecimal() and int(row[ID]) != (words := words + 1):
                cause = f"word {row[ID]} stands where word {words} is due"
                raise InputError(source, number, f"{cause}; is a line or a blank line missing?")
            block.rows.append(row)
            block.lines.append(number)
    if block.comment("sent_id") is not None:
        raise InputError(source, number - 1, "the file ends in a sentence without words")


def _row(line: str, source: object, number: int) -> Row:
    row = [cell.strip(" \xa0") or "_" for cell in line.rstrip().split("\t")]
    if len(row) != 10 and len(spaced := line.split()) == 10:
        row = spaced
    if len(row) != 10:
        raise InputError(source, number, f"CoNLL-U has 10 tab-separated columns, not {len(row)}")
    if not _ROW_ID.fullmatch(row[ID]):
        raise InputError(source, number, f"the ID {row[ID]!r} is not like 3, 3-4 or 3.1")
    if "-" in row[ID] and misc_value(row, "Entity") is not None:
        raise InputError(source, number, "Entity belongs on a word, not on a multiword token")
    return row


def _check_heads(block: Block, words: int, source: object) -> None:
    for row, line in zip(block.rows, block.lines, strict=True):
        if row[HEAD] != "_" and not (row[HEAD].isdecimal() and int(row[HEAD]) <= words):
            raise InputError(source, line, f"HEAD is {row[HEAD]!r} in a sentence of {words} words")
        first, dash, last = row[ID].partition("-")
        if dash and not 1 <= int(first) <= int(last) <= words:
            raise InputError(source, line, f"the token {row[ID]} covers words that are not there")


def _spans(document: ConlluDocument) -> list[Span]:
    reader = BracketReader(document.header, document.source)
    rows = (pair for block in document.blocks for pair in zip(block.rows, block.lines, strict=True))
    for node, (row, line) in enumerate(pair for pair in rows if "-" not in pair[0][ID]):
        if (value := misc_value(row, "Entity")) is not None:
            reader.read(value, node, line)
    return reader.finish()
