"""MemoryClassifier beside TiMBL: from two text files to labels, at k = 5.

python benchmarks/memory_speed.py                  200,000 x 14 synthetic instances
python benchmarks/memory_speed.py PAPER_MODEL      the pairs stored in a model of --preset paper
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import medians

from congruo import MemoryClassifier
from congruo.coref.scorers.model import INSTANCES, load_model

TRAIN, TEST = 200_000, 10_000
VALUES = (2, 2, 3, 3, 4, 5, 6, 8, 10, 12, 20, 30, 50, 100)


def synthetic() -> np.ndarray:
    """Skewed symbols, and a noisy class that depends on all of them."""
    random, size = np.random.default_rng(0), TRAIN + TEST
    columns = [(random.random(size) ** 2 * n).astype(int) for n in VALUES]
    score = sum(random.normal(size=n)[column] for n, column in zip(VALUES, columns, strict=True))
    return np.column_stack([*columns, score + random.normal(size=size) > np.median(score)])


rows = load_model(sys.argv[1]).weights[INSTANCES][: TRAIN + TEST] if sys.argv[1:] else synthetic()
with tempfile.TemporaryDirectory() as name:
    folder, labels = Path(name), {}
    np.savetxt(folder / "train", rows[:-TEST], "v%d")
    np.savetxt(folder / "test", rows[-TEST:], "v%d")

    def ours(threads: int) -> None:
        train, test = (np.loadtxt(folder / part, "U8") for part in ("train", "test"))
        classifier = MemoryClassifier(5, n_jobs=threads).fit(train[:, :-1], train[:, -1])
        labels["ours"] = classifier.predict(test[:, :-1])

    def timbl() -> None:
        command = "timbl -f train -t test -F Columns -a0 -mO -w1 -k5 -dZ -o out"
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)

    MemoryClassifier().fit([["a"]], [0]).predict([["a"]])  # compiles the search, once per install
    theirs, one, every = medians(timbl, lambda: ours(1), lambda: ours(-1), rounds=1)
    same = np.mean(np.loadtxt(folder / "out", str)[:, -1] == labels["ours"])
print(f"{len(rows) - TEST:,} x {rows.shape[1] - 1} stored, {TEST:,} classified, {same:.2%} equal")
print(
    f"timbl {theirs:.1f} s; one thread {theirs / one:.1f}, all {theirs / every:.1f} times as fast"
)
