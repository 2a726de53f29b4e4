"""Writing the images of a set, and its contact sheets."""

import struct
import zlib
from collections import defaultdict
from pathlib import Path

from PIL import Image

from ifc2sheets.runtime.progress import Progress
from ifc2sheets.runtime.workers import thread_pool

from ...sets import Item
from ..entries import ItemImages
from .contact_sheets import ContactSheets, contact_tiles, pages_of
from .painting import Painter
from .pixels import as_png

MOST_THREADS = 8  # each holds a few whole images
BLOCKS_AT_ONCE = 64  # bounds the memory of the tiles that wait for their contact sheet
PNG_END_LENGTH = 12  # bytes of the IEND chunk
PADDING_CHUNK = b"paDd"  # the letter case tells PNG readers that it is private, and that they may skip it


def write_images(folder: Path, blocks: list[list[ItemImages]], progress: Progress) -> None:
    """Write every image of these items, and their contact sheets."""
    (folder / "images").mkdir()
    painter, contact_sheets = Painter(), ContactSheets(folder)

    def write(block: list[ItemImages]) -> list[Image.Image]:
        files, small = {}, {}
        for item, answer, drawings, pictures in block:
            for name, picture in zip(item.images, pictures, strict=False):
                files[name], small[name] = picture.shown()
            for name, recipe, drawing in zip(item.images, answer.recipes, drawings, strict=False):
                if name not in files:
                    files[name] = as_png(painter.paint(recipe, drawing))
        for name, data in sorted(_with_equal_sizes(files, block).items()):  # by name, so that files' times tell nothing
            (folder / name).write_bytes(data)
        return contact_tiles(block, painter, small)

    by_building = sorted(blocks, key=lambda block: block[0].answer.building_id)  # so that each drawing is read once
    with thread_pool(MOST_THREADS) as pool:
        for start in range(0, len(blocks), BLOCKS_AT_ONCE):
            batch = by_building[start : start + BLOCKS_AT_ONCE]
            for done, (block, tiles) in enumerate(zip(batch, pool.map(write, batch), strict=True), start + 1):
                for entry, tile in zip(block, tiles, strict=True):
                    contact_sheets.add(entry.item.key, tile)
                progress("Drawing the questions", done, len(blocks))
    contact_sheets.finish()


def remove_images(folder: Path, items: list[Item]) -> None:
    """Remove the images and contact sheets of whole families."""
    images = {folder / name for item in items for name in item.images}
    for path in images.union(*(pages_of(folder, key) for key in {item.key for item in items})):
        path.unlink()


def _with_equal_sizes(files: dict[str, bytes], block: list[ItemImages]) -> dict[str, bytes]:
    """Pad the files that take each other's place in a block to one size, so that no size tells a yes from its no."""
    alternatives = defaultdict(set)
    for entry in block:
        for place, name in enumerate(entry.item.images):
            alternatives[entry.item.cell, place].add(name)
    padded = dict(files)
    for names in alternatives.values():
        if len(names) > 1:
            size = max(len(files[name]) for name in names)
            padded |= {name: _padded_png(files[name], size - len(files[name])) for name in names}
    return padded


def _padded_png(data: bytes, zeros: int) -> bytes:
    content = PADDING_CHUNK + bytes(zeros)
    chunk = struct.pack(">I", zeros) + content + struct.pack(">I", zlib.crc32(content))
    return data[:-PNG_END_LENGTH] + chunk + data[-PNG_END_LENGTH:]
