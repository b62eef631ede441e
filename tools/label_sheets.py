"""Label texts by reading them, as docs/labelling.md describes.

    python tools/label_sheets.py sheet  LANGUAGE TEXTS.jsonl SHEET.txt
    python tools/label_sheets.py labels LANGUAGE TEXTS.jsonl ANSWERS.txt LABELS.jsonl
    python tools/label_sheets.py corpus LANGUAGE TEXTS.jsonl LABELS.jsonl OUTPUT.conllu

TEXTS has a line {"id", "text"} for each document, and may be gzipped; or it is a CSV or TSV file
with these columns. A sheet's numbers depend on the parser. The labels do not: they are offsets into
the text, with its digest.
"""

from __future__ import annotations

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from marked_texts import Texts, digest, label_line, read_texts, with_chains, write_corpus

from congruo.coref.lang import LANGUAGES
from congruo.coref.mentions.analysis import analyse
from congruo.coref.parsing.parser import parse
from congruo.document import Document
from congruo.errors import CongruoError, InputError
from congruo.files import read_text, write_text


def phrases(text: str, lang: str) -> list[tuple[int, list[int]]]:
    """Where each phrase's number goes, and its start, its end and the start of its head."""
    language = LANGUAGES[lang]
    analysis = analyse(parse(Document(text), language), language, language.lexicon)
    words, found = analysis.parse.words, {}
    for markable in analysis.markables:
        place = markable.head
        if markable.kind == "coordination":
            inside = analysis.parse.tokens[markable.head.index : markable.right]
            place = next((t for t in reversed(inside) if t.rel == "cc"), place)
        extent = [words[markable.left].start, words[markable.right].end]
        found[words[place.index].end] = [*extent, words[markable.head.index].start]
    return sorted(found.items())


def sheet(lang: str, texts: Texts, output: str) -> None:
    def pages() -> Iterator[str]:
        for name, text in texts.items():
            yield f"## {name}\n"
            last = 0
            for number, (place, _) in enumerate(phrases(text, lang), 1):
                yield f"{text[last:place]}_{number}"
                last = place
            yield f"{text[last:]}\n\n"

    write_text(output, pages())


def labels(lang: str, texts: Texts, answers: str, output: str) -> None:
    lines, name = [], None
    for row, line in enumerate(read_text(answers).splitlines(), 1):
        if line.startswith("##"):
            if (name := line[2:].strip()) not in texts:
                raise InputError(answers, row, f"names {name!r}, which is not among the texts")
        elif line.strip():
            if name is None or not re.fullmatch(r"[\d\s;]+", line):
                raise InputError(answers, row, "is not one line of numbers under a line `## id`")
            extents = dict(enumerate((extent for _, extent in phrases(texts[name], lang)), 1))
            chains = [list(map(int, chain.split())) for chain in line.split(";")]
            for number, uses in Counter(k for chain in chains for k in chain).items():
                if uses > 1 or number not in extents:
                    cause = "is in two chains" if uses > 1 else "is not on the sheet"
                    raise InputError(answers, row, f"has the number {number}, which {cause}")
            found = [[extents[k] for k in sorted(chain)] for chain in chains if chain[1:]]
            lines.append(label_line(name, texts[name], found))
            name = None
    write_text(output, lines)


def corpus(lang: str, texts: Texts, stored: str, output: str) -> None:
    def documents() -> Iterator[Document]:
        for row, record in enumerate(map(json.loads, read_text(stored).splitlines()), 1):
            text = texts.get(record["id"], "")
            if digest(text) != record["sha256"]:
                raise InputError(stored, row, f"is for another text than {record['id']!r} now has")
            yield with_chains(text, lang, record["id"], record["chains"])

    write_corpus(output, documents())


if __name__ == "__main__":
    steps = {"sheet": (sheet, 5), "labels": (labels, 6), "corpus": (corpus, 6)}
    step, count = steps.get("".join(sys.argv[1:2]), (None, 0))
    if step is None or len(sys.argv) != count or sys.argv[2] not in LANGUAGES:
        raise SystemExit(__doc__)
    try:
        step(sys.argv[2], read_texts(sys.argv[3]), *sys.argv[4:])
    except (CongruoError, OSError) as error:
        raise SystemExit(f"{Path(sys.argv[0]).name}: {error}") from None
