"""Let a better model's doubts soften the labels that a network learns from (distillation)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from congruo.coref.lang.lexicon import Lexicon
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.scorers.base import probabilities
from congruo.coref.scorers.model import CONTEXT_SCALE, Model
from congruo.coref.scorers.neural.encoder.context import Context
from congruo.coref.scorers.neural.scorer import NeuralScorer
from congruo.coref.training.contexts import stored_reading
from congruo.coref.training.corpora import Corpus
from congruo.coref.training.examples import Example, withheld_pairs
from congruo.errors import CongruoError

TRUST = 0.7  # the teacher's share in a target; the labels have the rest


def can_teach(teacher: Model, corpus: Corpus) -> bool:
    """Only in its own language, and in a scheme that it trained on."""
    return corpus.lang == teacher.lang and teacher.schemes.get(corpus.scheme) == corpus.scheme


def check_teacher(teacher: Model, corpora: Sequence[Corpus], lexicon: Lexicon) -> None:
    """Refuse one that has nothing to teach, or that numbers the words otherwise."""
    if teacher.kind != "network" or not any(can_teach(teacher, corpus) for corpus in corpora):
        raise CongruoError(
            "The teacher must be a network that trained in a corpus's language and scheme."
        )
    if not np.array_equal(teacher.lexicon.traits, lexicon.traits):
        raise CongruoError("The teacher has another lexicon than the model that it is to teach.")


def taught(
    example: Example, analysis: Analysis, teacher: Model, scheme: str, store: Path | None
) -> Example:
    """The example, with targets that mix its labels and the teacher's probabilities."""
    context = None
    if teacher.encoder is not None:
        reading = stored_reading(analysis, teacher.encoder, store)
        context = Context(analysis, [reading], teacher.weights[CONTEXT_SCALE])
    held = withheld_pairs(analysis)
    finalists, odds, _ = NeuralScorer(teacher, scheme).antecedents(analysis, context, held)
    groups = example.groups()
    same = groups[example.candidates][:, :, None] == groups[finalists][:, None, :]
    believed = (same * probabilities(odds)[:, None, :]).sum(axis=2)
    labelled = groups[example.candidates] == groups[:, None]
    targets = (TRUST * believed + (1 - TRUST) * labelled) * (example.candidates >= 0)
    return replace(example, targets=targets.astype(np.float16))
