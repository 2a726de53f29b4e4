"""Small diagrams that tell where in the building a sheet's drawings lie."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Floats, Shape, Shapes
from ...projection.project import Projection
from ...projection.regions import regions
from ...rectangles import Rectangle
from ..display import DisplayList, Fill, Layer, Lines, Pen, Text, perpendicular
from ..drafting.patterns.cut_faces import polygons_in
from ..lettering import CAP_HEIGHT
from ..margins import PLAN_IMAGE
from ..views import PlannedView
from .set_plan import Pane
from .tables import SheetTable, TableColumn, TableRow

OUTLINE_PIXELS = 400  # along the longer side of the buffer from which an outline is traced
OUTLINE_PEN, CUT_PEN, TONE = Pen(0.25), Pen(0.35, dash=(3, 0.8, 0.4, 0.8)), 0.9
PART_TONE = 0.5
HEIGHT = 19.0  # ems
# Millimetres on paper.
MARGIN = 10.0  # around the outline, for the arrows and their labels
STAND_OFF, ARROW, LABEL_GAP, LABEL_SIZE = 3.0, 2.2, 2.6, 2.8


class ViewOutline(NamedTuple):
    """The building's outline in one view, in that view's metres."""

    view: PlannedView
    polygons: Shapes


def trace_outline(view: PlannedView, projection: Projection) -> ViewOutline | None:
    """Return the outline of a roof plan or an elevation. The views that cut the building have none."""
    if view.kind == "section" or view.level is not None:
        return None
    step = max(max(projection.owner.shape) // OUTLINE_PIXELS, 1)
    _, shapes = regions(np.minimum(projection.owner[::step, ::step], 0))
    polygons = shapely.transform(shapely.get_parts(shapes), lambda pixels: pixels * step / view.camera.pixels_per_metre)
    return ViewOutline(view, polygons) if len(polygons) else None


def key_tables(views: Sequence[tuple[str, PlannedView]], outlines: Sequence[ViewOutline]) -> list[SheetTable]:
    """Return the key of a sheet, given its views with their labels: an elevation for plans, and else a plan."""
    has_plans = views[0][1].kind == "plan"
    across = [outline for outline in outlines if (outline.view.kind == "plan") != has_plans]
    if not across:
        return []
    outline = max(across, key=lambda outline: shapely.area(outline.polygons).sum().round())
    row = TableRow(("",), "note", partial(_draw_key, outline, views), HEIGHT)
    return [SheetTable("Key elevation" if has_plans else "Key plan", [TableColumn()], [row])]


def part_tables(panes: Sequence[Pane], scales: Mapping[str, int], outlines: Sequence[ViewOutline]) -> list[SheetTable]:
    """Return a key plan that shades the parts of plans on a sheet, if it has any."""
    windows = {pane.window for pane in panes if pane.is_part and pane.drawing.kind == "plan"}
    roofs = [outline for outline in outlines if outline.view.kind == "plan"]
    if not windows or not roofs:
        return []
    corner = np.tile(PLAN_IMAGE[:2], 2)  # of the building, in its image
    boxes = shapely.box(*((np.array(sorted(windows)) + corner) * scales["plan"] / 1000).T)
    row = TableRow(("",), "note", partial(_draw_parts, roofs[0], shapely.union_all(boxes)), HEIGHT)
    return [SheetTable("Key plan", [TableColumn()], [row])]


def _draw_parts(outline: ViewOutline, shown: Shape, content: DisplayList, area: Rectangle) -> None:
    middle, factor, _ = _draw_outline(outline, content, area)
    shaded = polygons_in(shapely.intersection(shapely.make_valid(outline.polygons), shown))
    polygons = shapely.transform(shaded, lambda points: (points - middle) * factor + area.middle)
    content.fills.append(Fill(Layer.TITLE, PART_TONE, polygons))


def _draw_outline(outline: ViewOutline, content: DisplayList, area: Rectangle) -> tuple[Floats, float, Floats]:
    """Fit an outline into an area. Return its middle in its view, the millimetres for a metre, and half its size."""
    box, room = shapely.total_bounds(outline.polygons).reshape(2, 2), area.grown(-MARGIN)
    factor = min(np.array([room.width, room.height]) / (box[1] - box[0]))
    polygons = shapely.transform(outline.polygons, lambda points: (points - box.mean(0)) * factor + area.middle)
    content.fills.append(Fill(Layer.TITLE, TONE, polygons))
    content.lines.append(Lines(Layer.TITLE, OUTLINE_PEN, shapely.get_rings(polygons)))
    return box.mean(0), factor, (box[1] - box[0]) * factor / 2


def _draw_key(
    outline: ViewOutline, views: Sequence[tuple[str, PlannedView]], content: DisplayList, area: Rectangle
) -> None:
    camera, (centre, factor, half) = outline.view.camera, _draw_outline(outline, content, area)
    for count, (label, view) in enumerate(views):
        ahead = camera.axes[:2] @ view.camera.axes[2]
        if view.kind == "section" or view.level is not None:
            on_plane = camera.to_view(view.camera.to_frame(np.zeros((1, 2))))[0, :2]
            middle = area.middle + ahead * ((on_plane - centre) @ ahead) * factor
            # Neighbours have their labels at opposite ends, as two cuts may lie close together.
            outward = perpendicular(ahead) * np.copysign(1, ahead.sum()) * (-1) ** count
            reach = outward * (np.abs(outward) @ half + STAND_OFF)
            content.stroke(Layer.TITLE, CUT_PEN, np.array([middle - reach, middle + reach]))
            _draw_pointer(content, middle + reach, ahead, label, outward * (ARROW / 2 + LABEL_GAP))
        else:
            base = area.middle - ahead * (np.abs(ahead) @ half + ARROW + STAND_OFF / 2)
            _draw_pointer(content, base, ahead, label, -ahead * LABEL_GAP)


def _draw_pointer(content: DisplayList, base: Floats, ahead: Floats, label: str, to_label: Floats) -> None:
    side = perpendicular(ahead) * ARROW * 2 / 3
    content.fill(Layer.TITLE, 0, np.array([base - side, base + ahead * ARROW, base + side]))
    x, y = (base + to_label).tolist()
    content.texts.append(Text(Layer.TITLE, label, x, y + LABEL_SIZE * CAP_HEIGHT / 2, LABEL_SIZE, bold=True))
