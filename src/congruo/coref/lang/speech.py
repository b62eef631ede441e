"""How a language marks and reports speech."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType


class Speech:
    """All words are in lower case."""

    # An opening mark, and the marks that can close it.
    quotes: Mapping[str, str] = MappingProxyType({'"': '"”', "“": '”"', "„": '“”"', "«": "»"})
    verbs: frozenset[str] = frozenset()  # lemmas
    towards: frozenset[str] = frozenset()  # "to" in "said to Tom"
    exclamations: frozenset[str] = frozenset()  # these are called on, but not spoken to
