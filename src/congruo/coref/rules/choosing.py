"""The rules in force: a scheme's, less those switched off, and the user's own."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any

from congruo.coref.mentions.markable import Markable
from congruo.coref.rules.base import Constrains, Rule
from congruo.coref.rules.schemes import PAPER, SCHEMES, Rules
from congruo.errors import CongruoError, require_choice
from congruo.solve.constraints import Constraint
from congruo.solve.problem import SEED


def choose_rules(
    built_in: Rules, off: Collection[str], added: Iterable[Rule | Constraint[Markable, Any]]
) -> list[Rule]:
    """A name may be that of any scheme's rule, so that one list of names serves all models."""
    known = [rule for s in SCHEMES.values() for rule in (*s.admission, *s.conventions, *s.rules)]
    for name in off:
        require_choice(
            "rule", name, sorted({rule.name for rule in (*known, *PAPER)}, key=str.lower)
        )
    return [*(rule for rule in built_in if rule.name not in off), *map(_checked, added)]


def _checked(rule: Rule | Constraint[Markable, Any]) -> Rule:
    if isinstance(rule, Constraint):
        return Constrains(rule)
    if not isinstance(rule, Rule):
        raise CongruoError(f"{rule!r} is not an instance of congruo.Rule.")
    if not (0 <= rule.cost <= SEED and 0 <= rule.confidence <= 1):
        raise CongruoError(
            f"The rule {rule.name} needs a cost from 0 to {SEED}, and a confidence from 0 to 1."
        )
    return rule
