"""The marks that point to the sections and elevations."""

import functools
from itertools import pairwise

import numpy as np
import shapely

from ....arrays import Floats
from ...display import Arc, DisplayList, Layer, Pen, PlacedSymbol, Symbol, Text, arc, perpendicular
from ...lettering import CAP_HEIGHT, SMALLEST_SIZE
from ...views import PlannedView
from ..grids import line_across
from ..labels import around, box_of
from ..sheet_draft import SheetDraft

# Millimetres on paper.
RADIUS = 5.0
POINT = RADIUS * np.sqrt(2)  # from a mark's middle to its tip
ON_PLAN, ON_PLAN_WITH_GRID = 32.0, 40.0  # from the building to a mark's middle
ABOVE, ABOVE_WITH_GRID = 12.0, 22.0  # the same on a section or an elevation
STEM_START = 1.5  # outside the building
FOOT = 7.0  # the length of the cut line below an upright view
STUB, TAIL = 3.5, 4.0  # the lengths of a cut line at the building or at a step, and at its end
SIDE_STEP, MOST_STEPS = 4.0, 30  # by which a mark moves where its place is taken
LETTER_LIFT, NUMBER_DROP = 1.0, 2.7  # of the baselines, from the line across a mark
MOST_WITH_TWO_MARKS = 4  # sections; with more, each has a mark at one end and only its letter at the other
END_ON = 1e-3  # the cosine between two views, below which each sees the other's plane as a line


@functools.cache
def _mark(layer: Layer, pen: Pen) -> Symbol:
    """Return a circle with a point toward +x, which is the direction of view."""
    content, centre = DisplayList(arcs=[Arc(layer, pen, (0, 0), RADIUS)]), np.zeros(2)
    if layer is Layer.SECTION_MARKS:
        content.fill(layer, 0, np.vstack([(0, POINT), (POINT, 0), (0, -POINT), arc(centre, RADIUS, -np.pi / 2, np.pi)]))
    else:
        content.fill(layer, 0, np.vstack([(POINT, 0), arc(centre, RADIUS, -np.pi / 4, np.pi / 2)]))
    return Symbol(layer.value.removesuffix("s"), content)


def draw_view_marks(draft: SheetDraft, views: list[PlannedView], dimensioned: Floats) -> None:
    """Mark every section and elevation on a plan, and on an upright view the sections that cross it.

    On a plan, the marks stand outside of the grid's bubbles, or else of the strings around the box `dimensioned`.
    """
    box, heads = draft.building if draft.model.grids else dimensioned, _heads(views)
    for view in sorted(views, key=lambda view: view.kind != "section"):  # an elevation's mark can step aside
        ahead = draft.view.camera.axes[:2] @ view.camera.axes[2]
        if view.kind == "section":
            on_plane = draft.place(view.camera.to_frame(np.zeros((1, 2)))[:, :2])[0]
            if draft.view.kind == "plan":
                _section_on_plan(draft, box, view, on_plane, ahead, heads.get(view.drawing_id))
            elif view.steps is None and abs(draft.view.camera.axes[2] @ view.camera.axes[2]) < END_ON:
                _section_on_upright(draft, view, float(on_plane[0]), ahead)
        elif view.kind == "elevation" and draft.view.kind == "plan":
            low, high = box
            to_edge = ((high - low) / 2 + _distance(draft)) / np.maximum(np.abs(ahead), END_ON)
            wanted = _off_the_building(draft, (low + high) / 2 - ahead * to_edge.min(), -ahead)
            centre = _free_place(draft, wanted, perpendicular(ahead))
            _draw_mark(draft, Layer.ELEVATION_MARKS, centre, ahead, view)


def _distance(draft: SheetDraft) -> float:
    return ON_PLAN_WITH_GRID if draft.model.grids else ON_PLAN


def _heads(views: list[PlannedView]) -> dict[str, Floats]:
    """Return for each of many sections the direction in plan of the one end that has a mark. Neighbours take turns."""
    sections, heads = [view for view in views if view.kind == "section"], dict[str, Floats]()
    if len(sections) > MOST_WITH_TWO_MARKS:
        for axis in (0, 1):
            parallel = [view for view in sections if np.abs(view.camera.axes[2]).argmax() == axis]
            parallel.sort(key=lambda view: view.camera.corner[2] * view.camera.axes[2, axis])
            heads |= {view.drawing_id: np.eye(2)[1 - axis] * (-1) ** (k + 1) for k, view in enumerate(parallel)}
    return heads


def _section_on_plan(
    draft: SheetDraft, box: Floats, view: PlannedView, on_plane: Floats, ahead: Floats, head: Floats | None
) -> None:
    along = perpendicular(ahead)  # from the section's left to its right
    runs = np.vstack([on_plane, *([] if view.steps is None else draft.place(view.steps))])
    _draw_steps(draft, runs, along)
    for end, out in ((0, -along), (-1, along)):
        is_met = line_across(box, runs[end], along, STEM_START) is not None  # or else the section misses this storey
        inner, outer = (
            line_across(box if is_met else draft.building, runs[end], along, margin)
            for margin in (STEM_START, _distance(draft))
        )
        if inner is None or outer is None:
            continue
        near, far = inner[end], _off_the_building(draft, outer[end], out)
        if head is not None:  # a stub at the building, and no heavy line through the dimensions
            _draw_cut_line(draft, np.array([near, near + out * STUB]))
            near = far - out * (RADIUS + TAIL)
        if head is None or out @ head > 0:
            _section_end(draft, view, near, far, out, ahead)
        else:
            _section_tail(draft, view, near, out, ahead)


def _draw_steps(draft: SheetDraft, runs: Floats, along: Floats) -> None:
    """Draw a chain line along each step of a stepped section, and a heavy corner at both its ends."""
    for before, after in pairwise(runs):
        corner = before + along * ((after - before) @ along)
        jog = (after - corner) * min(STUB / np.hypot(*(after - corner)), 0.5)
        draft.content.stroke(Layer.SECTION_MARKS, draft.style.pens.grid._replace(grey=0), np.array([corner, after]))
        _draw_cut_line(draft, np.array([corner - along * STUB, corner, corner + jog]))
        _draw_cut_line(draft, np.array([after - jog, after, after + along * STUB]))


def _draw_cut_line(draft: SheetDraft, path: Floats) -> None:
    draft.content.stroke(Layer.SECTION_MARKS, draft.style.pens.section, *draft.labels.broken(path))
    draft.labels.take(box_of(path))


def _section_tail(draft: SheetDraft, view: PlannedView, start: Floats, out: Floats, ahead: Floats) -> None:
    """End a cut line with a foot toward what is seen, and with the section's letter."""
    end, size = start + out * TAIL, draft.style.lettering.mark
    _draw_cut_line(draft, np.array([start, end, end + ahead * FOOT / 3]))
    if draft.style.shows(Layer.SECTION_MARKS):
        places = end + np.outer((1, 2, 3), out) * size * CAP_HEIGHT + (0, size * CAP_HEIGHT / 2)
        draft.labels.write_first_free(Text(Layer.SECTION_MARKS, view.letter, x, y, size) for x, y in places.tolist())


def _section_on_upright(draft: SheetDraft, view: PlannedView, x: float, ahead: Floats) -> None:
    (_, top), (_, bottom) = draft.building
    far = np.array([x, top - (ABOVE_WITH_GRID if draft.model.grids else ABOVE)])
    _section_end(draft, view, np.array([x, top - STEM_START]), far, np.array([0.0, -1.0]), ahead)
    foot = np.array([(x, bottom + STEM_START), (x, bottom + FOOT), (x + ahead[0] * FOOT / 3, bottom + FOOT)])
    draft.content.stroke(Layer.SECTION_MARKS, draft.style.pens.section, foot)
    draft.labels.take(box_of(foot), is_lettered=True)


def _section_end(draft: SheetDraft, view: PlannedView, near: Floats, far: Floats, out: Floats, ahead: Floats) -> None:
    """Draw the cut line from the building to a mark, which steps aside if its place is taken."""
    centre = _free_place(draft, far, ahead)
    knee = near + out * max(float((far - near) @ out) - 2 * RADIUS, 0)
    _draw_cut_line(draft, np.array([near, knee, centre - out * RADIUS]))
    _draw_mark(draft, Layer.SECTION_MARKS, centre, ahead, view)


def _off_the_building(draft: SheetDraft, wanted: Floats, out: Floats) -> Floats:
    """Move a mark outward until it lies on no line of a terrace, a canopy or a lower storey."""
    places = wanted + np.outer(np.arange(MOST_STEPS), out * SIDE_STEP)
    low, high = draft.building + np.array([[-1], [1]]) * _distance(draft)
    is_clear = draft.crossings(shapely.box(*(places - POINT - 1).T, *(places + POINT + 1).T), with_overhead=True) == 0
    place: Floats = places[(is_clear & ((low <= places) & (places <= high)).all(1)).argmax()]
    return place


def _free_place(draft: SheetDraft, wanted: Floats, sideways: Floats) -> Floats:
    places = (wanted + sideways * SIDE_STEP * step * sign for step in range(MOST_STEPS) for sign in (1, -1))
    return next((place for place in places if draft.labels.is_free(around(place, POINT))), wanted)


def _draw_mark(draft: SheetDraft, layer: Layer, centre: Floats, ahead: Floats, view: PlannedView) -> None:
    """Draw a mark with the view's letter over its sheet's number."""
    if not draft.style.shows(layer):
        return
    (x, y), pen = centre.tolist(), draft.style.pens.mark
    draft.content.symbols.append(PlacedSymbol(layer, _mark(layer, pen), (x, y), float(np.arctan2(ahead[1], ahead[0]))))
    draft.content.stroke(layer, pen, [(x - RADIUS, y), (x + RADIUS, y)])
    letter = Text(layer, view.mark(draft.style.words), x, y - LETTER_LIFT, draft.style.lettering.mark)
    draft.labels.write(letter, Text(layer, view.sheet, x, y + NUMBER_DROP, SMALLEST_SIZE))
    draft.labels.take(around(centre, POINT), is_lettered=True)
