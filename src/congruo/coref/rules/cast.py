"""The rules that settle a story's cast."""

from __future__ import annotations

from collections.abc import Sequence

from congruo.coref.rules.base import Rule

CAST: Sequence[Rule] = ()
