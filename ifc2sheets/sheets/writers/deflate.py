"""Quick compression for PNG and PDF, in pieces that can be made apart and joined into one zlib stream."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

from isal import isal_zlib

LEVEL = 1  # on line art, 0 gives files that are larger by half, and 2 gains nothing
ZLIB_HEADER, EMPTY_LAST_BLOCK = b"\x78\x01", b"\x03\x00"
ONE_STORED_BYTE = b"\x00\x01\x00\xfe\xff"  # the header of such a block
ADLER_MODULUS = 65521


class Deflated(NamedTuple):
    """Some bytes, as deflate blocks that refer to nothing before them."""

    blocks: bytes
    length: int  # before compression
    adler32: int


def deflate(data: bytes | memoryview) -> Deflated:
    """Compress one or more bytes."""
    # With no history, ISA-L hashes a memory address, and about one output in 10,000 then differs from run to run.
    # So the first byte is stored as it is, and given to the compressor as its history.
    first = bytes(data[:1])
    compressor = isal_zlib.compressobj(LEVEL, wbits=-isal_zlib.MAX_WBITS, zdict=first)
    blocks = ONE_STORED_BYTE + first + compressor.compress(data[1:]) + compressor.flush(isal_zlib.Z_SYNC_FLUSH)
    return Deflated(blocks, len(data), isal_zlib.adler32(data))


def zlib_stream(pieces: Sequence[Deflated]) -> bytes:
    """Join pieces into what `zlib.decompress` reads."""
    return b"".join([ZLIB_HEADER, *(piece.blocks for piece in pieces), EMPTY_LAST_BLOCK, _adler32_of_all(pieces)])


def _adler32_of_all(pieces: Sequence[Deflated]) -> bytes:
    """Combine the checksums. Each has two halves: one plus the sum of the bytes, and the sum of that after each."""
    total, sum_of_totals = 1, 0
    for piece in pieces:
        its_sum_of_totals, its_total = divmod(piece.adler32, 1 << 16)
        sum_of_totals += its_sum_of_totals + piece.length * (total - 1)
        total += its_total - 1
    return struct.pack(">HH", sum_of_totals % ADLER_MODULUS, total % ADLER_MODULUS)
