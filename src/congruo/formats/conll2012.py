"""The CoNLL-2012 format: a word on each line, with coreference brackets in the last column."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field

from congruo.document import Document
from congruo.errors import InputError
from congruo.formats.wordlists import Chains, sentence_forms, tokenised, with_words, word_chains

_BEGIN = re.compile(r"#\s*begin document\s*(?:\((.*)\)|([^;]*))\s*;?\s*(?:part\s+(\d+))?", re.I)
_END = re.compile(r"#\s*end document", re.I)
_BRACKET = re.compile(r"\|?(\()?(\w+)(\))?")
_PART = " part "  # joins a name and a part other than 0 in a document's id
_SPEAKER_COLUMN, _FULL_WIDTH = 9, 12


def looks_like_conll2012(text: str) -> bool:
    """Tell whether it opens as such a file does."""
    return bool(_BEGIN.match(text.lstrip()[:300]))


@dataclass
class _Draft:
    id: str
    sentences: list[list[str]] = field(default_factory=lambda: [[]])
    speakers: list[str | None] = field(default_factory=lambda: [None])
    chains: dict[str, list[tuple[int, int]]] = field(default_factory=lambda: defaultdict(list))
    open: dict[str, list[tuple[int, int]]] = field(default_factory=lambda: defaultdict(list))
    words: int = 0

    def add(self, cells: list[str], line: int) -> None:
        # Some files leave the last column empty, and editors then strip its tab.
        bracketed = bool(re.match(r"\(\w|\w+\)", cells[-1])) and len(cells) > 4
        self.sentences[-1].append(cells[3])
        if len(cells) >= _FULL_WIDTH and cells[_SPEAKER_COLUMN] not in ("-", "_", "*"):
            self.speakers[-1] = cells[_SPEAKER_COLUMN]
        brackets, position = cells[-1] if bracketed and "*" not in cells[-1] else "", 0
        while position < len(brackets):
            found = _BRACKET.match(brackets, position)
            if not found or not (found[1] or found[3]):
                raise ValueError(f"{brackets[:40]!r} is no list of coreference brackets")
            opens, entity, closes = found.groups()
            if opens:
                self.open[entity].append((self.words, line))
            if closes and not self.open[entity]:
                raise ValueError(f"a mention of entity {entity} ends that never began")
            if closes:
                self.chains[entity].append((self.open[entity].pop()[0], self.words))
            position = found.end()
        self.words += 1


def parse_conll2012(text: str, source: object) -> list[Document]:
    """The words, sentences, speakers and entities. The other columns are not kept."""
    documents, draft, number = [], None, 0
    for number, raw in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = raw.strip()
        cells = [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()
        if begin := _BEGIN.match(line):
            if draft is not None:
                raise InputError(source, number, f"the document {draft.id} has no #end document")
            part = f"{_PART}{int(begin[3])}" if int(begin[3] or 0) else ""
            draft = _Draft((begin[1] or begin[2] or "document").strip() + part)
        elif draft is not None and _END.match(line):
            documents.append(_finished(draft, source))
            draft = None
        elif draft is not None and not line:
            draft.sentences.append([])
            draft.speakers.append(None)
        elif line and not line.startswith("#"):
            if draft is None or len(cells) < 5 or not cells[3]:
                cause = "needs five columns, with the word in the fourth"
                raise InputError(source, number, cause if draft else "stands outside a document")
            try:
                draft.add(cells, number)
            except ValueError as error:
                raise InputError(source, number, str(error)) from None
    if draft is not None:
        raise InputError(source, number, "ends without #end document; is it cut off?")
    return documents


def _finished(draft: _Draft, source: object) -> Document:
    for entity, starts in draft.open.items():
        for _, line in starts:
            raise InputError(source, line, f"a mention of entity {entity} begins and never ends")
    return tokenised(draft.sentences, draft.speakers, draft.chains.values(), draft.id)


def to_conll2012(document: Document) -> str:
    """Twelve columns, with - in those that a document knows nothing of."""
    document = with_words(document)
    name, _, part = (document.id or "text").rpartition(_PART)
    name, part = (name, part) if name and part.isdecimal() else (document.id or "text", "0")
    name, brackets = re.sub(r"\s+|^#", "_", name), _brackets(word_chains(document))
    lines = [f"#begin document ({name}); part {int(part):03d}"]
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
