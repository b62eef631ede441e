"""What a training step minimises."""

from __future__ import annotations

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad

from congruo.coref.scorers.base import IMPOSSIBLE
from congruo.coref.scorers.neural.backend import Array
from congruo.coref.scorers.neural.draft import Draft
from congruo.coref.scorers.neural.features.boundaries import Boundaries
from congruo.coref.scorers.neural.features.inputs import Inputs
from congruo.coref.scorers.neural.network import Encoding, Network, Pass
from congruo.coref.training.examples import Example
from congruo.coref.training.torch_encoder import TorchEncoder

SPANS_PER_STEP = 64


def total_loss(
    network: Network,
    encoder: TorchEncoder | None,
    example: Example,
    inputs: Inputs,
    setting: list[int],
    random: np.random.Generator,
) -> torch.Tensor:
    """Of both passes' links, of the mentions and of their spans."""
    features: Array = example.features
    if encoder:
        vectors, features = encoder.context(example)
        inputs = inputs._replace(context=vectors)
    encoding = network.encode(inputs, example.lexicon, setting)
    size, draft = len(example.entities), Draft(example.profiles)
    first, second = network.rank(encoding, range(size), example.candidates, features, draft)
    wanted = network.ops.exact(np.stack([example.entities >= 0, example.in_chain], axis=1))
    mention = binary_cross_entropy_with_logits(network.mention_scores(encoding).float(), wanted)
    links = 0.5 * link_loss(first, example) + link_loss(second, example)
    return links + 0.5 * mention + 0.3 * _span_loss(network, encoding, example, random)


def link_loss(ranking: Pass, example: Example) -> torch.Tensor:
    """Against a teacher's targets if there are any, and else against the labels."""
    if example.targets is None:
        return _labelled_loss(ranking, example)
    return _taught_loss(ranking, example, example.targets)


def _labelled_loss(ranking: Pass, example: Example) -> torch.Tensor:
    """Minus the log of the probability of all right antecedents, or of none if there is none."""
    ours, theirs = example.entities[:, None], example.entities[ranking.candidates]
    right = (ours == theirs) & (ours >= 0) & (ranking.candidates >= 0)
    wrong = torch.from_numpy(~np.hstack([right, ~right.any(axis=1, keepdims=True)]))
    scores = pad(ranking.scores, (0, 1))
    wrong = wrong.to(scores.device)
    return (scores.logsumexp(1) - scores.masked_fill(wrong, IMPOSSIBLE).logsumexp(1)).mean()


def _taught_loss(ranking: Pass, example: Example, targets: NDArray[np.float16]) -> torch.Tensor:
    """The cross entropy over the candidates' groups. *None* gets the share of those not there."""
    groups, there = example.groups()[ranking.candidates], ranking.candidates >= 0
    slots = (ranking.candidates[:, :, None] == example.candidates[:, None, :]).argmax(axis=2)
    same = (groups[:, :, None] == groups[:, None, :]) & there[:, None, :]
    each = np.take_along_axis(targets, slots, axis=1) * there / same.sum(axis=2).clip(1)
    wanted = np.hstack([each, (1 - each.sum(axis=1, keepdims=True)).clip(0)])
    shares = pad(ranking.scores.float(), (0, 1)).softmax(1)
    pooled = (torch.from_numpy(same).to(shares) @ shares[:, :-1, None])[..., 0]
    logs = torch.hstack([pooled, shares[:, -1:]]).clamp(min=1e-20).log()
    return -(torch.from_numpy(wanted).to(logs) * logs).sum(1).mean()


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
