"""Let a model label texts, for a smaller one to learn from.

    python tools/label_with_model.py MODEL TEXTS.jsonl LABELS.jsonl [--words N] [--skip OTHERS]

The files are those of label_sheets.py. A run that was stopped goes on where LABELS ends.
"""

from __future__ import annotations

import argparse
import json
import math
from pathlib import Path

from marked_texts import digest, label_line, read_texts

import congruo
from congruo.errors import CongruoError
from congruo.files import read_text, write_text


def read_lines(path: Path | None) -> dict[str, str]:
    """The lines of a file of labels, by their texts' ids."""
    lines = read_text(path).splitlines(keepends=True) if path else []
    return {json.loads(line)["id"]: line for line in lines}


def label(model: str, source: str, output: Path, words: float, skip: Path | None) -> None:
    texts, skipped = read_texts(source), read_lines(skip)
    lines, resolver = read_lines(output if output.exists() else None), congruo.load(model)
    # In the order of their digests, the first few come from all over the file.
    for name in sorted(texts.keys() - skipped.keys(), key=lambda name: digest(texts[name])):
        if words <= 0:
            break
        words -= len(texts[name].split())
        if name not in lines:
            doc = resolver(texts[name])
            chains = [
                [(m.start, m.end, doc.words[m.head].start) for m in entity.mentions]
                for entity in doc.entities
                if entity.mentions[1:]
            ]
            lines[name] = label_line(name, texts[name], chains)
            write_text(output, lines.values())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model")
    parser.add_argument("source", metavar="texts")
    parser.add_argument("output", metavar="labels", type=Path)
    parser.add_argument("--words", type=int, default=math.inf, help="stop after about so many")
    parser.add_argument("--skip", type=Path, help="labels whose texts need no others")
    try:
        label(**vars(parser.parse_args()))
    except (CongruoError, OSError) as error:
        raise SystemExit(f"{parser.prog}: {error}") from None
