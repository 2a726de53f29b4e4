"""The ID buffer, what each component would cover alone, and what cannot show."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .camera import Camera
from .kernels import helper, kernel
from .tolerances import CULL_MARGIN, TOUCH

TILE = 4  # pixels a side in the coarse depth buffer


class Buffers(NamedTuple):
    owner: Ints  # (height, width): the component at each pixel's centre, or -1
    depth: Floats  # infinite where nothing shows


@helper
def _by_height(points: Floats, a: int, b: int, c: int) -> tuple[int, int, int]:
    if points[a, 1] > points[b, 1]:
        a, b = b, a
    if points[b, 1] > points[c, 1]:
        b, c = c, b
    if points[a, 1] > points[b, 1]:
        a, b = b, a
    return a, b, c


@helper
def _first_centre(at: float, size: int) -> int:
    """Return the first pixel whose centre is at or past a coordinate."""
    return math.ceil(min(max(at - 0.5, 0.0), float(size)))


@helper
def _is_between_columns(p: Floats, a: int, b: int, c: int, width: int) -> bool:
    """Tell whether a triangle has no pixel in any row, as the tall, thin faces of balusters and pipes have not."""
    left, right = min(p[a, 0], p[b, 0], p[c, 0]), max(p[a, 0], p[b, 0], p[c, 0])
    return _first_centre(left - 1e-6, width) == _first_centre(right + 1e-6, width)


@helper
def _span(p: Floats, a: int, b: int, c: int, y: float, width: int) -> tuple[int, int]:
    """Return the pixels of a row inside a triangle. Two triangles agree exactly on the side that they share."""
    long = p[a, 0] + (p[c, 0] - p[a, 0]) * (y - p[a, 1]) / (p[c, 1] - p[a, 1])
    if y >= p[b, 1]:
        a, b = b, c
    short = p[a, 0] + (p[b, 0] - p[a, 0]) * (y - p[a, 1]) / (p[b, 1] - p[a, 1])
    return _first_centre(min(long, short), width), _first_centre(max(long, short), width)


@kernel
def _paint(p: Floats, corners: Ints, owners: Ints, scale: float, owner: Ints, depth: Floats) -> None:
    height, width = owner.shape
    for face in range(len(corners)):
        a, b, c = _by_height(p, corners[face, 0], corners[face, 1], corners[face, 2])
        top, bottom = _first_centre(p[a, 1], height), _first_centre(p[c, 1], height)
        if top == bottom or _is_between_columns(p, a, b, c, width):  # as most of a dense fitting's faces are
            continue
        ux, uy, uz = p[b, 0] - p[a, 0], p[b, 1] - p[a, 1], p[b, 2] - p[a, 2]
        vx, vy, vz = p[c, 0] - p[a, 0], p[c, 1] - p[a, 1], p[c, 2] - p[a, 2]
        area = ux * vy - uy * vx
        if abs(area) < 1e-9:
            continue
        by_x, by_y = (uz * vy - vz * uy) / area, (vz * ux - uz * vx) / area
        # An earlier face keeps its pixel unless this one is clearly nearer; snapping shifts steep faces more.
        tie = min(TOUCH * (1 + 0.25 * (abs(by_x) + abs(by_y)) * scale), 3 * TOUCH)
        number = owners[face]
        for row in range(top, bottom):
            left, right = _span(p, a, b, c, row + 0.5, width)
            start = p[a, 2] + by_x * (left + 0.5 - p[a, 0]) + by_y * (row + 0.5 - p[a, 1])
            depths, numbers = depth[row, left:right], owner[row, left:right]
            for k in range(len(depths)):
                z = start + by_x * k
                if z + tie < depths[k]:
                    depths[k] = z
                    numbers[k] = number


def paint(pixels: Floats, corners: Ints, owners: Ints, camera: Camera) -> Buffers:
    """Return the nearest face at each pixel; among equals the earliest. `pixels` is (x, y, depth in metres)."""
    size = (camera.height, camera.width)
    buffers = Buffers(np.full(size, -1, np.int32), np.full(size, np.inf, np.float32))
    _paint(pixels, corners, owners, camera.pixels_per_metre, *buffers)
    return buffers


def paint_over(pixels: Floats, corners: Ints, owners: Ints, buffers: Buffers) -> None:
    """Add faces to the buffers. Depth may be any measure that is linear on the image and near metres in size."""
    _paint(pixels, corners, owners, 0.0, *buffers)


@kernel
def _cover(p: Floats, corners: Ints, owners: Ints, owner: Ints, tally: Ints) -> None:
    """Fill a row of `tally` for each owner, whose faces are together: pixels alone, pixels shown, what hides most."""
    height, width = owner.shape
    stamp = np.zeros((height, width), np.int32)
    hiding = np.zeros(len(tally), np.int64)
    counted_for = np.zeros(len(tally), np.int64)
    most = 0
    for face in range(len(corners)):
        number = owners[face]
        if face == 0 or number != owners[face - 1]:
            most = 0
        a, b, c = _by_height(p, corners[face, 0], corners[face, 1], corners[face, 2])
        if _is_between_columns(p, a, b, c, width):
            continue
        for row in range(_first_centre(p[a, 1], height), _first_centre(p[c, 1], height)):
            left, right = _span(p, a, b, c, row + 0.5, width)
            stamps, shown = stamp[row, left:right], owner[row, left:right]
            fresh = own = 0
            for k in range(len(stamps)):
                new = stamps[k] != number + 1
                fresh += new
                own += new & (shown[k] == number)
                stamps[k] = number + 1
            tally[number, 0] += fresh
            tally[number, 1] += own
            if fresh > own:  # a sample of every fourth pixel is enough to name what hides it
                for k in range(0, len(shown), 4):
                    other = shown[k]
                    if other != number and other >= 0:
                        hiding[other] = hiding[other] + 1 if counted_for[other] == number + 1 else 1
                        counted_for[other] = number + 1
                        if hiding[other] > most:
                            most = hiding[other]
                            tally[number, 2] = other


def cover(pixels: Floats, corners: Ints, owners: Ints, owner: Ints, count: int) -> Ints:
    """Return a row for each of `count` components: its pixels alone, its pixels shown, what hides it most or -1."""
    tally = np.zeros((count, 3), np.int64)
    tally[:, 2] = -1
    _cover(pixels, corners, owners, owner, tally)
    return tally


@kernel
def _deepest(depth: Floats, tiles: Floats) -> None:
    for row in range(depth.shape[0]):
        for column in range(depth.shape[1]):
            tiles[row // TILE, column // TILE] = max(tiles[row // TILE, column // TILE], depth[row, column])


def deepest_in_tiles(depth: Floats) -> Floats:
    tiles = np.zeros((-(-depth.shape[0] // TILE), -(-depth.shape[1] // TILE)), np.float32)
    _deepest(depth, tiles)
    return tiles


@kernel
def _cull(p: Floats, corners: Ints, tiles: Floats, keep: Bools) -> None:
    for face in range(len(corners)):
        a, b, c = corners[face, 0], corners[face, 1], corners[face, 2]
        nearest = min(p[a, 2], p[b, 2], p[c, 2]) - CULL_MARGIN
        left = _first_centre((min(p[a, 0], p[b, 0], p[c, 0]) - 1) / TILE - 0.5, tiles.shape[1])
        right = _first_centre((max(p[a, 0], p[b, 0], p[c, 0]) + 1) / TILE + 0.5, tiles.shape[1])
        top = _first_centre((min(p[a, 1], p[b, 1], p[c, 1]) - 1) / TILE - 0.5, tiles.shape[0])
        bottom = _first_centre((max(p[a, 1], p[b, 1], p[c, 1]) + 1) / TILE + 0.5, tiles.shape[0])
        for row in range(top, bottom):
            for column in range(left, right):
                if tiles[row, column] >= nearest:
                    keep[face] = True
                    break
            if keep[face]:
                break


def may_show(pixels: Floats, corners: Ints, tiles: Floats) -> Bools:
    """Tell for each triangle whether any pixel in or beside its box is as deep as it is."""
    keep = np.zeros(len(corners), bool)
    _cull(pixels, np.ascontiguousarray(corners), tiles, keep)
    return keep
