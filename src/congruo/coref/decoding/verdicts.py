"""What the rules say of one document, worked out once for all its decodings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markable import Markable
from congruo.coref.rules.base import Candidates, Mask, Rule
from congruo.solve.constraints import Constraint


class Verdict(NamedTuple):
    """One rule's say. Markables are indices."""

    rule: Rule
    links: list[tuple[int, int]]  # a mention, and the one that gives its referent
    banned: Mask | None  # in the shape of the candidates
    constraint: Constraint[Markable, Any] | None
    bound: list[int]
    urged: list[int]
    confidences: Mapping[tuple[int, int], float] | None = None  # of links, if not the rule's own


def _overriding(rules: Sequence[Rule], hook: str) -> list[Rule]:
    """Most rules say one kind of thing, and need not be asked about every markable."""
    return [rule for rule in rules if getattr(type(rule), hook) is not getattr(Rule, hook)]


def admitted(analysis: Analysis, rules: Sequence[Rule]) -> Mask:
    """The markables that can be mentions: those that the user gave, or that no rule excludes."""
    if analysis.given is not None:
        return np.array([markable in analysis.given for markable in analysis.markables], bool)
    found = np.ones(len(analysis.markables), bool)
    for rule in _overriding(rules, "excludes"):
        found[[m.index for m in analysis.markables if rule.excludes(m)]] = False
    return found


def withheld(analysis: Analysis, rules: Sequence[Rule]) -> NDArray[np.intp]:
    """The pairs that the scorer must not see."""
    pairs = [(a.index, b.index) for rule in rules for a, b in rule.withholds(analysis)]
    return np.array(pairs, np.intp).reshape(-1, 2)


def judge(analysis: Analysis, rules: Sequence[Rule], candidates: Candidates) -> list[Verdict]:
    """Ask each rule."""
    idle = {name for rule in rules for name in rule.supersedes(analysis)}
    rules = [rule for rule in rules if rule.name not in idle]
    binding = _overriding(rules, "binds")
    return [
        Verdict(
            rule,
            [(a.index, b.index) for a, b in rule.links(analysis) if a is not b],
            rule.bans(analysis, candidates),
            rule.constraint(analysis),
            [m.index for m in analysis.markables if rule.binds(m)] if rule in binding else [],
            [markable.index for markable in rule.urges(analysis)],
        )
        for rule in (rules if analysis.markables else ())
    ]
