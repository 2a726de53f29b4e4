"""The notes within a plan or a section: a stair's risers and going, and the names of fixtures, parts and floors."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
import shapely

from ....arrays import Bools, Floats, Shape
from ....model.risers import StairFigures, stair_figures
from ...display import Layer, Text, arc
from ...lettering import CAP_HEIGHT, length_text, text_width, thickness_text
from ...materials import FLOOR_KINDS
from ...part_names import LOOSE, fixture_name, floor_name, part_name
from ..dimensions.strings import take_line
from ..free_places import LabelArea
from ..labels import box_of
from ..patterns.cut_faces import polygons_in
from ..patterns.surfaces import SeenSurface
from ..sheet_draft import SheetDraft
from ..upright.leaders import DOT, LEADING

MOST_OF_A_KIND = 6  # fixtures that are named on one plan
SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
# Millimetres on paper.
GAPS = np.array([1.5, 4, 8, 13, 20])  # between a thing and its note
PADDING = 0.5
OFF_PIECE = 0.7  # how far a leader runs into its thing
PAST_BUILDING = 6.0


def draw_plan_notes(draft: SheetDraft, surfaces: Sequence[SeenSurface] = ()) -> None:
    """Write a note in or beside each stair and fixture that a plan shows, and one for each kind of part and floor."""
    if not draft.style.shows(Layer.NOTES):
        return
    model, shown, named = draft.model, draft.projection.shown, Counter[str]()
    _note_stairs(draft, model.of("stair")[shown.component])
    for row in np.flatnonzero(model.of(*LOOSE)[shown.component]).tolist():
        if (name := fixture_name(model, shown.component[row])) and named[name] < MOST_OF_A_KIND:
            named[name] += _write_note(draft, [name], shown.region[row], may_cross_walls=False)
    is_part = model.of("chimney", "column")[shown.component] & shown.is_cut
    _note_parts(draft, is_part | model.of("railing")[shown.component])
    for floor in (each for each in surfaces if each.kind in FLOOR_KINDS):
        largest = floor.polygons[shapely.area(floor.polygons).argmax()]
        if not named[name := floor_name(floor.kind, floor.name, _is_outdoors(draft, largest))]:
            named[name] += _write_inside(draft, [name], largest)


def draw_section_notes(draft: SheetDraft) -> None:
    """Give the figures of the stairs that a section cuts, and name a railing and a cut beam."""
    if draft.style.shows(Layer.NOTES):
        model, shown = draft.model, draft.projection.shown
        _note_stairs(draft, model.of("stair")[shown.component] & shown.is_cut)
        is_part = model.of("railing")[shown.component] | (model.of("beam")[shown.component] & shown.is_cut)
        _note_parts(draft, is_part)


def _note_stairs(draft: SheetDraft, is_chosen: Bools) -> None:
    """Note each stair of a plan. A section has like flights over each other, and notes one, within its own storey."""
    shown, is_plan, noted = draft.projection.shown, draft.view.kind == "plan", []
    for number, region in zip(shown.component[is_chosen].tolist(), shown.region[is_chosen], strict=True):
        figures = stair_figures(draft.model, number)
        rows = _stair_rows(figures, draft.paper.imperial) if figures else None
        if rows and (is_plan or rows not in noted) and _write_note(draft, rows, region, may_cross_walls=is_plan):
            noted.append(rows)


def _note_parts(draft: SheetDraft, is_chosen: Bools) -> None:
    """Name the largest part of each kind."""
    shown, rows, named = draft.projection.shown, np.flatnonzero(is_chosen), set()
    for row in rows[np.argsort(-shapely.area(shown.region[rows]), kind="stable")].tolist():
        if (name := part_name(draft.model, shown.component[row])) and name not in named:
            named.add(name)
            _write_note(draft, [name], shown.region[row], may_cross_walls=False)


def _is_outdoors(draft: SheetDraft, floor: Shape) -> bool:
    rooms = draft.model.rooms
    (point,) = draft.view.camera.to_frame(shapely.get_coordinates(floor.point_on_surface()) / draft.per_metre)
    return not shapely.intersects_xy(rooms.footprints[rooms.level == draft.view.level], *point[:2]).any()


def _stair_rows(figures: StairFigures, imperial: bool) -> list[str]:
    write = thickness_text if imperial else length_text
    riser = write(figures.riser, imperial)
    rows = [f"{figures.risers} risers of {riser}" if figures.risers else f"Risers {riser}"]
    return [*rows, f"Going {write(figures.going, imperial)}"] if figures.going else rows


def _write_note(draft: SheetDraft, phrases: list[str], region: Shape, may_cross_walls: bool) -> bool:
    """Write inside a region of the image, or else beside it with a leader. Tell whether there was room."""
    if not len(pieces := polygons_in(region)):
        return False
    piece = draft.from_pixels(pieces[shapely.area(pieces).argmax()])
    if _write_inside(draft, phrases, piece):
        return True
    rows, half = _rows(draft, phrases)
    if (beside := _lead_aside(draft, piece, half + PADDING, may_cross_walls)) is not None:
        _write_rows(draft, rows, beside)
    return beside is not None


def _write_inside(draft: SheetDraft, phrases: list[str], piece: Shape) -> bool:
    rows, half = _rows(draft, phrases)
    place = LabelArea(draft, piece).free_place(half) if piece.area > 4 * half.prod() else None
    if place:
        _write_rows(draft, rows, place.centre)
    return place is not None


def _rows(draft: SheetDraft, phrases: list[str]) -> tuple[list[str], Floats]:
    """Return a note's rows, and half of its size."""
    rows, size = [draft.style.words(phrase).upper() for phrase in phrases], draft.style.lettering.note
    return rows, np.array([max(text_width(row, size) for row in rows), len(rows) * size * LEADING]) / 2


def _write_rows(draft: SheetDraft, rows: list[str], centre: Floats) -> None:
    (x, y), size = centre.tolist(), draft.style.lettering.note
    for count, row in enumerate(rows):
        baseline = y + size * (CAP_HEIGHT / 2 + (count - (len(rows) - 1) / 2) * LEADING)
        draft.labels.write(Text(Layer.NOTES, row, x, baseline, size))


def _lead_aside(draft: SheetDraft, piece: Shape, half: Floats, may_cross_walls: bool) -> Floats | None:
    """Draw a leader from a shape to the nearest blank place for a note, and return the middle of that place."""
    low, high = np.reshape(piece.bounds, (2, 2))
    centres = ((low + high) / 2 + SIDES * ((high - low) / 2 + half + GAPS[:, None, None])).reshape(-1, 2)
    is_inside = ((centres > draft.building[0] - PAST_BUILDING) & (centres < draft.building[1] + PAST_BUILDING)).all(1)
    corners = np.hstack([centres - half, centres + half])[is_inside]
    best = None
    for box in filter(draft.labels.is_free, map(tuple, corners.tolist())):  # the nearest come first
        if draft.meets_wall(box) or len(draft.ink.query(shape := shapely.box(*box), "intersects")):
            continue
        ends = shapely.get_coordinates(shapely.shortest_line(piece, shape))
        step = (ends[1] - ends[0]) / max(math.dist(*ends), OFF_PIECE) * OFF_PIECE
        past = shapely.linestrings([ends[0] + step, ends[1]])  # a cut post is structure itself
        crosses_wall = shapely.intersects(draft.cut_structure, past)
        if draft.labels.is_lettered(box_of(ends)) or (crosses_wall and (best or not may_cross_walls)):
            continue
        best = box, np.array([ends[0] - step, ends[1]])
        if not crosses_wall:
            break
    if best is None:
        return None
    box, ends = best
    if not shapely.contains_xy(piece, *ends[0]):  # it is slender, or the leader only grazes it
        inner = shapely.buffer(piece, -OFF_PIECE, quad_segs=1)
        start = shapely.point_on_surface(piece) if inner.is_empty else inner
        ends = shapely.get_coordinates(shapely.shortest_line(start, shapely.box(*box)))
    draft.content.stroke(Layer.NOTES, draft.style.pens.note, ends)
    draft.content.fill(Layer.NOTES, 0, arc(ends[0], DOT))
    take_line(draft, *map(tuple, ends.tolist()))
    return np.asarray(np.add(box[:2], box[2:]) / 2)
