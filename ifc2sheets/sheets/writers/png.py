"""The PNG writer for line art. Pillow's tries every filter on every row, which takes longer than drawing does.

Each band of rows is compressed by itself, so images that have rows in common can share that work.
"""

import struct
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from isal import isal_zlib

from ...arrays import Ints

BAND_ROWS = 64  # few enough to stay in the processor's cache
FILTER_NONE, FILTER_UP = 0, 2  # with the second, a row is stored as its difference from the row above: mostly zeros
GREY, PALETTED = 0, 3  # PNG's colour types
LEVEL = 1  # of compression; on line art, 0 gives files that are larger by half, and 2 gains nothing
ZLIB_HEADER, EMPTY_LAST_BLOCK = b"\x78\x01", b"\x03\x00"
ONE_STORED_BYTE = b"\x00\x01\x00\xfe\xff"  # the header of such a block
ADLER_MODULUS = 65521


class CompressedBand(NamedTuple):
    """Some rows of an image, as deflate blocks that refer to nothing before them."""

    blocks: bytes
    length: int  # in bytes, before compression
    adler32: int


def compress_band(pixels: Ints) -> CompressedBand:
    """Filter and compress (rows, width) pixels."""
    rows = np.ascontiguousarray(pixels, pixels.dtype.newbyteorder(">")).view(np.uint8)
    filtered = np.empty((len(rows), 1 + rows.shape[1]), np.uint8)
    filtered[0, 0], filtered[1:, 0], filtered[0, 1:] = FILTER_NONE, FILTER_UP, rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    return CompressedBand(_deflate(filtered.ravel().data), filtered.size, isal_zlib.adler32(filtered.data))


def _deflate(data: memoryview) -> bytes:
    # With no history, ISA-L hashes a memory address, and about one output in 10,000 then differs from run to run.
    # So the first byte is stored as it is, and given to the compressor as its history.
    first = bytes(data[:1])
    compressor = isal_zlib.compressobj(LEVEL, wbits=-isal_zlib.MAX_WBITS, zdict=first)
    return ONE_STORED_BYTE + first + compressor.compress(data[1:]) + compressor.flush(isal_zlib.Z_SYNC_FLUSH)


def join_bands(bands: Sequence[CompressedBand], like: Ints, palette: bytes | None = None) -> bytes:
    """Return a PNG of these bands, from the top down. It has the shape and the type of `like`."""
    height, width = like.shape
    header = struct.pack(">IIBBBBB", width, height, 8 * like.itemsize, PALETTED if palette else GREY, 0, 0, 0)
    chunks = [_chunk(b"IHDR", header)]
    if palette:
        chunks.append(_chunk(b"PLTE", palette))
    stream = [ZLIB_HEADER, *(band.blocks for band in bands), EMPTY_LAST_BLOCK, _adler32_of_all(bands)]
    chunks.append(_chunk(b"IDAT", b"".join(stream)))
    return b"".join([b"\x89PNG\r\n\x1a\n", *chunks, _chunk(b"IEND", b"")])


def encode_png(pixels: Ints, palette: bytes | None = None) -> bytes:
    """Return a PNG of (height, width) pixels: 8 or 16 bits of grey, or indices into a palette of RGB bytes."""
    bands = [compress_band(pixels[top : top + BAND_ROWS]) for top in range(0, len(pixels), BAND_ROWS)]
    return join_bands(bands, pixels, palette)


def write_png(path: Path, grey: Ints) -> None:
    """Write (height, width) pixels of 8 or 16 bits of grey."""
    path.write_bytes(encode_png(grey))


def _adler32_of_all(bands: Sequence[CompressedBand]) -> bytes:
    """Combine the checksums. Each has two halves: one plus the sum of the bytes, and the sum of that after each."""
    total, sum_of_totals = 1, 0
    for band in bands:
        its_sum_of_totals, its_total = divmod(band.adler32, 1 << 16)
        sum_of_totals += its_sum_of_totals + band.length * (total - 1)
        total += its_total - 1
    return struct.pack(">HH", sum_of_totals % ADLER_MODULUS, total % ADLER_MODULUS)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", isal_zlib.crc32(kind + data))
