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
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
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
    def __init__(self, job: Job, size: int) -> None:
        self.job, self.size = job, size
        self._before = {name: os.environ.get(name) for name in _THREADS}
        os.environ.update(dict.fromkeys(_THREADS, "1"))  # for the children: a core each
        self._pool = _new_pool(size)
        self._pending: dict[int, tuple[Document, Any]] = {}
        self._count = 0

    def submit(self, document: Document) -> Callable[[], Result]:
        self._count = number = self._count + 1
        self._start(number, document)
        return lambda: self._result(number)

    def _start(self, number: int, document: Document) -> None:
        try:
            self._pending[number] = (document, self._pool.submit(self.job, document))
        except BrokenProcessPool:
            self._pending[number] = (document, None)

    def _result(self, number: int) -> Result:
        document, future = self._pending.pop(number)
        if future is not None and not isinstance(future.exception(), BrokenProcessPool):
            return future.result()
        # A dead worker takes the pool with it. Alone, this document shows whether it was the cause.
        self._pool.shutdown()
        self._pool = _new_pool(self.size)
        try:
            result = self._pool.submit(self.job, document).result()
        except BrokenProcessPool:
            result, self._pool = _DIED, _new_pool(self.size)
        for other, (waiting, lost) in list(self._pending.items()):
            if lost is None or lost.exception() is not None:
                self._start(other, waiting)
        return result

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        for name, value in self._before.items():
            del os.environ[name]
            os.environ.update({} if value is None else {name: value})


def _new_pool(size: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), _follow_parent)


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
