"""Grid lines and their bubbles."""

import functools
import math

import numpy as np
import shapely

from ...arrays import Floats, groups
from ..display import Arc, DisplayList, Layer, Pen, PlacedSymbol, Symbol, Text, perpendicular
from ..lettering import CAP_HEIGHT, SMALLEST_SIZE, shortened, text_width
from .dimensions.strings import draw_spans, line_along, spans_between
from .labels import around
from .sheet_draft import SheetDraft

# Millimetres on paper.
PLAN_REACH = 28.0  # past the building, and its dimensions
BEFORE_BUBBLES = 1.5  # where the spacings are measured
REACH_ABOVE, REACH_BELOW = 12.0, 6.0
NEAR_BUILDING = 3.0
END_ON = 0.1  # an axis that is no wider than this in an upright view is seen along its length
RADIUS = 3.5
LEADER = 2.0  # by which a bubble that steps aside also moves out
SIDE_STEPS = np.array([0, 1, -1, 2, -2]) * 2.2 * RADIUS
WIDEST_NAME = 1.6 * RADIUS  # a wider one gets the smallest lettering
UP_AND_LEFT = (-1, -1.1)  # the end of an axis that has the bubble; uneven, so that 45° is no tie
PARALLEL = 1 - 1e-8  # a cosine; the spacing of such axes changes by under 1.5 mm in 10 m
STRAIGHT = 1.001  # an axis that is longer than its chord by less than this factor


def line_across(box: Floats, point: Floats, direction: Floats, margin: float) -> Floats | None:
    """Return where an endless line enters and leaves a (2, 2) box, grown by a margin."""
    enters, leaves = -math.inf, math.inf
    for low, high, start, way in zip(*box.tolist(), point.tolist(), direction.tolist(), strict=True):
        if way:
            first, last = sorted(((low - margin - start) / way, (high + margin - start) / way))
            enters, leaves = max(enters, first), min(leaves, last)
        elif not low - margin <= start <= high + margin:
            return None
    return np.array([point + direction * enters, point + direction * leaves]) if enters < leaves else None


def draw_grids(draft: SheetDraft) -> None:
    """Draw each axis that passes the building, once."""
    drawn, paths = set(), []
    for grid in draft.model.grids:
        points = draft.place(grid.points[:, :2])
        path = _on_plan(draft, points) if draft.view.kind == "plan" else _end_on(draft, points)
        if path is None or (key := (grid.name, *path[-1].round())) in drawn:  # exporters repeat grids on each storey
            continue
        drawn.add(key)
        draft.content.stroke(Layer.GRID, draft.style.pens.grid, path)
        if draft.style.shows(Layer.BUBBLES):
            _draw_bubble(draft, grid.name, path)
            paths.append(path)
    if draft.style.shows(Layer.DIMENSIONS):
        _draw_spacings(draft, [path for path in paths if len(path) == 2])


def _draw_spacings(draft: SheetDraft, paths: list[Floats]) -> None:
    """Measure across each family of parallel axes, next to their bubbles.

    The figures are on the bubbles' layer: they would tell which axes of two views are the same.
    """
    ends = np.array(paths).reshape(-1, 2, 2)
    while len(ends):
        out = (ends[:, 1] - ends[:, 0]) / np.hypot(*(ends[:, 1] - ends[:, 0]).T)[:, None]
        line, is_parallel = line_along(perpendicular(out[0])), out @ out[0] > PARALLEL
        places, ends = line.places(ends[is_parallel]), ends[~is_parallel]
        outward = np.sign(places[0, 1, 1] - places[0, 0, 1])
        places = places[np.argsort(places[:, 1, 0])]
        # Turned axes end at the edge of a box, so each spacing stands at the shorter of its two.
        reaches = np.minimum(places[:-1, 1, 1] * outward, places[1:, 1, 1] * outward) - BEFORE_BUBBLES
        for reach, pairs in groups(np.rint(reaches * 10).astype(int)):
            spans = [span for k in pairs for span in spans_between(draft, places[k : k + 2, 1, 0].tolist())]
            draw_spans(draft, line._replace(at=float(reach / 10 * outward)), spans, Layer.BUBBLES)


def _end_on(draft: SheetDraft, points: Floats) -> Floats | None:
    (left, top), (right, bottom), x = *draft.building, points[0, 0]
    if np.ptp(points[:, 0]) > END_ON or not left - NEAR_BUILDING < x < right + NEAR_BUILDING:
        return None
    return np.array([(x, bottom + REACH_BELOW), (x, top - REACH_ABOVE)])


def _on_plan(draft: SheetDraft, points: Floats) -> Floats | None:
    run, line = points[-1] - points[0], shapely.remove_repeated_points(shapely.LineString(points))
    if line.length >= STRAIGHT * np.hypot(*run):
        low, high = draft.building + np.array([[-PLAN_REACH], [PLAN_REACH]])
        path: Floats = shapely.get_coordinates(
            shapely.get_geometry(shapely.line_merge(shapely.clip_by_rect(line, *low, *high)), 0)
        )
        return path if len(path) > 1 else None
    # A straight axis is drawn right across, with its bubble at the top or the left.
    direction = run / np.hypot(*run) * (1 if run @ UP_AND_LEFT >= 0 else -1)
    if line_across(draft.building, points[0], direction, NEAR_BUILDING) is None:
        return None
    return line_across(draft.building, points[0], direction, PLAN_REACH)


@functools.cache
def _bubble(pen: Pen) -> Symbol:
    return Symbol("Grid bubble", DisplayList(arcs=[Arc(Layer.BUBBLES, pen, (0, 0), RADIUS)]))


def _draw_bubble(draft: SheetDraft, name: str, path: Floats) -> None:
    """Put the axis's name at its end, or to one side with a leader if its neighbour's is in the way."""
    out, pen = (path[-1] - path[-2]) / np.hypot(*(path[-1] - path[-2])), draft.style.pens.note
    for aside in SIDE_STEPS:
        centre = path[-1] + out * (RADIUS + LEADER if aside else RADIUS) + perpendicular(out) * aside
        if draft.labels.is_free(around(centre, RADIUS)):
            x, y = centre.tolist()
            draft.content.symbols.append(PlacedSymbol(Layer.BUBBLES, _bubble(pen), (x, y)))
            if aside:
                draft.content.stroke(Layer.BUBBLES, pen, np.array([path[-1], centre - out * RADIUS]))
            size = draft.style.lettering.mark
            size = size if text_width(name, size) < WIDEST_NAME else SMALLEST_SIZE
            text = shortened(name, size, 2 * RADIUS)
            draft.labels.write(Text(Layer.BUBBLES, text, x, y + size * CAP_HEIGHT / 2, size))
            draft.labels.take(around(centre, RADIUS), is_lettered=True)
            return
