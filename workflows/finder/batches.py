"""An endless supply of training crops."""

import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from shapely.errors import GEOSException

from ifc2sheets.arrays import Floats
from ifc2sheets.gni.generate import Design, draw_design
from ifc2sheets.natural.finder.maps import CELL, FINE, ink_of
from ifc2sheets.runtime.progress import Progress

from .bare_views import BareView, bare_views
from .lettering import paint_paperwork
from .luck import Luck
from .pictures import WALL, TrainingPicture
from .plan_painter import paint_plan
from .view_painter import paint_view

# The side and the number of a batch's crops. From small ones alone a network would learn to lean on their borders.
CROPS = ((224, 12), (320, 6))
PICTURES_KEPT = 200  # the latest, from which each batch is cut
ANOTHER_PICTURE = {True: 0.33, False: 0.45}  # the odds of painting one more before a batch; turned crops repeat less
AT_AN_OPENING = 0.7  # the share of crops that are placed on one
BUILDINGS_FOR_A_STRANGER = 11  # the network for plans is shown the elevations of one building in so many
KINDS = ("house", "house", "house", "row", "house", "flats", "house", "office", "house", "school")


class Batch(NamedTuple):
    """Crops and their labels. Each array starts with an axis of crops."""

    ink: Floats  # (1, side, side)
    maps: Floats  # (4, side / FINE, side / FINE): opening, door, wall and room
    reach: Floats  # (side / CELL, side / CELL, 4): pixels to the left, top, right and bottom of the cell's opening
    weight: Floats  # (side / CELL, side / CELL)


def painter(network: str, seed: int, buildings: int, progress: Progress) -> Callable[[Luck], TrainingPicture]:
    """Generate buildings, and return the function that paints a picture of one for the "plans" or "views" network."""
    designs: list[Design] = []
    views: list[BareView] = []
    with tempfile.TemporaryDirectory() as folder:
        for number in range(buildings):
            progress(f"Generating buildings for {network}", number, buildings)
            designs.append(draw_design(seed, number, kind=KINDS[number % len(KINDS)]))
            if network == "views" or number % BUILDINGS_FOR_A_STRANGER == 0:
                views += bare_views(designs[-1], Luck(f"{seed}/{number}"), Path(folder))
    return partial(paint_picture, network, designs, views)


def paint_picture(network: str, designs: list[Design], views: list[BareView], luck: Luck) -> TrainingPicture:
    """Paint what the network is for. Now and then paint something else, in which it must find nothing."""
    what = luck.pick(own=95, other=3, paperwork=2)
    if what == "paperwork":
        return paint_paperwork(luck)
    if (network == "plans") == (what == "own"):
        picture = paint_plan(luck.choice(designs), luck)
    else:  # A section's walls are too like a plan's to be taught as nothing.
        picture = paint_view(
            luck.choice(views if what == "own" else [each for each in views if each.cut.is_empty]), luck
        )
    return picture if what == "own" else picture.unlabelled()


def batches(paint: Callable[[Luck], TrainingPicture], luck: Luck, may_turn: bool) -> Iterator[Batch]:
    """Yield batches for ever. Crops are mirrored, and where `may_turn` they are also turned."""
    pictures: deque[tuple[Floats, TrainingPicture]] = deque(maxlen=PICTURES_KEPT)
    while True:
        while len(pictures) < PICTURES_KEPT // 10 or luck.chance(ANOTHER_PICTURE[may_turn]):
            with suppress(GEOSException):  # chance may give shapes that cannot be intersected; the next will do
                picture = paint(luck)
                pictures.append((ink_of(picture.grey), picture))
        side, count = luck.choice(CROPS)
        crops = [_crop(*luck.choice(pictures), side, luck, may_turn) for _ in range(count)]
        yield Batch(*map(np.stack, zip(*crops, strict=True)))


def _crop(ink: Floats, picture: TrainingPicture, side: int, luck: Luck, may_turn: bool) -> Batch:
    fabric, opening, boxes = picture.fabric, picture.opening, picture.boxes
    if may_turn and luck.chance(0.5):
        ink, fabric, opening, boxes = ink.T, fabric.T, opening.T, boxes[:, [1, 0, 3, 2]]
    if luck.chance(0.5):
        ink, fabric, opening = ink[:, ::-1], fabric[:, ::-1], opening[:, ::-1]
        boxes = boxes[:, [2, 1, 0, 3]] * (-1, 1, -1, 1) + (ink.shape[1], 0, ink.shape[1], 0)
    if may_turn and luck.chance(0.5):
        ink, fabric, opening = ink[::-1], fabric[::-1], opening[::-1]
        boxes = boxes[:, [0, 3, 2, 1]] * (1, -1, 1, -1) + (0, len(ink), 0, len(ink))
    size, middles = np.array(ink.shape[::-1]), (boxes[:, :2] + boxes[:, 2:]) / 2
    middles, corner = middles[((middles > 0) & (middles < size)).all(1)], np.array([luck.random(), luck.random()])
    if len(middles) and luck.chance(AT_AN_OPENING):
        corner = middles[luck.randrange(len(middles))] - side * (0.15 + 0.7 * corner)
    else:
        corner *= size - side
    left, top = np.clip(corner, 0, size - side).astype(int).tolist()
    window = np.s_[top : top + side, left : left + side]
    fabric, opening = fabric[window], np.ascontiguousarray(opening[window])
    layers = np.stack([opening > 0, np.append(False, picture.is_door)[opening], fabric == WALL, fabric > 0]).view(
        np.uint8
    )
    maps = np.stack([layers[:, y::FINE, x::FINE] for y, x in np.ndindex(FINE, FINE)]).mean(0, np.float32)
    maps[1] /= np.maximum(maps[0], 1e-3)
    # A cell belongs to an opening that covers its middle, or failing that one of its corners.
    cells = opening[CELL // 2 :: CELL, CELL // 2 :: CELL]
    for y, x in ((0, 0), (CELL - 1, CELL - 1)):
        cells = np.where(cells > 0, cells, opening[y::CELL, x::CELL])
    y, x = (np.indices(cells.shape) + 0.5) * CELL
    own = np.vstack([np.zeros(4), boxes - (left, top, left, top)])[cells]
    reach = np.stack([x - own[..., 0], y - own[..., 1], own[..., 2] - x, own[..., 3] - y], -1).clip(-CELL / 2)
    weight = (cells > 0) / np.sqrt(np.bincount(cells.ravel())[cells])
    return Batch(ink[window][None], maps, reach.astype(np.float32), weight.astype(np.float32))
