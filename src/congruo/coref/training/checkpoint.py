"""Keep the state of a training run on disk, as plain arrays."""

from __future__ import annotations

import json
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from congruo.files import replacing

INTERVAL = 60.0  # seconds


class Checkpoint:
    """Weights, their running means, the optimiser's moments and the random generator."""

    def __init__(
        self,
        folder: Path | None,
        run: str,
        tensors: Sequence[torch.Tensor],
        random: np.random.Generator,
    ) -> None:
        self._path = folder / f"run-{run}.npz" if folder else None
        self._tensors, self._random = tensors, random
        self._saved = time.monotonic()

    def save(self, step: int, last: bool) -> None:
        """Write the state after `step` steps, if they are all or the stored one is old."""
        if self._path is None or not (last or time.monotonic() - self._saved >= INTERVAL):
            return
        arrays: dict[str, Any] = {
            str(k): t.detach().cpu().numpy() for k, t in enumerate(self._tensors)
        }
        with replacing(self._path) as scratch, scratch.open("wb") as stream:
            np.savez(stream, place=json.dumps([step, self._random.bit_generator.state]), **arrays)
        self._saved = time.monotonic()

    def restore(self) -> int:
        """Take up the stored state, if there is one, and return the steps done."""
        if self._path is None or not self._path.is_file():
            return 0
        with np.load(self._path, allow_pickle=False) as stored:
            for k, tensor in enumerate(self._tensors):
                tensor.detach().copy_(torch.from_numpy(stored[str(k)]))
            step, self._random.bit_generator.state = json.loads(stored["place"].item())
        return step
