"""How much memory a build needs, and whether this process may have it."""

import re
import sys
from pathlib import Path

from ..errors import InputError

# Bytes. docs/reference/performance.md has the measurements.
USUAL_BASE, USUAL_PER_FILE_BYTE = 1.2e9, 8
LEAST_BASE, LEAST_PER_FILE_BYTE = 0.3e9, 3
# The libraries and the threads' stacks reserve this much address space beyond what they fill. Without it they crash.
RESERVED_ADDRESS_SPACE = 1.2e9
SHORTAGE_WORDS = re.compile(r"bad_alloc|alloc .*failed|Cannot allocate memory|failed to map segment|start new thread")
LARGEST_REUSED_BLOCK = 31 << 20  # just under the most that glibc adapts to
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def usual_need(file_bytes: int) -> float:
    """Return the bytes that suffice for most models of this size."""
    return USUAL_BASE + USUAL_PER_FILE_BYTE * file_bytes


def check_memory(file_bytes: int) -> None:
    """Raise InputError if a limit on this process is too low for any model of this size."""
    for limit, reserved in _limits():
        if limit < _least_need(file_bytes, reserved):
            raise shortage(file_bytes)


def is_limited_below(need: float) -> bool:
    """Tell whether a limit on this process is lower than a need in bytes."""
    return any(limit < reserved + need for limit, reserved in _limits())


def reuse_freed_blocks() -> None:
    """Have glibc keep freed arrays for the next ones. It returns only blocks larger than any that was freed before.

    Fresh memory for every image costs a build a twentieth of its time.
    """
    bytes(LARGEST_REUSED_BLOCK)


def is_shortage(error: Exception) -> bool:
    """Tell whether an error, of whichever library, says that memory ran out."""
    is_foreign = not isinstance(error, InputError)
    return isinstance(error, MemoryError) or (is_foreign and SHORTAGE_WORDS.search(str(error)) is not None)


def shortage(file_bytes: int) -> InputError:
    """Return the error for a build that has too little memory."""
    limit, reserved = min(_limits(), key=lambda each: each[0] - each[1], default=(0, 0))
    least, usual = _least_need(file_bytes, reserved), usual_need(file_bytes) + reserved
    if not limit:
        cause = "the system gave this build less than it needs"
    elif limit < least:
        cause = f"this build needs at least {least / 1e9:.1f} GB, and this process may use {limit / 1e9:.2f} GB"
    else:
        cause = f"this build needs more than the {limit / 1e9:.2f} GB that this process may use"
    advice = f". Even a detailed model of this size seldom needs over {usual / 1e9:.1f} GB" if limit < usual else ""
    return InputError(f"Not enough memory: {cause}{advice}")


def _least_need(file_bytes: int, reserved: float) -> float:
    """Return the limit under which a build is refused. It is rounded as it is printed, so that figure is accepted."""
    return round(reserved + LEAST_BASE + LEAST_PER_FILE_BYTE * file_bytes, -8)


def _limits() -> list[tuple[float, float]]:
    """Return each limit on memory, and how much of it goes to address space that is reserved but not filled."""
    limits = []
    if sys.platform != "win32":
        import resource

        for kind, reserved_share in ((resource.RLIMIT_AS, 1.0), (resource.RLIMIT_DATA, 0.5)):
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                limits.append((float(limit), reserved_share * RESERVED_ADDRESS_SPACE))
    if CONTAINER_LIMIT.is_file() and (stated := CONTAINER_LIMIT.read_text().strip()).isdecimal():
        limits.append((float(stated), 0.0))
    return limits
