"""The one file lock, which lets a single command at a time write to a folder."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

import filelock

from ..errors import InputError

DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
MARKER_SUFFIX = ".in-use"
PATIENCE_S = 1.0  # outlasts a reviewer's decision, which holds the lock only while one line is written
_held: ContextVar[frozenset[Path]] = ContextVar("held", default=frozenset())


class FolderInUse(InputError):
    """Another command is writing to the folder."""


@contextmanager
def naming_full_disk(path: Path) -> Iterator[None]:
    """Give this path to the error of a full disk, which has none when it comes from writing to an open file."""
    try:
        yield
    except OSError as error:
        if error.errno in DISK_FULL:  # that of a copy names its source first
            error.filename = error.filename2 or error.filename or str(path)
        raise


@contextmanager
def exclusive_use(folder: Path, patience: float = PATIENCE_S, *, is_reentrant: bool = True) -> Iterator[None]:
    """Keep other threads and processes from writing to a folder. The system lifts the lock however the process ends."""
    marker = _marker_of(folder.resolve())
    if marker in _held.get():
        if not is_reentrant:
            raise FolderInUse(f"This command is using {folder}")
        yield
        return
    marker.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(marker, thread_local=False).acquire(timeout=patience)
    except filelock.Timeout:
        raise FolderInUse(f"Another command is using {folder}; wait for it to end") from None
    with lock, naming_full_disk(folder):
        _held.set(_held.get() | {marker})
        try:
            yield
        finally:
            _held.set(_held.get() - {marker})
            with suppress(OSError):  # Windows cannot remove an open file
                marker.unlink()


def has_marker(folder: Path) -> bool:
    """Tell whether a command is using the folder, or was killed while it did."""
    return _marker_of(folder.resolve()).exists()


def _marker_of(folder: Path) -> Path:
    """The marker lies beside the folder, which may be renamed. Where nothing can be, it lies inside."""
    can_be_renamed = not folder.exists() or os.access(folder.parent, os.W_OK)
    return (folder.parent if can_be_renamed else folder) / f".{folder.name}{MARKER_SUFFIX}"
