"""Klenner & Ailloud's experiments: cross-validate the learner, then decode each text every way."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from congruo.coref.mentions.analysis import Analysis
from congruo.coref.rules.schemes import PAPER, SCHEMES
from congruo.coref.scorers.paper.scorer import pair_costs
from congruo.coref.training.corpora import Corpus, Report
from congruo.coref.training.instances import Instances, make_instances
from congruo.coref.training.memory import analysed
from congruo.errors import CongruoError
from congruo.experiments.reports import check_folds
from congruo.learn.memory import MemoryClassifier
from congruo.metrics.scoring import count_entities
from congruo.solve.deadlines import deadline_after
from congruo.solve.optimal import improvements
from congruo.solve.partition import decode
from congruo.solve.problem import SEED, Clustering, Problem

Counts = NDArray[np.float64]


@dataclass
class Text:
    """What became of one text. `steps` are the solutions that beat Balas-First, in turn."""

    counts: dict[str, Counts]
    costs: dict[str, float]
    steps: list[Counts]
    proven: bool


def run(
    corpus: Corpus, settings: Sequence[str], folds: int, k: int, time_limit: float, report: Report
) -> dict[str, list[Text]]:
    """Each text's results in each setting."""
    deadline_after(time_limit)
    documents = list(analysed(corpus, report))
    check_folds(folds, 2, len(documents), "documents")
    results: dict[str, list[Text]] = {}
    for setting in settings:
        number = defaultdict[str, int](count(1).__next__).__getitem__
        scheme = SCHEMES[corpus.scheme]
        instances = [make_instances(*document, scheme, setting, number) for document in documents]
        results[setting] = texts = []
        for place, costs in _cross_validated(instances, folds, k):
            texts.append(_decode(documents[place][1], instances[place], costs, time_limit))
            report(f"Decoding {setting} mentions", len(texts), len(documents))
    return results


def _cross_validated(
    instances: Sequence[Instances], folds: int, k: int
) -> Iterator[tuple[int, NDArray[np.float64]]]:
    """Each document's costs, from a learner that never saw it. Documents take folds in turn."""
    for fold in range(folds):
        seen = [found for place, found in enumerate(instances) if place % folds != fold]
        labels = np.concatenate([found.labels for found in seen])
        if not len(labels):
            raise CongruoError("The corpus is too small: a fold has no pair to learn from.")
        classifier = MemoryClassifier(k).fit(np.vstack([found.vectors for found in seen]), labels)
        for place in range(fold, len(instances), folds):
            yield place, pair_costs(classifier, instances[place].vectors)


def _decode(
    analysis: Analysis, instances: Instances, costs: NDArray[np.float64], time_limit: float
) -> Text:
    markables = analysis.markables
    rules = [constraint for rule in PAPER if (constraint := rule.constraint(analysis))]
    needy = (m.index for m in markables if any(rule.binds(m) for rule in PAPER))
    bound = [index for index in needy if instances.admitted[index]]
    useful = (costs <= SEED) | np.isin(instances.pairs[1], bound)

    def problem(costs: Any = costs, rules: Any = rules, bound: Any = bound) -> Problem:
        return Problem(markables, np.column_stack([*instances.pairs, costs])[useful], rules, bound)

    def counted(solution: Clustering) -> Counts:
        return count_entities(instances.chains, [c for c in solution.clusters if len(c) > 1])

    whole = problem()
    # The paper follows the search from Balas-First, so refined gives it no head start here.
    first, *steps, last = improvements(whole, deadline_after(time_limit), local_search=False)
    solutions = {name: decode(whole, name) for name in ("closure", "linear", "refined")}
    solutions |= {"first": first, "optimal": last}
    # The gold pairs among the seeds go first, so only a constraint can refuse them.
    forced = np.where((instances.labels == 1) & (costs <= SEED), 0, costs.clip(1e-9))
    solutions["gold"] = decode(problem(forced))
    for rule in rules:
        solutions[f"no {rule.name}"] = decode(problem(rules=[r for r in rules if r is not rule]))
    solutions["no boundness"] = decode(problem(bound=()))
    labels = np.zeros(len(markables), np.intp)
    for label, members in enumerate(solutions["gold"].clusters):
        labels[members] = label
    paid = {name: solutions[name].cost for name in ("first", "refined", "optimal")}
    return Text(
        {name: counted(solution) for name, solution in solutions.items()},
        paid | {"gold": whole.cost(labels)},
        list(map(counted, steps)),
        last.status != "time_limit",
    )
