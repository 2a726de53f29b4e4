"""The size of a ring: it fits its element, and reaches no neighbour. Shares are of the drawing's long side."""

import numpy as np
import shapely

from ifc2sheets.arrays import object_array

from .remembering import remembered
from .sources import IN_WALLS, PlacedTarget, SourceDrawing

PLAIN_RADIUS = 0.016  # for a room, and for a point whose element has no known size
LEAST_FIT = 0.01  # a ring with space around it is at least this large, so that it is easy to find
LARGEST_RADIUS = 0.045  # a larger ring would no longer show where its centre is
LEGIBLE_RADIUS = 0.0066  # the ring is 12 pixels across at 1,000, even if the arrows of a cut add a tenth to the image
SMALLEST_RADIUS = 1.1 * LEGIBLE_RADIUS  # an image in which a point is sought has a tenth more paper
CLEARANCE = 0.0025  # between the middle of a ring's stroke and any outline: half the stroke, and a little paper


@remembered
def ring_radius(target: PlacedTarget) -> float:
    """Return the radius, in the drawing's pixels, of the ring for an element or a room."""
    long_side = target.sheet.long_side
    if target.category == "room":
        to_edge = target.shape.boundary.distance(shapely.Point(target.centre)) if target.shape.area else np.inf
        return float(np.clip(to_edge, SMALLEST_RADIUS * long_side, PLAIN_RADIUS * long_side))
    wanted = target.length / 2 + CLEARANCE * long_side if target.length else PLAIN_RADIUS * long_side
    wanted = min(max(wanted, LEAST_FIT * long_side), LARGEST_RADIUS * long_side)
    return min(wanted, _space_around(target) - CLEARANCE * long_side)


def has_space_for_a_ring(element: PlacedTarget) -> bool:
    """Tell whether a ring that can be seen fits between an element's neighbours."""
    return ring_radius(element) >= SMALLEST_RADIUS * element.sheet.long_side


def _space_around(element: PlacedTarget) -> float:
    """Return the distance from an element's centre to the nearest other element that it could be taken for."""
    categories = IN_WALLS if element.category in IN_WALLS else (element.category,)
    return _spaces(element.sheet, categories).get(element, np.inf)


@remembered
def _spaces(sheet: SourceDrawing, categories: tuple[str, ...]) -> dict[PlacedTarget, float]:
    elements = [element for element in sheet.elements.values() if element.category in categories]
    if sheet.is_plan and categories == IN_WALLS:  # the sill of a window further down is no neighbour on this storey
        elements = [element for element in elements if element.cut is not False]
    outlines = object_array([element.outline for element in elements])
    centres = shapely.points(np.reshape([element.centre for element in elements], (-1, 2)))
    reach = (LARGEST_RADIUS + CLEARANCE) * sheet.long_side
    ringed, neighbours = shapely.STRtree(outlines).query(centres, "dwithin", reach)
    ringed, neighbours = ringed[ringed != neighbours], neighbours[ringed != neighbours]
    spaces = np.full(len(elements), np.inf)
    np.minimum.at(spaces, ringed, shapely.distance(centres[ringed], outlines[neighbours]))
    return dict(zip(elements, spaces.tolist(), strict=True))
