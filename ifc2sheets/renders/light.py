"""The light that reaches a point.

One ray tells whether the sun shines on it. Its openness, the share of the sky and the surroundings that nothing
nearby hides, is measured at probes on a sparse grid over the picture, and interpolated between them.
"""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..projection.kernels import as_flag, as_index, inlined, kernel
from .camera import HEIGHT, SAMPLES, WIDTH
from .clearance import GOLDEN_TURN
from .rays import RayTree, trace
from .vectors import Row, Vector, add_scaled, dot, row_of

RAY_OFFSET = 0.003  # metres off a surface at which its rays start, so that no face shades itself or its twin
GRAZING = 0.01  # a smaller cosine, or horizontal part of a normal, counts as zero
FARTHEST = 1e5  # metres; the depth of a plane that a ray runs along

PROBE_SPACING = 4  # pixels
PROBE_RAYS = 6
TILE = 4  # probes a side whose rays together cover all directions
POINT, NORMAL, DEPTH, OPENNESS, SMOOTHED, PROBE_FIELDS = 0, 3, 6, 7, 8, 9  # where each value is stored in a probe
USUAL_OPENNESS = 0.7  # for surfaces that are too small to have probes
FULL_WEIGHT = TILE**4 / 3  # a third of the smoothing filter; with less, as on a ledge, the result would be blotchy
NORMAL_FALLOFF = 5  # a probe stops counting when the cosine between the normals has dropped by one over this
PLANE_TOLERANCE, PLANE_TOLERANCE_PER_METRE = 0.01, 0.003  # metres that a probe may lie off a plane; more with depth
SEARCH_RADII = (1, 3)  # in probes: the nearest four, and a wider search if none of them is on the surface
LEAST_TENT, LEAST_WEIGHT = 0.02, 0.01  # so that a far probe still counts if it is the only one on the surface


class LitView(NamedTuple):
    """A camera and a sun, in the form that kernels take.

    It holds no array, as Numba counts the references to each one that a long helper gets, which would double the time.
    """

    first_ground: int
    first_glass: int
    eye: Vector
    pixel_to_ray: tuple[Vector, ...]
    sun: Vector
    shade_reach: float  # how far a surface darkens its surroundings
    indoors: bool


def _probe_directions() -> Floats:
    """Return (probe of a tile, ray, xyz): directions about z, denser toward it as light counts for more there."""
    count = TILE * TILE * PROBE_RAYS
    radius, turn = np.sqrt((np.arange(count) + 0.5) / count), np.arange(count) * math.pi * GOLDEN_TURN
    directions = np.column_stack([radius * np.cos(turn), radius * np.sin(turn), np.sqrt(1 - radius**2)])
    return np.ascontiguousarray(directions.reshape(PROBE_RAYS, TILE * TILE, 3).transpose(1, 0, 2))


PROBE_DIRECTIONS = _probe_directions()


def empty_probes() -> Floats:
    """Return the (rows, columns, PROBE_FIELDS) array that `measure_light` fills."""
    return np.zeros((math.ceil(HEIGHT / PROBE_SPACING), math.ceil(WIDTH / PROBE_SPACING), PROBE_FIELDS))


@inlined
def ray_through(view: LitView, row: int, column: int) -> Vector:
    """Return the ray from the eye through a sample, with the length that gains a metre of depth."""
    x, y, matrix = (column + 0.5) / SAMPLES, (row + 0.5) / SAMPLES, view.pixel_to_ray
    return (
        matrix[0][0] * x + matrix[0][1] * y + matrix[0][2],
        matrix[1][0] * x + matrix[1][1] * y + matrix[1][2],
        matrix[2][1] * y + matrix[2][2],
    )


@inlined
def normal_and_depth(plane: Row, eye: Vector, ray: Vector) -> tuple[Vector, float]:
    """Return a plane's normal on the eye's side, and the depth at which a ray meets it."""
    normal = (plane[0], plane[1], plane[2])
    slope = dot(normal, ray)
    depth = min(max((plane[3] - dot(normal, eye)) / (slope + 1e-30), 0.0), FARTHEST)
    return (normal if slope < 0 else (-normal[0], -normal[1], -normal[2])), depth


@inlined
def toward_sun(view: LitView, plane: Row, ray: Vector) -> tuple[bool, Vector]:
    """Tell whether a plane faces the sun, and return where a ray from the eye turns toward the sun there."""
    normal, depth = normal_and_depth(plane, view.eye, ray)
    return dot(normal, view.sun) > GRAZING, add_scaled(add_scaled(view.eye, ray, depth), normal, RAY_OFFSET)


@inlined
def _measure_openness(
    view: LitView, tree: RayTree, stack: Ints, point: Vector, normal: Vector, place_in_tile: int
) -> float:
    """Return how open a point is to its surroundings, from 0 to 1."""
    x, y, z = normal
    level = math.hypot(x, y)
    u = (-y / level, x / level, 0.0) if level > GRAZING else (1.0, 0.0, 0.0)  # u and v span the surface
    v = (y * u[2] - z * u[1], z * u[0] - x * u[2], x * u[1] - y * u[0])
    start, total = add_scaled(point, normal, RAY_OFFSET), 0.0
    for ray in range(PROBE_RAYS):
        a, b = PROBE_DIRECTIONS[place_in_tile, ray, 0], PROBE_DIRECTIONS[place_in_tile, ray, 1]
        c = PROBE_DIRECTIONS[place_in_tile, ray, 2]
        direction = (a * u[0] + b * v[0] + c * x, a * u[1] + b * v[1] + c * y, a * u[2] + b * v[2] + c * z)
        free = trace(tree, stack, start, direction, view.shade_reach, view.first_glass, as_flag(True))[1]
        share = free / view.shade_reach
        total += share * (1.5 - 0.5 * share)  # rises from 0 to 1, and most steeply near the surface
    return total / PROBE_RAYS


@inlined
def _probe_vector(probes: Floats, row: int, column: int, field: int) -> Vector:
    return probes[row, column, field], probes[row, column, field + 1], probes[row, column, field + 2]


@inlined
def _on_same_surface(probes: Floats, row: int, column: int, point: Vector, normal: Vector, depth: float) -> float:
    """Return 1 for a probe in a point's plane, down to 0 for a probe on another surface."""
    facing = dot(normal, _probe_vector(probes, row, column, NORMAL))
    off_plane = dot(normal, add_scaled(_probe_vector(probes, row, column, POINT), point, -1.0))
    tolerance = PLANE_TOLERANCE + PLANE_TOLERANCE_PER_METRE * depth
    return max(facing * NORMAL_FALLOFF - (NORMAL_FALLOFF - 1), 0.0) * max(1 - abs(off_plane) / tolerance, 0.0)


@inlined
def _smooth(probes: Floats) -> None:
    """Average each probe's openness with that of its neighbours on the same surface."""
    rows, columns = probes.shape[:2]
    for row in range(rows):
        for column in range(columns):
            point, normal = _probe_vector(probes, row, column, POINT), _probe_vector(probes, row, column, NORMAL)
            depth, total, weights = probes[row, column, DEPTH], 0.0, 0.0
            # A tent as wide as two tiles gives every direction the same weight, so the tile's pattern cancels.
            for y in range(max(row - TILE + 1, 0), min(row + TILE, rows)):
                for x in range(max(column - TILE + 1, 0), min(column + TILE, columns)):
                    tent = (TILE - abs(y - row)) * (TILE - abs(x - column))
                    weight = tent * _on_same_surface(probes, y, x, point, normal, depth)
                    total, weights = total + weight * probes[y, x, OPENNESS], weights + weight
            missing = max(FULL_WEIGHT - weights, 0.0)
            probes[row, column, SMOOTHED] = (total + missing * USUAL_OPENNESS) / (weights + missing)


@kernel
def measure_light(
    view: LitView, tree: RayTree, planes: Floats, stack: Ints, faces: Ints, probes: Floats, sunlit: Ints
) -> None:
    """Fill in the probes, and whether the sun shines at the centre of each pixel."""
    for y in range(HEIGHT):
        for x in range(WIDTH):
            row, column = y * SAMPLES + SAMPLES // 2, x * SAMPLES + SAMPLES // 2
            face = as_index(faces[row, column])
            if face < 0:
                continue
            ray, plane = ray_through(view, row, column), row_of(planes, face)
            faces_sun, start = toward_sun(view, plane, ray)
            sunlit[y, x] = (
                faces_sun and trace(tree, stack, start, view.sun, np.inf, view.first_glass, as_flag(False))[0] < 0
            )
            if y % PROBE_SPACING == PROBE_SPACING // 2 and x % PROBE_SPACING == PROBE_SPACING // 2:
                normal, depth = normal_and_depth(plane, view.eye, ray)
                point = add_scaled(view.eye, ray, depth)
                row, column = y // PROBE_SPACING, x // PROBE_SPACING
                for axis in range(3):
                    probes[row, column, POINT + axis], probes[row, column, NORMAL + axis] = point[axis], normal[axis]
                probes[row, column, DEPTH] = depth
                place_in_tile = row % TILE * TILE + column % TILE
                probes[row, column, OPENNESS] = _measure_openness(view, tree, stack, point, normal, place_in_tile)
    _smooth(probes)


@inlined
def openness_at(probes: Floats, row: int, column: int, point: Vector, normal: Vector, depth: float) -> float:
    """Return a sample's openness, from the probes around it that lie on its surface."""
    y, x = (row + 0.5) / (SAMPLES * PROBE_SPACING) - 0.5, (column + 0.5) / (SAMPLES * PROBE_SPACING) - 0.5
    total, weights = 0.0, 0.0
    for radius in SEARCH_RADII:
        for j in range(max(int(y) - radius + 1, 0), min(int(y) + radius + 1, probes.shape[0])):
            for i in range(max(int(x) - radius + 1, 0), min(int(x) + radius + 1, probes.shape[1])):
                weight = max(radius - abs(j - y), LEAST_TENT) * max(radius - abs(i - x), LEAST_TENT)
                weight *= _on_same_surface(probes, j, i, point, normal, depth)
                total, weights = total + weight * probes[j, i, SMOOTHED], weights + weight
        if weights > LEAST_WEIGHT:
            return total / weights
    return USUAL_OPENNESS
