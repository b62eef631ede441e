"""Raw text to entities, beside spaCy's md pipeline alone.

python benchmarks/resolve_speed.py MODEL FILE...      (text or CoNLL-U, whose text is used)
"""

from __future__ import annotations

import sys
from pathlib import Path

from timing import medians

import congruo
from congruo.coref.lang import LANGUAGES
from congruo.coref.pipelines import load_pipeline
from congruo.formats.sources import read_file

model, *paths = sys.argv[1:]
texts = [document.text for path in paths for document, _ in read_file(Path(path))]
resolver = congruo.load(model)
nlp = load_pipeline(LANGUAGES[resolver.lang].pipeline)
words = sum(len(resolver(text).words) for text in texts)
one_by_one, piped, ours = medians(
    lambda: [nlp(text) for text in texts],
    lambda: list(nlp.pipe(texts)),
    lambda: list(resolver.pipe(texts)),
    rounds=3,
)
print(f"{len(texts)} texts, {words:,} words")
for name, seconds in (("nlp(text)", one_by_one), ("nlp.pipe", piped), ("congruo", ours)):
    print(f"{name:10} {words / seconds:7,.0f} words/s")
print(f"congruo takes {ours / min(one_by_one, piped):.2f} times the faster way to run spaCy")
