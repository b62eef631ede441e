"""Limits on time and on work."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass

from congruo.errors import CongruoError


def deadline_after(time_limit: float | None) -> float:
    """The reading of `time.monotonic` at which a time limit ends."""
    if time_limit is not None and not time_limit >= 0:
        raise CongruoError(f"A time limit is a number of seconds from 0 up, not {time_limit!r}.")
    return math.inf if time_limit is None else time.monotonic() + time_limit


@dataclass(slots=True)
class Budget:
    """The steps that a search has left. Unlike time, they run out at the same point in each run."""

    steps: float
    deadline: float

    def is_spent(self, reserve: float = 0) -> bool:
        """Tell whether only the reserve is left, or no time."""
        return self.steps <= reserve or time.monotonic() > self.deadline
