"""Which way a window, door or panel faces, and the box of its whole body."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...projection.mesh import area_vectors, lengths
from ...projection.piercing import pierce, reach_along
from .nearby import BoxedTriangles, box_around
from .opening import Opening

FACES_TRIED = 24  # the largest faces, whose normals are the ways in which it might face
SMALL_FACE = 0.05  # as a share of the largest; a chamfer or a handle does not say which way a door faces
STEEPEST_TILT = 0.3  # the sine of the tilt past which it is a skylight
STATED_WIDTH_SLACK = 0.2  # metres of trim beyond the stated width
DEEPEST_FRAME = 0.55  # metres; a deeper body has tracks, a hood or an open leaf
AROUND_HOLE = 0.15  # how far from a hole its wall's faces are looked at
AJAR = 0.999  # the cosine between a leaf and its wall below which the leaf is modelled open


def body_box(triangles: Floats, stated: tuple[Floats, float] | None = None, is_door: bool = False) -> Opening:
    """Return the box of a whole body. `stated` is its width's direction and length, if the model gives them."""
    normals = area_vectors(triangles)
    areas = lengths(normals)
    largest = np.argsort(-areas, kind="stable")[:FACES_TRIED]
    choices = normals[largest] / np.maximum(areas[largest], 1e-12)[:, None]
    points = triangles.reshape(-1, 3)
    # It faces the way in which it is thinnest, unless it is narrower than its wall is thick.
    least, greatest = reach_along(points, choices)
    thickness = greatest - least + (areas[largest] < SMALL_FACE * areas[largest[0]])
    facing = choices[thickness.round(3).argmin()]
    if is_door and thickness.min() > DEEPEST_FRAME:  # then its leaf tells, which has the most surface
        facing = choices[((np.abs(choices @ normals.T) > AJAR * areas) @ areas).round(4).argmax()]
    if stated is not None and abs(stated[0][2]) < 0.01:
        along, width = stated
        across = np.array([-along[1], along[0], 0])
        least, greatest = reach_along(points, np.array([along, across]))
        is_lying = abs(facing[2]) > 0.99 and greatest[1] - least[1] <= DEEPEST_FRAME
        is_skylight = abs(facing[2]) > STEEPEST_TILT and not is_lying
        fits = abs(greatest[0] - least[0] - width) < STATED_WIDTH_SLACK
        if fits and not is_skylight and np.abs(choices @ across).max() > AJAR:
            facing = across
    if np.hypot(*facing[:2]) > 0.05:
        return box_facing(points, facing)
    sides = np.abs(normals[:, 2]) < STEEPEST_TILT * areas  # it lies flat, so only its edges tell how it is turned
    edge = normals[np.where(sides, areas, 0).round(6).argmax()] if sides.any() else np.array([0.0, 1, 0])
    return box_facing(points, facing, edge[:2])


def box_facing(points: Floats, facing: Floats, in_plan: Floats | None = None) -> Opening:
    """Return the box of points that face this way. Its size is measured in their own plane."""
    flat = facing[:2] if in_plan is None else in_plan
    along = np.array([flat[1], -flat[0]]) / np.hypot(*flat)
    along *= 1 if along @ (1, 0.5) > 0 else -1  # one of the two ways, whichever way its faces point
    across, is_upright = np.array([-along[1], along[0]]), bool(abs(facing[2]) < STEEPEST_TILT)
    up_slope = [0, 0, 1] if is_upright else [*(across * facing[2]), -across @ facing[:2]]
    axes = np.array([[*along, 0], [*across, 0], [0, 0, 1], up_slope])
    low, high = reach_along(points, axes)
    width, depth, height, length = (high - low).tolist()
    centre, corner = (low + high)[:3] / 2 @ axes[:3], np.array([-width, -height]) / 2
    return Opening(centre, along, width, depth, height, is_upright, size=(width, length), corner=corner)


def aligned_with_hole(body: Opening, triangles: Floats, hole: Floats, host: BoxedTriangles) -> Opening:
    """Turn a body's box as the wall around its hole is turned, where they differ. The arrays are triangles."""
    facing = _way_through(hole, host)
    if facing is None or (body.upright and abs(facing[:2] @ body.across) > AJAR):
        return body
    turned, gap = box_facing(triangles.reshape(-1, 3), facing), box_facing(hole.reshape(-1, 3), facing)
    is_square = turned.depth < DEEPEST_FRAME and turned.width > 0.95 * gap.width
    return replace(turned, ajar=body.upright and not is_square)


def _way_through(hole: Floats, whole_host: BoxedTriangles) -> Floats | None:
    """Return the level direction in which a hole leads through its host."""
    (low, high), vectors = box_around(hole), area_vectors(hole)
    host = whole_host.near(np.array([low - AROUND_HOLE, high + AROUND_HOLE]))
    vectors = vectors[np.abs(vectors[:, 2]) < 0.01 * lengths(vectors)]
    if not len(host) or not len(vectors):
        return None
    choices = vectors / lengths(vectors)[:, None]
    _, distinct = np.unique((np.arctan2(choices[:, 1], choices[:, 0]) % np.pi).round(3), return_index=True)
    choices = choices[distinct[np.argsort(-lengths(vectors[distinct]), kind="stable")[:FACES_TRIED]]]
    host = host - (low + high) / 2

    def jambs_met(way: Floats) -> int:
        axes = np.array([(-way[1], way[0], 0), (0, 0, 1), way])
        depths = pierce(host.reshape(-1, 3).dot(axes.T).reshape(-1, 3, 3), np.zeros((1, 2)))[2]
        return int((depths < 0).any()) + int((depths > 0).any())

    # It is the way that meets no jamb; and of several such, the one that most of the wall faces.
    ways: list[Floats] = list(choices[np.argsort(-np.abs(choices @ area_vectors(host).T).sum(1), kind="stable")])
    return min(ways, key=jambs_met) if jambs_met(ways[0]) else ways[0]
