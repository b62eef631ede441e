"""A book of 150,000 words beside its first 15,000, and memory over 5,000 short documents.

python benchmarks/books.py MODEL FILE...      (their texts are joined; Linux or macOS)
"""

from __future__ import annotations

import re
import resource
import sys
import time
from pathlib import Path

import congruo
from congruo.formats.sources import read_file

BOOK, CHAPTER, DOCUMENTS = 150_000, 15_000, 5000


def peak() -> float:
    """The most memory that this process has held, in MiB."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2 ** (
        20 if sys.platform == "darwin" else 10
    )


text = "\n\n".join(
    source.document.text for path in sys.argv[2:] for source in read_file(Path(path))
)
starts = [found.start() for found in re.finditer(r"\w\S*", text)]
resolver, size = congruo.load(sys.argv[1]), len(starts) // DOCUMENTS - 1

peaks = []
for number in range(1, DOCUMENTS + 1):
    resolver(text[starts[size * (number - 1)] : starts[size * number]])
    peaks += [f"{peak():.0f}"] * (number % 1000 == 0)
print(f"MiB after each 1,000 documents of {size} words: {', '.join(peaks)}")

seconds = []
for words in (CHAPTER, BOOK, CHAPTER):
    start = time.perf_counter()
    document = resolver(text[: starts[words]])
    seconds.append(time.perf_counter() - start)
    del document
ratio = 2 * seconds[1] / (seconds[0] + seconds[2])
print(f"{BOOK:,} words: {seconds[1]:.0f} s, {ratio:.1f} times {CHAPTER:,} words; {peak():.0f} MiB")
