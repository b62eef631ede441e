"""Read the texts to resolve, whichever format they are in."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from congruo.document import Document
from congruo.files import read_stream, read_text
from congruo.formats.conllu import ConlluDocument, looks_like_conllu, parse_conllu
from congruo.formats.corefud import to_document

Source = tuple[Document, ConlluDocument | None]


def read_sources(paths: Iterable[Path]) -> list[Source]:
    """Each document, with its CoNLL-U if it came as that. The path - is standard input.

    A plain text is named after its file, and numbered if the name is taken.
    """
    sources: list[Source] = []
    names: Counter[str] = Counter()
    for path in paths:
        piped = str(path) == "-"
        label = "stdin" if piped else path
        text = read_stream(sys.stdin.buffer, label) if piped else read_text(path)
        if path.suffix.lower() == ".conllu" or looks_like_conllu(text):
            sources += [(to_document(original), original) for original in parse_conllu(text, label)]
        else:
            name = Path(label).stem.encode(errors="replace").decode()
            names[name] += 1
            sources.append((Document(text, id=name + f"~{names[name]}" * (names[name] > 1)), None))
    return sources
