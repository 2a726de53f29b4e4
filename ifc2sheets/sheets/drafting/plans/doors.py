"""Doors on a plan. A door that has a symbol is drawn once, open, in place of its modelled leaf and handles."""

from collections import defaultdict

import numpy as np
import shapely

from ....arrays import Bools, Floats, Shapes, groups, offsets
from ....model.openings.gaps import Gap
from ....model.openings.leaves import LEAF_SHARE, MEETING_JOINT
from ....model.openings.opening import Opening
from ...display import Arc, Layer, Pen, linestrings
from ..linework import add_lines
from ..sheet_draft import SheetDraft
from .door_symbols import LARGEST_HANDLE, DoorSymbol, door_symbol

AT_THE_JAMB = 0.03  # metres; a frame comes this close to the wall, and a handle does not


def draw_doors(draft: SheetDraft) -> Bools:
    """Draw the symbol of each door that a plan cuts. Return which of the projection's strokes they replace."""
    model, strokes, wall_cut, pens = draft.model, draft.projection.strokes, draft.view.wall_cut, draft.style.pens
    replaced = np.zeros(len(strokes.owner), bool)
    if wall_cut is None or not draft.style.shows(Layer.SWINGS):
        return replaced
    walls, strokes_of = shapely.STRtree(wall_cut.walls), dict(groups(strokes.owner))
    paths: dict[tuple[Layer, Pen], list[tuple[int, Floats]]] = defaultdict(list)
    for number, pieces in _cut_outlines(draft).items():
        if (gap := wall_cut.gaps.get(number)) is None:
            continue
        symbol = door_symbol(model.openings[number], gap, walls, draft.per_metre, draft.style.habits)
        rows = strokes_of.get(number, np.zeros(0, int))
        if symbol and symbol.replaces_leaf:
            replaced[rows] = True
            paths[Layer.CUT, pens.leaf] += [(number, path) for path in _frame(model.openings[number], gap, pieces)]
        else:
            replaced[rows] = _is_handle(draft, strokes.lines[rows], gap)
        if symbol:
            paths[Layer.SWINGS, pens.leaf] += [(number, path) for path in symbol.leaves]
            paths[Layer.SWINGS, pens.swing] += [(number, path) for path in symbol.guides]
            _draw_swings(draft, symbol, model.drawn[number].entity_id)
    for (layer, pen), owned in paths.items():
        if owned:
            lines = shapely.transform(linestrings([path for _, path in owned]), draft.place)
            add_lines(draft, layer, pen, lines, np.array([number for number, _ in owned]))
    return replaced


def _cut_outlines(draft: SheetDraft) -> dict[int, list[Floats]]:
    """Return the corners, in the building's frame, of each cut face of each upright door."""
    model, owner = draft.model, draft.projection.cap_owner
    rows = np.flatnonzero(model.of("door")[owner])
    rings = shapely.get_exterior_ring(draft.projection.caps.polygons[rows])
    corners = draft.view.camera.to_frame(shapely.get_coordinates(rings))[:, :2]
    starts = offsets(shapely.get_num_coordinates(rings)).tolist()
    return {
        number: [corners[starts[k] : starts[k + 1]] for k in faces.tolist()]
        for number, faces in groups(owner[rows])
        if model.openings[number].upright
    }


def _draw_swings(draft: SheetDraft, symbol: DoorSymbol, entity: str) -> None:
    for hinge, free_edge, angle in symbol.swings:
        (x, y), (edge_x, edge_y) = draft.place(np.array([hinge, free_edge])).tolist()
        radius, start = float(np.hypot(edge_x - x, edge_y - y)), float(np.arctan2(edge_y - y, edge_x - x))
        # The paper's y runs down, so the turn is the other way.
        draft.content.arcs.append(
            Arc(Layer.SWINGS, draft.style.pens.swing, (x, y), radius, start, -float(angle), entity)
        )


def _frame(opening: Opening, gap: Gap, pieces: list[Floats]) -> list[Floats]:
    """Return those of a door's cut faces that are its frame or fixed panels, and the threshold of an outer door."""
    paths, axes = [], gap.axes
    door, start, end = opening.hung, -np.inf, np.inf
    if door:
        ends = [leaf.hinge[0] + reach for leaf in door.leaves for reach in (0, leaf.reach)]
        start, end = min(ends) + MEETING_JOINT, max(ends) - MEETING_JOINT
    for piece in pieces:
        own = ((piece - door.origin) @ door.axes[0]).tolist() if door else [0]
        is_beside_leaves = max(own) < start or min(own) > end
        along, across = (axes @ (piece - gap.centre).T).tolist()
        is_post = (
            max(along) - min(along) < LEAF_SHARE * gap.width and max(map(abs, along)) > gap.width / 2 - AT_THE_JAMB
        )
        if (is_post or is_beside_leaves) and max(across) - min(across) < gap.depth + LARGEST_HANDLE:
            paths.append(piece)
    behind, ahead = opening.room_sides
    if behind != ahead:
        paths.append(gap.corners()[2:] if behind else gap.corners()[:2])
    return paths


def _is_handle(draft: SheetDraft, lines: Shapes, gap: Gap) -> Bools:
    boxes = shapely.bounds(lines).reshape(-1, 4)
    jambs = shapely.multilinestrings(draft.view.camera.plan_to_view(gap.corners()[[0, 3, 1, 2]]).reshape(2, 2, 2))
    is_small = (boxes[:, 2:] - boxes[:, :2]).max(1, initial=0) < LARGEST_HANDLE
    is_handle: Bools = is_small & ~shapely.dwithin(lines, jambs, AT_THE_JAMB)
    return is_handle
