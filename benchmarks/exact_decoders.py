"""Balas-First and `optimal` beside the ILP on HiGHS, on the first mentions of real documents.

python benchmarks/exact_decoders.py PAPER_MODEL FILE.conllu...

HiGHS runs each document with each of its settings below, and counts with the fastest.
"""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np

from congruo.coref.lang import LANGUAGES
from congruo.coref.mentions.analysis import analyse
from congruo.coref.parsing.parser import parse
from congruo.coref.rules.schemes import PAPER
from congruo.coref.scorers.model import load_model
from congruo.coref.scorers.paper.scorer import PaperScorer
from congruo.coref.training.corpora import words_only
from congruo.formats.conllu import read_conllu
from congruo.solve.ilp import Formulation
from congruo.solve.partition import decode
from congruo.solve.problem import SEED, Clustering, Problem

SIZES, DOCUMENTS, EXTENSIONAL_DOCUMENTS, LIMIT = (50, 150, 1000), 9, 1, 10
SETTINGS = [{"presolve": "on"}, {"presolve": "off"}]

model = load_model(sys.argv[1])
language = LANGUAGES[model.lang]
sources = [source for path in sys.argv[2:] for source in read_conllu(path)]
sources = [source for source in sources if len(source.nodes) > 4 * max(SIZES)][:DOCUMENTS]
analyses = [analyse(parse(words_only(s), language), language, model.lexicon) for s in sources]


def problem(analysis: object, size: int) -> Problem:
    markables = analysis.markables[:size]
    admitted = np.arange(len(analysis.markables)) < size
    scores = PaperScorer(model, "general").score(analysis, admitted, np.zeros((0, 2), int))
    bound = [m.index for m in markables if any(rule.binds(m) for rule in PAPER)]
    candidates, costs = scores.antecedents
    places = zip(*np.nonzero(candidates >= 0), strict=True)
    pairs = [(candidates[j, k], j, costs[j, k]) for j, k in places]
    useful = [(i, j, cost) for i, j, cost in pairs if cost <= SEED or j in bound]
    constraints = filter(None, (rule.constraint(analysis) for rule in PAPER))
    return Problem(markables, useful, constraints, bound)


def timed(job: Callable[[], Clustering]) -> tuple[float, Clustering]:
    """The best of three runs, or of one if it is slow."""
    best = math.inf
    for _ in range(3):
        start = time.perf_counter()
        result = job()
        if (best := min(best, time.perf_counter() - start)) > 0.3:
            break
    return best, result


def highs(stated: Problem, extensional: bool) -> tuple[float, Clustering]:
    def solve(options: dict) -> Clustering:
        return Formulation(stated, extensional, **options).solve(time.monotonic() + LIMIT)

    return min((timed(partial(solve, options)) for options in SETTINGS), key=lambda run: run[0])


every = []
for size in SIZES:
    ratios, ours, equal, proven, stopped = [], [], 0, 0, 0
    problems = [problem(analysis, size) for analysis in analyses]
    for stated in problems:
        seconds, optimum = timed(partial(decode, stated, "optimal", LIMIT))
        rival_seconds, rival = highs(stated, extensional=False)
        ours.append(seconds)
        stopped += optimum.status == "time_limit"
        ratios.append(rival_seconds / seconds)
        if "time_limit" not in (optimum.status, rival.status):
            proven, equal = proven + 1, equal + math.isclose(optimum.cost, rival.cost, abs_tol=1e-6)
    every += ratios
    print(f"{size} mentions, {len(problems)} documents: optimal {1000 * median(ours):.1f} ms")
    print(f"  proved {len(problems) - stopped}, the slowest run in {1000 * max(ours):.0f} ms")
    spread = f"{median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f})"
    print(f"  {spread} times as fast as the on-demand ILP in the median")
    print(f"  equal cost in {equal} of the {proven} that both proved")
    for stated in problems[:EXTENSIONAL_DOCUMENTS] if size == 150 else ():
        (first, _), (full, result) = timed(partial(decode, stated)), highs(stated, extensional=True)
        print(f"  Balas-First {full / first:,.0f} times as fast as ilp-full ({result.status})")
print(f"all sizes: {median(every):.1f} times in the median")
