"""Where a sibling's drawings differ from its parent's, and whether the change accounts for all of that."""

from collections import Counter
from functools import reduce
from pathlib import Path

import numpy as np
import shapely
from PIL import Image

from ifc2sheets.arrays import Bools, Floats, Ints, Shapes
from ifc2sheets.records import Drawing, Target
from ifc2sheets.records.schema import EditInDrawing
from ifc2sheets.rectangles import Box
from ifc2sheets.sheets.display import Dimension, DisplayList, Layer
from ifc2sheets.sheets.drafting.labels import box_of
from ifc2sheets.sheets.lettering import text_box
from ifc2sheets.sheets.views import PlannedView
from ifc2sheets.sheets.writers.png import write_png

from ..building.drawings import DrawingSet, FinishedDrawing
from ..building.extra_views import SQUARE_ON
from .proposals import Proposal
from .redrawing import changed_places
from .seats import NotEditableError, Seat

PEN_MARGIN = 1.5  # millimetres on paper, for the width of lines and ticks
SHADOW_MARGIN = 0.5  # metres around an opening, in a style that has shadows
SWING_REACH = 1.3  # times a door's width, for its open leaf and that leaf's frame
FAINT = 40  # of 255; a line that now ends elsewhere is smoothed differently by up to this, which is then undone


def is_plain(target: Target | None, view: PlannedView, seat: Seat) -> bool:
    """Tell whether a drawing shows an opening well enough to read its place and width."""
    if target is None or not target.strict or target.visibility is None:
        return False
    if view.kind == "plan":
        return target.opening is not None
    return not target.visibility.cut and bool(abs(seat.to_frame[:3, 1] @ view.camera.axes[2]) > SQUARE_ON)


def room_names(drawing_set: DrawingSet, drawing: FinishedDrawing) -> Shapes:
    """Return the boxes of a drawing's room names, in view space."""
    boxes = np.reshape([text_box(text) for text in drawing.notes.texts if text.layer is Layer.ROOMS], (-1, 4))
    shapes: Shapes = shapely.box(*boxes.T / drawing_set.plan.paper_for(drawing.drawing.kind).per_metre)
    return shapes


class DrawingComparer:
    """Compares the drawings of a parent and a sibling."""

    def __init__(self, parent: DrawingSet, sibling: DrawingSet, proposal: Proposal, subjects: list[str]) -> None:
        self.parent, self.sibling, self.proposal, self.subjects = parent, sibling, proposal, subjects

    def of(self, view: PlannedView, old: FinishedDrawing, new: FinishedDrawing) -> EditInDrawing | None:
        """Return how one drawing differs, if it does. Raises NotEditableError if that is not where the change is."""
        self._check_labels(view, new)
        images = _changed_images(self.parent.folder, self.sibling.folder, old.drawing)
        if not images:
            return None
        difference = reduce(np.maximum, (np.maximum(*pair) - np.minimum(*pair) for pair in images.values()))
        per_mm = view.camera.pixels_per_metre / self.parent.plan.paper_for(view.kind).per_metre
        zones = self._zones(view) + np.array([-1, -1, 1, 1]) * PEN_MARGIN * per_mm
        strings = _changed_dimensions(old.notes, new.notes, zones / per_mm) * per_mm
        rest = difference > 0
        pixels = np.count_nonzero(rest)
        places = [box for zone in zones if (box := _take(rest, zone))]
        pixels -= np.count_nonzero(rest)
        dimensions = [box for string in strings if (box := _take(rest, string))]
        if rest.any():
            if difference[rest].max() > FAINT:
                raise NotEditableError("a drawing would differ away from the change")
            for name, (before, after) in images.items():
                write_png(self.sibling.folder / name, np.where(rest, before, after))
        if not places and not dimensions:
            return None
        legible = bool(places) and self._is_legible(view, old, new)
        amount = self.proposal.amount if legible else None
        return EditInDrawing(
            drawing_id=view.drawing_id,
            places=places,
            dimensions=dimensions,
            pixels=int(pixels),
            legible=legible,
            shift=amount and round(amount * view.camera.pixels_per_metre, 2),
        )

    def _zones(self, view: PlannedView) -> Floats:
        """Return the (n, 4) boxes, in pixels, within which the building may be drawn differently."""
        seat, zones = self.proposal.seat, []
        margin = SHADOW_MARGIN if self.parent.style.surfaces.get("shadow") else 0
        for points in changed_places(self.proposal):
            if seat.category == "door" and view.kind == "plan":
                swing = (
                    seat.to_frame[:3, 1]
                    * max(np.ptp(move.seat.box[:, 0]) for move in self.proposal.moves)
                    * SWING_REACH
                )
                points = np.vstack([points - swing, points + swing])
            zones.append(box_of(view.camera.to_view(points)[:, :2], margin))
        boxes: Floats = np.array(zones) * view.camera.pixels_per_metre
        return boxes

    def _check_labels(self, view: PlannedView, new: FinishedDrawing) -> None:
        """Room names stay where the parent has them, so they may come to hide a window."""
        names = shapely.transform(room_names(self.sibling, new), lambda points: points * view.camera.pixels_per_metre)
        for target in (each for each in new.targets if each.entity_id in self.subjects):
            if target.visibility and (target.visibility.reason or "").startswith(("walled", "buried")):
                raise NotEditableError("the opening would be walled up or buried")
            region = shapely.geometry.shape(target.geometry.model_dump())
            if target.category == "window" and shapely.intersects(names, region).any():
                raise NotEditableError("a room's name would hide the window")

    def _is_legible(self, view: PlannedView, old: FinishedDrawing, new: FinishedDrawing) -> bool:
        change = self.proposal.change
        if change == ("raised" if view.kind == "plan" else "reversed"):
            return False
        states = {"added": [new], "removed": [old]}.get(change, [old, new])
        return all(
            is_plain(next((each for each in state.targets if each.entity_id == name), None), view, self.proposal.seat)
            for state in states
            for name in self.subjects
        )


def _changed_images(parent: Path, sibling: Path, drawing: Drawing) -> dict[str, tuple[Ints, Ints]]:
    """Return the parent's and the sibling's pixels for each of a drawing's images that differs."""
    return {
        name: (np.asarray(Image.open(parent / name)), np.asarray(Image.open(sibling / name)))
        for name in filter(None, (drawing.image, drawing.image_no_text))
        if (parent / name).read_bytes() != (sibling / name).read_bytes()
    }


def _take(differs: Bools, zone: Floats) -> Box | None:
    """Return the box around the differing pixels in a zone, and clear them."""
    left, top, right, bottom = np.append(np.floor(zone[:2]), np.ceil(zone[2:])).astype(int).clip(0).tolist()
    rows, columns = np.nonzero(differs[top:bottom, left:right])
    differs[top:bottom, left:right] = False
    if not len(rows):
        return None
    return left + int(columns.min()), top + int(rows.min()), left + int(columns.max()) + 1, top + int(rows.max()) + 1


def _changed_dimensions(old: DisplayList, new: DisplayList, zones: Floats) -> Floats:
    """Return a box, in millimetres, around each dimension that differs because it measures something in a zone."""
    before, after = ({_key(each): each for each in notes.dimensions} for notes in (old, new))
    changed = [
        each for own, other in ((before, after), (after, before)) for key, each in own.items() if key not in other
    ]
    spans, boxes = Counter(map(_span, changed)), []
    for dimension in changed:
        direction, start, end = span = _span(dimension)
        corners = zones[:, [(0, 1), (0, 3), (2, 1), (2, 3)]] @ direction
        low, high = corners.min(1), corners.max(1)
        ends_there = ((low < start) & (start < high)) | ((low < end) & (end < high))
        # One that passes over a zone has changed for a reason only if it was split or joined there.
        if ends_there.any() or (spans[span] == 1 and ((start < low) & (high < end)).any()):
            figure = [np.reshape(text_box(dimension.figure), (2, 2))] if dimension.figure else []
            boxes.append(box_of(np.vstack([dimension.ends, dimension.origins, *figure]), PEN_MARGIN))
    return np.array(boxes).reshape(-1, 4)


def _span(dimension: Dimension) -> tuple[tuple[float, ...], float, float]:
    """Return the direction in which a dimension runs on the paper, and how far along that its ends lie."""
    run = dimension.ends[1] - dimension.ends[0]
    direction = (run / np.hypot(*run)).round(6)
    start, end = (dimension.ends @ direction).round(3).tolist()
    return tuple(direction.tolist()), start, end


def _key(dimension: Dimension) -> object:
    figure = dimension.figure and (
        dimension.figure.text,
        *np.round(text_box(dimension.figure), 3),
        dimension.figure.backed,
    )
    return *(np.vstack([dimension.ends, dimension.origins]).round(3) + 0).flat, figure
