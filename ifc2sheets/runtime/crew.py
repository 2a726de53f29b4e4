"""Sharing jobs between threads of this process and workers that help it.

Threads alone gain little on jobs that are mostly Python. A helper has an interpreter of its own, but must first load
its libraries and a copy of the jobs' data. So nothing waits for it: it takes jobs once it is ready, and a job that
it fails is done here.
"""

import pickle
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

from .isolation import NO_LIMITS, Worker, return_worker, take_worker
from .workers import thread_pool

T = TypeVar("T")
MOST_HELPERS = 3  # each holds 0.25 GB, and past this number the steps that are not shared set a build's time

_held_jobs: list[Callable[[], Any]] = []  # in a helper


def start_helpers(preload: str, count: int) -> None:
    """Have this many helpers import the module `preload`, ahead of their jobs."""
    for worker in [take_worker(preload) for _ in range(count)]:
        return_worker(worker, MOST_HELPERS)


class Crew:
    """Does jobs in the order of their submission, `hands` at a time, of which `helpers` are in other processes.

    With helpers, jobs and their results must pickle, and no job may depend on what another has done.
    """

    def __init__(self, hands: int, helpers: int = 0, preload: str = "") -> None:
        self._threads, self._helpers, self._preload = hands - helpers, helpers, preload
        self._jobs: list[Callable[[], Any]] = []
        self._futures: list[Future[Any]] = []
        self._waiting: deque[int] = deque()
        self._ended: SimpleQueue[int] = SimpleQueue()  # each job that was done, or that a helper gave up
        self._busy: set[Worker] = set()
        self._taking = threading.Lock()

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        """Add a job. Its result is there once `work` has returned."""
        self._waiting.append(len(self._jobs))
        self._jobs.append(partial(function, *arguments))
        self._futures.append(Future())
        return self._futures[-1]

    def work(self, report: Callable[[], None]) -> None:
        """Do all jobs, and call `report` in this thread after each. The first error that is seen ends the work."""
        packed = pickle.dumps(self._jobs, pickle.HIGHEST_PROTOCOL) if self._helpers else b""
        for _ in range(self._helpers):
            threading.Thread(target=self._help, args=(take_worker(self._preload), packed), daemon=True).start()
        del packed
        with thread_pool(self._threads) as pool:
            try:
                for _ in range(self._threads - 1):
                    pool.submit(self._do_all)
                for _ in self._jobs:
                    while self._ended.empty() and (number := self._take()) is not None:
                        self._do(number)
                    if not self._futures[number := self._ended.get()].done():
                        self._futures[number].set_result(self._jobs[number]())
                    self._futures[number].result()
                    report()
            finally:
                with self._taking:
                    self._waiting.clear()
                    for worker in self._busy:  # so that none writes into a folder that is being removed
                        worker.cancel()

    def _take(self, helper: Worker | None = None) -> int | None:
        with self._taking:
            if helper and self._waiting:
                self._busy.add(helper)
            return self._waiting.popleft() if self._waiting else None

    def _do(self, number: int) -> None:
        try:
            self._futures[number].set_result(self._jobs[number]())
        except Exception as error:
            self._futures[number].set_exception(error)
        self._ended.put(number)

    def _do_all(self) -> None:
        while (number := self._take()) is not None:
            self._do(number)

    def _help(self, worker: Worker, packed: bytes) -> None:
        try:
            worker.call(_hold, packed, limits=NO_LIMITS)
            del packed
            while (number := self._take(worker)) is not None:
                try:
                    self._futures[number].set_result(worker.call(_do_held, number, limits=NO_LIMITS))
                finally:
                    with self._taking:
                        self._busy.discard(worker)
                    self._ended.put(number)
            worker.call(_hold, pickle.dumps([]), limits=NO_LIMITS)
            return_worker(worker, MOST_HELPERS)
        except (Exception, KeyboardInterrupt):  # if the job is at fault, it fails again where it can be reported
            worker.stop()


def _hold(packed: bytes) -> None:
    _held_jobs[:] = pickle.loads(packed)


def _do_held(number: int) -> Any:
    return _held_jobs[number]()
