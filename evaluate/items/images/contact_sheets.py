"""Pages of small pictures of a set's items with their answers, for a person to check."""

import functools
import math
import string
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from ...sets import COORDINATE_RANGE, Answer, Item, flat
from ..entries import ItemImages
from .painting import Painter
from .pixels import PALETTE, WHITE, as_png, tinted
from .whole_pictures import SMALL_SIZE

FOLDER = "contact-sheets"
# In pixels:
FIGURE_SIDE = 440
CAPTION_HEIGHT, CAPTION_TOP, FONT_SIZE = 30, 6, 17
GAP, PICTURE_GAP = 24, 4
PAGE_WIDTH = 6 * (FIGURE_SIDE + GAP)
ROWS = 6
LONGEST_CAPTION = 400  # letters; more than a tile has room for
JPEG_QUALITY = 85


class ContactSheets:
    """Gathers the tiles of each family, and writes a page whenever one is full."""

    def __init__(self, set_folder: Path) -> None:
        self.folder = set_folder / FOLDER
        self.folder.mkdir()
        self.waiting: dict[str, list[Image.Image]] = defaultdict(list)
        self.pages_written = Counter[str]()

    def add(self, family: str, tile: Image.Image) -> None:
        """Put a tile on its family's page."""
        self.waiting[family].append(tile)
        if len(self.waiting[family]) >= ROWS * _columns(self.waiting[family]):
            self._write_page(family)

    def finish(self) -> None:
        """Write the pages that are not full."""
        for family in list(self.waiting):
            self._write_page(family)

    def _write_page(self, family: str) -> None:
        tiles = self.waiting.pop(family)
        columns, width = _columns(tiles), max(tile.width for tile in tiles)
        rows = [tiles[start : start + columns] for start in range(0, len(tiles), columns)]
        tops = np.cumsum([0, *(max(tile.height for tile in row) for row in rows)]).tolist()
        page = _blank((columns * width, tops[-1]), in_colour := tiles[0].mode == "RGB")
        for number, tile in enumerate(tiles):
            page.paste(tile, (number % columns * width, tops[number // columns]))
        self.pages_written[family] += 1
        name = f"{_page_prefix(family)}{self.pages_written[family]:02}"
        if in_colour:
            page.save(self.folder / f"{name}.jpg", quality=JPEG_QUALITY)
        else:
            (self.folder / f"{name}.png").write_bytes(as_png(np.asarray(page)))


def _page_prefix(family: str) -> str:
    return f"{family.replace('/', '.')}-"


def pages_of(set_folder: Path, family: str) -> list[Path]:
    """Return the contact sheets of a family, or of one of its cells."""
    pages = (set_folder / FOLDER).iterdir()
    return [page for page in pages if page.stem.rstrip(string.digits) == _page_prefix(family)]


def _columns(tiles: list[Image.Image]) -> int:
    return max(PAGE_WIDTH // max(tile.width for tile in tiles), 1)


def _blank(size: tuple[int, int], in_colour: bool) -> Image.Image:
    """Return white paper, in colour for pictures and as indices into the palette for figures."""
    return Image.new("RGB", size, "white") if in_colour else Image.new("L", size, WHITE)


@functools.cache
def _glyph(character: str) -> tuple[Image.Image, float]:
    """Return a character's mask and its advance. Pillow would render it anew in every caption."""
    font, mask = ImageFont.load_default(FONT_SIZE), Image.new("L", (2 * FONT_SIZE, CAPTION_HEIGHT))
    ImageDraw.Draw(mask).text((0, CAPTION_TOP), character, 255, font)
    return mask, font.getlength(character)


def _write_caption(pen: ImageDraw.ImageDraw, text: str) -> None:
    if not text.isascii():  # Pillow's own font has little else
        from ifc2sheets.sheets.writers.pdf_scripts import line_mask

        shown = "".join(letter if letter.isprintable() else " " for letter in text[:LONGEST_CAPTION])
        pen.bitmap((0, 0), Image.fromarray(line_mask(shown, FONT_SIZE, CAPTION_TOP + FONT_SIZE, CAPTION_HEIGHT)), 0)
        return
    left = 0.0
    for mask, advance in map(_glyph, text):
        pen.bitmap((round(left), 0), mask, 0)
        left += advance


def contact_tiles(block: list[ItemImages], painter: Painter, pictures: Mapping[str, Image.Image]) -> list[Image.Image]:
    """Return each item's images under a caption with its answer. A point or a line that is sought is green."""
    small = dict(pictures)  # by name, as the items of a block share images
    for item, answer, drawings, _ in block:
        for name, recipe, drawing in zip(item.images, answer.recipes, drawings, strict=False):
            if name not in small:
                zoom = 1 / math.ceil(recipe.frame.size.max() / FIGURE_SIDE)  # few zooms, so shrunk drawings recur
                small[name] = Image.fromarray(painter.paint(recipe.scaled(zoom), drawing))
    return [_tile(entry.item, entry.answer, [small[name] for name in entry.item.images]) for entry in block]


def write_contact_sheets(folder: Path, items: list[Item], answers: Mapping[str, Answer]) -> None:
    """Write the contact sheets of a set whose images are already in its folder."""
    sheets, palette = ContactSheets(folder), Image.new("P", (1, 1))
    palette.putpalette(PALETTE)

    def small(name: str, is_drawn: bool) -> Image.Image:
        with Image.open(folder / name) as image:
            shrunk = ImageOps.contain(image.convert("RGB"), (FIGURE_SIDE, FIGURE_SIDE) if is_drawn else SMALL_SIZE)
        return (
            Image.fromarray(np.asarray(shrunk.quantize(palette=palette, dither=Image.Dither.NONE)))
            if is_drawn
            else shrunk
        )

    for item in items:
        answer, is_drawn = answers[item.item_id], item.images[0].endswith(".png")
        sheets.add(item.key, _tile(item, answer, [small(name, is_drawn) for name in item.images]))
    sheets.finish()


def _tile(item: Item, answer: Answer, images: list[Image.Image]) -> Image.Image:
    in_colour = images[0].mode == "RGB"
    step = SMALL_SIZE[0] + PICTURE_GAP if in_colour else FIGURE_SIDE
    height = max(image.height for image in images) + CAPTION_HEIGHT + GAP
    tile = _blank((len(images) * step + GAP, height), in_colour)
    pen = ImageDraw.Draw(tile)
    pen.line((0, 0, tile.width - GAP, 0), WHITE // 2)
    _write_caption(pen, f"{item.item_id}   {answer.answer}   {answer.note or ''}")
    for number, image in enumerate(images):
        corner = (number * step, CAPTION_HEIGHT)
        tile.paste(image, corner)
        if number == item.answer_image:
            points = corner + np.reshape(flat(answer.answer), (-1, 2)) * image.size / COORDINATE_RANGE
            pen.line(points.ravel().tolist(), tinted("green"), 3)
            for point in points.tolist():
                pen.circle(point, 4, tinted("green"))
    return tile
