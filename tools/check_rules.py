"""How often gold chains break each rule, given predicted parses: the tables of docs/rules.md.

python tools/check_rules.py FILE,LANG,SCHEME...
"""

from __future__ import annotations

import sys
from collections import Counter, defaultdict
from itertools import pairwise

from congruo.coref.lang import LANGUAGES
from congruo.coref.mentions.alignment import Gold
from congruo.coref.mentions.analysis import Analysis, analyse
from congruo.coref.parsing.parser import parse
from congruo.coref.rules.constraints import standard_constraints
from congruo.coref.rules.links import RULES
from congruo.coref.rules.schemes import SCHEMES, Scheme
from congruo.coref.scorers.model import load_model
from congruo.coref.training.corpora import words_only
from congruo.coref.training.gold import align_gold, gold_mentions
from congruo.formats.conllu import read_conllu
from congruo.solve.sets import Sets


def checks(analysis: Analysis, gold: dict[int, Gold], scheme: Scheme) -> list[tuple[str, bool]]:
    """(rule, broken) for each case that a rule speaks on."""
    markables, chains = analysis.markables, defaultdict(list)
    for index in sorted(gold):
        chains[gold[index].entity].append(index)
    found = []
    for constraint in standard_constraints(analysis):
        sets = Sets(markables, [constraint])
        for chain in (chain for chain in chains.values() if len(chain) > 1):
            refused = [not sets.join(i, j) for i, j in pairwise(chain)]
            found += [(f"{constraint.name}, links", broken) for broken in refused]
            found.append((f"{constraint.name}, chains", any(refused)))
    for name, rule in RULES.items():
        for mention, target in rule(analysis):
            if mention.index in gold and len(chain := chains[gold[mention.index].entity]) > 1:
                found.append((name, target.index not in chain))
    for m in markables:
        if m.kind in ("possessive", "relative") and m.person in (0, 3) and scheme.admits(m):
            alone = m.index not in gold or len(chains[gold[m.index].entity]) == 1
            found.append((f"bound {m.kind}", alone))
    return found


def tally(path: str, lang: str, scheme: str) -> Counter[tuple[str, bool]]:
    language, lexicon = LANGUAGES[lang], load_model(lang).lexicon
    counts: Counter[tuple[str, bool]] = Counter()
    for source in read_conllu(path):
        analysis = analyse(parse(words_only(source), language), language, lexicon)
        mentions = gold_mentions(source)
        counts.update(checks(analysis, align_gold(analysis, mentions), SCHEMES[scheme]))
        sizes = Counter(mention.entity for mention in mentions)
        linked = {m.first for m in mentions if m.first == m.last and sizes[m.entity] > 1}
        counts.update(
            ("pleonastic", token.index in linked)
            for token in analysis.parse.tokens
            if token.lower in ("it", "es") and language.is_pleonastic(token)
        )
    return counts


def cell(counts: Counter[tuple[str, bool]], rule: str) -> str:
    total = counts[rule, True] + counts[rule, False]
    return f"{counts[rule, True] / total:.1%} of {total:,}" if total >= 20 else "–"


tallies = [tally(*argument.rsplit(",", 2)) for argument in sys.argv[1:]]
for rule in sorted({rule for counts in tallies for rule, _ in counts}):
    print(f"| {rule} | {' | '.join(cell(counts, rule) for counts in tallies)} |")
