"""Kernels: loops that Numba compiles on first use, and keeps on disk for later runs."""

import functools
import hashlib
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])
COMPILING_ONCE = "Compiling kernels, which only the first run does"
COMPILING_ALWAYS = "Compiling kernels, which every run must do until NUMBA_CACHE_DIR names a folder that can be written"
MOST_GUESSED_ROWS = 1_000_000  # of a kernel's results; memory that it does not fill costs nothing

# Numba compiles a helper again for each integer type and literal that it is given. These make them all one type.
as_flag: Callable[[bool], bool] = np.bool_  # type: ignore[assignment]
as_index: Callable[[Any], int] = np.int64  # type: ignore[assignment]

_uncached: list[Callable[..., Any]] = []


def kernel(function: F) -> F:
    """Compile on first use, keep the result on disk, and run without the GIL."""
    # Numba files its cache by name, and would not notice a change to a helper or a tolerance in another module.
    function.__qualname__ += "_" + _fingerprint(Path(function.__code__.co_filename).parent)
    compile_it = functools.partial(numba.njit, function, nogil=True, error_model="numpy")
    try:
        return cast(F, compile_it(cache=True))
    except RuntimeError:  # neither the install nor the user's cache folder can be written
        _uncached.append(function)
        return cast(F, compile_it())


@functools.cache
def _fingerprint(folder: Path) -> str:
    """Return a digest of what a kernel in this folder is made from: its package, this one, and Numba's settings."""
    sources = [path.read_bytes() for each in (folder, Path(__file__).parent) for path in sorted(each.glob("*.py"))]
    settings = f"{numba.config.OPT} {numba.config.BOUNDSCHECK}".encode()
    return hashlib.sha256(b"".join([settings, *sources])).hexdigest()[:8]


def helper(function: F) -> F:
    """Let kernels call a function."""
    return cast(F, register_jitable(error_model="numpy")(function))


def inlined(function: F) -> F:
    """Compile a helper into each of its callers, where passing its arrays would cost more than its work."""
    return cast(F, register_jitable(error_model="numpy", forceinline=True)(function))


def collect(fill: Callable[[Any], int], guess: int, columns: int, dtype: type = float) -> Any:
    """Return the rows that a kernel writes. It counts on past the buffer's end, and is then run again."""
    rows: Any = np.empty((guess, columns), dtype)
    count = fill(rows)
    if count > guess:
        rows = np.empty((count, columns), dtype)
        fill(rows)
    return rows[:count]


def when_compiling(notify: Callable[[str], None]) -> AbstractContextManager[None]:
    """Call `notify` with a message whenever a kernel has to be compiled."""

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            notify(COMPILING_ALWAYS if _uncached else COMPILING_ONCE)

        def on_end(self, _: object) -> None:
            pass

    return cast(AbstractContextManager[None], event.install_listener("numba:compile", Listener()))
