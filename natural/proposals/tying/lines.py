"""Cuts and facades on a plan, from its section and elevation marks and from the grid lines that it shares."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from ifc2sheets.arrays import Floats, Shape

from ...interpret.fitting import right_of, spans_along
from ..reading.drawings import SheetDrawing, drawing_named
from ..reading.marks import ViewMark
from ..reading.walls import THICKEST_WALL

IN_LINE = 2.0  # points by which the two marks of a straight cut may be out of line
SAME_DIRECTION = math.cos(math.radians(2))
GRID_ERROR = 2.0  # points by which a grid line may miss its place in a view
CLICK_ERROR = 0.15  # metres by which the middle of a shape that a person drew may be off


@dataclass(frozen=True)
class ProposedLine:
    """A cut or a facade, with the direction of view."""

    view: SheetDrawing
    ends: Floats
    looks: Floats


def find_lines(plan: SheetDrawing, wanted: list[SheetDrawing], views: list[SheetDrawing]) -> list[ProposedLine]:
    """Return a plan's lines for the `wanted` of all views.

    A title's "north" is never used: plans are turned, and titles are sometimes wrong.
    """
    lines = []
    for view in [] if plan.building.is_empty else wanted:
        marks = [mark for mark in plan.marks if drawing_named(mark, views) is view]
        looks = marks[0].looks if marks else None
        if view.kind == "elevation" and (by_grid := _direction_by_grid(plan, view)) is not None:
            looks = by_grid if looks is None or looks @ by_grid > SAME_DIRECTION else None
        if looks is None or any(mark.looks @ looks < SAME_DIRECTION for mark in marks):
            continue
        if view.kind == "section":
            ends = _cut(marks, plan)
        else:  # a mark inside the building stands for the view of a room or a courtyard
            is_inside = any(shapely.contains_xy(plan.building.convex_hull, *mark.middle) for mark in marks)
            ends = None if is_inside else facade_of(plan.building, looks)
        if ends is not None:
            lines.append(ProposedLine(view, ends, looks))
    return lines


def lies_outside(section: SheetDrawing, plans: list[SheetDrawing], views: list[SheetDrawing]) -> bool:
    """Return whether a section's marks put its plane before the building on every plan, so that it is an elevation."""
    gaps = [
        spans_along([plan.building], mark.looks)[0, 0] - mark.middle @ mark.looks
        for plan in plans
        for mark in plan.marks
        if drawing_named(mark, views) is section and not plan.building.is_empty
    ]
    return bool(gaps and min(gaps) > 0 and section.pixels and not section.pixels.spaces)


def _cut(marks: list[ViewMark], plan: SheetDrawing) -> Floats | None:
    """Return the cut between the outermost walls that it crosses. A stepped cut gives none."""
    assert plan.metre
    looks = marks[0].looks
    depths = np.array([mark.middle @ looks for mark in marks])
    if np.ptp(depths) > IN_LINE or not (len(marks) > 1 or marks[0].has_line):
        return None
    through, right, building = marks[0].middle, right_of(looks), plan.building
    reach = building.hausdorff_distance(shapely.Point(through))
    plane = shapely.LineString([through - reach * right, through + reach * right])
    if not plane.intersects(building):
        return None
    span, widest = spans_along([plane & building, plane & building.convex_hull], right)
    if plan.footprint is None and np.abs(span - widest).max() > THICKEST_WALL * plan.metre:
        return None  # it may pass through an opening that was not found
    return _line(depths.mean(), span, looks)


def facade_of(building: Shape, looks: Floats) -> Floats:
    """Return the line across the walls' full width, at the face nearest the viewer."""
    return _line(spans_along([building], looks)[0, 0], spans_along([building], right_of(looks))[0], looks)


def _line(depth: float, span: Floats, looks: Floats) -> Floats:
    ends: Floats = depth * looks + np.outer(span, right_of(looks))
    return ends


def grid_pairs(plan: SheetDrawing, view: SheetDrawing, looks: Floats) -> Floats:
    """Return (n, 2): each shared grid line's place on the plan, to the viewer's right, and its x in the view."""
    drawn = view.grid_lines if plan.grid_lines else []  # or the view's paths would be read in vain
    in_view = {line.name: line.middle[0] for line in drawn if abs(line.along[1]) > SAME_DIRECTION}
    shared = [line for line in plan.grid_lines if line.name in in_view and abs(line.along @ looks) > SAME_DIRECTION]
    return np.array([(line.middle @ right_of(looks), in_view[line.name]) for line in shared]).reshape(-1, 2)


def fit_pairs(pairs: Floats, scale: float | None, error: float) -> tuple[float, float] | None:
    """Return the scale and shift from the first column to the second, if no pair is off by more than `error`."""
    if scale is None and len(pairs) > 1 and np.ptp(pairs[:, 0]) > error:
        scale = float(np.polyfit(pairs[:, 0], pairs[:, 1], 1)[0])
    if scale is None or scale <= 0 or not len(pairs):
        return None
    shifts = pairs[:, 1] - scale * pairs[:, 0]
    return (scale, float(shifts.mean())) if np.ptp(shifts) <= 2 * error else None


def scale_between(plan: SheetDrawing, view: SheetDrawing) -> float | None:
    """Return how much larger a view is drawn than a plan, if both state their scale."""
    is_stated = plan.is_scale_stated and view.is_scale_stated
    return view.metre / plan.metre if is_stated and plan.metre and view.metre else None


def _direction_by_grid(plan: SheetDrawing, view: SheetDrawing) -> Floats | None:
    """A view looks along the grid lines that it shows, from the side that puts them in its order."""
    fitting: list[Floats] = []
    for looks in (sign * line.along for line in plan.grid_lines for sign in (1, -1)):
        pairs = grid_pairs(plan, view, looks)
        is_new = all(looks @ other < SAME_DIRECTION for other in fitting)
        if is_new and len(pairs) > 1 and fit_pairs(pairs, scale_between(plan, view), GRID_ERROR):
            fitting.append(looks)
    return fitting[0] if len(fitting) == 1 else None
