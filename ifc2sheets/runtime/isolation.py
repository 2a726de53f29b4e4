"""Calling functions in another process, so that a native library's crash or endless loop can be survived.

The worker is a fresh interpreter. It is no fork, as the caller may have threads, and no child of `multiprocessing`,
which would run the user's script again and cannot start from a pool's or Dask's worker. Run as a program, this module
is the worker: it reads one pickled call after another from standard input, and answers each on standard output.
"""

import atexit
import gc
import os
import pickle
import pkgutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from .memory import reuse_freed_blocks

OUT_OF_MEMORY, TOO_SLOW = "ran out of memory", "did not finish"
CHECK_EVERY_S = 0.2
LOG_TAIL_BYTES = 2000


class CallLimits(NamedTuple):
    """What one call may use. A limit of 0 is none."""

    seconds: float
    resident_bytes: float = 0  # of the worker and of its own workers
    # The system enforces these two, except on Windows. They hold even when the caller is gone.
    cpu_seconds: float = 0
    allocated_bytes: int = 0


NO_LIMITS = CallLimits(float("inf"))


class WorkerDiedError(Exception):
    """The worker ended without an answer. The message says how, as in "crashed (SIGSEGV)"."""

    was_stopped = False  # by the caller, for passing `seconds` or `resident_bytes`
    last_output = ""


class Worker:
    """A process that serves one call at a time. It starts at once, and again after it has died or been stopped."""

    def __init__(self, *preloaded_modules: str) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._cancelled = False
        self.preloaded_modules = preloaded_modules
        self._start(*preloaded_modules)

    def _start(self, *preloaded_modules: str) -> "subprocess.Popen[bytes]":
        self.stop()
        self._log = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115  # `stop` closes it
        search_path = [str(Path(__file__).absolute().parents[2]), *filter(None, sys.path)]  # this very package first
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(os.getpid()), *preloaded_modules],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(search_path), "OPENBLAS_NUM_THREADS": "1"},
        )
        _running.add(self)
        return self._process

    def call(self, function: Callable[..., Any] | str, *arguments: Any, limits: CallLimits) -> Any:
        """Return the function's result, or raise its error. Raises WorkerDiedError if it crashes or passes a limit.

        Give it as `module:function` to keep its libraries out of this process.
        """
        process = self._process
        if not self._cancelled and (process is None or process.poll() is not None):
            process = self._start()
        if self._cancelled:
            raise KeyboardInterrupt
        assert process and process.stdin and process.stdout
        answered, passed = threading.Event(), list[str]()
        threading.Thread(target=self._watch, args=(process, limits, answered, passed), daemon=True).start()
        try:
            pickle.dump((function, arguments, tuple(limits)), process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            failed, result = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise self._death(process, passed) from None
        finally:
            answered.set()
        self._log.truncate(self._log.seek(0))  # so that what it printed is not blamed for a later death
        if failed:
            raise result
        return result

    def _watch(
        self, process: "subprocess.Popen[bytes]", limits: CallLimits, answered: threading.Event, passed: list[str]
    ) -> None:
        deadline = time.monotonic() + limits.seconds
        while not passed and not answered.wait(CHECK_EVERY_S):
            if time.monotonic() > deadline:
                passed.append(TOO_SLOW)
            elif limits.resident_bytes and self.resident_bytes() > limits.resident_bytes:
                passed.append(OUT_OF_MEMORY)
        if passed:
            process.kill()

    def resident_bytes(self) -> int:
        """Return how much memory the worker and its own workers hold."""
        with suppress(psutil.Error):
            if process := self._process:
                parent = psutil.Process(process.pid)
                return sum(each.memory_info().rss for each in (parent, *parent.children(recursive=True)))
        return 0

    def _death(self, process: "subprocess.Popen[bytes]", passed: list[str]) -> BaseException:
        status = process.wait()
        if self._cancelled or status == -signal.SIGINT:
            return KeyboardInterrupt()
        self._log.seek(max(self._log.seek(0, os.SEEK_END) - LOG_TAIL_BYTES, 0))
        output = self._log.read().decode(errors="replace").strip()
        self.stop()
        name = next((known.name for known in signal.Signals if known == -status), f"status {status}")
        if passed or name == "SIGPROF":
            error = WorkerDiedError(passed[0] if passed else TOO_SLOW)
        elif name == "SIGKILL" or any(word in output.lower() for word in ("memory", "alloc")):
            error = WorkerDiedError(OUT_OF_MEMORY)
        else:
            error = WorkerDiedError(f"crashed ({name})")
        error.was_stopped, error.last_output = bool(passed), output.rpartition("\n")[2]
        return error

    def stop(self) -> None:
        """End the process, which returns its memory. The next call starts another."""
        process, self._process = self._process, None
        _running.discard(self)
        if process:
            process.kill()
            with suppress(OSError), process, self._log:
                pass  # leaving the block closes the pipes and the log, and waits for the process

    def cancel(self) -> None:
        """End the process for good, from any thread. The call that waits for it raises KeyboardInterrupt."""
        self._cancelled = True
        if process := self._process:
            process.kill()


_running: set[Worker] = set()
_idle: defaultdict[tuple[str, ...], list[Worker]] = defaultdict(list)


def take_worker(preload: str) -> Worker:
    """Return an idle worker, or else a new one. It has imported `preload`, and called it if that is a function."""
    with suppress(IndexError):
        return _idle[preload,].pop()
    return Worker(preload)


def return_worker(worker: Worker, kept: int = 1) -> None:
    """Keep a worker for the next job of this process, or stop it if enough of its kind are kept."""
    idle = _idle[worker.preloaded_modules]
    if len(idle) >= kept or worker._cancelled:
        worker.stop()
    else:
        idle.append(worker)


@atexit.register
def stop_workers() -> None:
    """Stop every worker of this process."""
    _idle.clear()
    for worker in list(_running):
        worker.cancel()


def _forget_workers() -> None:
    _idle.clear()
    _running.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_workers)  # they belong to the parent


def _limit(limits: CallLimits) -> None:
    if sys.platform != "win32":
        import resource

        signal.setitimer(signal.ITIMER_PROF, limits.cpu_seconds)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if limits.allocated_bytes:
            ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
            with suppress(ValueError):  # the user's own limit is lower
                resource.setrlimit(resource.RLIMIT_DATA, (limits.allocated_bytes, ceiling))


def _end_with(caller: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        while caller.is_running() and caller.status() != psutil.STATUS_ZOMBIE:
            time.sleep(CHECK_EVERY_S)
    os._exit(1)


def _serve(caller_id: str, *preloaded_modules: str) -> None:
    gc.set_threshold(200_000, 50, 100)  # a worker makes many small objects, and few cycles
    reuse_freed_blocks()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler would wait for native code to return
    threading.Thread(target=_end_with, args=(psutil.Process(int(caller_id)),), daemon=True).start()
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # the native libraries print to standard output
    for module in preloaded_modules:
        if callable(preloaded := pkgutil.resolve_name(module)):
            preloaded()
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        function, arguments, limits = pickle.load(sys.stdin.buffer)
        _limit(CallLimits(*limits))
        try:
            answer = False, (function if callable(function) else pkgutil.resolve_name(function))(*arguments)
        except Exception as error:
            error.add_note(traceback.format_exc())
            answer = True, error
        pickle.dump(answer, answers, pickle.HIGHEST_PROTOCOL)
        answers.flush()
        del answer, arguments
        gc.collect(1)
    os._exit(0)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
