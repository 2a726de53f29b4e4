"""Kernels: loops that Numba compiles once, and that later runs call as machine code without loading Numba.

Loading Numba takes a fifth of a small build. So a kernel may not allocate, and takes only arrays, numbers and tuples.
"""

import ctypes
import os
import struct
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numpy as np

from .machine_code import can_keep, find_kept, keep, load

F = TypeVar("F", bound=Callable[..., Any])
COMPILING_ONCE = "Compiling kernels, which only the first run does"
COMPILING_ALWAYS = "Compiling kernels, which every run must do until NUMBA_CACHE_DIR names a folder that can be written"
SCALAR_TYPES: dict[type, Any] = {bool: ctypes.c_bool, int: ctypes.c_int64, float: ctypes.c_double}

_is_inlined: dict[Callable[..., Any], bool] = {}  # of the helpers that Numba has not yet been told of
_compile_listeners: list[Callable[[], None]] = []
_preparing = threading.Lock()


class _Kernel:
    """A function, and its machine code for each set of argument types that it has been called with."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.__wrapped__ = function
        self._prepared: dict[Hashable, tuple[Callable[..., int], struct.Struct]] = {}

    def __call__(self, *arguments: Any) -> Any:
        values: list[Any] = []
        types = _flatten(arguments, values)
        call, result_format = self._prepared.get(types) or self._prepare(types, arguments, values)
        result, error = ctypes.create_string_buffer(result_format.size + 8), ctypes.c_void_p()
        if call(result, ctypes.byref(error), *values) not in (0, -2):  # Numba's codes for a value, and for None
            raise RuntimeError(f"The kernel {self.__wrapped__.__name__} raised an error")
        numbers = result_format.unpack_from(result)
        return numbers[0] if len(numbers) == 1 else numbers or None

    def _prepare(
        self, types: Hashable, arguments: tuple[Any, ...], values: list[Any]
    ) -> tuple[Callable[..., int], struct.Struct]:
        function = self.__wrapped__
        with _preparing:
            if types not in self._prepared:
                code = find_kept(function, repr(types))
                address = load(code) if code else None
                if code is None or address is None:
                    for listener in _compile_listeners:
                        listener()
                    from .compiler import compile_kernel

                    code = compile_kernel(function, arguments, _is_inlined)
                    keep(function, repr(types), code)
                    address = load(code)
                    assert address is not None
                parameters = (SCALAR_TYPES[type(value)] for value in values)
                prototype = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, *parameters)
                self._prepared[types] = prototype(address), struct.Struct(code.result_format)
        return self._prepared[types]


def _flatten(argument: Any, values: list[Any]) -> Hashable:
    """Append the numbers that Numba's calling convention passes for an argument, and return what sets its type."""
    if isinstance(argument, np.ndarray):
        flags, no_owner = argument.flags, (0, 0)
        values += *no_owner, argument.size, argument.itemsize, argument.ctypes.data, *argument.shape, *argument.strides
        layout = "C" if flags.c_contiguous else "F" if flags.f_contiguous else "A"
        return argument.dtype, argument.ndim, layout, flags.writeable, flags.aligned
    if isinstance(argument, tuple):
        return type(argument), *[_flatten(member, values) for member in argument]
    values.append(argument.item() if isinstance(argument, np.bool_ | np.int64 | np.float64) else argument)
    if type(values[-1]) not in SCALAR_TYPES:
        raise TypeError(f"A kernel cannot take a {type(argument).__name__}")
    return type(values[-1]).__name__


def kernel(function: F) -> F:
    """Compile on first use, keep the result on disk, and run without the GIL. NUMBA_DISABLE_JIT=1 runs it as Python."""
    return function if os.environ.get("NUMBA_DISABLE_JIT", "0") != "0" else cast(F, _Kernel(function))


def helper(function: F) -> F:
    """Let kernels call a function."""
    _is_inlined[function] = False
    return function


def inlined(function: F) -> F:
    """Compile a helper into each of its callers, where passing its arrays would cost more than its work."""
    _is_inlined[function] = True
    return function


def collect(fill: Callable[[Any], int], guess: int, columns: int, dtype: type = float) -> Any:
    """Return the rows that a kernel writes. It counts on past the buffer's end, and is then run again."""
    rows: Any = np.empty((guess, columns), dtype)
    count = fill(rows)
    if count > guess:
        rows = np.empty((count, columns), dtype)
        fill(rows)
    return rows[:count]


@contextmanager
def when_compiling(notify: Callable[[str], None]) -> Iterator[threading.Event]:
    """Call `notify` with a message, and set the event, whenever a kernel has to be compiled."""
    compiled, process = threading.Event(), os.getpid()

    def listener() -> None:
        compiled.set()
        if os.getpid() == process:  # a fork must not touch the progress bar
            notify(COMPILING_ONCE if can_keep() else COMPILING_ALWAYS)

    _compile_listeners.append(listener)
    try:
        yield compiled
    finally:
        _compile_listeners.remove(listener)
