"""Fit the network's weights."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from congruo.coref.scorers.neural.encoder.context import Encoder
from congruo.coref.scorers.neural.features.inputs import Inputs
from congruo.coref.scorers.neural.features.symbols import LAYOUT_COLUMN, SPECIFIC_COLUMNS
from congruo.coref.scorers.neural.network import Network
from congruo.coref.scorers.neural.shape import Shape
from congruo.coref.training.checkpoint import Checkpoint
from congruo.coref.training.examples import Example, Source
from congruo.coref.training.losses import total_loss
from congruo.coref.training.optimiser import ADAM_RATE, Optimiser
from congruo.coref.training.torch_backend import TorchBackend
from congruo.coref.training.torch_encoder import TorchEncoder

AVERAGING = 0.997  # the weights that are kept are a running mean
HIDE_LAYOUT = 0.25  # share of steps without line breaks, which many corpora lack
HIDE_SPECIFIC = 0.3  # share of steps without language-specific symbols, given two languages
HIDE_WORDS = 0.2  # share of words taken as unknown
GRID = 2.0**-10  # trained weights are multiples of it, so that a model's file compresses
Weights = dict[str, NDArray[np.float32]]


class Run(NamedTuple):
    """How to train one network. Without a `start`, its weights start at random."""

    shape: Shape
    symbols: int
    epochs: float
    seed: int
    start: Weights | None = None
    tuned: Encoder | None = None  # an encoder whose adapter trains too


def fit(
    sources: Sequence[Source],
    run: Run,
    on_step: Callable[[int, int], None],
    checkpoints: Path | None = None,
) -> Weights:
    """Train a network. `on_step` gets the steps done and their total.

    With a folder for `checkpoints`, a run that was stopped goes on, and ends as it would have.
    """
    torch.manual_seed(run.seed)
    random = np.random.default_rng(run.seed)
    backend = TorchBackend(run.symbols, random)
    network, plan = Network(backend, run.shape), _plan(sources, run.epochs, random)
    encoder = TorchEncoder(run.tuned, backend) if run.tuned else None
    with backend.computing():  # makes the layers
        total_loss(network, encoder, plan[0][1], plan[0][1].inputs, plan[0][0].setting, random)
    parameters = backend.parameters() | (encoder.parameters if encoder else {})
    trained = {name: run.start[name] for name in backend.parameters()} if run.start else {}
    for name, array in trained.items():
        parameters[name].detach().copy_(torch.from_numpy(array))
    weights = list(parameters.values())
    optimiser = Optimiser(parameters, backend.precision, trained)
    averages = [weight.detach().clone() for weight in weights]
    bilingual = len({source.setting[-1] for source in sources}) > 1
    state = [*weights, *averages, *optimiser.moments]
    checkpoint = Checkpoint(checkpoints, _run_name(plan, run), state, random)
    done = checkpoint.restore()
    for step, (source, example) in enumerate(plan[done:], done + 1):
        inputs = _noisy(example.inputs, run.shape, bilingual, random)
        with backend.computing():
            loss = total_loss(network, encoder, example, inputs, source.setting, random)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        warm, left = min(1, step / min(100, len(plan) / 10)), 1 - step / len(plan)
        optimiser.step(step, warm * (0.05 + 0.95 * left))
        for average, weight in zip(averages, weights, strict=True):
            average.lerp_(weight.detach(), max(1 - AVERAGING, 9 / (step + 8)))
        checkpoint.save(step, last=step == len(plan))
        on_step(step, len(plan))
    # Adding 0 turns -0.0 into 0.0.
    rounded = (backend.numbers((average / GRID).round() * GRID + 0.0) for average in averages)
    return dict(zip(parameters, rounded, strict=True))


def _run_name(plan: list[tuple[Source, Example]], run: Run) -> str:
    """Differs between runs whose data, order or settings differ."""
    digest = hashlib.sha256(repr((run.seed, run.shape, run.tuned, ADAM_RATE)).encode())
    for weight in (run.start or {}).values():
        digest.update(weight.tobytes())
    for source, example in plan:
        digest.update(repr((source.setting, example.features.shape)).encode())
        digest.update(example.entities.tobytes() + example.inputs.word_symbols[:50].tobytes())
        digest.update(example.features[-1].tobytes())
        digest.update(b"" if example.targets is None else example.targets.tobytes())
    return digest.hexdigest()[:32]


def _plan(
    sources: Sequence[Source], epochs: float, random: np.random.Generator
) -> list[tuple[Source, Example]]:
    """The order of the steps: each corpus in shuffled rounds, spread evenly over the run."""
    timed = []
    for source in sources:
        size = len(source.examples)
        steps = max(1, round(size * source.share * epochs))
        order = np.concatenate([random.permutation(size) for _ in range(-(-steps // size))])
        times = (np.arange(steps) + random.random(steps)) / steps
        timed += [(time, source, source.examples[k]) for time, k in zip(times, order, strict=False)]
    return [(source, example) for _, source, example in sorted(timed, key=lambda row: row[0])]


def _noisy(inputs: Inputs, shape: Shape, bilingual: bool, random: np.random.Generator) -> Inputs:
    words, markables = inputs.word_symbols.copy(), inputs.symbols.copy()
    if shape.generation > 1 and bilingual and random.random() < HIDE_SPECIFIC:
        words[:, SPECIFIC_COLUMNS] = markables[:, SPECIFIC_COLUMNS] = 0
    if shape.generation > 1 and random.random() < HIDE_LAYOUT:
        words[:, LAYOUT_COLUMN] = markables[:, LAYOUT_COLUMN] = 0
    rows = inputs.word_rows * (random.random(len(words)) >= HIDE_WORDS)
    return inputs._replace(word_symbols=words, symbols=markables, word_rows=rows)
