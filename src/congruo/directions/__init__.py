"""Route directions in connected English: route, meaning, eight joint decisions, sentences."""

from congruo.directions.generator import describe, word
from congruo.directions.meaning import Meaning, Unit, Wording

__all__ = ["Meaning", "Unit", "Wording", "describe", "word"]
