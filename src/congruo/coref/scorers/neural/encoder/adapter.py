"""What training changed in an encoder: a low-rank term for each matrix (Hu and others, 2021)."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

PREFIX = "adapter."  # of its arrays, among a model's weights
MATRICES = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)


def factor_names(matrix: str) -> tuple[str, str]:
    """Those of two arrays: layers x outputs x rank, and layers x rank x inputs."""
    return f"{PREFIX}{matrix}.up", f"{PREFIX}{matrix}.down"


@dataclass(frozen=True)
class Adapter:
    """Two are equal if their factors are."""

    digest: str
    factors: Mapping[str, NDArray[np.float32]] = field(compare=False, repr=False)

    @classmethod
    def among(cls, weights: Mapping[str, NDArray[np.float32]]) -> Adapter:
        """Pick it out of a model's weights."""
        factors = {name: weights[name] for matrix in MATRICES for name in factor_names(matrix)}
        digest = hashlib.sha256()
        for factor in factors.values():
            digest.update(factor.tobytes())
        return cls(digest.hexdigest()[:16], factors)

    def changed(self, name: str, tensor: NDArray[np.float32]) -> NDArray[np.float32]:
        """An encoder's tensor, which has its name on the hub, as training left it."""
        layer, _, matrix = name.removeprefix("encoder.layer.").partition(".")
        if (matrix := matrix.removesuffix(".weight")) not in MATRICES:
            return tensor
        up, down = (self.factors[factor][int(layer)] for factor in factor_names(matrix))
        return tensor + up @ down
