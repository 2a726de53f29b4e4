"""Room names and areas, placed inside the room and clear of its lines."""

from collections.abc import Iterator

import numpy as np
import shapely

from ..arrays import Floats, Shape
from ..records import Room
from .board import Board
from .display import Layer, Text
from .lettering import area_text, shortened, text_width

SIZES = (3.6, 2.9, 2.2)
SMALLEST = 1.6
AREA_SIZE = 0.82  # of the name's
LEADING = 1.15
STEPS = np.array([0, -1, 1, -2, 2, -3, 3, -4, 4]) / 10
PLACES = np.array([(x, y) for x in STEPS for y in STEPS])
Rows = list[tuple[str, float]]


def label_rooms(board: Board, regions: dict[int, Shape]) -> None:
    """Label the rooms, given their regions in view space."""
    ink = board.ink()
    for number in sorted(regions, key=lambda k: regions[k].area):  # small rooms have the least choice
        room = board.model.rooms.records[number]
        if room.name:
            area = area_text(room.area, board.paper.imperial) if room.area and board.view.kind == "plan" else None
            _label(board, room, area, board.scaled(regions[number]), ink)


def _wrapped(name: str) -> list[list[str]]:
    words = name.replace("/", "/ ").replace("-", "- ").split() if " " not in name else name.split()
    joiner = " " if " " in name else ""
    if len(words) < 2:
        return [[name]]
    halves = ([joiner.join(words[:k]), joiner.join(words[k:])] for k in range(1, len(words)))
    return [[name], min(halves, key=lambda pair: max(map(len, pair)))] + [words] * (2 < len(words) < 5)


def _layouts(room: Room, area: str | None, longest: float) -> Iterator[tuple[Rows, bool]]:
    """Yield the rows of text, and whether they are turned, from the best layout to the last resort."""
    name = shortened(room.name or "", SMALLEST, 90)
    for sizes, with_area in ((SIZES, True), ((SIZES[-1], SMALLEST), False)):
        for size in sizes:
            for upward in (False, True) if size < SIZES[0] else (False,):
                for lines in _wrapped(name):
                    below = [(area, max(size * AREA_SIZE, 1.8))] if area and with_area else []
                    yield [(line, size) for line in lines] + below, upward
    if len(short := shortened(name, SMALLEST, longest - 1.5)) > 3:
        yield from (([(short, SMALLEST)], upward) for upward in (False, True))


def _label(board: Board, room: Room, area: str | None, region: Shape, ink: shapely.STRtree) -> None:
    low, high = np.reshape(region.bounds, (2, 2))
    centres = shapely.get_coordinates(region.centroid) + PLACES * (high - low)
    centres = centres[np.argsort(np.hypot(*(PLACES * (high - low)).T), kind="stable")]
    shapely.prepare(region)
    best: tuple[float, Floats, Rows, bool] | None = None
    tried = 0
    for rows, upward in _layouts(room, area, (high - low).max()):
        half = np.array([max(text_width(*row) for row in rows), sum(size for _, size in rows) * LEADING]) / 2 + 0.3
        half = half[::-1] if upward else half
        if (2 * half > high - low).any():
            continue
        corners = np.hstack([centres - half, centres + half])
        boxes = shapely.box(*corners.T)
        inside = np.flatnonzero(shapely.contains(region, boxes))
        crossed = np.bincount(ink.query(boxes[inside], "intersects")[0], minlength=len(inside))
        for k in np.argsort(crossed, kind="stable"):
            if board.labels.is_free(tuple(corners[inside[k]].tolist())):
                cost = min(crossed[k], 1) * 3 + crossed[k] / 10 + tried + upward
                if best is None or cost < best[0]:
                    best = cost, centres[inside[k]], rows, upward
                tried += 1
                break
        if best and tried >= min(best[0], 4):
            break
    if best is None:
        return
    _, (x, y), rows, upward = best
    offset = -sum(size for _, size in rows) * LEADING / 2
    for text, size in rows:
        baseline, offset = offset + size * 0.9, offset + size * LEADING
        board.labels.write(
            Text(Layer.ROOMS, text, x + baseline * upward, y + baseline * (not upward), size, upward=upward)
        )
