"""Run a job over many documents: here, in a pool of processes, or on a Dask cluster.

Results come back in the order of the documents, and only this process touches files. So the
output does not depend on the workers, and they need no shared disk.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from typing import Any, TypeVar

from congruo.document import Document
from congruo.errors import CongruoError, require_extra
from congruo.integrations.jobs import Job, Result

T = TypeVar("T")
_AHEAD = 16  # documents in flight for each worker
_DIED = Result(None, fault="its worker died on it again and again, perhaps for want of memory")
_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def run(
    job: Job, items: Iterable[tuple[T, Document | None]], jobs: int, scheduler: str | None
) -> Iterator[tuple[T, Result | None]]:
    """Each item's tag with its result. An item without a document just keeps its place."""
    if scheduler is None and jobs == 1:
        yield from ((tag, None if document is None else job(document)) for tag, document in items)
        return
    with closing(_Cluster(job, scheduler) if scheduler else _Pool(job, jobs)) as workers:
        waiting: deque[tuple[T, Callable[[], Result | None]]] = deque()
        for tag, document in items:
            waiting.append((tag, (lambda: None) if document is None else workers.submit(document)))
            while len(waiting) > _AHEAD * workers.size:
                tag, result = waiting.popleft()
                yield tag, result()
        yield from ((tag, result()) for tag, result in waiting)


class _Pool:
    """Each worker has a pipe of its own, so its death touches no other document.

    A `ProcessPoolExecutor` can hang or raise if a worker dies while documents are being submitted.
    """

    def __init__(self, job: Job, size: int) -> None:
        self.size = size
        self._before = {name: os.environ.get(name) for name in _THREADS}
        os.environ.update(dict.fromkeys(_THREADS, "1"))  # for the children: a core each
        self._threads = ThreadPoolExecutor(size)
        self._idle = deque(_Worker(job) for _ in range(size))

    def submit(self, document: Document) -> Callable[[], Result]:
        return self._threads.submit(self._work, document).result

    def _work(self, document: Document) -> Result:
        worker = self._idle.pop()
        try:
            return worker.ask(document) or worker.ask(document) or _DIED
        finally:
            self._idle.append(worker)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        for worker in self._idle:
            worker.stop()
        for name, value in self._before.items():
            del os.environ[name]
            os.environ.update({} if value is None else {name: value})


class _Worker:
    """A process that starts when it is first asked, and again after it has died."""

    _starting = threading.Lock()  # starting one process also reaps the others

    def __init__(self, job: Job) -> None:
        self._job = job
        self._running: tuple[Any, Any] | None = None  # the process, and our end of its pipe

    def ask(self, document: Document) -> Result | None:
        """The document's result, or None if the process died."""
        if self._running is None:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(self._job, theirs), daemon=True)
            with self._starting, theirs:
                process.start()
            self._running = process, ours
        _, pipe = self._running
        try:
            pipe.send(document)
            answer = pipe.recv()
        except (EOFError, OSError):
            self.stop()
            return None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def stop(self) -> None:
        if self._running is not None:
            (process, pipe), self._running = self._running, None
            process.kill()
            with self._starting:
                process.join()
            pipe.close()


def _serve(job: Job, pipe: Any) -> None:
    _follow_parent()
    with suppress(EOFError, OSError):  # the parent is gone
        while True:
            document = pipe.recv()
            try:
                answer: Result | Exception = job(document)
            except Exception as error:  # the parent raises it
                answer = error
            pipe.send(answer)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""

    def watch() -> None:
        if (parent := multiprocessing.parent_process()) is not None:
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class _Cluster:
    def __init__(self, job: Job, address: str) -> None:
        require_extra("dask", "--scheduler", "distributed")
        import distributed

        self.job, self._address = job, address
        self._dask: Any = distributed
        try:
            # A Client that fails on the address's form hangs as it is collected.
            self._dask.comm.addressing.get_address_host_port(address)
            self._client = self._dask.Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError, NotImplementedError) as error:
            raise CongruoError(f"No Dask scheduler answers at {address}: {error}") from None
        self.size = max(2, len(self._client.nthreads()))

    def submit(self, document: Document) -> Callable[[], Result]:
        future = self._client.submit(_unpack_and_run, _Parcel(self.job, document), pure=False)

        def result() -> Result:
            try:
                return future.result().content[0]
            except self._dask.KilledWorker:
                return _DIED
            except (OSError, self._dask.client.FutureCancelledError) as error:
                raise CongruoError(f"The cluster at {self._address} was lost: {error}") from None

        return result

    def close(self) -> None:
        self._client.close()


class _Parcel:
    """Dask looks into lists and data classes for futures, word by word. It leaves this shut."""

    def __init__(self, *content: Any) -> None:
        self.content = content


def _unpack_and_run(parcel: _Parcel) -> _Parcel:
    job, document = parcel.content
    return _Parcel(job(document))
