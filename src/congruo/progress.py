"""Tell whoever listens how far a long piece of work has got."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Report = Callable[[str, int, int], None]  # takes a stage, the steps done and the steps in all

_listener: ContextVar[Report | None] = ContextVar("listener", default=None)


@contextmanager
def progress_to(report: Report) -> Iterator[None]:
    """Report each step that this thread takes within the block."""
    token = _listener.set(report)
    try:
        yield
    finally:
        _listener.reset(token)


def reached(stage: str, done: int, total: int) -> None:
    """Report that so many of a stage's steps are done."""
    if report := _listener.get():
        report(stage, done, total)


def steps(stage: str, items: Collection[T]) -> Iterator[T]:
    """The items, each of which is a step."""
    for done, item in enumerate(items, 1):
        yield item
        reached(stage, done, len(items))
