"""Working folders that the next command removes if their owner was killed."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path

from .exclusive import DISK_FULL, FolderInUse, exclusive_use, has_marker

PARTIAL = ".partial"
CROWDED = 1000  # entries; a process searches such a folder only once, or each build of a corpus would take longer
_crowded: set[Path] = set()


@contextmanager
def working_folder(final: Path, mode: int = 0o777) -> Iterator[Path]:
    """Yield a new hidden folder beside `final`, whose lock is held meanwhile, and remove it at the end.

    The error of a full disk names `final`.
    """
    folder = final.parent / f".{final.name}{PARTIAL}"
    try:
        if final.parent not in _crowded and remove_abandoned(final.parent) > CROWDED:
            _crowded.add(final.parent)
        with exclusive_use(final):
            shutil.rmtree(folder, ignore_errors=True)
            try:
                folder.mkdir(mode)
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)
    except OSError as error:
        if error.errno in DISK_FULL and str(error.filename).startswith(str(folder)):
            error.filename = str(final)
        raise


@contextmanager
def scratch_folder(parent: Path, name: str, mode: int = 0o777) -> Iterator[Path]:
    """Yield a working folder of which any number may exist at once."""
    with working_folder(parent / f"{name}-{secrets.token_hex(8)}", mode) as folder:
        yield folder


def remove_abandoned(parent: Path) -> int:
    """Remove the working folders in `parent` whose owners are gone, and return how many entries it had."""
    entries = list(parent.glob("*"))
    for folder in (entry for entry in entries if fnmatchcase(entry.name, f".?*{PARTIAL}")):
        final = folder.with_name(folder.name[1:].removesuffix(PARTIAL))
        if has_marker(final):
            with suppress(OSError, FolderInUse), exclusive_use(final, patience=0, is_reentrant=False):
                shutil.rmtree(folder)
    return len(entries)
