"""The PNG writer for line art. Pillow's tries every filter on every row, which takes longer than drawing does."""

import struct
from pathlib import Path

import numpy as np
from isal import isal_zlib

from ...arrays import Ints
from .deflate import deflate

BAND_ROWS = 64  # few enough to stay in the processor's cache
FILTER_NONE, FILTER_UP = 0, 2  # with the second, a row is stored as its difference from the row above: mostly zeros
GREY, RGB, PALETTED = 0, 2, 3  # PNG's colour types


def _filtered(pixels: Ints) -> memoryview:
    rows = np.ascontiguousarray(pixels, pixels.dtype.newbyteorder(">")).view(np.uint8).reshape(len(pixels), -1)
    filtered = np.empty((len(rows), 1 + rows.shape[1]), np.uint8)
    filtered[0, 0], filtered[1:, 0], filtered[0, 1:] = FILTER_NONE, FILTER_UP, rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    return filtered.ravel().data


def encode_png(pixels: Ints, palette: bytes | None = None) -> bytes:
    """Return a PNG of (height, width) pixels: 8 or 16 bits of grey, or indices into a palette of RGB bytes.

    Pixels of the shape (height, width, 3) are RGB.
    """
    height, width = pixels.shape[:2]
    colours = RGB if pixels.ndim == 3 else PALETTED if palette else GREY
    bands = (_filtered(pixels[top : top + BAND_ROWS]) for top in range(0, height, BAND_ROWS))
    header = struct.pack(">IIBBBBB", width, height, 8 * pixels.itemsize, colours, 0, 0, 0)
    chunks = [_chunk(b"IHDR", header)]
    if palette:
        chunks.append(_chunk(b"PLTE", palette))
    chunks.append(_chunk(b"IDAT", deflate(bands)))
    return b"".join([b"\x89PNG\r\n\x1a\n", *chunks, _chunk(b"IEND", b"")])


def write_png(path: Path, grey: Ints) -> None:
    """Write (height, width) pixels of 8 or 16 bits of grey."""
    path.write_bytes(encode_png(grey))


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", isal_zlib.crc32(kind + data))
