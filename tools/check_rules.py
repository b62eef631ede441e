"""How often gold chains contradict each rule, given predicted parses: the table of docs/rules.md.

python tools/check_rules.py FILE,LANG,SCHEME...
"""

from __future__ import annotations

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from congruo.coref.decoding.verdicts import Verdict, admitted, judge
from congruo.coref.lang import LANGUAGES
from congruo.coref.mentions.analysis import Analysis, analyse
from congruo.coref.parsing.parser import parse
from congruo.coref.rules.schemes import SCHEMES, Scheme
from congruo.coref.training.corpora import words_only
from congruo.coref.training.gold import align_gold, gold_mentions
from congruo.formats.conllu import ConlluDocument, read_conllu
from congruo.solve.sets import Sets

Case = tuple[str, bool]  # what a rule says, and whether the gold chains contradict it


def cases(analysis: Analysis, key: ConlluDocument, scheme: Scheme) -> Iterator[Case]:
    mentions, grouped = admitted(analysis, scheme.admission), defaultdict(list)
    for index, gold in sorted(align_gold(analysis, gold_mentions(key)).items()):
        grouped[gold.entity] += [index] * bool(mentions[index])
    chains = [chain for chain in grouped.values() if len(chain) > 1]
    previous = np.full((len(mentions), 1), -1, np.int32)
    for chain in chains:
        previous[chain[1:], 0] = chain[:-1]
    for verdict in judge(analysis, scheme.rules, previous):
        yield from contradictions(verdict, analysis, chains)


def contradictions(verdict: Verdict, analysis: Analysis, chains: list[list[int]]) -> Iterator[Case]:
    name = verdict.rule.name
    entity = {index: chain[0] for chain in chains for index in chain}
    links = [link for chain in chains for link in pairwise(chain)]
    for mention, target in verdict.links:
        if mention in entity:
            yield f"links: {name}", entity.get(target) != entity[mention]
    if verdict.banned is not None:
        yield from ((f"bans: {name}", bool(verdict.banned[later, 0])) for _, later in links)
    if verdict.constraint is not None:
        sets = Sets(analysis.markables, [verdict.constraint])
        yield from ((f"constrains: {name}", not sets.join(*link)) for link in links)
    yield from ((f"binds: {name}", index not in entity) for index in verdict.bound)


def tally(path: str, lang: str, scheme: str) -> Counter[Case]:
    language, counts = LANGUAGES[lang], Counter[Case]()
    for key in read_conllu(path):
        analysis = analyse(parse(words_only(key), language), language, language.lexicon)
        counts.update(cases(analysis, key, SCHEMES[scheme]))
    return counts


def cell(counts: Counter[Case], rule: str) -> str:
    total = counts[rule, True] + counts[rule, False]
    return f"{counts[rule, True] / total:.1%} of {total:,}" if total >= 20 else "–"


tallies = [tally(*argument.rsplit(",", 2)) for argument in sys.argv[1:]]
for rule in sorted({rule for counts in tallies for rule, _ in counts}):
    print(f"| {rule} | {' | '.join(cell(counts, rule) for counts in tallies)} |")
