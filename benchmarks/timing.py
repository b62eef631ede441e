"""Time rivals in turns, so that a change in the machine's load hits them alike."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable


def medians(*jobs: Callable[[], object], rounds: int = 5) -> list[float]:
    """Each job's median seconds."""
    seconds: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for job, times in zip(jobs, seconds, strict=True):
            start = time.perf_counter()
            job()
            times.append(time.perf_counter() - start)
    return [statistics.median(times) for times in seconds]
