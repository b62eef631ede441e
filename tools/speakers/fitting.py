"""Fit the attribution as a conditional random field, with the unknown labels summed out."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch

from congruo.coref.decoding.speakers.classifier import TIES, Weights, costs
from congruo.coref.decoding.speakers.conversations import possible_pairs
from congruo.coref.decoding.speakers.roster import NOBODY
from congruo.coref.decoding.speakers.scene import Array, Scene
from examples import Example

# Chosen on the dev files of LitBank, en_open and de_open.
_UNITS, _WAY_UNITS, _STEPS, _RATE, _DECAY = 24, 12, 300, 0.02, 1.5e-3
_PIECE, _BATCH = 16, 256  # turns of a conversation at a time, and such pieces in a step


def fit(examples: Sequence[Example], joint: bool) -> Weights:
    """Without `joint`, no turn is tied to another."""
    torch.manual_seed(0)
    scene = Scene(*map(np.concatenate, zip(*(example.scene for example in examples), strict=True)))
    right = np.concatenate([example.right_pairs() for example in examples])
    possible = possible_pairs(scene)
    # An author tags the turns that would be unclear. One more input takes up that difference.
    hidden = np.concatenate([example.hidden for example in examples])
    setting = np.column_stack([scene.setting, hidden]).astype(np.float32)
    pieces = torch.tensor(_pieces(scene.opens, (right != possible).any(axis=(1, 2))))
    candidates, cues, setting = map(torch.tensor, (scene.candidates, scene.cues, setting))
    allowed = torch.tensor(np.stack([possible, right]))
    weights = _initial(cues.shape[2], setting.shape[1])
    optimiser = torch.optim.Adam(weights.values(), _RATE)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, _STEPS)
    for _ in range(_STEPS):
        batch = pieces[torch.randint(len(pieces), (_BATCH,))]
        real = batch >= 0
        found = costs(scene._replace(cues=cues[batch[real]], setting=setting[batch[real]]), weights)
        place = (real.flatten().cumsum(0) - 1).reshape(batch.shape)
        own = (found.speaker[:, :, None] + found.addressee[:, None, :])[place]
        ties = found.ties[place] * joint
        free, clamped = log_totals(own, ties, candidates[batch], allowed[:, batch], real)
        penalty = sum(weight.square().sum() for weight in weights.values())
        optimiser.zero_grad()
        ((free - clamped).sum() / real.sum() + _DECAY * penalty / 2).backward()
        optimiser.step()
        schedule.step()
    fitted = {name: weight.detach().numpy() for name, weight in weights.items()}
    for name in ("setting", "way", "ties_direct"):
        fitted[name] = fitted[name][:-1]
    return {name: w * (joint or not name.startswith("ties")) for name, w in fitted.items()}


def _pieces(opens: Array, informative: Array) -> Array:
    """Rows of turns, filled up with -1."""
    rows = []
    for first, stop in pairwise([*np.flatnonzero(opens), len(opens)]):
        for turns in np.array_split(np.arange(first, stop), -(-(stop - first) // _PIECE)):
            if informative[turns].any():
                rows.append(np.pad(turns, (0, _PIECE - len(turns)), constant_values=-1))
    return np.array(rows)


def _initial(cues: int, setting: int) -> dict[str, torch.Tensor]:
    shapes = {
        "cues": (cues, _UNITS),
        "setting": (setting, _UNITS),
        "bias": (_UNITS,),
        "roles": (_UNITS, 2),
        "direct": (cues, 2),
        "way": (setting, _WAY_UNITS),
        "way_bias": (_WAY_UNITS,),
        "ties": (_WAY_UNITS, len(TIES)),
        "ties_direct": (setting, len(TIES)),
        "ties_bias": (len(TIES),),
    }
    return {name: (0.1 * torch.randn(shape)).requires_grad_() for name, shape in shapes.items()}


def log_totals(
    own: torch.Tensor,
    ties: torch.Tensor,
    candidates: torch.Tensor,
    allowed: torch.Tensor,
    real: torch.Tensor,
) -> torch.Tensor:
    """The forward algorithm: for each mask in `allowed`, the log weight of each piece's labellings.

    A pair can stand to the last turn's pair in only seven ways, so a step needs no matrix of pairs
    by pairs, only the last turn's table and its row and column sums.
    """
    tables = ((-own.clamp(-30, 30)).exp() * allowed).unbind(2)
    same = candidates[:, 1:, :, None] == candidates[:, :-1, None, :]
    same = (same & (candidates[:, 1:, :, None] != NOBODY)).to(own.dtype)
    stays, answers, turns_to, keeps = ((-ties[..., :4]).exp() - 1).unbind(2)
    both = (-ties[..., [0, 3, 4]].sum(2)).exp() - 1 - stays - keeps
    swapped = (-ties[..., [1, 2, 5]].sum(2)).exp() - 1 - answers - turns_to
    gains = torch.stack([stays, answers, turns_to, keeps, both, swapped])[..., None, None].unbind(2)
    sums, table = [], tables[0]
    for step in range(1, len(tables)):
        sums.append(table.sum((2, 3), keepdim=True))
        table, match = table / sums[-1], same[:, step - 1]
        moved = match @ table
        spoke, heard = moved.sum(3, keepdim=True), match @ table.sum(2)[..., None]
        moved = moved @ match.mT
        parts = (spoke, heard, spoke.mT, heard.mT, moved, moved.mT)
        gain = sum(weight * part for weight, part in zip(gains[step], parts, strict=True))
        table = tables[step] * (1 + gain).clamp(min=1e-9)
    sums.append(table.sum((2, 3), keepdim=True))
    return (torch.stack(sums, 2)[..., 0, 0].log() * real).sum(2)
