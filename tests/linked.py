"""Results with given links, for tests that no model should sway."""

import re
from collections import defaultdict
from itertools import pairwise

from support import resolver

from congruo import Corrections

_MARK = re.compile(r"\{(?:([a-z]):)?([^{}]*)\}")


def unmarked(marked):
    return _MARK.sub(r"\2", marked)


def linked(lang, marked, markup=None, name=None):
    """In "{Ida} saw {b:Tom}. {She} left.", the marks with one letter, or none, are one entity."""
    chains = defaultdict(list)
    for found in _MARK.finditer(marked):
        start = len(unmarked(marked[: found.start()]))
        chains[found[1]].append((start, start + len(found[2])))
    corrections = Corrections(
        must_link=[pair for chain in chains.values() for pair in pairwise(chain)],
        cannot_link=list(pairwise(chain[0] for chain in chains.values())),
        names=[(chains[None][0], name)] if name else [],
    )
    mentions = [span for chain in chains.values() for span in chain]
    return resolver(lang)(
        unmarked(marked), markup=markup, mentions=mentions, corrections=corrections
    )


def rewritten_rest(lang, marked):
    """What becomes of the text after a bar."""
    opening = unmarked(marked).partition("|")[0]
    return linked(lang, marked.replace("|", "")).resolved_text(0).removeprefix(opening)
