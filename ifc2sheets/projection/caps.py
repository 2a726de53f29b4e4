"""Cut faces: from the segments where a plane crosses a mesh to filled polygons."""

import functools
from typing import NamedTuple

import numpy as np
import shapely

from ..arrays import Bools, Floats, Ints, Shape, Shapes, groups, object_array
from .camera import Camera
from .chains import link_segments
from .clip import Trace, clip, gather_faces
from .mesh import Mesh
from .tolerances import SNAP, TOUCH

STRAIGHT = SNAP / 10  # a corner this close to the line past it is only where two triangles of one face meet
NODING_DECIMALS = 6  # of a metre, to which the crossings of rings are rounded
SHAPES_REMEMBERED = 256


class Caps(NamedTuple):
    """A part may have several polygons, such as a window's frame and its pane. They may overlap."""

    polygons: Shapes
    part: Ints
    lines: Shapes  # where something with no inside is cut
    line_part: Ints


def cut(mesh: Mesh, parts: Ints, camera: Camera) -> Caps:
    """Return the faces, in view space, where the camera's plane cuts these parts."""
    depths = camera.boxes(mesh.bounds[parts])[:, :, 2]
    faces = gather_faces(mesh, parts[(depths[:, 0] <= SNAP) & (depths[:, 1] > 0)], camera)
    return fill(clip(faces, faces.points[:, 2])[1], mesh)


def _chains(trace: Trace) -> tuple[Shapes, Ints]:
    """Return the segments linked into lines, each in the direction of most of its faces, and each line's part."""
    ends = trace.ends[:, :, :2].round(7)
    lines, entries, line, last_segment = link_segments(ends, trace.nodes)
    lengths = np.hypot(*(ends[:, 1] - ends[:, 0]).T)
    backward = np.bincount(line, lengths[entries >> 1] * (entries % 2 - 0.5)) > 0
    lines[backward] = shapely.reverse(lines[backward])
    return lines, trace.part[last_segment]


def fill(trace: Trace, mesh: Mesh) -> Caps:
    """Return the polygons that the segments enclose, and as lines those that enclose nothing."""
    if not len(trace.part):
        return Caps(object_array([]), trace.part, object_array([]), trace.part)
    lines, part = _chains(trace)
    is_ring = shapely.is_closed(lines) & (shapely.get_num_points(lines) >= 4)
    polygons = np.full(len(lines), None, object)
    if is_ring.any():
        points, index = shapely.get_coordinates(lines[is_ring], return_index=True)
        polygons[is_ring] = shapely.polygons(_straightened(shapely.linearrings(points, indices=index)))
    # Most parts are plain rings that all turn one way, and need no further work.
    count, turning = np.bincount(part), np.bincount(part, shapely.is_ccw(lines))
    is_sound = (np.bincount(part, ~shapely.is_valid(polygons)) == 0)[part] & mesh.solid[part]
    is_sound &= mesh.oriented[part] | (count[part] == 1)
    plain = is_sound & ((turning == 0) | (turning == count))[part]
    nested = np.flatnonzero(is_sound & ~plain)
    holed, shell, is_settled = _with_holes(polygons[nested], part[nested])
    found = [*polygons[plain], *holed]
    found_part = [*part[plain].tolist(), *part[nested[shell]].tolist()]
    plain[nested] = is_settled
    unfilled = ~mesh.solid[part]
    rest = np.flatnonzero(~plain & ~unfilled)
    for number, of_part in groups(part[rest]):
        pieces = _enclosed_once(_closed(lines[rest[of_part]]), bool(mesh.oriented[number]))
        found += pieces
        found_part += [number] * len(pieces)
        unfilled[rest[of_part]] = not pieces
    return Caps(object_array(found), np.array(found_part, np.int32), lines[unfilled], part[unfilled])


def _straightened(rings: Shapes) -> Shapes:
    """Drop the corners that are none. Doing that to polygons, or with care for topology, takes ten times as long."""
    straight = shapely.simplify(rings, STRAIGHT, preserve_topology=False)
    return np.where(shapely.get_num_points(straight) >= 4, straight, rings)


def _with_holes(discs: Shapes, part: Ints) -> tuple[Shapes, Ints, Bools]:
    """Fill the parts whose rings are shells, and holes that lie clear inside them, as in a window's frame.

    Return the polygons, the index of each one's shell, and for each disc whether its part is among those filled.
    """
    if not len(discs):
        return discs, part, np.zeros(0, bool)
    rings, areas, part = shapely.get_exterior_ring(discs), shapely.area(discs), np.unique(part, return_inverse=True)[1]
    turn, by_size = shapely.is_ccw(rings), np.argsort(areas, kind="stable")
    outward = np.zeros(part.max() + 1, bool)
    outward[part[by_size]] = turn[by_size]  # the largest ring of each part is written last
    is_shell = turn == outward[part]
    shells, holes = by_size[is_shell[by_size]][::-1], np.flatnonzero(~is_shell)
    around, inside = shapely.STRtree(discs[holes]).query(discs[shells], "contains_properly")
    is_related = part[shells[around]] == part[holes[inside]]
    shell_of = np.where(is_shell, np.arange(len(discs)), -1)
    shell_of[holes[inside[is_related]]] = shells[around[is_related]]  # the smallest is written last
    order = np.lexsort((~is_shell, shell_of))
    order = order[shell_of[order] >= 0]
    shell = order[is_shell[order]]
    polygons = shapely.polygons(rings[order], indices=np.cumsum(is_shell[order]) - 1)
    is_settled = ~np.isin(part, np.concatenate([part[shell_of < 0], part[shell[~shapely.is_valid(polygons)]]]))
    return polygons[is_settled[shell]], shell[is_settled[shell]], is_settled


def _closed(lines: Shapes) -> list[Floats]:
    """Return rings, joining open chains across their shortest gaps."""
    chains = [shapely.get_coordinates(line) for line in lines]
    rings = [chain for chain in chains if (chain[0] == chain[-1]).all()]
    loose = [chain for chain in chains if (chain[0] != chain[-1]).any()]
    ends = np.array([[chain[0], chain[-1]] for chain in loose]).reshape(-1, 2, 2)
    for first in range(len(loose)):
        if np.isinf(ends[first, 0, 0]):
            continue
        ring = [loose[first]]
        ends[first] = np.inf
        while True:
            gaps = np.hypot(*(ends.reshape(-1, 2) - ring[-1][-1]).T)
            nearest = int(gaps.argmin())
            if gaps[nearest] >= np.hypot(*(ring[0][0] - ring[-1][-1])):
                break
            ring.append(loose[nearest // 2][:: -1 if nearest % 2 else 1])
            ends[nearest // 2] = np.inf
        joined = np.concatenate([*ring, ring[0][:1]])
        reversed_chains = sum(chain.strides[0] < 0 for chain in ring)
        rings.append(joined[::-1] if 2 * reversed_chains > len(ring) else joined)
    return [ring for ring in rings if len(ring) >= 4]


def _signed_area(ring: Floats) -> float:
    x, y = (ring - ring[0]).T
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def _enclosed_once(rings: list[Floats], oriented: bool) -> list[Shape]:
    """Return what `_enclosed` does. It is worked out about the origin, so that copies of a window share the work."""
    if not rings:
        return []
    origin = rings[0][0].round(NODING_DECIMALS)
    shifted = tuple(((ring - origin).round(NODING_DECIMALS) + 0).tobytes() for ring in rings)
    pieces = _enclosed_about_origin(shifted, oriented)
    return list(shapely.transform(pieces, lambda points: (points + origin).round(NODING_DECIMALS)))


@functools.lru_cache(SHAPES_REMEMBERED)
def _enclosed_about_origin(rings: tuple[bytes, ...], oriented: bool) -> Shapes:
    pieces: Shapes = shapely.simplify(
        _enclosed([np.frombuffer(ring).reshape(-1, 2) for ring in rings], oriented), STRAIGHT
    )
    return pieces


def _enclosed(rings: list[Floats], oriented: bool) -> Shapes:
    """Return what the rings wind around or, if their directions mean nothing, what an odd number surround."""
    outlines = object_array([shapely.LineString(ring) for ring in rings])
    cells = shapely.get_parts(shapely.polygonize([shapely.union_all(outlines, grid_size=10.0**-NODING_DECIMALS)]))
    cells = cells[shapely.area(cells) > SNAP / 10 * shapely.length(cells)]
    if not len(cells):
        return object_array([])
    probes = shapely.point_on_surface(cells)
    places = shapely.get_coordinates(probes)
    ring_of, cell_of = shapely.STRtree(probes).query(outlines)
    areas = np.array([_signed_area(ring) for ring in rings])
    outward = np.sign(areas[np.abs(areas).argmax()])
    # A ring that turns the other way is a hole if it lies inside the rest, else a mirrored solid.
    holes = np.flatnonzero(areas * outward < 0)
    mirrored = np.zeros(len(rings), bool)
    if len(holes) and oriented:
        discs = shapely.make_valid(object_array([shapely.Polygon(ring) for ring in rings]))
        body = shapely.buffer(shapely.union_all(discs[areas * outward > 0]), TOUCH, join_style="mitre")
        shapely.prepare(body)
        mirrored[holes] = ~shapely.covers(body, outlines[holes])
    winding = np.zeros(len(cells), int)
    for ring, pairs in groups(ring_of):
        winding[cell_of[pairs]] += _winding(rings[ring], places[cell_of[pairs]]) * (-1 if mirrored[ring] else 1)
    filled: Shapes = cells[winding != 0 if oriented else winding % 2 == 1]
    return filled


def _winding(ring: Floats, points: Floats) -> Ints:
    x, y = ring[:, 0] - points[:, :1], ring[:, 1] - points[:, 1:]
    side = x[:, :-1] * y[:, 1:] - x[:, 1:] * y[:, :-1]
    rising, falling = (y[:, :-1] <= 0) & (y[:, 1:] > 0), (y[:, :-1] > 0) & (y[:, 1:] <= 0)
    turns: Ints = (rising & (side > 0)).sum(1) - (falling & (side < 0)).sum(1)
    return turns


def segments(lines: Shapes) -> tuple[Floats, Ints]:
    """Return the (n, 2, 2) straight pieces of lines or rings, and the index of each one's line."""
    points, index = shapely.get_coordinates(lines, return_index=True)
    joined = index[1:] == index[:-1]
    return np.stack([points[:-1][joined], points[1:][joined]], axis=1), index[1:][joined]


def triangulate(polygons: Shapes) -> tuple[Floats, Ints]:
    """Return (n, 3, 2) triangles that cover the polygons, and the index of each one's polygon."""
    points, index = shapely.get_coordinates(shapely.constrained_delaunay_triangles(polygons), return_index=True)
    return points.reshape(-1, 4, 2)[:, :3], index[::4]
