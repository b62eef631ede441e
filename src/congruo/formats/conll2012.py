"""The CoNLL-2012 format: a word on each line, with coreference brackets in the last column."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from congruo.document import Document
from congruo.errors import InputError, warn
from congruo.formats.wordlists import Chains, sentence_forms, tokenised, with_words, word_chains

_BEGIN = re.compile(r"\s*#\s*begin document ?(.*)", re.I)
_TITLE = re.compile(r"\s*(?:\((.*)\)|([^;]*))\s*;?\s*(?:part\s+(\d+))?", re.I)
_END = re.compile(r"#\s*end document", re.I)
_BRACKET = re.compile(r"\|?(\()?(\w+)(\))?")
_HASHTAG_ROW = re.compile(r"#\S*\s+([-_]|\(\d[\d()|]*|\d+\)[\d()|]*)$")
_PART = " part "  # joins a name and a part other than 0 in a document's id
_WORD_COLUMN, _SPEAKER_COLUMN = 3, 9
_LEAST_WIDTH, _FULL_WIDTH = 5, 12
_EMPTY = ("-", "_", "*")


class TitledId(str):
    """A document's id that remembers its `title_line`, which is what follows "#begin document".

    The reference scorer pairs documents by their titles, letter by letter, so that "part 0" is
    not "part 000". The id is all that stays with a document from the reader to the writer.
    """

    title_line: str

    @classmethod
    def of(cls, id: str, title_line: str) -> TitledId:
        titled = cls(id)
        titled.title_line = title_line
        return titled


class _Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def brackets(self) -> str:
        """The last cell, if it has brackets. Some files leave it empty, and editors strip that."""
        last = self.cells[-1]
        return last if re.match(r"\(\w|\w+\)", last) and "*" not in last else ""


def looks_like_conll2012(text: str) -> bool:
    """Tell whether it opens as such a file does."""
    return bool(_BEGIN.match(text.lstrip()[:300]))


def parse_conll2012(text: str, source: object) -> list[Document]:
    """The words, sentences, speakers and entities. The other columns are not kept.

    In a file that has only entities, each word is an underscore.
    """
    documents = [_document(id, sentences, source) for id, sentences in _tables(text, source)]
    if {word.form for document in documents for word in document.words} == {"_"}:
        warn(f"{source} has no column of words: it can be scored, but not resolved")
    return documents


def _tables(text: str, source: object) -> Iterator[tuple[str, list[list[_Row]]]]:
    """Each document's id, and its rows by sentence."""
    id, number = None, 0
    sentences: list[list[_Row]] = []
    for number, raw in enumerate(re.split(r"\r*\n|\r", text), 1):
        line = raw.strip()
        if begin := _BEGIN.match(raw):
            if id is not None:
                raise InputError(source, number, f"the document {id} has no #end document")
            id, sentences = _id(begin[1]), [[]]
        elif id is not None and _END.match(line):
            yield id, [rows for rows in sentences if rows]
            id = None
        elif not line:
            sentences.append([])
        elif not line.startswith("#") or (id is not None and _HASHTAG_ROW.match(line)):
            if id is None:
                raise InputError(source, number, "stands outside a document")
            cells = [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()
            sentences[-1].append(_Row(number, cells))
    if id is not None:
        raise InputError(source, number, "ends without #end document; is it cut off?")


def _id(title_line: str) -> TitledId:
    found = _TITLE.match(title_line)
    assert found is not None  # every part of the pattern is optional
    part = f"{_PART}{int(found[3])}" if int(found[3] or 0) else ""
    return TitledId.of(((found[1] or found[2] or "").strip() or "document") + part, title_line)


def _document(id: str, sentences: list[list[_Row]], source: object) -> Document:
    rows = [row for sentence in sentences for row in sentence]
    width = max((len(row.cells) for row in rows), default=0)
    if width < _LEAST_WIDTH:
        column, least = _narrow_word_column(rows, width), width - 1
    else:
        column, least = 1 if _is_semeval(sentences) else _WORD_COLUMN, _LEAST_WIDTH
    for line, cells in rows:
        if len(cells) < least:
            cause = f"has {len(cells)} of the {width} columns that other rows have"
            raise InputError(source, line, cause)
        if column is not None and not any(cells[column : column + 1]):
            raise InputError(source, line, f"has no word in column {column + 1}")
    forms = [["_" if column is None else row.cells[column] for row in own] for own in sentences]
    speakers = [_speaker(own) if column == _WORD_COLUMN else None for own in sentences]
    return tokenised(forms, speakers, _chains(rows, source), id)


def _is_semeval(sentences: list[list[_Row]]) -> bool:
    """Its rows begin with the word's number, where others name the document."""
    numbered = (row.cells[0] == str(k) for rows in sentences for k, row in enumerate(rows, 1))
    return all(numbered) and any(len(rows) > 1 for rows in sentences)


def _narrow_word_column(rows: list[_Row], width: int) -> int | None:
    """The last column that holds neither brackets, nor numbers, nor the same name throughout."""
    for column in reversed(range(width - any(row.brackets for row in rows))):
        values = {row.cells[column] for row in rows if column < len(row.cells)}
        if len(values) > 1 and not all(value.isdecimal() or value in _EMPTY for value in values):
            return column
    return None


def _speaker(rows: list[_Row]) -> str | None:
    named = (cells[_SPEAKER_COLUMN] for _, cells in reversed(rows) if len(cells) >= _FULL_WIDTH)
    return next((name for name in named if name not in _EMPTY), None)


def _chains(rows: list[_Row], source: object) -> Chains:
    chains: dict[str, list[tuple[int, int]]] = defaultdict(list)
    begun: dict[str, list[int]] = defaultdict(list)
    for word, row in enumerate(rows):
        for opens, entity, closes in _parse_brackets(row, source):
            if opens:
                begun[entity].append(word)
            if closes and not begun[entity]:
                cause = f"a mention of entity {entity} ends that never began"
                raise InputError(source, row.line, cause)
            if closes:
                chains[entity].append((begun[entity].pop(), word))
    for entity, words in begun.items():
        if words:
            cause = f"a mention of entity {entity} begins and never ends"
            raise InputError(source, rows[words[0]].line, cause)
    return chains.values()


def _parse_brackets(row: _Row, source: object) -> list[tuple[str, str, str]]:
    found = _BRACKET.findall(row.brackets)
    if _BRACKET.sub("", row.brackets) or not all(opens or closes for opens, _, closes in found):
        cause = f"{row.brackets[:40]!r} is no list of coreference brackets"
        raise InputError(source, row.line, cause)
    return found


def to_conll2012(document: Document) -> str:
    """Twelve columns, with - in those that a document knows nothing of."""
    document = with_words(document)
    name, _, part = (document.id or "text").rpartition(_PART)
    name, part = (name, part) if name and part.isdecimal() else (document.id or "text", "0")
    name, brackets = re.sub(r"\s+|^#", "_", name), _brackets(word_chains(document))
    id = document.id
    title_line = id.title_line if isinstance(id, TitledId) else f"({name}); part {int(part):03d}"
    lines = [f"#begin document {title_line}"]
    for sentence, forms in zip(document.sentences, sentence_forms(document), strict=True):
        speaker = "_".join((sentence.speaker or "-").split())
        for place, (index, form) in enumerate(zip(sentence.words, forms, strict=True)):
            cells = (name, part, place, "_".join(form.split()), *"-----", speaker, "*")
            lines.append("\t".join(map(str, (*cells, "|".join(brackets.get(index, "-"))))))
        lines.append("")
    return "\n".join([*lines, "#end document", ""])


def _brackets(chains: Chains) -> dict[int, list[str]]:
    """Closing brackets go first, so that two mentions of an entity can meet in one word."""
    marks = defaultdict(list)
    for entity, chain in enumerate(chains):
        for first, last in chain:
            if first == last:
                marks[first].append((2, 0, f"({entity})"))
            else:
                marks[first].append((1, -last, f"({entity}"))
                marks[last].append((0, -first, f"{entity})"))
    return {word: [mark for _, _, mark in sorted(found)] for word, found in marks.items()}
