"""From loose triangles to a Mesh: equal corners become one vertex, and each edge is found and classified."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, offsets
from ..runtime.workers import thread_pool
from .kernels import as_index, helper, kernel
from .mesh import BATCH_FACES, LOOSE, SHARP, SMOOTH, Mesh, Part
from .tolerances import COS_FLUSH, COS_SMOOTH, MOST_BULGE, MOST_ROOF_BULGE, SNAP, SOLID_RESIDUAL, TOUCH

FLAT = -1  # the kind of an edge inside a plane, which is never a line and is not kept
FLAT_BEND = 1e-3  # radians
GRID_OFFSET = 0.137  # keeps round lengths, such as 1/64 inch or 0.25 mm, off the grid's rounding ties
DOUBLED_SHARE = 0.9  # a part that holds this share of its faces twice is one solid twice, or has two-sided faces
CRACK_SAMPLES, CRACKED_SHARE = 64, 0.7  # of a rim's edges that are tried, and of their length that must touch another
OFF_MIDDLE = 0.41  # where an edge is tried; its very middle is often the end of two others
THICKEST_SLAB = 2.0  # metres; a taller open shell may be a room
LEVEL_SHARE = 0.9  # of an open slab's thickness, which most of its far side must reach
OPEN, OPEN_WITH_FLAT_RIM, CLOSED = 0, 1, 2


class _Workspace(NamedTuple):
    """Arrays with room for a batch's largest part."""

    keys: Ints  # (n, 3)
    numbers: Ints
    table: Ints
    links: Ints  # (n, 6) for each edge: both ends, the far corners of two faces, its uses, and their balance


class _Welded(NamedTuple):
    """What the kernel writes for a batch."""

    vertices: Floats
    faces: Ints
    edges: Ints
    sizes: Ints  # (parts, 3): the numbers of vertices, faces and edges
    closure: Ints  # OPEN, OPEN_WITH_FLAT_RIM or CLOSED
    oriented: Bools
    rim_planes: Floats  # (parts, 4)


def weld(parts: Sequence[Part], roofs: Sequence[bool] | None = None) -> Mesh:
    """Snap and weld each part, and find its edges. `roofs` marks parts whose shallow bends are ridges."""
    is_roof = np.zeros(len(parts), bool) if roofs is None else np.array(roofs, bool)
    batch = offsets([len(part.faces) for part in parts])[:-1] // BATCH_FACES
    starts = [0, *np.unique(batch, return_index=True)[1].tolist()[1:], len(parts)]
    with thread_pool(len(starts) - 1) as pool:
        batches = list(pool.map(lambda a, b: _weld_batch(parts[a:b], is_roof[a:b]), starts, starts[1:]))
    welded = _Welded(*map(np.concatenate, zip(*batches, strict=True)))
    vertex_starts, face_starts, edge_starts = map(offsets, welded.sizes.T)
    solid = welded.closure == CLOSED
    for part in np.flatnonzero(welded.closure == OPEN_WITH_FLAT_RIM).tolist():
        vertices = welded.vertices[vertex_starts[part] : vertex_starts[part + 1]]
        solid[part] = _is_open_slab(vertices, welded.rim_planes[part])
    bounds = np.stack([end.reduceat(welded.vertices, vertex_starts[:-1]) for end in (np.minimum, np.maximum)], axis=1)
    return Mesh(*welded[:3], vertex_starts, face_starts, edge_starts, bounds, solid, welded.oriented)


def _weld_batch(parts: Sequence[Part], is_roof: Bools) -> _Welded:
    count = len(parts)
    point_counts, face_counts = [len(part.vertices) for part in parts], [len(part.faces) for part in parts]
    points = np.concatenate([np.empty((0, 3)), *(part.vertices for part in parts)], dtype=float)
    faces = np.concatenate([np.empty((0, 3), np.int32), *(part.faces for part in parts)], dtype=np.int32)
    room = max(*point_counts, 3 * max(face_counts, default=0), 1)
    work = _Workspace(*(np.empty(shape, np.int64) for shape in ((room, 3), room, 4 * room, (room, 6))))
    out = _Welded(
        vertices=np.empty(points.shape),
        faces=np.empty(faces.shape, np.int32),
        edges=np.empty((3 * len(faces), 5), np.int32),
        sizes=np.zeros((count, 3), np.int64),
        closure=np.zeros(count, np.int64),
        oriented=np.zeros(count, bool),
        rim_planes=np.zeros((count, 4)),
    )
    points, faces = np.ascontiguousarray(points), np.ascontiguousarray(faces)
    _weld_parts(points, faces, offsets(point_counts), offsets(face_counts), is_roof, work, out)
    vertex_count, face_count, edge_count = out.sizes.sum(0).tolist()
    return out._replace(
        vertices=out.vertices[:vertex_count].copy(),
        faces=out.faces[:face_count].copy(),
        edges=out.edges[:edge_count].copy(),
    )


@kernel
def _weld_parts(
    points: Floats, faces: Ints, point_starts: Ints, face_starts: Ints, is_roof: Bools, work: _Workspace, out: _Welded
) -> None:
    first_vertex = first_face = first_edge = 0
    for part in range(len(is_roof)):
        vertices, kept, edges = out.vertices[first_vertex:], out.faces[first_face:], out.edges[first_edge:]
        out.sizes[part, 0] = _merge_points(points[point_starts[part] : point_starts[part + 1]], work, vertices)
        out.sizes[part, 1] = _keep_faces(faces[face_starts[part] : face_starts[part + 1]], work, kept)
        kept = kept[: out.sizes[part, 1]]
        links = work.links[: _link_edges(kept, work)]
        out.sizes[part, 2] = _keep_edges(vertices, links, is_roof[part], edges)
        out.closure[part], out.oriented[part] = _closure(vertices, kept, links, out.rim_planes[part])
        first_vertex += out.sizes[part, 0]
        first_face += out.sizes[part, 1]
        first_edge += out.sizes[part, 2]


@helper
def _number_keys(work: _Workspace, count: int) -> int:
    """Number the first `count` keys in the order in which they first appear, and return how many differ."""
    keys, numbers, table = work.keys, work.numbers, work.table
    size = 2
    while size < 2 * count:
        size *= 2
    for slot in range(size):
        table[slot] = -1
    distinct = 0
    for row in range(count):
        x, y, z = keys[row, 0], keys[row, 1], keys[row, 2]
        slot = (x * 0x2545F4914F6CDD1D + y * 0x1B03738712FAD5C9 + z * 0x369DEA0F31A53F85) >> 30 & (size - 1)
        other = table[slot]
        while other >= 0 and (keys[other, 0] != x or keys[other, 1] != y or keys[other, 2] != z):
            slot = (slot + 1) & (size - 1)
            other = table[slot]
        if other < 0:
            table[slot], numbers[row] = row, distinct
            distinct += 1
        else:
            numbers[row] = numbers[other]
    return distinct


@helper
def _merge_points(points: Floats, work: _Workspace, vertices: Floats) -> int:
    """Write the distinct snapped points, and leave each point's vertex in `work.numbers`."""
    for row in range(len(points)):
        for axis in range(3):
            work.keys[row, axis] = math.floor(points[row, axis] / SNAP + GRID_OFFSET + 0.5)
    count = _number_keys(work, len(points))
    for row in range(len(points)):
        for axis in range(3):
            vertices[work.numbers[row], axis] = work.keys[row, axis] * SNAP
    return count


@helper
def _keep_faces(faces: Ints, work: _Workspace, kept: Ints) -> int:
    """Write the faces that still have three corners; each only once, if the part holds nearly all of them twice."""
    keys, numbers, count = work.keys, work.numbers, 0
    for face in range(len(faces)):
        a, b, c = numbers[faces[face, 0]], numbers[faces[face, 1]], numbers[faces[face, 2]]
        if a != b and b != c and c != a:
            kept[count, 0], kept[count, 1], kept[count, 2] = a, b, c
            keys[count, 0], keys[count, 1], keys[count, 2] = min(a, b, c), a + b + c, max(a, b, c)
            count += 1
    distinct, uses = _number_keys(work, count), work.table
    for number in range(distinct):
        uses[number] = 0
    for face in range(count):
        uses[numbers[face]] += 1
    doubled = 0
    for face in range(count):
        doubled += uses[numbers[face]] > 1
    if doubled <= DOUBLED_SHARE * count:
        return count
    written = 0
    for face in range(count):
        if numbers[face] == written:
            for corner in range(3):
                kept[written, corner] = kept[face, corner]
            written += 1
    return written


@helper
def _link_edges(faces: Ints, work: _Workspace) -> int:
    """Fill `work.links`, and return the number of edges."""
    keys, links = work.keys, work.links
    for side in range(3 * len(faces)):
        start, end = faces[side // 3, side % 3], faces[side // 3, (side + 1) % 3]
        keys[side, 0], keys[side, 1], keys[side, 2] = min(start, end), max(start, end), 0
    count = _number_keys(work, 3 * len(faces))
    for edge in range(count):
        links[edge, 4] = links[edge, 5] = 0
    for side in range(3 * len(faces)):
        edge, corner = work.numbers[side], faces[side // 3, (side + 2) % 3]
        if links[edge, 4] == 0:
            links[edge, 0], links[edge, 1], links[edge, 2] = keys[side, 0], keys[side, 1], corner
        if links[edge, 4] < 2:
            links[edge, 3] = corner
        links[edge, 4] += 1
        links[edge, 5] += 1 if faces[side // 3, side % 3] == keys[side, 0] else -1
    return count


@helper
def _normal(vertices: Floats, a: int, b: int, c: int) -> tuple[float, float, float]:
    """Return a triangle's normal, twice as long as its area."""
    ux, uy, uz = vertices[b, 0] - vertices[a, 0], vertices[b, 1] - vertices[a, 1], vertices[b, 2] - vertices[a, 2]
    vx, vy, vz = vertices[c, 0] - vertices[a, 0], vertices[c, 1] - vertices[a, 1], vertices[c, 2] - vertices[a, 2]
    return uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx


@helper
def _length(x: float, y: float, z: float) -> float:
    return math.sqrt(x * x + y * y + z * z)


@helper
def _distance(vertices: Floats, a: int, b: int) -> float:
    return _length(vertices[b, 0] - vertices[a, 0], vertices[b, 1] - vertices[a, 1], vertices[b, 2] - vertices[a, 2])


@helper
def _edge_kind(vertices: Floats, links: Ints, edge: int, on_roof: bool) -> int:
    """Return SMOOTH, LOOSE, SHARP or FLAT. It does not depend on the winding of the edge's faces."""
    start, end, uses = links[edge, 0], links[edge, 1], links[edge, 4]
    ax, ay, az = _normal(vertices, start, end, links[edge, 2])
    bx, by, bz = _normal(vertices, start, end, links[edge, 3])
    first, second, length = _length(ax, ay, az), _length(bx, by, bz), _distance(vertices, start, end)
    narrow, wide = min(first, second) / length, max(first, second) / length
    if uses == 1 or narrow < TOUCH:  # a sliver's normal is noise, so the surfaces beside it decide
        return SHARP if on_roof else LOOSE
    cosine = -(ax * bx + ay * by + az * bz) / (first * second)
    if uses > 2 or cosine <= COS_SMOOTH:
        return SHARP
    bend = math.acos(min(cosine, 1.0))
    bulge = (wide / MOST_ROOF_BULGE if on_roof else narrow / MOST_BULGE) * bend / 8
    if bulge >= 1 and cosine <= COS_FLUSH:
        return SHARP
    return FLAT if bend < FLAT_BEND else SMOOTH


@helper
def _keep_edges(vertices: Floats, links: Ints, on_roof: bool, edges: Ints) -> int:
    count = 0
    for edge in range(len(links)):
        kind = _edge_kind(vertices, links, edge, on_roof)
        if kind != FLAT:
            for column in range(4):
                edges[count, column] = links[edge, column]
            edges[count, 4] = kind
            count += 1
    return count


@helper
def _closure(vertices: Floats, faces: Ints, links: Ints, rim_plane: Floats) -> tuple[int, bool]:
    """Return how closed a part is, and whether its faces agree about its outside. This overwrites `links`."""
    rim_count, oriented = 0, True
    for edge in range(len(links)):
        if links[edge, 4] % 2:
            links[rim_count, 0], links[rim_count, 1] = links[edge, 0], links[edge, 1]
            rim_count += 1
        elif links[edge, 5]:
            oriented = False
    area = sum_x = sum_y = sum_z = 0.0
    for face in range(len(faces) if rim_count else 0):
        x, y, z = _normal(vertices, as_index(faces[face, 0]), as_index(faces[face, 1]), as_index(faces[face, 2]))
        area, sum_x, sum_y, sum_z = area + _length(x, y, z), sum_x + x, sum_y + y, sum_z + z
    if not rim_count or _length(sum_x, sum_y, sum_z) < SOLID_RESIDUAL * area:
        return CLOSED, oriented
    if _is_only_cracked(vertices, links[:rim_count]):  # so its areas failed to cancel because faces are flipped
        return CLOSED, False
    return (OPEN_WITH_FLAT_RIM if _fit_plane(vertices, links[:rim_count], rim_plane) else OPEN), oriented


@helper
def _is_only_cracked(vertices: Floats, rim: Ints) -> bool:
    """Tell whether most of the edges that have one face lie along another such edge."""
    tried = touching = 0.0
    for edge in range(0, len(rim), len(rim) // CRACK_SAMPLES + 1):
        length = _distance(vertices, rim[edge, 0], rim[edge, 1])
        tried += length
        for other in range(len(rim)):
            if other != edge and _touches(vertices, rim[edge, 0], rim[edge, 1], rim[other, 0], rim[other, 1]):
                touching += length
                break
    return touching > CRACKED_SHARE * tried


@helper
def _touches(vertices: Floats, a: int, b: int, start: int, end: int) -> bool:
    """Tell whether a point near the middle of the edge from a to b lies on the edge from start to end."""
    along = squared_length = squared_offset = 0.0
    for axis in range(3):
        offset = vertices[a, axis] + OFF_MIDDLE * (vertices[b, axis] - vertices[a, axis]) - vertices[start, axis]
        step = vertices[end, axis] - vertices[start, axis]
        along, squared_length, squared_offset = (
            along + offset * step,
            squared_length + step**2,
            squared_offset + offset**2,
        )
    share = min(max(along / squared_length, 0.0), 1.0)
    return squared_offset - 2 * share * along + share**2 * squared_length < TOUCH**2


@helper
def _fit_plane(vertices: Floats, rim: Ints, plane: Floats) -> bool:
    """Write the unit normal and the offset of a plane through a rim, and tell whether all the rim lies in it."""
    origin, farthest, widest = rim[0, 0], rim[0, 1], 0.0
    for end in range(2 * len(rim)):
        if _distance(vertices, origin, rim[end // 2, end % 2]) > _distance(vertices, origin, farthest):
            farthest = rim[end // 2, end % 2]
    for end in range(2 * len(rim)):
        x, y, z = _normal(vertices, origin, farthest, rim[end // 2, end % 2])
        width = _length(x, y, z)
        if width > widest:
            plane[0], plane[1], plane[2], widest = x / width, y / width, z / width, width
    plane[3] = plane[0] * vertices[origin, 0] + plane[1] * vertices[origin, 1] + plane[2] * vertices[origin, 2]
    for end in range(2 * len(rim)):
        point = vertices[rim[end // 2, end % 2]]
        if abs(plane[0] * point[0] + plane[1] * point[1] + plane[2] * point[2] - plane[3]) > TOUCH:
            return False
    return widest > 0


def _is_open_slab(vertices: Floats, rim_plane: Floats) -> bool:
    """Tell whether a mesh with a flat rim is a wall or slab that lacks one large face."""
    heights = np.abs(vertices @ rim_plane[:3] - rim_plane[3])
    raised = heights[heights > TOUCH]
    return bool(len(raised) >= 3 and raised.max() < THICKEST_SLAB and np.median(raised) > LEVEL_SHARE * raised.max())
