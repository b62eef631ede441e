"""One scorer with and without its rules: CoNLL F1, and the mentions that break a constraint.

    python tools/compare_decoders.py MODEL FILE,SCHEME... [--each]

*Perfect* puts the gold antecedents in the place of the model's scores. *Against* also counts each
unlikely candidate as evidence against a merge. --each also leaves out each rule in turn.
"""

from __future__ import annotations

import sys
from collections import defaultdict
from dataclasses import replace

import numpy as np

import congruo
from congruo.coref.decoding.deciding import decide
from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.settling import Options, Settlement
from congruo.coref.decoding.verdicts import judge
from congruo.coref.results.resolution import Resolution
from congruo.coref.rules.schemes import SCHEMES
from congruo.coref.scorers.base import IMPOSSIBLE, Ranking, probabilities
from congruo.coref.scorers.neural.network import FINALISTS
from congruo.coref.training.corpora import words_only
from congruo.coref.training.gold import align_gold, gold_mentions
from congruo.formats.conllu import ConlluDocument, read_conllu
from congruo.formats.corefud import with_entities
from congruo.formats.trees import Trees
from congruo.metrics import scoring
from congruo.metrics.bootstrap import interval
from congruo.solve.partition import decode
from congruo.solve.problem import SEED, Problem
from congruo.solve.sets import Sets

AGAINST = 0.01  # what a rejected pair costs above 0.5; the best on dev


def perfect(evidence: Evidence, key: ConlluDocument, resolver: congruo.Resolver) -> Evidence:
    """Each mention is sure of the nearest ones of its gold chain."""
    analysis, chains = evidence.analysis, defaultdict(list)
    candidates = np.full((len(analysis.markables), FINALISTS), -1, np.int32)
    for index, gold in sorted(align_gold(analysis, gold_mentions(key)).items()):
        nearest = chains[gold.entity][::-1][:FINALISTS]
        candidates[index, : len(nearest)] = nearest
        chains[gold.entity].append(index)
    odds = np.where(candidates >= 0, FINALISTS - np.arange(FINALISTS), IMPOSSIBLE)
    ranking = Ranking(candidates, odds.astype(np.float32), np.zeros(candidates.shape, np.intp))
    scores = replace(evidence.scores, antecedents=ranking)
    return replace(evidence, scores=scores, verdicts=judge(analysis, resolver.rules, candidates))


def refined_against(evidence: Evidence) -> Settlement:
    """The local search under the objective `all`, with a pair for each rejected draft entity."""
    settled, (candidates, odds, drafts) = decide(evidence, Options()), evidence.scores.antecedents
    together = drafts[:, :, None] == drafts[:, None, :]
    shares = (together * probabilities(odds)[:, None, :]).sum(axis=2)
    leads = together.argmax(axis=2) == np.arange(odds.shape[1])
    later, slot = np.nonzero(leads & (candidates >= 0) & (shares < 0.1))
    rejected = zip(candidates[later, slot], later, np.full(len(later), SEED + AGAINST), strict=True)
    seeds = [(i, j, cost) for i, j, cost, *_ in settled.offers if cost <= SEED]
    fallbacks = [(i, j, SEED - AGAINST) for i, j, cost, *_ in settled.links if cost > SEED]
    pairs = [*seeds, *fallbacks, *rejected]
    problem = Problem(evidence.analysis.markables, pairs, evidence.constraints, objective="all")
    return replace(
        settled, clusters=decode(problem, "refined", None).clusters, links=[], said=[], groups=[]
    )


def without(evidence: Evidence, names: set[str]) -> Evidence:
    return replace(evidence, verdicts=[v for v in evidence.verdicts if v.rule.name not in names])


def violations(evidence: Evidence, clusters: list[list[int]]) -> int:
    """The mentions that a constraint refuses when each chain is built in text order."""
    sets = Sets(evidence.analysis.markables, evidence.constraints)
    return sum(not sets.join(chain[0], later) for chain in clusters for later in chain[1:])


def conll(counts: np.ndarray) -> float:
    return 100 * scoring.summarise([counts.sum(axis=0)])["conll"].f1


def compare(model: str, path: str, scheme: str, each: bool) -> None:
    resolver, keys = congruo.load(model, scheme=scheme), read_conllu(path)
    names = {rule.name for rule in resolver.rules if rule in SCHEMES[scheme].rules}
    match = "head" if any(Trees(key).present for key in keys) else "partial"
    counts, broken = defaultdict(list), defaultdict(int)
    for key in keys:
        full = resolver(words_only(key))._evidence
        runs = {
            "no rules": (without(full, names), "first"),
            "all rules": (full, "first"),
            "all rules, refined": (full, "refined"),
            "all rules, refined, against": (full, None),
            "perfect, all rules": (perfect(full, key, resolver), "first"),
            **{f"without {name}": (without(full, {name}), "first") for name in names if each},
        }
        for name, (evidence, decoder) in runs.items():
            options = Options(decoder or "refined")
            settled = decide(evidence, options) if decoder else refined_against(evidence)
            response = with_entities(key, Resolution(evidence, options, settled))
            counts[name].append(scoring.count(key, response, match, False))
            broken[name] += violations(full, settled.clusters)
    print(path)
    for name, own in counts.items():
        both = np.stack([counts["no rules"], own], axis=1)
        low, high = interval(both, lambda rows: conll(rows[:, 1]) - conll(rows[:, 0]))
        gain = f"gain {low:+.1f} to {high:+.1f}"
        print(f"  {name:28} {conll(np.array(own)):.1f}, {gain}, {broken[name]} violations")


if __name__ == "__main__":
    for argument in (argument for argument in sys.argv[2:] if argument != "--each"):
        compare(sys.argv[1], *argument.rsplit(",", 1), "--each" in sys.argv)
