"""The people of a result."""

from __future__ import annotations

from congruo.coref.results.presented import Presented


class Peopled(Presented):
    """The part of a result that tells of its characters."""
