"""`congruo resolve DIR` with two processes beside one, start-up included.

As cores can share a cache, it also measures what a second process gains for spaCy alone.

python benchmarks/corpus_jobs.py FILE...      (each of their documents becomes a text file)
"""

from __future__ import annotations

import multiprocessing
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import spacy
from timing import medians

from congruo.coref.lang import LANGUAGES
from congruo.coref.lang.detection import detect_language
from congruo.coref.parsing.pipelines import locate
from congruo.formats.sources import read_file

with tempfile.TemporaryDirectory() as name:
    (corpus := Path(name) / "in").mkdir()
    texts = [source.document.text for path in sys.argv[1:] for source in read_file(Path(path))]
    for number, text in enumerate(texts):
        (corpus / f"{number}.txt").write_text(text, encoding="utf-8")

    def resolve(jobs: int) -> None:
        command = ["resolve", corpus, "-o", tempfile.mkdtemp(dir=name), "--jobs", str(jobs)]
        subprocess.run([sys.executable, "-m", "congruo", *command], check=True, capture_output=True)

    one, two = medians(partial(resolve, 1), partial(resolve, 2), rounds=1)
print(f"{len(texts)} files: {one:.0f} s with one process, {one / two:.2f} times as fast with two")

nlp = spacy.load(locate(LANGUAGES[detect_language(texts[0])].pipeline))


def parse(_: int) -> int:
    return sum(len(nlp(text)) for text in texts[:8])


with multiprocessing.get_context("fork").Pool(2) as pool:
    one, two = medians(partial(pool.map, parse, [0]), partial(pool.map, parse, [0, 1]), rounds=3)
print(f"spaCy alone is {2 * one / two:.2f} times as fast with two")
