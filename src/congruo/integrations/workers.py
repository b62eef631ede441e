"""Run a job over many documents: here, in a pool of processes, or on a Dask cluster.

Results come back in the order of the documents, and only this process touches files. So the
output does not depend on the workers, and they need no shared disk.
"""

from __future__ import annotations

import multiprocessing
import os
import queue
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing, suppress
from typing import Any, TypeVar

from congruo.document import Document
from congruo.errors import CongruoError, require_extra, warn
from congruo.integrations.jobs import Job, Result

T = TypeVar("T")
_AHEAD = 16  # documents in flight for each worker
_PATIENCE = 3  # seconds between looks at whether a cluster has workers
_DIED = Result(None, fault="its worker died on it again and again, perhaps for want of memory")
_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def run(
    job: Job, items: Iterable[tuple[T, Document | None]], jobs: int, scheduler: str | None
) -> Generator[tuple[T, Result | None], None, None]:
    """Each item's tag with its result. An item without a document just keeps its place."""
    if scheduler is None and jobs == 1:
        yield from ((tag, None if document is None else job(document)) for tag, document in items)
        return
    with closing(_Cluster(job, scheduler) if scheduler else _Pool(job, jobs)) as workers:
        yield from _in_order(items, workers.submit, _AHEAD * workers.size)


def _in_order(
    items: Iterable[tuple[T, Document | None]],
    submit: Callable[[Document], Callable[[], Result]],
    ahead: int,
) -> Generator[tuple[T, Result | None], None, None]:
    """A thread reads and submits, so that no finished result waits for the next input."""
    waiting: queue.SimpleQueue[tuple[T, Callable[[], Result] | None] | Exception | None]
    waiting, room, stopped = queue.SimpleQueue(), threading.Semaphore(ahead), threading.Event()

    def feed() -> None:
        try:
            for tag, document in items:
                room.acquire()
                if stopped.is_set():
                    return
                waiting.put((tag, None if document is None else submit(document)))
        except Exception as error:  # raised below, after the results before it
            waiting.put(error)
        waiting.put(None)

    threading.Thread(target=feed, daemon=True).start()
    try:
        while (entry := waiting.get()) is not None:
            if isinstance(entry, Exception):
                raise entry
            tag, result = entry
            yield tag, None if result is None else result()
            room.release()
    finally:
        stopped.set()
        room.release()


class _Pool:
    """Each worker has a pipe of its own, so its death touches no other document.

    A `ProcessPoolExecutor` can hang or raise if a worker dies while documents are being submitted.
    """

    def __init__(self, job: Job, size: int) -> None:
        self.size = size
        self._before = {name: os.environ.get(name) for name in _THREADS}
        os.environ.update(dict.fromkeys(_THREADS, "1"))  # for the children: a core each
        self._threads = ThreadPoolExecutor(size)
        self._workers = [_Worker(job) for _ in range(size)]
        self._idle = deque(self._workers)

    def submit(self, document: Document) -> Callable[[], Result]:
        return self._threads.submit(self._work, document).result

    def _work(self, document: Document) -> Result:
        worker = self._idle.pop()
        try:
            return worker.ask(document) or worker.ask(document) or _DIED
        finally:
            self._idle.append(worker)

    def close(self) -> None:
        """At once, even if a worker is in the middle of a book."""
        for worker in self._workers:
            worker.dismiss()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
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
        self._dismissed = False

    def ask(self, document: Document) -> Result | None:
        """The document's result, or None if the process died."""
        with self._starting:
            if self._dismissed:
                return None
            fresh = self._running is None
            _, pipe = self._running = self._running or _start()
        try:
            if fresh:
                pipe.send(self._job)
            pipe.send(document)
            answer = pipe.recv()
        except (EOFError, OSError):
            self.stop()
            return None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def dismiss(self) -> None:
        """Kill the process, from any thread, and start no other."""
        with self._starting:
            self._dismissed = True
            if (running := self._running) is not None:
                running[0].kill()

    def stop(self) -> None:
        if self._running is not None:
            (process, pipe), self._running = self._running, None
            process.kill()
            with self._starting:
                process.join()
            pipe.close()


def _start() -> tuple[Any, Any]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs,), daemon=True)
    with theirs:
        process.start()
    return process, ours


def _serve(pipe: Any) -> None:
    _follow_parent()
    with suppress(EOFError, OSError):  # the parent is gone
        job = pipe.recv()  # only now, as it may import much, and Ctrl-C is to be ignored by then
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
                self._wait(future)
                return future.result().content[0]
            except self._dask.KilledWorker:
                return _DIED
            except (OSError, CancelledError) as error:
                raise CongruoError(f"The cluster at {self._address} was lost: {error}") from None

        return result

    def _wait(self, future: Any) -> None:
        """Workers may yet join, as on a cluster that grows on demand; but say that none has."""
        warned = False
        while not future.done():
            try:
                future.exception(timeout=_PATIENCE)
            except TimeoutError:
                if not warned and not self._client.nthreads():
                    warned = True
                    warn(
                        f"The Dask scheduler at {self._address} has no workers. Waiting for one; "
                        f"start it with `dask worker {self._address}`, or stop with Ctrl-C."
                    )

    def close(self) -> None:
        self._client.close()


class _Parcel:
    """Dask looks into lists and data classes for futures, word by word. It leaves this shut."""

    def __init__(self, *content: Any) -> None:
        self.content = content


def _unpack_and_run(parcel: _Parcel) -> _Parcel:
    job, document = parcel.content
    return _Parcel(job(document))
