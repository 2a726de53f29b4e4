"""Rooms: the model's spaces or, on storeys without any, what the walls enclose."""

from dataclasses import dataclass

import numpy as np
import shapely

from ..arrays import Floats, Ints, Shape, Shapes, Words, groups, object_array
from ..projection.camera import DOWNWARD, Camera
from ..projection.caps import cut, segments, triangulate
from ..projection.mesh import Mesh, Part, area_vectors, weld
from ..projection.project import Scene
from ..records import Room
from .categories import OPENINGS, WALLS
from .storeys import LEAST_HEIGHT, NEAR_FLOOR, Level

PLAN_FLIP = np.array([1, -1])  # between a plan's view space and the frame
SMALLEST_ROOM = 1.0  # square metres
NARROWEST_ROOM = 0.6
WIDEST_CRACK = 0.12  # a gap between walls that does not join two rooms
USUAL_HEIGHT = 2.5
LINTEL_HEIGHTS = (2.203, 2.503)


@dataclass(frozen=True)
class Rooms:
    records: list[Room]
    mesh: Mesh  # one part a room
    footprints: Shapes
    level: Ints


def level_at(levels: list[Level], z: Floats) -> Ints:
    """Return the level that things starting at these heights stand on."""
    floors = np.array([level.z for level in levels])
    index: Ints = np.maximum(np.searchsorted(floors, z + NEAR_FLOOR, "right") - 1, 0)
    return index


def _footprint(part: Part) -> Shape:
    triangles = part.vertices[part.faces].round(4)
    lying = np.abs(area_vectors(triangles)[:, 2]) > 1e-8
    return shapely.union_all(shapely.polygons(triangles[lying, :, :2]), grid_size=1e-4)


def raised(curves: list[Floats]) -> Part | None:
    """Return a room of the usual height on a footprint, if its curves enclose anything."""
    lines = [shapely.LineString(points[:, :2].round(4)) for points in curves]
    lines += [shapely.LineString([line.coords[-1], line.coords[0]]) for line in lines if len(lines) == 1]
    footprint = shapely.build_area(shapely.union_all(lines))
    return _prism(footprint, curves[0][0, 2], curves[0][0, 2] + USUAL_HEIGHT) if footprint.area else None


def find_rooms(
    spaces: list[tuple[Room, Part]], levels: list[Level], scene: Scene, category: Words
) -> tuple[Rooms, list[str]]:
    """Return the rooms, and warnings."""
    bases = np.array([part.vertices[:, 2].min() for _, part in spaces])
    bare = sorted(set(range(len(levels))) - set(level_at(levels, bases).tolist()))
    inferred = [room for number in bare for room in _enclosed_rooms(levels, number, scene, category)]
    records, parts = [room for room, _ in spaces + inferred], [part for _, part in spaces + inferred]
    mesh = weld(parts)
    footprints = object_array([_footprint(part) for part in parts])
    level = level_at(levels, mesh.bounds[:, 0, 2])
    for room, footprint, number in zip(records, footprints, level, strict=True):
        room.area, room.storey = round(footprint.area, 2), levels[number].name
    storeys = ", ".join(dict.fromkeys(str(room.storey) for room, _ in inferred))
    warnings = [f"Rooms inferred from the walls, as the model has no spaces there: {storeys}"] if inferred else []
    return Rooms(records, mesh, footprints, level), warnings


def _enclosed_rooms(levels: list[Level], number: int, scene: Scene, category: Words) -> list[tuple[Room, Part]]:
    floor = levels[number].z
    barriers = scene.parts_of(np.isin(category, (*WALLS, *OPENINGS, "column", "chimney", "plate", "member")))
    pieces = []
    for height in (0.303, 1.203):  # the low cut passes under windows that were never modelled in their openings
        caps = cut(scene.mesh, barriers, Camera.at_depth(DOWNWARD, -floor - height))
        owner = scene.owner[caps.part]
        pieces += [*caps.polygons[~scene.opening[owner]], *caps.lines]
        for _, own in groups(owner[scene.opening[owner]]):
            pieces.append(shapely.convex_hull(shapely.multipolygons(caps.polygons[scene.opening[owner]][own])))
    above = next((level.z for level in levels if level.z >= floor + LEAST_HEIGHT), np.inf)
    for height in LINTEL_HEIGHTS:  # the wall above a doorway closes it, whether or not it has a door
        if floor + height < above - 0.05:
            camera = Camera.at_depth(DOWNWARD, -floor - height)
            pieces += list(cut(scene.mesh, scene.parts_of(category == "wall"), camera).polygons)
    grown = shapely.union_all(shapely.buffer(object_array(pieces), WIDEST_CRACK / 2, join_style="mitre"))
    if grown.is_empty:
        return []
    filled = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(grown))))
    voids = shapely.buffer(shapely.get_parts(filled - grown), WIDEST_CRACK / 2, join_style="mitre")
    voids = shapely.simplify(shapely.transform(voids, lambda points: (points * PLAN_FLIP).round(4)), 0.002)
    voids = voids[(shapely.area(voids) > SMALLEST_ROOM) & ~shapely.is_empty(shapely.buffer(voids, -NARROWEST_ROOM / 2))]
    voids = sorted(voids, key=lambda void: (-round(void.bounds[3], 1), round(void.bounds[0], 1)))
    ceilings = _ceilings(object_array(voids), floor, scene, category)
    covered = np.isfinite(ceilings)
    if not covered.any():  # the model has no roof: a room is then what has a door, unlike a roof within its parapet
        doors = scene.mesh.bounds[scene.parts_of(category == "door")]
        doors = shapely.multipoints(doors[np.abs(doors[:, 0, 2] - floor) < NEAR_FLOOR].mean(1)[:, :2])
        covered = shapely.dwithin(object_array(voids), doors, 0.6) | (number == 0)
    voids, ceilings = list(object_array(voids)[covered]), ceilings[covered]
    rooms = []
    for count, (void, ceiling) in enumerate(zip(voids, ceilings, strict=True), 1):
        name = f"{number + 1}.{count:02}"
        top = min(ceiling if np.isfinite(ceiling) else floor + USUAL_HEIGHT, above)
        room = Room(entity_id=f"inferred-room-{name}", name=f"Room {name}", number=name, inferred=True)
        rooms.append((room, _prism(void, floor, top)))
    return rooms


def _ceilings(rooms: Shapes, floor: float, scene: Scene, category: Words) -> Floats:
    """Return the greatest clear height found in each room, or infinity where nothing covers it."""
    parts = scene.parts_of(np.isin(category, ("slab", "roof", "covering")))
    triangles, _ = scene.mesh.triangles(parts[scene.mesh.bounds[parts, 1, 2] > floor + 1.5])
    normals = area_vectors(triangles)
    lying = np.abs(normals[:, 2]) > 1e-4
    triangles, normals = triangles[lying], normals[lying]
    tree = shapely.STRtree(shapely.polygons(triangles[:, :, :2]))
    ceilings = np.full(len(rooms), np.inf)
    for k, room in enumerate(rooms):
        left, bottom, right, top = room.bounds
        x, y = np.meshgrid(np.linspace(left, right, 9)[1:-1], np.linspace(bottom, top, 9)[1:-1])
        inside = shapely.contains_xy(room, x, y)
        places = np.vstack([np.column_stack([x[inside], y[inside]]), room.point_on_surface().coords])
        place, face = tree.query(shapely.points(places), "intersects")
        run = np.einsum("ij,ij->i", places[place] - triangles[face, 0, :2], normals[face, :2])
        z = triangles[face, 0, 2] - run / normals[face, 2]
        lowest = np.full(len(places), np.inf)
        np.minimum.at(lowest, place[z > floor + 1.5], z[z > floor + 1.5])
        if np.isfinite(lowest).mean() > 0.4:
            ceilings[k] = lowest[np.isfinite(lowest)].max()
    return ceilings


def _prism(footprint: Shape, bottom: float, top: float) -> Part:
    footprint = shapely.orient_polygons(footprint)
    lid, _ = triangulate(object_array([footprint]))
    clockwise = ~shapely.is_ccw(shapely.linearrings(lid))
    lid[clockwise] = lid[clockwise, ::-1]
    sides, _ = segments(shapely.get_rings(shapely.get_parts(footprint)))

    def lifted(corners: Floats, heights: list[float]) -> Floats:
        return np.dstack([corners, np.broadcast_to(heights, corners.shape[:2])])

    triangles = [
        lifted(lid, [top] * 3),
        lifted(lid[:, ::-1], [bottom] * 3),
        lifted(sides[:, [0, 1, 1]], [bottom, bottom, top]),
        lifted(sides[:, [0, 1, 0]], [bottom, top, top]),
    ]
    vertices = np.concatenate(triangles).reshape(-1, 3)
    return Part(vertices, np.arange(len(vertices)).reshape(-1, 3))
