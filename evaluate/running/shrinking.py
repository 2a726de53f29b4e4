"""Shrinking an image for a request, once for all the items, trials and models that show it."""

import io
import os
import tempfile
import threading
from collections.abc import Hashable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image

from ..items.images.pixels import PALETTE, as_png, resized
from .coordinates import Size

PNG_COMPRESSION = 3  # much faster than the default, and hardly larger
JPEG_QUALITY = 92
MOST_BYTES_KEPT = 4_000_000_000  # some 50,000 marked drawings, or 3,000 scanned ones


class _ShrunkImages:
    """Kept in a temporary file that has no name, so they take no memory, and go however the process ends."""

    def __init__(self) -> None:
        self._file: IO[bytes] | None = None
        self._places: dict[Hashable, tuple[int, int]] = {}
        self._turn = threading.Lock()

    def get(self, key: Hashable) -> bytes | None:
        with self._turn:
            if not self._file or key not in self._places:
                return None
            start, length = self._places[key]
            self._file.seek(start)
            return self._file.read(length)

    def keep(self, key: Hashable, data: bytes) -> None:
        with self._turn, suppress(OSError):  # on a full disk the image is shrunk again
            self._file = self._file or tempfile.TemporaryFile(buffering=0)  # noqa: SIM115  # it ends with the process
            if (start := self._file.seek(0, io.SEEK_END)) > MOST_BYTES_KEPT:
                self._places.clear()
                start = self._file.truncate(self._file.seek(0))
            if self._file.write(data) == len(data):
                self._places[key] = start, len(data)


_shrunk = _ShrunkImages()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=partial(_ShrunkImages.__init__, _shrunk))  # the file is the parent's


def file_to_send(path: Path, size: Size, format: str) -> bytes:
    """Return `as_file` of an image, which is made only once."""
    state = path.stat()
    key = path.absolute(), state.st_ino, state.st_mtime_ns, state.st_size, size, format
    if not (data := _shrunk.get(key)):
        data = as_file(path, size, format)
        if len(data) != state.st_size:  # else it is the file itself
            _shrunk.keep(key, data)
    return data


def as_file(path: Path, size: Size, format: str) -> bytes:
    """Return an image as a file of this size, as PNG or JPEG."""
    with Image.open(path) as image:
        if image.size == size and image.format == format:
            return path.read_bytes()
        if image.mode == "P" and format == "PNG" and bytes(image.getpalette() or ()) == PALETTE:
            return as_png(resized(np.asarray(image), size))
        smaller = image.convert("RGB").resize(size, Image.Resampling.LANCZOS)
    buffer = io.BytesIO()
    smaller.save(buffer, format, compress_level=PNG_COMPRESSION, quality=JPEG_QUALITY)
    return buffer.getvalue()
