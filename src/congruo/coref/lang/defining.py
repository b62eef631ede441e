"""How a language defines a term: *Acme Ltd (hereinafter the "Seller")*."""

from __future__ import annotations

from typing import NamedTuple


class Defining(NamedTuple):
    """All words are in lower case."""

    cues: frozenset[str] = frozenset()  # they show that a definition follows
    fillers: frozenset[str] = frozenset()  # what else may stand around the term
    parties: frozenset[str] = frozenset()  # "between", which opens a list of parties
