"""The marks that point to the sections and elevations."""

import functools

import numpy as np
import shapely

from ....arrays import Floats
from ...display import Arc, DisplayList, Layer, Pen, PlacedSymbol, Symbol, Text, arc, perpendicular
from ...lettering import SMALLEST_SIZE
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
SIDE_STEP, MOST_STEPS = 4.0, 30  # by which a mark moves where its place is taken
LETTER_LIFT, NUMBER_DROP = 1.0, 2.7  # of the baselines, from the line across a mark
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
    box = draft.building if draft.model.grids else dimensioned
    for view in sorted(views, key=lambda view: view.kind != "section"):  # an elevation's mark can step aside
        ahead = draft.view.camera.axes[:2] @ view.camera.axes[2]
        if view.kind == "section":
            on_plane = draft.place(view.camera.to_frame(np.zeros((1, 2)))[:, :2])[0]
            if draft.view.kind == "plan":
                _section_on_plan(draft, box, view, on_plane, ahead)
            elif abs(draft.view.camera.axes[2] @ view.camera.axes[2]) < END_ON:
                _section_on_upright(draft, view, float(on_plane[0]), ahead)
        elif view.kind == "elevation" and draft.view.kind == "plan":
            low, high = box
            to_edge = ((high - low) / 2 + _distance(draft)) / np.maximum(np.abs(ahead), END_ON)
            wanted = _off_the_building(draft, (low + high) / 2 - ahead * to_edge.min(), -ahead)
            centre = _free_place(draft, wanted, perpendicular(ahead))
            _draw_mark(draft, Layer.ELEVATION_MARKS, centre, ahead, view)


def _distance(draft: SheetDraft) -> float:
    return ON_PLAN_WITH_GRID if draft.model.grids else ON_PLAN


def _section_on_plan(draft: SheetDraft, box: Floats, view: PlannedView, on_plane: Floats, ahead: Floats) -> None:
    along = perpendicular(ahead)
    if line_across(box, on_plane, along, STEM_START) is None:  # the section misses this storey
        box = draft.building
    inner, outer = (line_across(box, on_plane, along, margin) for margin in (STEM_START, _distance(draft)))
    if inner is not None and outer is not None:
        for near, far, out in zip(inner, outer, (-along, along), strict=True):
            _section_end(draft, view, near, _off_the_building(draft, far, out), out, ahead)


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
    stem = np.array([near, knee, centre - out * RADIUS])
    draft.content.stroke(Layer.SECTION_MARKS, draft.style.pens.section, *draft.labels.broken(stem))
    draft.labels.take(box_of(stem))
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
    letter = Text(layer, view.letter, x, y - LETTER_LIFT, draft.style.lettering.mark)
    draft.labels.write(letter, Text(layer, view.sheet, x, y + NUMBER_DROP, SMALLEST_SIZE))
    draft.labels.take(around(centre, POINT), is_lettered=True)
