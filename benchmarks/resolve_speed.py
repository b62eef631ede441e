"""Raw text to entities, beside spaCy's md pipeline alone.

python benchmarks/resolve_speed.py MODEL FILE...      (text or CoNLL-U, whose text is used)
"""

from __future__ import annotations

import sys
from collections import deque
from functools import partial
from pathlib import Path

import numpy as np
import spacy
from timing import medians

import congruo
from congruo.coref.lang import LANGUAGES
from congruo.coref.parsing.pipelines import locate
from congruo.formats.sources import read_file

BATCH = 2000  # words

model, *paths = sys.argv[1:]
texts = [document.text for path in paths for document, *_ in read_file(Path(path))]
resolver = congruo.load(model)
# Each rival has its own pipeline, so that each pays for the words that it meets for the first time.
nlp, batched = (spacy.load(locate(LANGUAGES[resolver.lang].pipeline)) for _ in range(2))
for rival in (nlp, batched, resolver):
    rival(texts[0])
words = sum(map(len, spacy.blank(resolver.lang).pipe(texts)))
size = max(1, round(BATCH * len(texts) / words))


def seconds(batch: list[str]) -> list[float]:
    jobs = (map(nlp, batch), batched.pipe(batch), resolver.pipe(batch))
    return medians(*(partial(deque, job, 0) for job in jobs), rounds=1)


# The rivals take turns on small batches, so that a change in the machine's load hits them alike.
alone, piped, ours = np.sum([seconds(texts[k : k + size]) for k in range(0, len(texts), size)], 0)
print(f"{len(texts)} texts, {words:,} words, {words / ours:,.0f} words/s")
print(f"congruo takes {ours / alone:.2f} times nlp(text), and {ours / piped:.2f} times nlp.pipe")
