"""The ground. It meets the building where the model's terrain does, and is otherwise the same for every building."""

from dataclasses import dataclass

import numpy as np
import shapely

from ..arrays import Floats, Shape, object_array
from ..model.categories import FABRIC
from ..model.model import Model
from ..model.storeys import NEAR_FLOOR
from ..projection.caps import triangulate
from .rays import build_tree, cast

STEP_DOWN = 0.02  # metres from the ground floor, where the model has no terrain
MARKS = 200
HORIZON = 4000.0
LEVELS_OUT = 40.0  # metres from the building at which the ground is flat again
THICKEST_WALL = 0.8
SMALLEST_COURTYARD = 40.0  # square metres; a smaller gap between rooms is a shaft or a stair


@dataclass(frozen=True)
class Ground:
    marks: Floats  # (n, 3): its height at points around the building

    def height(self, places: Floats) -> Floats:
        """Return the height at (n, 2) places."""
        squares = ((places[:, None] - self.marks[:, :2]) ** 2).sum(2)
        weights = (squares + 1) ** -3.0
        mean = self.marks[:, 2].mean()
        share = np.clip(1 - squares.min(1) / LEVELS_OUT**2, 0, 1) ** 2
        heights: Floats = mean + share * (weights @ (self.marks[:, 2] - mean)) / weights.sum(1)
        return heights


def find_ground(model: Model) -> Ground:
    fabric = model.of(*FABRIC) & ~model.of("slab", "roof")
    boxes = model.bounds[fabric] if fabric.any() else model.extent[None]
    lowest = model.bounds[:, 0, 2].min()
    if len(model.terrain.faces):
        places = _around(boxes)
        triangles = model.terrain.triangles(np.arange(len(model.terrain.bounds)))[0].astype(np.float32)
        top = model.terrain.bounds[:, 1, 2].max() + 1
        starts = np.column_stack([places, np.full(len(places), top)])
        heights = top - cast(build_tree(triangles), starts, np.array([0, 0, -1.0]))[1]
        known = np.isfinite(heights) & (heights < model.extent[1, 2] - 1)
        if known.mean() > 0.4:
            return Ground(np.column_stack([places, np.maximum(heights - 0.005, lowest)])[known])
    floor = min(model.levels, key=lambda level: abs(level.height)).z
    return Ground(np.array([[0, 0, max(floor - STEP_DOWN, lowest - 0.005)]]))


def _around(boxes: Floats) -> Floats:
    """Return evenly spaced places just outside the plan of these boxes."""
    corners = np.unique(boxes[:, :, :2].reshape(-1, 4).round(1), axis=0) + np.array([-0.4, -0.4, 0.4, 0.4])
    rings = shapely.get_exterior_ring(shapely.get_parts(shapely.union_all(shapely.box(*corners.T))))
    outline = shapely.boundary(shapely.union_all(shapely.polygons(rings)))
    places = shapely.line_interpolate_point(shapely.normalize(outline), np.arange(MARKS) / MARKS, normalized=True)
    return np.asarray(shapely.get_coordinates(places))


def _joined(footprints: Shape) -> Shape:
    """Return rooms' footprints with the walls and shafts between them."""
    grown = shapely.union_all(shapely.buffer(footprints, THICKEST_WALL / 2, join_style="mitre"))
    rings = shapely.polygons(shapely.get_rings(shapely.get_parts(grown)))
    filled = shapely.union_all([grown, *rings[shapely.area(rings) < SMALLEST_COURTYARD]])
    return filled.buffer(0.03 - THICKEST_WALL / 2, join_style="mitre")


def ground_triangles(ground: Ground, model: Model) -> Floats:
    """Return the ground out to the horizon, with a hole for the rooms that it would pass through."""
    low, high = model.extent[:, :2]
    is_flat = np.ptp(ground.marks[:, 2]) < 0.01
    apron = np.array([HORIZON] if is_flat else [1, 2, 3, 4.5, 6, 8, 11, 15, 20, 26, 33, LEVELS_OUT + 2, HORIZON])
    x, y = (
        np.concatenate([a - apron[::-1], np.linspace(a, b, 2 if is_flat else 44), b + apron])
        for a, b in zip(low - 0.5, high + 0.5, strict=True)
    )
    cells = shapely.box(x[:-1, None], y[:-1], x[1:, None], y[1:]).ravel()
    sunk = model.rooms.mesh.bounds[:, 0, 2] < ground.marks[:, 2].max() + 0.02
    sunk &= model.rooms.mesh.bounds[:, 1, 2] > ground.marks[:, 2].min() - 0.02
    if sunk.any():
        cells = shapely.get_parts(shapely.difference(cells, _joined(model.rooms.footprints[sunk])))
    corners = triangulate(cells[shapely.area(cells) > 1e-6])[0].reshape(-1, 2)
    corners, corner = np.unique(corners, axis=0, return_inverse=True)
    return np.column_stack([corners, ground.height(corners)])[corner.reshape(-1, 3)]


def missing_floors(model: Model) -> Floats:
    """Return a floor under the rooms of each storey that has no slab, as when the structure is in another file."""
    floors = [np.zeros((0, 3, 3))]
    slabs, stairs, doors = (model.bounds[model.of(category)] for category in ("slab", "stair", "door"))
    for number, level in enumerate(model.levels):
        own = model.rooms.level == number
        if own.any() and not ((slabs[:, 0, 2] < level.z + NEAR_FLOOR) & (slabs[:, 1, 2] > level.z - NEAR_FLOOR)).any():
            rising = stairs[(stairs[:, 0, 2] < level.z - 1) & (stairs[:, 1, 2] > level.z - 1)]
            wells = shapely.union_all(shapely.box(*rising[:, :, :2].reshape(-1, 4).T))
            sills = shapely.box(*doors[np.abs(doors[:, 0, 2] - level.z) < NEAR_FLOOR, :, :2].reshape(-1, 4).T)
            shape = _joined(np.concatenate([model.rooms.footprints[own], sills])) - wells
            corners = triangulate(object_array([part for part in shapely.get_parts(shape) if part.area]))[0]
            floors.append(np.dstack([corners, np.full(corners.shape[:2], level.z - 0.003)]))
    return np.concatenate(floors)
