"""Progress on standard error: bars on a terminal, a few plain lines in a log."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.markup import escape
from rich.progress import Progress, TaskID


@contextmanager
def progress() -> Iterator[Callable[[str, int, int], None]]:
    """Yield a function that takes a stage, the steps done and the steps in all."""
    console = Console(stderr=True)
    tasks: dict[str, TaskID] = {}
    reported: dict[str, int] = {}
    bars = Progress(console=console, disable=not console.is_terminal)

    def report(stage: str, done: int, total: int) -> None:
        if stage not in tasks:
            tasks[stage] = bars.add_task(escape(stage), total=total)
        bars.update(tasks[stage], completed=done)
        before, reported[stage] = reported.get(stage, done - 1), done
        if bars.disable and 10 * done // total > 10 * before // total:
            console.out(f"{stage}: {done}/{total}", highlight=False)

    with bars:
        yield report
