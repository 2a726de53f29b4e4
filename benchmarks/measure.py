"""Timing a process, and printing tables."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    gigabytes: float  # peak resident memory


def measure(*arguments: str | Path, repeats: int = 1, environment: dict[str, str] | None = None) -> Cost:
    """Run Python with these arguments, and return the median time and the greatest memory."""
    costs = []
    for _ in range(repeats):
        with tempfile.TemporaryFile() as log:
            start = time.perf_counter()
            process = subprocess.Popen(
                [sys.executable, *arguments], stdout=log, stderr=log, env=os.environ | (environment or {})
            )
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            costs.append(
                Cost(time.perf_counter() - start, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6))
            )
            if process.returncode:
                log.seek(0)
                sys.exit(f"{arguments} failed:\n{log.read().decode(errors='replace')}")
    return Cost(statistics.median(cost.seconds for cost in costs), max(cost.gigabytes for cost in costs))


def command(*arguments: str | Path, repeats: int = 1, environment: dict[str, str] | None = None) -> Cost:
    return measure("-m", "ifc2sheets", *arguments, repeats=repeats, environment=environment)


def heading(*columns: str) -> None:
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: str | float) -> None:
    texts = (cell if isinstance(cell, str) else f"{cell:.{2 if cell < 1 else 1}f}" for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)
