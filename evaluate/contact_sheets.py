"""Pages of small pictures of a set's items with their answers, for a person to check."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .marks import WHITE, as_png, render, tint_index
from .questions import Question
from .sets import Item, flat

FOLDER = "contact-sheets"
SIDE, CAPTION, GAP = 440, 30, 24  # pixels
FIGURES_ACROSS, ROWS = 6, 6


def write_contact_sheets(folder: Path, items: list[Item], questions: list[Question]) -> None:
    families = defaultdict(list)
    for item, question in zip(items, questions, strict=True):
        families[item.key.replace("/", ".")].append((item, question))
    (folder / FOLDER).mkdir()
    for family, own in families.items():
        columns = max(FIGURES_ACROSS // max(len(question.figures) for _, question in own), 1)
        for page, start in enumerate(range(0, len(own), columns * ROWS), 1):
            tiles = [_tile(*pair) for pair in own[start : start + columns * ROWS]]
            rows = [tiles[k : k + columns] for k in range(0, len(tiles), columns)]
            width, tops = max(tile.width for tile in tiles), np.cumsum([0, *(max(t.height for t in r) for r in rows)])
            sheet = Image.new("L", (columns * width, int(tops[-1])), WHITE)
            for k, tile in enumerate(tiles):
                sheet.paste(tile, (k % columns * width, int(tops[k // columns])))
            (folder / FOLDER / f"{family}-{page:02}.png").write_bytes(as_png(np.asarray(sheet)))


def _tile(item: Item, question: Question) -> Image.Image:
    """Return one item's figures under a caption, as indices into the palette. A point or line is drawn in green."""
    smalls = [Image.fromarray(render(figure, SIDE)) for figure in question.figures]
    tile = Image.new("L", (len(smalls) * SIDE + GAP, max(small.height for small in smalls) + CAPTION + GAP), WHITE)
    draw = ImageDraw.Draw(tile)
    draw.line((0, 0, tile.width - GAP, 0), WHITE // 2)
    draw.text((0, 6), f"{item.item_id}   {question.answer}   {question.note or ''}", 0, ImageFont.load_default(17))
    for number, small in enumerate(smalls):
        corner = (number * SIDE, CAPTION)
        tile.paste(small, corner)
        if number == question.answer_image:
            points = corner + np.reshape(flat(question.answer), (-1, 2)) * small.size / 1000
            draw.line(points.ravel().tolist(), tint_index("grid"), 3)
            for point in points.tolist():
                draw.circle(point, 4, tint_index("grid"))
    return tile
