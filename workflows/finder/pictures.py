"""From a painted canvas to a training picture: its frame, the marks of printing and scanning, and its labels."""

import io
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from ifc2sheets.arrays import Floats, Shape

from .canvas import Bounds, GreyCanvas
from .luck import Luck

ROOM, WALL = 1, 2  # in a picture's `fabric`
LEAST_SIDE = 336  # pixels, which is a little more than a training crop


class PaintedOpening(NamedTuple):
    """A window or door on a canvas."""

    is_door: bool
    corners: Floats  # (4, 2)


class TrainingPicture(NamedTuple):
    """A picture and its labels, in pixels."""

    grey: NDArray[np.uint8]
    fabric: NDArray[np.uint8]
    opening: NDArray[np.int16]  # each pixel's opening, counted from 1
    is_door: NDArray[np.bool_]  # of each opening
    boxes: Floats  # (openings, 4): left, top, right, bottom

    def unlabelled(self) -> "TrainingPicture":
        return self._replace(fabric=self.fabric * 0, opening=self.opening * 0)


class Viewport(NamedTuple):
    """The stretch of a canvas that becomes the picture."""

    matrix: Floats  # 2 × 3, from metres to pixels
    size: tuple[int, int]
    box: Bounds  # around all that shows, in metres

    @classmethod
    def choose(
        cls, luck: Luck, extent: Bounds, pixels_per_metre: float, most: tuple[int, int], angle: float
    ) -> "Viewport":
        """Frame a part of a drawing, at a scale that is somewhat off, as a guessed one is."""
        scale, low, high = pixels_per_metre * luck.size(0.75, 1.33), np.array(extent[:2]), np.array(extent[2:])
        size = np.clip((high - low) * scale, LEAST_SIDE, most).astype(int)
        slack = np.maximum(high - low - size / scale, 0)
        centre = (low + high) / 2 + slack * np.clip([luck.uniform(-0.7, 0.7), luck.uniform(-0.7, 0.7)], -0.5, 0.5)
        turn = np.array([[math.cos(angle), math.sin(angle)], [math.sin(angle), -math.cos(angle)]])
        reach = np.abs(turn) @ size / scale / 2
        matrix = np.column_stack([turn * scale, size / 2 - turn @ centre * scale])
        return cls(matrix, tuple(size.tolist()), (*(centre - reach).tolist(), *(centre + reach).tolist()))

    def place(self, points: Floats) -> Floats:
        return points @ self.matrix[:, :2].T + self.matrix[:, 2]

    def trim(self, box: Sequence[float]) -> Bounds:
        """Return the part of a box that shows. If none does, its right is not beyond its left."""
        left, bottom, right, top = self.box
        return max(box[0], left), max(box[1], bottom), min(box[2], right), min(box[3], top)

    def shows(self, x: float, y: float, reach: float) -> bool:
        return self.box[0] - reach < x < self.box[2] + reach and self.box[1] - reach < y < self.box[3] + reach


def develop(
    canvas: GreyCanvas, luck: Luck, viewport: Viewport, rooms: Shape, walls: Shape, openings: list[PaintedOpening]
) -> TrainingPicture:
    """Render a canvas, and its labels beside it."""
    fabric, numbers = Image.new("L", viewport.size), Image.new("I", viewport.size)

    def fill(image: Image.Image, ring: Floats, value: int) -> None:
        ImageDraw.Draw(image).polygon(np.rint(viewport.place(ring) - 0.5).ravel().tolist(), value)

    for shape, value in ((walls, WALL), (rooms, ROOM)):
        layer = Image.new("1", viewport.size)
        for polygon in sorted(shapely.get_parts(shape), key=lambda part: -shapely.area(part.envelope)):
            for k, ring in enumerate(shapely.get_rings(polygon)):
                fill(layer, shapely.get_coordinates(ring), k == 0)
        fabric = Image.fromarray(np.maximum(np.asarray(fabric), np.asarray(layer) * np.uint8(value)))
    for number, opening in enumerate(openings, 1):
        fill(numbers, opening.corners, number)
    corners = viewport.place(np.array([opening.corners for opening in openings]).reshape(-1, 4, 2))
    return TrainingPicture(
        _reproduced(canvas.render(viewport.matrix, viewport.size), luck),
        np.asarray(fabric),
        np.asarray(numbers).astype(np.int16),
        np.array([opening.is_door for opening in openings], bool),
        np.concatenate([corners.min(1), corners.max(1)], 1),
    )


def _reproduced(image: Image.Image, luck: Luck) -> NDArray[np.uint8]:
    """Return the picture as a vector page, a raster export or a scan would give it."""
    way = luck.pick(vector=60, raster=22, scan=18)
    if way != "vector":
        size, share = image.size, luck.uniform(0.65, 1.2)
        image = image.resize((int(size[0] * share), int(size[1] * share)), Image.Resampling.BOX)
        image = (
            image.resize(size, Image.Resampling.BILINEAR)
            if luck.chance(0.5)
            else image.resize(size, Image.Resampling.BICUBIC)
        )
    if luck.chance(0.4):
        gamma = luck.size(0.8, 1.7)
        image = image.point([round(255 * (value / 255) ** gamma) for value in range(256)])
    if way == "scan":
        noise = np.random.default_rng(luck.seed_for_later())
        blotches = Image.fromarray(noise.random((7, 7), np.float32)).resize(image.size, Image.Resampling.BILINEAR)
        ink = (1 - np.asarray(image, np.float32) / 255) * (1 - luck.uniform(0, 0.35) * np.asarray(blotches))
        ink += (noise.random(ink.shape, np.float32) - 0.5) * luck.uniform(0.02, 0.2) * (0.5 + 2 * ink)
        if luck.chance(0.3):  # in black and white, and then scaled down
            ink = np.clip((ink - luck.uniform(0.08, 0.2)) * luck.uniform(2, 4), 0, 1)
        ink[noise.integers(0, len(ink), 150), noise.integers(0, ink.shape[1], 150)] = luck.random()
        paper, black = luck.uniform(205, 255), luck.uniform(0, 40)
        image = Image.fromarray(np.clip(paper - ink * (paper - black), 0, 255).astype(np.uint8))
        if luck.chance(0.3):
            image = image.filter(ImageFilter.SMOOTH)
    if way != "vector" and luck.chance(0.4):
        image.save(stored := io.BytesIO(), "JPEG", quality=luck.randint(30, 85))
        image = Image.open(stored)
    return np.asarray(image)
