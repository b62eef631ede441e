"""One thread does all resolving, so that the server stays free to answer."""

from __future__ import annotations

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, NamedTuple, TypeVar

from congruo.coref.decoding.corrections import Corrections
from congruo.document import Document
from congruo.errors import CongruoError
from congruo.integrations.server.models import Models, Outcome

MAX_REQUESTS = 64
MAX_WAITING_CHARACTERS = 10_000_000
_BATCH_CHARACTERS = 15_000  # as much as `pipe` parses at once

T = TypeVar("T")


class Busy(CongruoError):
    """The queue is full."""


class Text(NamedTuple):
    """A text to resolve, and what makes its answer from the result.

    `label` opens the message of a fault.
    """

    document: Document
    corrections: Corrections | None
    answer: Callable[[Outcome], str]
    label: str = ""


class _Task(NamedTuple):
    """Either texts to resolve, or other work."""

    future: Future[Any]
    size: int
    texts: Sequence[Text] = ()
    work: Callable[[], Any] | None = None


class Worker:
    """A bounded queue and its thread. Short texts that wait together are parsed together."""

    def __init__(self, models: Models, max_requests: int = MAX_REQUESTS) -> None:
        self.models, self._max_requests = models, max_requests
        self._queue: deque[_Task] = deque()
        self._arrived = threading.Condition()
        self._thread: threading.Thread | None = None
        self.requests = self._characters = 0  # waiting or in work; only the event loop counts

    async def resolve(self, texts: Sequence[Text]) -> list[str]:
        """Each text's answer."""
        return await self._wait(_Task(Future(), sum(len(t.document.text) for t in texts), texts))

    async def run(self, work: Callable[[], T], characters: int = 0) -> T:
        """What a function returns."""
        return await self._wait(_Task(Future(), characters, work=work))

    async def _wait(self, task: _Task) -> Any:
        if task.size > MAX_WAITING_CHARACTERS:
            limit = f"the limit of {MAX_WAITING_CHARACTERS:,}"
            raise CongruoError(f"The texts have {task.size:,} characters, over {limit}.")
        too_long = self._characters + task.size > MAX_WAITING_CHARACTERS
        if too_long or self.requests >= self._max_requests:
            raise Busy(f"The queue is full, with {self.requests} requests. Try again shortly.")
        if self._thread is None:  # a daemon, so that a long book does not delay the server's end
            self._thread = threading.Thread(target=self._serve, daemon=True)
            self._thread.start()
        self.requests, self._characters = self.requests + 1, self._characters + task.size
        try:
            with self._arrived:
                self._queue.append(task)
                self._arrived.notify()
            return await asyncio.wrap_future(task.future)
        finally:
            self.requests, self._characters = self.requests - 1, self._characters - task.size

    def _serve(self) -> None:
        while True:
            self._do([task for task in self._take() if task.future.set_running_or_notify_cancel()])

    def _take(self) -> list[_Task]:
        with self._arrived:
            self._arrived.wait_for(lambda: self._queue)
            tasks = [self._queue.popleft()]
            size = tasks[0].size
            while self._queue and tasks[0].texts and self._queue[0].texts:
                if (size := size + self._queue[0].size) > _BATCH_CHARACTERS:
                    break
                tasks.append(self._queue.popleft())
        return tasks

    def _do(self, tasks: list[_Task]) -> None:
        try:
            results = self._results(tasks)
        except Exception as error:
            if len(tasks) == 1:
                tasks[0].future.set_exception(error)
            else:  # one request's fault must not be the others'
                for task in tasks:
                    self._do([task])
        else:
            for task, result in zip(tasks, results, strict=True):
                task.future.set_result(result)

    def _results(self, tasks: list[_Task]) -> list[Any]:
        def is_plain(text: Text) -> bool:
            """Markup can be malformed, and in a batch nothing would tell whose is."""
            return not text.corrections and not text.document.markup

        plain = (text.document for task in tasks for text in task.texts if is_plain(text))
        outcomes = self.models.resolve_all(plain)

        def answer(text: Text) -> str:
            try:
                if is_plain(text):
                    return text.answer(next(outcomes))
                return text.answer(self.models.resolve(text.document, text.corrections))
            except CongruoError as error:
                raise CongruoError(f"{text.label}{error}") from None

        return [task.work() if task.work else list(map(answer, task.texts)) for task in tasks]
