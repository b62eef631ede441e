"""How a language names people."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType


class People:
    """All words are in lower case."""

    titles: Mapping[str, int] = MappingProxyType(
        {}
    )  # form -> the readings that it makes sure, or 0
