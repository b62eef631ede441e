"""Speakers in whole novels, decoded jointly and turn by turn.

python benchmarks/speakers.py MODEL SHARED [ISOLATED.npz]

An English model reads the four novels of PDNC, and a German one Fontane's Irrungen, Wirrungen.
Isolated decoding drops the ties between turns from the packaged weights. ISOLATED.npz, from
tools/speakers/train.py, has weights that were fitted without any.
"""

from __future__ import annotations

import json
import re
import runpy
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import congruo
from congruo.coref.decoding.deciding import decide
from congruo.coref.decoding.speakers.classifier import load_weights
from congruo.coref.results.resolution import Resolution
from congruo.document import Document

# The speakers of the novel's first 200 quotations, model-labelled from the text alone: a letter for
# each opening mark, and a dash where it opens no speech. A is everyone at once, and never right.
FONTANE = (
    "-NNFNFNFNFFFFF--DDF-DDD-DDD-DDDFDFDFDF-FLFFLFFFLFLLFLFLFFLFLFLFLFLFLFLFFLLF"
    "FLFFHFLFFFBFBBNNBNBNBBBFBBFFBFFBBBFFBFLLBBBBLBLBLBBFBFBFFBLLBLBBBFFLFBBADFF"
    "BB-BLLLBLBLLBLBLLBLBBLBLLBLBLBLBBLBLBLBLLBL-LBL--BB--BBBBOBLBBB"
)
NAMES = {
    "B": "Botho|Rienäcker",
    "L": "Lene",
    "F": "Frau Dörr",
    "D": "(?<!Frau )(?<![Dd]ie )(?<!der )Dörr",
    "N": "Nimptsch",
    "O": "Osten|Kurt Anton",
    "H": "Hahnke",
}


def fontane(doc: Document) -> dict[str, float]:
    """A character's entity is the one with most of its names, unless another character has it."""
    ends = {mention.end: entity.id for entity in doc.entities for mention in entity.mentions}
    entity_of: dict[str, int] = {}
    for letter, name in NAMES.items():
        uses = re.finditer(rf"\b(?:{name})\b".replace(" ", r"\s"), doc.text)
        counts = Counter(ends[use.end()] for use in uses if use.end() in ends)
        free = (entity for entity, _ in counts.most_common() if entity not in entity_of.values())
        entity_of[letter] = next(free, 0)
    marks = re.compile("»").finditer(doc.text, doc.text.index("<body"))
    right = []
    for letter, mark in zip(FONTANE, marks, strict=False):
        around = (q.speaker for q in doc.quotations if q.start <= mark.start() < q.end)
        right += [next(around, None) == entity_of.get(letter, 0)] * (letter != "-")
    return {"speakers": sum(right) / len(right)}


def decodings(doc: Resolution, isolated: list[str]) -> Iterator[tuple[str, Resolution]]:
    yield "joint", doc
    untied = {name: w * (not name.startswith("ties")) for name, w in load_weights().items()}
    refitted = [("isolated, refitted", load_weights(Path(path))) for path in isolated]
    for name, weights in [("isolated", untied), *refitted]:
        settled = decide(doc._evidence, doc._options, weights)
        yield name, Resolution(doc._evidence, doc._options, settled)


def show(title: str, rows: list[dict[str, float]]) -> None:
    means = (f"{key} {100 * sum(row[key] for row in rows) / len(rows):.1f}" for key in rows[0])
    print(f"{title}: {', '.join(means)}", flush=True)


def main(model: str, shared: str, *isolated: str) -> None:
    resolver, data = congruo.load(model), Path(shared) / "data"
    if resolver.lang == "de":
        novel = (data / "formats/books/DEU059.xml").read_text(encoding="utf-8")
        for name, doc in decodings(resolver(novel, markup="tei"), list(isolated)):
            show(name, [fontane(doc)])
        return
    measure = runpy.run_path(f"{shared}/measure/books.py")["measure"]
    rows: dict[str, list[dict[str, float]]] = {}
    with (data / "coref/en_pdnc/dev.jsonl").open(encoding="utf-8") as lines:
        for book in map(json.loads, lines):
            for name, doc in decodings(resolver(book["text"]), list(isolated)):
                rows.setdefault(name, []).append(measure(lambda _, doc=doc: doc, book))
                show(f"{name}, {book['id']}", rows[name][-1:])
    for name, own in rows.items():
        show(name, own)


if __name__ == "__main__":
    main(*sys.argv[1:])
