"""The ID buffer: which component shows at each pixel, and how deep it lies."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np

from ..arrays import Floats, Ints
from .camera import Camera
from .kernels import as_index, helper, inlined, kernel
from .tolerances import CULL_MARGIN, CULL_PIXELS, TOUCH
from .viewed import ViewContents, ViewedFaces, face_range, load_face

TILE = 16  # pixels a side
LEAST_AREA = 1e-9  # square pixels; the depth of a face that is seen more nearly edge-on is noise

Three: TypeAlias = tuple[int, int, int]
Window: TypeAlias = tuple[int, int, int, int]  # left, top, right and bottom, in whole pixels
EVERYWHERE = (0, 0, 1 << 30, 1 << 30)


class Buffers(NamedTuple):
    """What shows at each pixel's centre."""

    owner: Ints  # (height, width): the component, or -1
    depth: Floats  # infinite where nothing shows


class DepthTest(NamedTuple):
    """A depth buffer, and for each tile a depth that none of its pixels exceeds. `is_hidden` tightens the tiles."""

    depth: Floats
    tiles: Floats


@inlined
def by_height(points: Floats, a: int, b: int, c: int) -> tuple[int, int, int]:
    """Return a triangle's corners from the top of the image down."""
    if points[a, 1] > points[b, 1]:
        a, b = b, a
    if points[b, 1] > points[c, 1]:
        b, c = c, b
    if points[a, 1] > points[b, 1]:
        a, b = b, a
    return a, b, c


@inlined
def first_centre(at: float, size: int) -> int:
    """Return the first pixel whose centre is at or past a coordinate."""
    return math.ceil(min(max(at - 0.5, 0.0), float(size)))


@inlined
def is_between_columns(points: Floats, a: int, b: int, c: int, width: int) -> bool:
    """Tell whether a triangle has no pixel in any row, as the tall, thin faces of balusters and pipes have not."""
    left, right = min(points[a, 0], points[b, 0], points[c, 0]), max(points[a, 0], points[b, 0], points[c, 0])
    return first_centre(left - 1e-6, width) == first_centre(right + 1e-6, width)


@inlined
def span(points: Floats, a: int, b: int, c: int, y: float, width: int) -> tuple[int, int]:
    """Return the pixels of a row inside a triangle. Two triangles agree exactly on the side that they share."""
    long = points[a, 0] + (points[c, 0] - points[a, 0]) * (y - points[a, 1]) / (points[c, 1] - points[a, 1])
    if y >= points[b, 1]:
        a, b = b, c
    short = points[a, 0] + (points[b, 0] - points[a, 0]) * (y - points[a, 1]) / (points[b, 1] - points[a, 1])
    return first_centre(min(long, short), width), first_centre(max(long, short), width)


@helper
def is_hidden(test: DepthTest, left: float, top: float, right: float, bottom: float, nearest: float) -> bool:
    """Tell whether every pixel in and just beside a box shows something that is clearly nearer than `nearest`."""
    height, width = test.depth.shape
    limit = np.float32(nearest - CULL_MARGIN)
    x0, x1 = first_centre(left - CULL_PIXELS, width), first_centre(right + CULL_PIXELS, width)
    y0, y1 = first_centre(top - CULL_PIXELS, height), first_centre(bottom + CULL_PIXELS, height)
    for tile_y in range(y0 // TILE, (y1 + TILE - 1) // TILE):
        for tile_x in range(x0 // TILE, (x1 + TILE - 1) // TILE):
            if test.tiles[tile_y, tile_x] < limit:
                continue
            first, last = max(x0, tile_x * TILE), min(x1, tile_x * TILE + TILE)
            rows = range(max(y0, tile_y * TILE), min(y1, tile_y * TILE + TILE))
            for row in rows:
                depths, deeper = test.depth[row, first:last], 0
                for k in range(len(depths)):
                    deeper += depths[k] >= limit
                if deeper:
                    return False
            if (last - first) * len(rows) == TILE * TILE:
                test.tiles[tile_y, tile_x] = limit - np.float32(TOUCH)
    return True


@inlined
def is_hidden_between(test: DepthTest, points: Floats, a: int, b: int, c: int) -> bool:
    """Tell whether the box around three points, in pixels, is hidden."""
    left, right = min(points[a, 0], points[b, 0], points[c, 0]), max(points[a, 0], points[b, 0], points[c, 0])
    top, bottom = min(points[a, 1], points[b, 1], points[c, 1]), max(points[a, 1], points[b, 1], points[c, 1])
    return is_hidden(test, left, top, right, bottom, min(points[a, 2], points[b, 2], points[c, 2]))


@helper
def _paint_face(points: Floats, corners: Three, window: Window, number: int, scale: float, buffers: Buffers) -> None:
    """Paint what lies within a window of a triangle whose corners are in order from the top down."""
    (a, b, c), (first_column, first_row, end_column, end_row) = corners, window
    height, width = buffers.owner.shape
    ux, uy, uz = points[b, 0] - points[a, 0], points[b, 1] - points[a, 1], points[b, 2] - points[a, 2]
    vx, vy, vz = points[c, 0] - points[a, 0], points[c, 1] - points[a, 1], points[c, 2] - points[a, 2]
    area = ux * vy - uy * vx
    if abs(area) < LEAST_AREA:
        return
    by_x, by_y = (uz * vy - vz * uy) / area, (vz * ux - uz * vx) / area
    # The lower number has a pixel unless the other is clearly nearer. Snapping shifts steep faces more.
    tie = np.float32(min(TOUCH * (1 + 0.25 * (abs(by_x) + abs(by_y)) * scale), 3 * TOUCH))
    slope, owner = np.float32(by_x), np.int32(number)
    for row in range(
        max(first_centre(points[a, 1], height), first_row), min(first_centre(points[c, 1], height), end_row)
    ):
        left, right = span(points, a, b, c, row + 0.5, width)
        start = np.float32(points[a, 2] + by_x * (left + 0.5 - points[a, 0]) + by_y * (row + 0.5 - points[a, 1]))
        first, depths, owners = max(left, first_column), buffers.depth[np.uint64(row)], buffers.owner[np.uint64(row)]
        # With unsigned indices and no branch, this compiles to vector instructions.
        for k in range(np.uint64(first), np.uint64(max(min(right, end_column), first))):
            z, old_depth, old_owner = start + slope * np.float32(np.int32(np.int32(k) - left)), depths[k], owners[k]
            wins = z + (-tie if owner < old_owner else tie) < old_depth
            depths[k] = z if wins else old_depth
            owners[k] = owner if wins else old_owner


@helper
def _paint_unhidden_tiles(
    points: Floats, corners: Three, number: int, scale: float, buffers: Buffers, test: DepthTest
) -> None:
    """Paint a tall triangle. Most lie behind a facade, and reach past it in a few tiles or in none."""
    (a, b, c), (height, width) = corners, buffers.owner.shape
    limit = np.float32(min(points[a, 2], points[b, 2], points[c, 2]) - CULL_MARGIN)
    top, bottom = first_centre(points[a, 1], height), first_centre(points[c, 1], height)
    for tile_y in range(top // TILE, (bottom + TILE - 1) // TILE):
        first_row, end_row = max(top, tile_y * TILE), min(bottom, tile_y * TILE + TILE)
        left, right = span(points, a, b, c, first_row + 0.5, width)
        last_left, last_right = span(points, a, b, c, end_row - 0.5, width)
        left, right = min(left, last_left), max(right, last_right)
        if first_row <= points[b, 1] <= end_row:
            left, right = (
                min(left, first_centre(points[b, 0] - 1, width)),
                max(right, first_centre(points[b, 0] + 1, width)),
            )
        start, end = left // TILE, (right + TILE - 1) // TILE
        for tile_x in range(start, end + 1):
            if tile_x == end or _is_tile_nearer(test, tile_x, tile_y, limit):
                if start < tile_x:
                    _paint_face(
                        points, corners, (start * TILE, first_row, tile_x * TILE, end_row), number, scale, buffers
                    )
                start = tile_x + 1


@inlined
def _is_tile_nearer(test: DepthTest, tile_x: int, tile_y: int, limit: np.float32) -> bool:
    if test.tiles[tile_y, tile_x] < limit:
        return True
    height, width = test.depth.shape
    left, top = tile_x * TILE, tile_y * TILE
    if left + TILE > width or top + TILE > height:
        return False
    for row in range(top, top + TILE):
        deeper = 0
        for k in range(TILE):
            deeper += test.depth[np.uint64(row), np.uint64(left + k)] >= limit
        if deeper:
            return False
    test.tiles[tile_y, tile_x] = limit - np.float32(TOUCH)
    return True


@inlined
def _rows_covered(points: Floats, a: int, b: int, c: int, buffers: Buffers) -> int:
    """Return how many rows may have a pixel of a triangle. For most of a dense fitting's faces that is none."""
    height, width = buffers.owner.shape
    rows = first_centre(points[c, 1], height) - first_centre(points[a, 1], height)
    return 0 if rows == 0 or is_between_columns(points, a, b, c, width) else rows


@kernel
def _paint_parts(
    viewed: ViewedFaces, parts: Ints, boxes: Floats, owners: Ints, buffers: Buffers, test: DepthTest, corners: Floats
) -> None:
    for k in range(len(parts)):
        if is_hidden(test, boxes[k, 0, 0], boxes[k, 0, 1], boxes[k, 1, 0], boxes[k, 1, 1], boxes[k, 0, 2]):
            continue
        first, last = face_range(viewed, parts[k])
        for face in range(first, last):
            load_face(viewed, parts[k], face, corners)
            a, b, c = by_height(corners, 0, 1, 2)
            rows = _rows_covered(corners, a, b, c, buffers)
            if rows > TILE:
                _paint_unhidden_tiles(corners, (a, b, c), owners[k], viewed.to_pixels[0], buffers, test)
            elif rows:
                _paint_face(corners, (a, b, c), EVERYWHERE, owners[k], viewed.to_pixels[0], buffers)


def paint(contents: ViewContents, part_owners: Ints, camera: Camera) -> tuple[Buffers, DepthTest]:
    """Return the nearest component at each pixel; among equals the lowest number."""
    size = (camera.height, camera.width)
    buffers = Buffers(np.full(size, -1, np.int32), np.full(size, np.inf, np.float32))
    test = DepthTest(buffers.depth, np.full((size[0] // TILE + 1, size[1] // TILE + 1), np.inf, np.float32))
    order = np.argsort(contents.boxes[:, 0, 2].clip(0).round(6), kind="stable")  # what comes later is mostly hidden
    parts = contents.parts[order]
    _paint_parts(contents.faces, parts, contents.boxes[order], part_owners[parts], buffers, test, np.empty((3, 3)))
    return buffers, test


@kernel
def paint_over(pixels: Floats, corners: Ints, owners: Ints, buffers: Buffers) -> None:
    """Add faces to the buffers. Depth may be any measure that is linear on the image and near metres in size."""
    for face in range(len(corners)):
        a, b, c = by_height(pixels, as_index(corners[face, 0]), as_index(corners[face, 1]), as_index(corners[face, 2]))
        if _rows_covered(pixels, a, b, c, buffers):
            _paint_face(pixels, (a, b, c), EVERYWHERE, as_index(owners[face]), 0.0, buffers)
