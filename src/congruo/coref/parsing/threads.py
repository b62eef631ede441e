"""Keep NumPy's matrix products on one core."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import ThreadpoolController

_libraries = functools.cache(ThreadpoolController)


@contextmanager
def one_thread() -> Iterator[None]:
    """The matrices are small: more threads only spin, and take cores from other workers."""
    with _libraries().limit(limits=1, user_api="blas"):
        yield
