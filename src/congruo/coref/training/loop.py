"""Fit the network's weights."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad

from congruo.coref.scorers.base import IMPOSSIBLE
from congruo.coref.scorers.neural.features.boundaries import Boundaries
from congruo.coref.scorers.neural.features.inputs import SPECIFIC_COLUMNS, Inputs
from congruo.coref.scorers.neural.network import Draft, Encoding, Network, Pass
from congruo.coref.training.checkpoint import Checkpoint
from congruo.coref.training.examples import Example
from congruo.coref.training.torch_backend import TorchBackend

LEARNING_RATE = 3e-3
WEIGHT_DECAY = 0.2
AVERAGING = 0.998  # the weights that are kept are a running mean
HIDE_SPECIFIC = 0.3  # share of steps without language-specific symbols, given two languages
HIDE_WORDS = 0.2  # share of words taken as unknown
SPANS_PER_STEP = 128
Weights = dict[str, NDArray[np.float32]]


class Source(NamedTuple):
    """A corpus's examples, their scheme and language symbols, and how often an epoch sees each."""

    examples: list[Example]
    setting: list[int]
    share: float


def fit(
    sources: Sequence[Source],
    symbols: int,
    epochs: int,
    seed: int,
    on_step: Callable[[int, int], None],
    checkpoints: Path | None = None,
) -> Weights:
    """Train from random weights. `on_step` gets the steps done and their total.

    With a folder for `checkpoints`, a run that was stopped goes on, and ends as it would have.
    """
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    backend = TorchBackend(symbols, random)
    network, plan = Network(backend), _plan(sources, epochs, random)
    _loss(network, plan[0][1], plan[0][1].inputs, plan[0][0].setting, random)  # makes the layers
    parameters = backend.parameters()
    weights = list(parameters.values())
    optimiser = torch.optim.AdamW(weights, LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    averages = [weight.detach().clone() for weight in weights]
    bilingual = len({source.setting[-1] for source in sources}) > 1
    checkpoint = Checkpoint(checkpoints, _run_name(plan, seed), optimiser, averages, random)
    done = checkpoint.restore()
    for step, (source, example) in enumerate(plan[done:], done + 1):
        warm, left = min(1, step / min(100, len(plan) / 10)), 1 - step / len(plan)
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * warm * (0.1 + 0.9 * left)
        neutral = bilingual and random.random() < HIDE_SPECIFIC
        loss = _loss(
            network, example, _noisy(example.inputs, neutral, random), source.setting, random
        )
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        for average, weight in zip(averages, weights, strict=True):
            average.lerp_(weight.detach(), max(1 - AVERAGING, 9 / (step + 8)))
        checkpoint.save(step, last=step == len(plan))
        on_step(step, len(plan))
    return dict(zip(parameters, map(backend.numbers, averages), strict=True))


def _run_name(plan: list[tuple[Source, Example]], seed: int) -> str:
    """Differs between runs whose data, order or settings differ."""
    digest = hashlib.sha256(repr((seed, LEARNING_RATE, WEIGHT_DECAY, HIDE_WORDS)).encode())
    for source, example in plan:
        digest.update(repr((source.setting, example.features.shape)).encode())
        digest.update(example.entities.tobytes() + example.inputs.word_symbols[:50].tobytes())
        digest.update(example.features[-1].tobytes())
    return digest.hexdigest()[:32]


def _plan(
    sources: Sequence[Source], epochs: int, random: np.random.Generator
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


def _noisy(inputs: Inputs, neutral: bool, random: np.random.Generator) -> Inputs:
    words, markables = inputs.word_symbols.copy(), inputs.symbols.copy()
    if neutral:
        words[:, -SPECIFIC_COLUMNS:] = markables[:, -SPECIFIC_COLUMNS:] = 0
    rows = inputs.word_rows * (random.random(len(words)) >= HIDE_WORDS)
    return inputs._replace(word_symbols=words, symbols=markables, word_rows=rows)


def _loss(
    network: Network,
    example: Example,
    inputs: Inputs,
    setting: list[int],
    random: np.random.Generator,
) -> torch.Tensor:
    encoding = network.encode(inputs, example.lexicon, setting)
    size, draft = len(example.entities), Draft(example.profiles)
    features = torch.from_numpy(example.features).float().numpy()
    first, second = network.rank(encoding, range(size), example.candidates, features, draft)
    wanted = network.ops.array(np.stack([example.entities >= 0, example.in_chain], axis=1))
    mention = binary_cross_entropy_with_logits(network.mention_scores(encoding), wanted)
    links = 0.5 * _ranking_loss(first, example) + _ranking_loss(second, example)
    return links + 0.5 * mention + 0.3 * _span_loss(network, encoding, example, random)


def _ranking_loss(ranking: Pass, example: Example) -> torch.Tensor:
    """Minus the log of the probability of all right antecedents, or of none if there is none."""
    ours, theirs = example.entities[:, None], example.entities[ranking.candidates]
    right = (ours == theirs) & (ours >= 0) & (ranking.candidates >= 0)
    wrong = torch.from_numpy(~np.hstack([right, ~right.any(axis=1, keepdims=True)]))
    scores = pad(ranking.scores, (0, 1))
    wrong = wrong.to(scores.device)
    return (scores.logsumexp(1) - scores.masked_fill(wrong, IMPOSSIBLE).logsumexp(1)).mean()


def _span_loss(
    network: Network, encoding: Encoding, example: Example, random: np.random.Generator
) -> torch.Tensor:
    rows = random.permutation(len(example.spanned))[:SPANS_PER_STEP]
    losses = []
    for side, all_options in enumerate(example.sides):
        options = Boundaries._make(column[rows] for column in all_options)
        # A span that reaches past the last option is best served by that option.
        reach = np.arange(options.allowed.shape[1])
        misses = np.where(options.allowed, np.abs(reach - example.edges[side, rows, None]), np.inf)
        scores = network.boundary_scores(encoding, example.spanned[rows], side, options)
        nearest = torch.from_numpy(misses.argmin(axis=1)).to(scores.device)
        losses.append(cross_entropy(scores, nearest))
    return losses[0] + losses[1]
