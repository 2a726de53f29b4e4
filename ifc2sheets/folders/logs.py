"""Logs that grow after their folder was locked. Each line ends in a hash of all before it, so an edit still shows."""

import hashlib
import os
import re
from pathlib import Path

from pydantic import BaseModel

from ..records.base import as_line, is_whole
from .exclusive import naming_full_disk

SEAL_DIGITS = 16
SEALED_LINE = re.compile(rb'(.*),"seal":"([0-9a-f]{%d})"\}\n' % SEAL_DIGITS, re.DOTALL)
UNSEALED_VERSION = "0.1.0"  # its logs have no seals, so what it appended before it was killed cannot be checked


class SealedLog:
    """Appends to one log, for the holder of its folder's lock. A torn last line is dropped first."""

    def __init__(self, path: Path) -> None:
        self._path = path
        whole = b"".join(_whole_lines(path))
        self._length, self._hash = len(whole), hashlib.sha256(whole)

    def append(self, record: BaseModel) -> None:
        """Add a record, and return once it is on disk."""
        body = as_line(record).removesuffix(b"}\n")
        line = b'%s,"seal":"%s"}\n' % (body, _seal(self._hash, body))
        with naming_full_disk(self._path), self._path.open("ab") as file:
            file.truncate(self._length)
            file.write(line)
            file.flush()
            os.fsync(file.fileno())
        self._hash.update(line)
        self._length += len(line)


def is_as_written(path: Path, locked_sha256: str | None, version: str) -> bool:
    """Tell whether a log is the one that was locked, with nothing after it but sealed lines and a torn one.

    A log whose own last line is torn passes too, if the lines before it are sealed.
    """
    running, lines = hashlib.sha256(), _whole_lines(path)
    has_locked_part = locked_sha256 in (None, running.hexdigest())
    is_sealed = True  # all lines since the locked part, or since the start
    for line in lines:
        match = SEALED_LINE.fullmatch(line)
        is_sealed &= match[2] == _seal(running, match[1]) if match else has_locked_part and version == UNSEALED_VERSION
        running.update(line)
        if running.hexdigest() == locked_sha256:
            has_locked_part = is_sealed = True
    torn = path.read_bytes()[sum(map(len, lines)) :]
    if is_whole(torn):  # readers count such a line, though it lacks its line end
        match = SEALED_LINE.fullmatch(torn + b"\n")
        is_sealed &= match is not None and match[2] == _seal(running, match[1])
    return is_sealed and (has_locked_part or bool(torn))


def drop_torn_line(path: Path) -> None:
    """Cut a log after its last whole line."""
    os.truncate(path, sum(map(len, _whole_lines(path))))


def _whole_lines(path: Path) -> list[bytes]:
    return [line + b"\n" for line in path.read_bytes().split(b"\n")[:-1]] if path.exists() else []


def _seal(before: "hashlib._Hash", body: bytes) -> bytes:
    digest = before.copy()
    digest.update(body)
    return digest.hexdigest()[:SEAL_DIGITS].encode()
