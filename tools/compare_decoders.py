"""One scorer under three decoders: CoNLL F1, and the links that break a constraint.

python tools/compare_decoders.py MODEL FILE,SCHEME...

A % in MODEL and FILE stands for each fold of `models/train.sh`, and their results are pooled.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

import congruo
from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.settling import Options, settle
from congruo.coref.scorers.neural.network import IMPOSSIBLE
from congruo.coref.training.corpora import words_only
from congruo.document import Document, number_chains
from congruo.formats.conllu import ConlluDocument, read_conllu
from congruo.formats.corefud import with_entities
from congruo.formats.trees import Trees
from congruo.metrics import scoring
from congruo.metrics.bootstrap import interval
from congruo.solve.sets import Sets

VIOLATIONS = {"binding": ("ClauseBound", "NpBound"), "agreement": ("Agreement",)}


def best_antecedents(evidence: Evidence) -> list[list[int]]:
    """Each markable takes its likeliest antecedent, unless having none is likelier."""
    candidates, scores, _ = evidence.scorer.guesses
    admitted = evidence.admitted()
    scores = np.where(admitted[:, None] & admitted[candidates], scores, IMPOSSIBLE)
    best = scores.argmax(axis=1)
    links = [(candidates[j, k], j, 0) for j, k in enumerate(best) if scores[j, k] > 0]
    return congruo.cluster(len(best), links, decoder="closure").clusters


def violations(evidence: Evidence, clusters: list[list[int]], names: tuple[str, ...]) -> int:
    """The mentions that these constraints refuse when each chain is built in text order."""
    rules = [rule for rule in evidence.scorer.constraints() if rule.name in names]
    sets = Sets(evidence.analysis.markables, rules)
    return sum(not sets.join(chain[0], later) for chain in clusters for _, later in pairwise(chain))


def scored(model: str, path: str, scheme: str) -> Iterator[tuple[ConlluDocument, Evidence]]:
    for fold in "123" if "%" in path else "1":
        resolver = congruo.load(model.replace("%", fold), scheme=scheme)
        for key in read_conllu(path.replace("%", fold)):
            yield key, resolver(words_only(key))._evidence


def conll(counts: np.ndarray) -> float:
    return 100 * scoring.summarise([counts.sum(axis=0)])["conll"].f1


DECODERS = {
    "best antecedent": best_antecedents,
    "closure": lambda evidence: settle(evidence, Options("closure")).clusters,
    "first": lambda evidence: settle(evidence, Options("first")).clusters,
}

for argument in sys.argv[2:]:
    path, scheme = argument.rsplit(",", 1)
    counts, broken = [], []
    for key, evidence in scored(sys.argv[1], path, scheme):
        counts.append([])
        broken.append([])
        for decode in DECODERS.values():
            clusters = [chain for chain in decode(evidence) if len(chain) > 1]
            found = evidence.mentions(m for chain in clusters for m in chain)
            entities = number_chains([found[m] for m in chain if m in found] for chain in clusters)
            response = with_entities(key, Document("", entities=entities))
            match = "head" if Trees(key).present else "partial"
            counts[-1].append(scoring.count(key, response, match, False))
            broken[-1].append([violations(evidence, clusters, own) for own in VIOLATIONS.values()])
    table = np.array(counts)
    print(path)
    for k, name in enumerate(DECODERS):
        low, high = interval(table, lambda rows, k=k: conll(rows[:, k]) - conll(rows[:, 0]))
        faults = dict(zip(VIOLATIONS, np.sum(broken, axis=0)[k].tolist(), strict=True))
        score = "{:.1f} ({:.1f} to {:.1f})".format(
            conll(table[:, k]), *interval(table[:, k], conll)
        )
        print(f"  {name:16} {score}, gain {low:+.1f} to {high:+.1f}, {faults}")
