"""`congruo resolve DIR` with two processes beside one, start-up included.

python benchmarks/corpus_jobs.py FILE...      (each of their documents becomes a text file)
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from timing import medians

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
