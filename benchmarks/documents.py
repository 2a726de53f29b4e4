"""Annotations and papers of any size, made from a building folder."""

import json
from pathlib import Path

import numpy as np
import pymupdf

from ifc2sheets.records import read_building

from .instant_server import FINDING

LETTER = (612, 792)  # points


def write_annotations(building: Path, folder: Path) -> None:
    """Write LabelMe files that mark the storeys' plans and the south elevation on a building's own sheets."""
    built = read_building(building)
    tags = {component.entity_id: component.tag for component in built.building.components}
    pages: dict[int, list[dict[str, object]]] = {}
    for number, drawing in enumerate(built.building.drawings):
        if not (drawing.crop and drawing.page and (drawing.storey or drawing.drawing_id == "elevation-south")):
            continue
        crop = np.reshape(drawing.crop, (2, 2))
        boxes = [(f"plan storey{number}" if drawing.storey else "elevation south", crop)]
        for target in built.targets:
            if target.drawing_id == drawing.drawing_id and target.strict and target.category == "window":
                middle = crop[0] + (crop[1] - crop[0]) * target.anchor / (drawing.width, drawing.height)
                boxes.append((f"window {tags[target.entity_id]}", middle + np.array([[-3], [3]])))
        shapes = pages.setdefault(drawing.page, [])
        shapes += ({"label": label, "points": box.tolist(), "shape_type": "rectangle"} for label, box in boxes)
    folder.mkdir()
    with pymupdf.open(building / "sheets.pdf") as sheets:
        for page, shapes in pages.items():
            width, height = sheets[page - 1].rect.br
            file = {"shapes": shapes, "imagePath": f"page-{page}.png", "imageWidth": width, "imageHeight": height}
            (folder / f"page-{page}.json").write_text(json.dumps(file))


def write_paper(building: Path, path: Path, figures: int) -> None:
    """Write a paper that has on each page one of a building's drawings, its caption, and a paragraph about it."""
    images = sorted(building.glob("images/*.png"))
    with pymupdf.open() as paper:
        for number in range(1, figures + 1):
            page = paper.new_page(width=LETTER[0], height=LETTER[1])
            page.insert_image(pymupdf.Rect(72, 72, 540, 400), filename=images[number % len(images)])
            page.insert_text((72, 420), f"Figure {number}. A drawing of the office block.", fontsize=9)
            text = f"Figure {number} shows that {FINDING}. " + "The block has a plain grid. " * 40
            page.insert_textbox((72, 450, 540, 740), text, fontsize=10)
        paper.save(path)
