"""The hole in which a window or door stands, measured on the walls themselves.

Coordinates are the opening's own: along its wall, across it, and up. A box is (2, 3): its least and greatest corner.
"""

import numpy as np

from ...arrays import Bools, Floats
from ...projection.kernels import kernel
from ...projection.mesh import area_vectors
from ...projection.piercing import depth_at
from .facing import DEEPEST_FRAME

# Lengths are metres.
WIDEST_JOINT = 0.2  # between a frame and its jamb
NARROWEST_SHARE = 0.3  # of a body's width or height; trim adds less than the rest, and an arch is no narrower
THICKEST_WALL = 1.2
LAYER_STEP = 0.03  # between the planes in which reveals are sought, so that the thinnest wall is met
OFF_THE_WALL = 0.1  # a door that is hung on a wall's face stands no further from it
FARTHEST_FROM_LEAF = 0.7  # the middle of a leaf that stands open is this near to its wall
LEAST_LEAF_SHARE = 0.5  # of a body's face; the drum of a revolving door has less in any one plane
OUTWARD = np.array([[-1.0], [1.0]])  # from the middle of a box to its two corners
PLACES = np.array([-0.25, 0, 0.25]) + 0.0013  # of the rays, as shares of the body; an arch is narrower near its top


def leaf_plane(triangles: Floats) -> float:
    """Return where, across the wall, the most of a body's face lies; or its middle, if it has no flat leaf."""
    places, areas = triangles[:, :, 1].mean(1), np.abs(area_vectors(triangles)[:, 1])
    order = places.argsort()
    plane = places[order[np.searchsorted(np.cumsum(areas[order]), areas.sum() / 2 - 1e-9)]]
    is_flat = areas[np.abs(places - plane) < OFF_THE_WALL].sum() > LEAST_LEAF_SHARE * areas.sum()
    return float(plane if is_flat else (triangles[:, :, 1].min() + triangles[:, :, 1].max()) / 2)


def hole_in_walls(walls: Floats, body: Floats, plane: float) -> Floats:
    """Return the box of the hole around a body, from reveal to reveal and face to face. A side with no wall is NaN."""
    first, last = body[0, 1] - OFF_THE_WALL, body[1, 1] + OFF_THE_WALL
    if body[1, 1] - body[0, 1] > DEEPEST_FRAME:
        first, last = max(first, plane - FARTHEST_FROM_LEAF), min(last, plane + FARTHEST_FROM_LEAF)
    layers, middle, size = np.arange(first, last, LAYER_STEP) + 0.00013, (body[0] + body[1]) / 2, body[1] - body[0]
    hole, met = np.full((2, 3), np.nan), np.full((4, 2, 2, len(PLACES), len(layers)), np.inf)
    _meet_first(walls, middle, middle[:, None] + PLACES * size[:, None], layers, met)
    distances, reaches, backs, fronts = met
    is_met = is_reveal(distances, size[::2, None, None] / 2)
    is_own = is_met & (fronts < backs + THICKEST_WALL)  # the rest run the other way
    if not (has_face := is_own.any((2, 3))).any():
        return hole
    back = backs.min((2, 3), where=is_own, initial=np.inf)[has_face].max()
    front = fronts.max((2, 3), where=is_own, initial=-np.inf)[has_face].min()
    if back < front:
        clear = reaches.min(3, where=is_met & (layers > back) & (layers < front), initial=np.inf)
        hole[:, ::2] = np.fmax.reduce(np.where(clear < np.inf, clear, np.nan), 2) * OUTWARD
        hole[:, 1] = back, front
    return hole


@kernel
def _meet_first(walls: Floats, middle: Floats, places: Floats, layers: Floats, met: Floats) -> None:
    """Cast rays from a body's middle to both ends, along it and up, at each of the places in each of the layers.

    Write the distance of the first face, its greatest distance, and where it starts and ends across the wall.
    So a sloping or curved reveal counts where it is widest.
    """
    for face in range(len(walls)):
        back = min(walls[face, 0, 1], min(walls[face, 1, 1], walls[face, 2, 1]))
        front = max(walls[face, 0, 1], max(walls[face, 1, 1], walls[face, 2, 1]))
        for layer in range(len(layers)):
            for ray in range(2 * places.shape[1] * (back <= layers[layer] <= front)):
                way, row, axis = ray % 2, ray // 2, ray % 2 * 2
                offset = depth_at(walls, face, layers[layer], places[2 - axis, row], (1, 2 - axis, axis)) - middle[axis]
                end, sign = (1, 1.0) if offset > 0 else (0, -1.0)
                if 0 < sign * offset < met[0, end, way, row, layer]:
                    a, b, c = sign * walls[face, 0, axis], sign * walls[face, 1, axis], sign * walls[face, 2, axis]
                    for column, value in enumerate((sign * offset, max(a, max(b, c)), back, front)):
                        met[column, end, way, row, layer] = value


def is_reveal(distances: Floats, half: Floats | float, joint: float = WIDEST_JOINT) -> Bools:
    """Tell which distances from a body's middle may be those of its own reveals. `half` is half of its extent."""
    result: Bools = (distances > NARROWEST_SHARE * half) & (distances < half + joint)
    return result
