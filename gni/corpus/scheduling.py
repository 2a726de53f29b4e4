"""Running jobs, the largest first, on this machine's cores or on a Dask cluster."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TypeAlias

import psutil

from ifc2sheets.folders.scratch import remove_abandoned
from ifc2sheets.runtime.cluster import connected, on_cluster, on_cores
from ifc2sheets.runtime.isolation import OUT_OF_MEMORY, TOO_SLOW, CallLimits, Worker, WorkerDiedError
from ifc2sheets.runtime.memory import usual_need
from ifc2sheets.runtime.progress import Progress
from ifc2sheets.runtime.workers import worker_count

from .index import CorpusEntry
from .job import MAX_QUOTED_LETTERS, Job, run_job
from .options import CorpusOptions

OnFinished: TypeAlias = Callable[[CorpusEntry], None]
JobRunner: TypeAlias = Callable[[list[Job], OnFinished], None]
DEFAULT_MEMORY_SHARE = 0.75  # the rest of the machine's memory is left for other programs
MOST_IDLE_BYTES = 1e9  # a worker that holds more after a large building is ended, and returns it


def _run_in(worker: Worker, job: Job, threads: int) -> CorpusEntry:
    """Run a job in a worker, which keeps its libraries loaded for the next job unless this one fails."""
    limit_gb = job.memory_limit or psutil.virtual_memory().total * DEFAULT_MEMORY_SHARE / 1e9
    try:
        entry: CorpusEntry = worker.call(run_job, job, threads, limits=CallLimits(job.time_limit, limit_gb * 1e9))
    except WorkerDiedError as death:
        remove_abandoned(Path(tempfile.gettempdir()))  # its copy of the model
        if death.was_stopped and str(death) == TOO_SLOW:
            return job.entry.failed(f"It took longer than the limit of {job.time_limit:g} s; raise --time-limit")
        if death.was_stopped:
            return job.entry.failed(f"It took more memory than the limit of {limit_gb:.3g} GB; raise --memory-limit")
        output = death.last_output and f". Last output: {death.last_output[:MAX_QUOTED_LETTERS]}"
        cause = f"was killed, or {OUT_OF_MEMORY}" if str(death) == OUT_OF_MEMORY else death
        return job.entry.failed(f"Its process {cause}{output}")
    if entry.error or worker.resident_bytes() > min(MOST_IDLE_BYTES, limit_gb * 1e9 / 2):
        worker.stop()
    return entry


@contextmanager
def job_runner(options: CorpusOptions, progress: Progress) -> Iterator[JobRunner]:
    """Yield a function that runs jobs and hands on each entry as it comes. It connects to a cluster first."""
    with connected(options.scheduler) if options.scheduler else nullcontext() as client:

        def run(jobs: list[Job], finished: OnFinished) -> None:
            sized = sorted(((job.size(), job) for job in jobs), key=lambda pair: -pair[0])
            ordered, needs = [job for _, job in sized], [usual_need(size) for size, _ in sized]
            if options.scheduler:
                entries = on_cluster(partial(_run_in, threads=1), ordered, client, progress, _failed)
            else:
                at_once = min(options.jobs or worker_count(), max(len(jobs), 1))
                threads = max(worker_count() // at_once, 1)
                entries = on_cores(partial(_run_in, threads=threads), ordered, at_once, needs)
            with closing(entries):
                for entry in entries:
                    finished(entry)

        yield run


def _failed(job: Job, error: Exception) -> CorpusEntry:
    return job.entry.failed(f"The cluster could not run it: {type(error).__name__}: {error}")
