"""Fit the attribution of speakers, and score it on the dev files, jointly and turn by turn.

python tools/speakers/train.py DATA [--isolated ISOLATED.npz]

DATA has coref/en_litbank, coref/en_open, coref/de_open and raw. The drafts of the entities are
those of the packaged fast models. This overwrites the packaged weights.
"""

from __future__ import annotations

import argparse
import gzip
import json
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from fitting import fit

import congruo
from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.speakers.classifier import WEIGHTS, Weights, costs
from congruo.coref.decoding.speakers.conversations import pair_probabilities
from congruo.coref.decoding.speakers.roster import NOBODY
from congruo.coref.mentions.alignment import Gold
from congruo.coref.training.corpora import words_only
from congruo.coref.training.gold import gold_mentions
from congruo.files import replacing
from congruo.formats.conllu import read_conllu
from examples import UNLABELLED, Example, Quoted, examples

CORPORA = ("en_litbank", "en_open", "de_open")
_PASSAGES = 70  # of each language's raw novels: those with the most speech
_WORDS_PER_MARK = 130  # at most, in a training document
Text = tuple[Evidence, Sequence[Gold], Quoted]


def annotated(data: Path, corpus: str, split: str) -> Iterator[Text]:
    """A corpus's documents; for training, only those with enough speech."""
    resolver, layer = congruo.load(corpus[:2]), data / f"coref/{corpus}/{split}.quotations.jsonl"
    lines = layer.read_text(encoding="utf-8").splitlines() if layer.exists() else []
    quoted = {record["id"]: record["quotations"] for record in map(json.loads, lines)}
    for key in read_conllu(data / f"coref/{corpus}/{split}.conllu"):
        document = words_only(key)
        own, marks = quoted.get(document.id, []), len(re.findall('[“„»"]|``', document.text))
        enough = marks >= max(4, len(document.words) / _WORDS_PER_MARK)
        if split == "dev" or (len(own) >= 8 if quoted else enough):
            yield resolver(document)._evidence, gold_mentions(key), own


def raw(data: Path, lang: str) -> Iterator[Text]:
    with gzip.open(data / f"raw/{lang}_novels.jsonl.gz") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    texts.sort(key=lambda text: -len(re.findall(r'(?m)^[“„»"‘]', text)) / len(text))
    resolver = congruo.load(lang)
    return ((resolver(text)._evidence, (), ()) for text in texts[:_PASSAGES])


def gather(texts: Iterable[Text], training: bool) -> list[Example]:
    chance = random.Random(0)
    return [
        example
        for evidence, gold, quoted in texts
        for example in examples(evidence, gold, quoted, training * (1 if gold else 2), chance)
    ]


def report(held_out: Sequence[Example], weights: Weights) -> str:
    """The shares that are right: of all speakers, of those that no name fixes, of addressees."""
    speakers, open_ones, addressees = [], [], []
    for example in held_out:
        scene = example.scene
        pairs, turns = pair_probabilities(scene, costs(scene, weights)), np.arange(len(scene.fixed))
        said, heard = (scene.candidates[turns, pairs.sum(k)[:, :-1].argmax(1)] for k in (2, 1))
        known, right = example.speakers != UNLABELLED, (said == example.speakers) & (said != NOBODY)
        speakers += list(right[known])
        open_ones += list(right[known & (scene.fixed == NOBODY)])
        addressees += list((heard == example.addressees)[example.addressees >= 0])
    parts = {"speakers": speakers, "unnamed": open_ones, "addressees": addressees}
    return ", ".join(f"{name} {np.mean(part):.1%} of {len(part)}" for name, part in parts.items())


def save(weights: Weights, path: Path) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, **weights)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--isolated", type=Path, help="also fit weights that tie no turns")
    given = parser.parse_args()
    sources = [annotated(given.data, corpus, "train") for corpus in CORPORA]
    sources += [raw(given.data, lang) for lang in ("en", "de")]
    training = [example for texts in sources for example in gather(texts, training=True)]
    held_out = {c: gather(annotated(given.data, c, "dev"), training=False) for c in CORPORA}
    for name, path in (("joint", WEIGHTS), ("isolated", given.isolated)):
        if path is not None:
            save(weights := fit(training, joint=name == "joint"), path)
            for corpus, own in held_out.items():
                print(f"{name}, {corpus}: {report(own, weights)}")


if __name__ == "__main__":
    main()
