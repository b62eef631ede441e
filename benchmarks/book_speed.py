"""A book of 150,000 words with its speakers and cast, beside spaCy's md pipeline alone.

python benchmarks/book_speed.py MODEL FILE... [--words N]     (texts are joined; Linux or macOS)

Each rival runs in a process of its own, so each has its own peak of memory. spaCy runs before and
after congruo, on the book's paragraphs, since one call on the whole would need many gigabytes.
"""

from __future__ import annotations

import argparse
import re
import resource
import sys
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import congruo
from congruo.formats.sources import read_file

WARM_UP = '"Tom," said Ida, "your aunt has lost her key."'


def measured(job: Callable[[], object]) -> tuple[float, float]:
    """Its seconds, and the most memory that the process has held, in GiB."""
    start = time.perf_counter()
    job()
    seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / 2 ** (30 if sys.platform == "darwin" else 20)


def ours(model: str, text: str) -> tuple[float, float]:
    resolver = congruo.load(model)
    resolver(WARM_UP)
    return measured(lambda: resolver(text).characters)


def theirs(model: str, text: str) -> tuple[float, float]:
    import spacy

    from congruo.coref.lang import LANGUAGES
    from congruo.coref.parsing.pipelines import locate
    from congruo.coref.scorers.model import load_model

    nlp = spacy.load(locate(LANGUAGES[load_model(model).lang].pipeline))
    nlp(WARM_UP)
    paragraphs = [" ".join(part.split()) for part in re.split(r"\n\s*\n", text)]
    return measured(lambda: deque(nlp.pipe(paragraphs), 0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--words", type=int, default=150_000)
    given = parser.parse_args()
    text = "\n\n".join(source.document.text for path in given.files for source in read_file(path))
    ends = [found.end() for found in re.finditer(r"\S+", text)]
    if not 0 < given.words <= len(ends):
        parser.error(f"the files have {len(ends):,} words; add some, or lower --words")
    book = text[: ends[given.words - 1]]
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        runs = [pool.submit(rival, given.model, book).result() for rival in (theirs, ours, theirs)]
    (before, spacy_peak), (seconds, peak), (after, _) = runs
    print(f"spaCy's nlp.pipe: {before:.1f} s and {after:.1f} s, {spacy_peak:.2f} GiB")
    ratio = 2 * seconds / (before + after)
    print(f"{given.words:,} words: {seconds:.1f} s, {ratio:.2f} times spaCy's; {peak:.2f} GiB")


if __name__ == "__main__":
    main()
