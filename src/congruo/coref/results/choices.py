"""What a rewriting replaces, and how."""

from __future__ import annotations

from dataclasses import dataclass

from congruo.errors import CongruoError

# Chosen on the dev sets, with `tools/fit_confidence.py`.
DEFAULT_CONFIDENCE = 0.75
DEFAULT_CHUNK = 1200  # characters
_SMALLEST_CHUNK = 20


@dataclass(frozen=True)
class Choices:
    """The options of `rewrite` and `chunks`."""

    min_confidence: float | None = None
    descriptions: bool = False
    possessives: bool = True
    first_only: bool = False
    annotate: bool = False

    def __post_init__(self) -> None:
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise CongruoError(f"The least confidence is from 0 to 1, not {self.min_confidence}.")


def check_chunk_size(max_characters: int) -> None:
    """Refuse a size that would cut most words."""
    if not isinstance(max_characters, int) or max_characters < _SMALLEST_CHUNK:
        raise CongruoError(
            f"A chunk's size is a whole number of {_SMALLEST_CHUNK} characters or more, "
            f"not {max_characters!r}."
        )
