"""Convert German texts marked like "[1 Ida] sah [2 [1 ihren] Hund]" to CorefUD, for training.

    python tools/brackets_to_conllu.py OUTPUT.conllu INPUT.txt...

A blank line parts two texts; a line break ends a headline.
"""

from __future__ import annotations

import re
import sys
from collections import defaultdict
from itertools import count
from pathlib import Path

from congruo.coref.lang import LANGUAGES
from congruo.coref.parsing.parser import parse
from congruo.document import Document, Entity, Mention
from congruo.files import read_text, write_text
from congruo.formats.corefud import from_document, with_entities


def read_marked(marked: str, name: str) -> Document:
    text, opened, spans = "", [], defaultdict(list)
    for part in re.split(r"(\[\d+ |\])", marked.replace("\n", "\n\n")):
        if part.startswith("["):
            opened.append((int(part[1:]), len(text)))
        elif part == "]":
            entity, start = opened.pop()
            spans[entity].append((start, len(text)))
        else:
            text += part
    if opened:
        raise SystemExit(f"{name}: a bracket is never closed")
    parsed = parse(Document(text), LANGUAGES["de"])
    document = Document(text, "de", name, [], parsed.words, parsed.sentences)
    for entity, extents in spans.items():
        mentions = []
        for start, end in extents:
            inside = [k for k, w in enumerate(parsed.words) if w.start < end and start < w.end]
            mentions.append(Mention(start, end, text[start:end], range(inside[0], inside[-1] + 1)))
        if len(mentions) > 1:
            document.entities.append(Entity(entity, mentions))
    return document


output, *inputs = map(Path, sys.argv[1:])
documents = [
    read_marked(marked, f"{path.stem}-{number}")
    for path in inputs
    for number, marked in enumerate(read_text(path).strip().split("\n\n"), 1)
]
ids = count(1)
write_text(output, (str(with_entities(from_document(d), d, ids)) for d in documents))
