"""Timing a process, and printing tables."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

SAMPLE_EVERY_S = 0.05
AS_INSTALLED = {"PYTHONDONTWRITEBYTECODE": ""}  # an installed package does not compile its source on each run


class Cost(NamedTuple):
    """What a command took, with all the processes that it started."""

    seconds: float
    cpu_seconds: float
    gigabytes: float  # the peak of their resident memory


def measure(
    *arguments: str | Path,
    environment: dict[str, str] | None = None,
    folder: Path | None = None,
    memory: list[int] | None = None,
    sample_every_s: float = SAMPLE_EVERY_S,
) -> Cost:
    """Run Python once with these arguments, in a folder. `memory` gets the resident bytes at even times."""
    memory, ended = [] if memory is None else memory, threading.Event()
    cpu_seconds: dict[psutil.Process, float] = {}  # the system's own sum lacks the workers that nobody waited for

    def watch(process: psutil.Process) -> None:
        while not ended.wait(sample_every_s):
            with suppress(psutil.Error):
                family = (process, *process.children(recursive=True))
                memory.append(sum(each.memory_info().rss for each in family))
                cpu_seconds.update({each: sum(each.cpu_times()[:2]) for each in family})

    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        variables = os.environ | AS_INSTALLED | (environment or {})
        process = subprocess.Popen([sys.executable, *arguments], stdout=log, stderr=log, env=variables, cwd=folder)
        threading.Thread(target=watch, args=[psutil.Process(process.pid)], daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        ended.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{arguments} failed:\n{log.read().decode(errors='replace')}")
    is_its_own = usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # a child begins with our peak
    largest = is_its_own * usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    used = max(usage.ru_utime + usage.ru_stime, sum(list(cpu_seconds.values())))
    return Cost(seconds, used, max([largest, *memory]) / 1e9)


def median(costs: list[Cost]) -> Cost:
    """Return the median of each figure."""
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def command(*arguments: str | Path, repeats: int = 1, environment: dict[str, str] | None = None) -> Cost:
    """Run a command of ifc2sheets, and return the median cost."""
    return median([measure("-m", "ifc2sheets", *arguments, environment=environment) for _ in range(repeats)])


def heading(*columns: str) -> None:
    """Start a Markdown table."""
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: str | float) -> None:
    """Print a row of a Markdown table."""
    texts = (cell if isinstance(cell, str) else f"{cell:.{2 if cell < 1 else 1}f}" for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)
