"""The callout: a dashed frame on a main drawing, and a bubble that says where that piece is drawn larger."""

import functools

import numpy as np
import shapely

from ...rectangles import Rectangle
from ..display import Arc, DisplayList, Layer, Pen, PlacedSymbol, Symbol, Text, arc
from ..drafting.labels import around, box_of
from ..drafting.sheet_draft import SheetDraft
from ..lettering import SMALLEST_SIZE
from ..style import WHITE
from .extra import Extra, on_paper

# Millimetres on paper.
FRAME_PEN = Pen(0.3, 0.0, (3.0, 1.0))
CORNER = 2.0
RADIUS = 4.2
LETTER_LIFT, NUMBER_DROP, LETTER_SIZE = 0.8, 2.5, 3.2
GAPS = np.array([2.0, 5, 9, 14, 20, 27])  # between the frame and the bubble
PLACES_ROUND = 24
FARTHEST_OUT = 20.0  # past the building, where every sheet has room
# In millimetres of leader.
CROSSING_COST, WALL_COST, STRIKING_COST = 3.0, 40.0, 25.0


@functools.cache
def _bubble(pen: Pen) -> Symbol:
    content = DisplayList(arcs=[Arc(Layer.CALLOUTS, pen, (0, 0), RADIUS)])
    content.fill(Layer.CALLOUTS, WHITE, arc(np.zeros(2), RADIUS))
    content.stroke(Layer.CALLOUTS, pen, [(-RADIUS, 0), (RADIUS, 0)])
    return Symbol("Callout", content)


def draw_frame(draft: SheetDraft, box: Rectangle) -> shapely.LineString:
    """Draw a dashed frame with round corners, and return it."""
    frame = shapely.LineString(shapely.box(*box.grown(-CORNER)).buffer(CORNER, quad_segs=3).exterior)
    draft.content.stroke(Layer.CALLOUTS, FRAME_PEN, *draft.labels.broken(shapely.get_coordinates(frame)))
    return frame


def draw_callout(draft: SheetDraft, window: Rectangle, extra: Extra) -> None:
    """Frame a window of view space, and put the bubble at the clearest place near it."""
    if not draft.style.shows(Layer.CALLOUTS):
        return
    frame = draw_frame(draft, box := on_paper(window, draft.paper))
    rings = shapely.get_exterior_ring(shapely.buffer(shapely.box(*box), GAPS + RADIUS, quad_segs=2))
    shares = np.arange(PLACES_ROUND) / PLACES_ROUND
    points = shapely.line_interpolate_point(rings[:, None], shares, normalized=True).ravel()
    centres, leaders = shapely.get_coordinates(points), shapely.shortest_line(frame, points)
    boxes = shapely.box(*(centres - RADIUS).T, *(centres + RADIUS).T)
    costs = shapely.length(leaders) + CROSSING_COST * draft.crossings(boxes)
    costs += WALL_COST * shapely.intersects(draft.cut_structure, boxes)
    low, high = draft.building + np.array([[-FARTHEST_OUT], [FARTHEST_OUT]])
    costs[~((low < centres) & (centres < high)).all(1)] = np.inf
    best, least = int(costs.argmin()), np.inf
    for index in np.argsort(costs, kind="stable").tolist():
        if costs[index] >= least:
            break
        if draft.labels.is_free(around(centres[index], RADIUS)):
            strikes = draft.labels.is_lettered(box_of(shapely.get_coordinates(leaders[index])))
            if (cost := costs[index] + STRIKING_COST * strikes) < least:
                best, least = index, cost
    (start, centre), pen = shapely.get_coordinates(leaders[best]), draft.style.pens.mark
    leader = np.array([start, centre + (start - centre) * RADIUS / leaders[best].length])
    draft.content.stroke(Layer.CALLOUTS, pen, *draft.labels.broken(leader))
    x, y = centre.tolist()
    draft.content.symbols.append(PlacedSymbol(Layer.CALLOUTS, _bubble(pen), (x, y)))
    draft.labels.write(
        Text(Layer.CALLOUTS, extra.label, x, y - LETTER_LIFT, LETTER_SIZE),
        Text(Layer.CALLOUTS, extra.sheet, x, y + NUMBER_DROP, SMALLEST_SIZE),
    )
    draft.labels.take(around(centre, RADIUS), is_lettered=True)
