"""Calling one function on many jobs, in workers on this machine or on a Dask cluster."""

import logging
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from typing import Any, NoReturn, TypeVar

import psutil

from ..errors import InputError
from .isolation import NO_LIMITS, Worker, WorkerDiedError
from .progress import Progress
from .workers import worker_count

Job = TypeVar("Job")
Result = TypeVar("Result")
CONNECT_TIMEOUT_S = 10
WAKE_EVERY_S = 0.5  # on Windows, Ctrl+C cannot interrupt a wait that has no time limit
MOST_IDLE_BYTES = 4e8  # a worker that holds more after a job is ended, so that its caches cannot grow without end
_of_dask_thread = threading.local()


@contextmanager
def silenced(logger: logging.Logger) -> Iterator[None]:
    """Keep a library from printing across the progress bar."""
    was_disabled, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was_disabled


@contextmanager
def connected(scheduler: str) -> Iterator[Any]:
    """Yield a client of a Dask scheduler. Raises InputError if there is none."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask: pip install "ifc2sheets[dask]"') from None
    try:
        client: Any = Client(scheduler, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    # Dask would log a lost scheduler with a traceback.
    with silenced(logging.getLogger("distributed.client")), closing(client):
        yield client


def in_worker(function: Callable[[Job], Result], worker: Worker, job: Job) -> Result:
    """Call a function with no limits. Raises InputError if its process dies."""
    try:
        result: Result = worker.call(function, job, limits=NO_LIMITS)
    except WorkerDiedError as death:
        raise InputError(f"The process for {job} {death}; run this again to go on") from None
    if worker.resident_bytes() > MOST_IDLE_BYTES:
        worker.stop()
    return result


def on_cores(
    call: Callable[[Worker, Job], Result], jobs: Sequence[Job], at_once: int | None, needs: Sequence[float] = ()
) -> Generator[Result]:
    """Yield the results as they come. A job's error is raised here, and ends the others.

    An idle worker takes the first job that fits in the memory beside those that run, if `needs` gives their bytes.
    """
    workers = [Worker() for _ in range(min(at_once or worker_count(), len(jobs)))]
    waiting = list(zip(needs or [0] * len(jobs), jobs, strict=True))
    idle, memory = workers.copy(), float(psutil.virtual_memory().available)
    running: dict[Future[Result], tuple[Worker, float]] = {}
    pool = ThreadPoolExecutor(max(len(workers), 1))

    def start_those_that_fit() -> None:
        while idle:
            free_memory = memory - sum(needed for _, needed in running.values())
            fitting = (position for position, (needed, _) in enumerate(waiting) if needed <= free_memory or not running)
            if (position := next(fitting, None)) is None:
                return
            (needed, job), worker = waiting.pop(position), idle.pop()
            running[pool.submit(call, worker, job)] = worker, needed

    try:
        start_those_that_fit()
        while running:
            for future in wait(running, WAKE_EVERY_S, FIRST_COMPLETED).done:
                idle.append(running.pop(future)[0])
                result = future.result()
                start_those_that_fit()  # first, so that no core waits while the caller stores the result
                yield result
    finally:
        for worker in workers:
            worker.cancel()
        pool.shutdown()
        for worker in workers:
            worker.stop()


def _on_dask_thread(call: Callable[[Worker, Job], Result], job: Job) -> Result:
    if not hasattr(_of_dask_thread, "worker"):
        _of_dask_thread.worker = Worker()
    return call(_of_dask_thread.worker, job)


def _stop(job: object, error: Exception) -> NoReturn:
    if isinstance(error, InputError | OSError):
        raise error
    raise InputError(f"The cluster stopped on {type(error).__name__}: {error}; run this again to go on") from None


def on_cluster(
    call: Callable[[Worker, Job], Result],
    jobs: Sequence[Job],
    client: Any,
    progress: Progress,
    on_error: Callable[[Job, Exception], Result] = _stop,
) -> Generator[Result]:
    """Do the same with Dask, which gives the job of a worker that dies to another worker."""
    from distributed import as_completed

    if jobs and not client.nthreads():
        progress("Waiting for the cluster to have a worker", 0, 0)
        client.wait_for_workers(1)
    futures = {
        client.submit(_on_dask_thread, call, job, priority=-rank, pure=False): job for rank, job in enumerate(jobs)
    }
    for future in as_completed(futures, loop=client.loop):
        try:
            result = future.result()
        except Exception as error:  # such as workers that died of this job, or a worker without ifc2sheets
            if future.cancelled() or client.status != "running":
                raise InputError("The Dask scheduler has gone; run this again to do the rest") from None
            result = on_error(futures[future], error)
        yield result
        future.release()  # or Dask would do it again when the worker that holds the result dies
