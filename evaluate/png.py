"""Writing many PNGs that are nearly alike: another mark changes few rows, and only those are packed again."""

import functools
import struct
import zlib
from typing import Any

import numpy as np

BAND = 32  # rows


@functools.lru_cache(1024)
def _packed(band: bytes) -> bytes:
    packer = zlib.compressobj(1, wbits=-15, strategy=zlib.Z_RLE)
    return packer.compress(band) + packer.flush(zlib.Z_FULL_FLUSH)  # ends on a byte, so that bands can be joined


def paletted_png(pixels: Any, palette: bytes) -> bytes:
    rows = np.pad(pixels, ((0, 0), (1, 0)))  # each row starts with its filter: none
    bands = (_packed(rows[top : top + BAND].tobytes()) for top in range(0, len(rows), BAND))
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", *pixels.shape[::-1], 8, 3, 0, 0, 0),
        b"PLTE": palette,
        b"IDAT": b"".join([b"\x78\x01", *bands, b"\x03\x00", struct.pack(">I", zlib.adler32(rows.tobytes()))]),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        for name, data in chunks.items()
    )
