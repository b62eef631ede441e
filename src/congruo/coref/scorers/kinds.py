"""The scorers, by the kind that a model's config names."""

from __future__ import annotations

from collections.abc import Callable

from congruo.coref.scorers.base import Scorer
from congruo.coref.scorers.model import Model
from congruo.coref.scorers.neural.scorer import NeuralScorer
from congruo.coref.scorers.paper.scorer import PaperScorer

SCORERS: dict[str, Callable[[Model, str], Scorer]] = {"network": NeuralScorer, "paper": PaperScorer}
