"""Writing shapes as LabelMe and Label Studio read them."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
from pydantic import ValidationError

from ifc2sheets.errors import InputError
from ifc2sheets.folders.exclusive import naming_full_disk
from ifc2sheets.records.base import Record, first_fault, read_text
from ifc2sheets.rectangles import XY, Rectangle

from ..annotations.labels import parse
from ..annotations.manifest import Annotation, annotation_of
from ..annotations.proposed import DECIMALS, DRAWN, proposal_note
from ..annotations.shapes import DrawnShape, Form
from ..annotations.tool_setup import LABEL_STUDIO_TASKS
from ..documents.images import stored_size
from ..geometry import corners

HISTORY = "ifc2sheets"  # a key of our own in LabelMe's file, which LabelMe keeps when it saves
LABELME_VERSION = "5.5.0"


class ProposalHistory(Record):
    """What was proposed on one page."""

    offered: list[Annotation] = []
    checksum: str | None = None
    """Of the file's shapes as they were last written here, if no person had worked on them."""


class PageFile:
    """The LabelMe file of one page. Whatever a person saved in it stays as it is."""

    def __init__(self, image: Path, page: int, sheet_size: XY) -> None:
        self.image, self.path, self.page, self.sheet_size = image, image.with_suffix(".json"), page, sheet_size
        self.image_size = stored_size(image)
        self.content = json.loads(read_text(self.path)) if self.path.is_file() else self._empty()
        if not isinstance(self.content, dict) or "shapes" not in self.content:
            raise InputError(f"{self.path} is not a LabelMe file; move it away")
        try:
            self.history = ProposalHistory.model_validate(self.content.get(HISTORY, {}))
        except ValidationError as error:
            raise InputError(f"{self.path}: {HISTORY}.{first_fault(error)}") from None
        self.was_edited = bool(self.content["shapes"]) and self.history.checksum != self._checksum()
        self.has_changed = False

    def _empty(self) -> dict[str, Any]:
        width, height = map(int, self.image_size)
        image = {"imagePath": self.image.name, "imageData": None, "imageHeight": height, "imageWidth": width}
        return {"version": LABELME_VERSION, "flags": {}, "shapes": [], **image}

    def _checksum(self) -> str:
        return hashlib.sha256(json.dumps(self.content["shapes"], sort_keys=True).encode()).hexdigest()

    @property
    def size(self) -> XY:
        """The size of the image that the file's shapes were drawn on."""
        width, height = self.content.get("imageWidth"), self.content.get("imageHeight")
        return (float(width), float(height)) if width and height else self.image_size

    @property
    def is_of_another_size(self) -> bool:
        """Whether the page has been rendered at another resolution since the shapes were drawn."""
        return self.size != tuple(self.image_size)

    @property
    def offered(self) -> list[DrawnShape]:
        """All earlier proposals, whether or not a person kept them."""
        return [replace(annotation.as_shape(), page=self.page) for annotation in self.history.offered]

    def start_from(self, shapes: list[DrawnShape]) -> None:
        """Replace the file's shapes with those of another tool."""
        if self.was_edited:
            raise InputError(f"{self.path} was edited, and --annotations marks its page too; move one of them away")
        self.content, self.has_changed = self._empty(), True
        self.content["shapes"] = list(map(self._labelme_shape, shapes))

    def withdraw(self, shapes: list[DrawnShape]) -> None:
        """Take out untouched proposals, each of which has a label of its own."""
        labels = {shape.text for shape in shapes}
        self.content["shapes"] = [shape for shape in self.content["shapes"] if shape.get("label") not in labels]

    def add(self, proposed: list[DrawnShape]) -> None:
        """Add proposals, and remember that they were offered."""
        self.content["shapes"] += map(self._labelme_shape, proposed)
        self.history.offered += map(annotation_of, proposed)
        self.has_changed |= bool(proposed)

    def save(self) -> None:
        """Write the file if it has new shapes."""
        if self.has_changed:
            self.history.checksum = None if self.was_edited else self._checksum()
            _write_json(self.path, self.content | {HISTORY: self.history.model_dump(exclude_none=True)})

    def in_pixels(self, shape: DrawnShape, size: XY) -> tuple[Form, tuple[XY, ...]]:
        """Return a shape on an image of this size. A turned rectangle becomes a polygon."""
        scaled = (np.multiply(shape.points, size) / self.sheet_size).round(DECIMALS)
        points = tuple((x, y) for x, y in scaled.tolist())
        upright = corners(*Rectangle.around((x, y, x, y) for x, y in points))
        if shape.form != "rectangle":
            return shape.form, points
        return ("rectangle", upright) if set(points) == set(upright) else ("polygon", points)

    def _labelme_shape(self, shape: DrawnShape) -> dict[str, Any]:
        form, points = self.in_pixels(shape, self.size)
        return {
            "label": shape.text,
            "points": [list(point) for point in (points[::2] if form == "rectangle" else points)],
            "group_id": int(shape.group) if shape.group and shape.group.isdecimal() else None,
            "description": proposal_note(shape.text, points) if shape.is_proposed else "",
            "shape_type": "linestrip" if form == "line" and len(points) > 2 else form,
            "flags": {},
        }


def write_label_studio_tasks(folder: Path, files: list[PageFile], shapes: list[DrawnShape]) -> None:
    """Write a task for each page, with its shapes as a prediction. The images are served as local files."""
    tasks = []
    for file in files:
        on_page = [shape for shape in shapes if shape.page == file.page]
        results = [result for index, shape in enumerate(on_page) for result in _results(shape, file, index)]
        address = f"/data/local-files/?d={quote(f'{folder.resolve().name}/{file.image.name}')}"
        predictions = [{"model_version": "ifc2sheets", "result": results}] if results else []
        tasks.append({"data": {"image": address}, "predictions": predictions})
    _write_json(folder / LABEL_STUDIO_TASKS, tasks)


def _results(shape: DrawnShape, file: PageFile, index: int) -> list[dict[str, Any]]:
    """Return a region's two results: its shape with its word, and its name."""
    (form, points), label = file.in_pixels(shape, file.image_size), parse(shape.text)
    assert label is not None
    control, tool, value = _label_studio_value(form, (np.multiply(points, 100) / file.image_size).tolist())
    region = {
        "id": proposal_note(shape.text, points) if shape.is_proposed else f"{DRAWN}{index}",
        "to_name": "image",
        "original_width": int(file.image_size[0]),
        "original_height": int(file.image_size[1]),
        "image_rotation": 0,
    }
    name = shape.text.removeprefix(label.word).strip()
    return [
        region | {"from_name": control, "type": tool, "value": value | {tool: [label.word]}},
        region | {"from_name": "name", "type": "textarea", "value": value | {"text": [name]}},
    ]


def _label_studio_value(form: Form, percent: list[list[float]]) -> tuple[str, str, dict[str, Any]]:
    """Return the control's name in label-studio-config.xml, the result's type, and its geometry."""
    x, y = percent[0]
    if form == "rectangle":
        size = {"width": percent[2][0] - x, "height": percent[2][1] - y}
        return "rectangles", "rectanglelabels", {"x": x, "y": y, **size, "rotation": 0}
    if form == "polygon":
        return "polygons", "polygonlabels", {"points": percent, "closed": True}
    if form == "point":
        return "points", "keypointlabels", {"x": x, "y": y, "width": 0.2}
    vertices = [
        {"id": f"v{index}", "prevPointId": f"v{index - 1}" if index else None, "x": x, "y": y, "isBezier": False}
        for index, (x, y) in enumerate(percent)
    ]
    return "lines", "vectorlabels", {"vertices": vertices, "closed": False}


def _write_json(path: Path, content: Any) -> None:
    aside = path.with_name(f".{path.name}.partial")
    with naming_full_disk(path):
        aside.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", "utf-8")
    aside.replace(path)
