"""Convert texts marked like "[1 Ida] saw [2 [1 her] dog]" to CorefUD, for training.

    python tools/brackets_to_conllu.py LANGUAGE OUTPUT.conllu INPUT.txt...

A line of just --- parts two texts. Each line break opens a paragraph.
"""

from __future__ import annotations

import re
import sys
from collections import defaultdict
from pathlib import Path

from marked_texts import with_chains, write_corpus

from congruo.document import Document
from congruo.files import read_text


def read_marked(marked: str, lang: str, name: str) -> Document:
    text, opened, spans = "", [], defaultdict(list)
    for part in re.split(r"(\[\d+ |\])", re.sub(r"\n+", "\n\n", marked.strip())):
        if part.startswith("["):
            opened.append((int(part[1:]), len(text)))
        elif part == "]":
            if not opened:
                raise SystemExit(f"{name}: a bracket closes that was never opened")
            entity, start = opened.pop()
            spans[entity].append((start, len(text)))
        else:
            text += part
    if opened:
        raise SystemExit(f"{name}: a bracket is never closed")
    return with_chains(text, lang, name, spans.values())


if __name__ == "__main__":
    lang, output, *inputs = sys.argv[1:]
    documents = [
        read_marked(marked, lang, f"{Path(path).stem}-{number}")
        for path in inputs
        for number, marked in enumerate(re.split(r"(?m)^---\s*$", read_text(path)), 1)
        if marked.strip()
    ]
    write_corpus(output, documents)
