"""The PNG writer. Pillow's tries every filter on every row, which made it the slowest step of a large build."""

import struct
import zlib
from pathlib import Path

import numpy as np

from ..arrays import Ints

ROWS_AT_ONCE = 64  # few enough to stay in the processor's cache
FILTER_UP = 2


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def write_png(path: Path, grey: Ints) -> None:
    """Write 8 or 16 bits of grey. In line art each row is much like the last, and the difference is long runs."""
    compressor = zlib.compressobj(1, memLevel=5, strategy=zlib.Z_RLE)
    filtered = np.full((ROWS_AT_ONCE, 1 + grey[0].nbytes), FILTER_UP, np.uint8)
    last, data = np.zeros(grey[0].nbytes, np.uint8), []
    for start in range(0, len(grey), ROWS_AT_ONCE):
        rows = np.ascontiguousarray(grey[start : start + ROWS_AT_ONCE], grey.dtype.newbyteorder(">")).view(np.uint8)
        filtered[0, 1:], last = rows[0] - last, rows[-1]
        np.subtract(rows[1:], rows[:-1], out=filtered[1 : len(rows), 1:])
        data.append(compressor.compress(filtered[: len(rows)].data))
    header = struct.pack(">IIBBBBB", *grey.shape[::-1], 8 * grey.itemsize, 0, 0, 0, 0)
    chunks = (b"IHDR", header), (b"IDAT", b"".join([*data, compressor.flush()])), (b"IEND", b"")
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(_chunk(*chunk) for chunk in chunks))
