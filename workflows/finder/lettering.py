"""What offices write over their drawings: notes, tags, dimensions, grids, marks and tables."""

import math
import string

import numpy as np
import shapely

from .canvas import TYPEFACES, WHITE, Bounds, GreyCanvas, Nibs, oval
from .luck import Luck
from .pictures import TrainingPicture, Viewport, develop

LETTERS = "EEEAAOOIITTNNRRSSLLDCMUHBGFPWKVY"


class Letterer:
    """One office's way of annotating."""

    def __init__(self, canvas: GreyCanvas, luck: Luck, nibs: Nibs) -> None:
        self.canvas, self.luck, self.nibs = canvas, luck, nibs
        self.size, self.typeface = luck.size(0.11, 0.3), luck.choices(range(len(TYPEFACES)), (8, 2, 1, 1, 1))[0]
        self.capitals, self.imperial, self.backed = luck.chance(0.65), luck.chance(0.5), luck.chance(0.3)
        self.grey, self.nib = luck.sometimes(0.2, 0.1, 0.5), luck.choice(nibs[:3])
        self.tag_corners, self.tag_fill = luck.choice((0, 4, 4, 6, 6, 16, 16, 16)), luck.choice((None, WHITE))
        self.tag_stretch, self.tag_lines = luck.choice((1, 1, 1.5, 2)), luck.choice((0, 0, 0, 1, 2, 2))

    def words(self, count: int = 1) -> str:
        words = " ".join("".join(self.luck.choices(LETTERS, k=self.luck.randint(2, 8))) for _ in range(count))
        return words if self.capitals else words.capitalize()

    def figure(self) -> str:
        number = self.luck.randint
        return (
            f"{number(1, 19)}'-{number(0, 11)}{self.luck.choice(('', ' 1/2'))}\""
            if self.imperial
            else str(number(50, 4999))
        )

    def write(self, x: float, y: float, *lines: str, scale: float = 1.0) -> None:
        size = self.size * scale
        for row, words in enumerate(lines):
            middle, half = y - row * size * 1.15, len(words) * size * 0.32
            if self.backed:
                self.canvas.rect(x - half, middle - size * 0.55, x + half, middle + size * 0.55, None, WHITE)
            self.canvas.text(x, middle, words, size, self.typeface, self.grey)

    def tag(self, x: float, y: float) -> None:
        """Number a window or a door."""
        radius = self.size * 1.05
        if corners := self.tag_corners:
            angles = (np.arange(corners) + (corners == 4 and self.tag_stretch > 1) / 2) * math.tau / corners
            ring = np.stack([x + radius * self.tag_stretch * np.cos(angles), y + radius * np.sin(angles)], 1)
            self.canvas.polygon(ring, self.nib, self.tag_fill)
        name = "".join(self.luck.choices("WD" + string.digits, k=round(self.tag_stretch * 2) - 1))
        self.canvas.text(x, y, name, self.size, self.typeface, self.grey)
        self.write(x, y - radius * 1.6, *(self.figure() for _ in range(self.tag_lines)), scale=0.9)

    def room_name(self, x: float, y: float) -> None:
        self.write(x, y, self.words(self.luck.randint(1, 2)), self.figure(), scale=1.2)
        if self.tag_corners == 4:
            self.canvas.rect(
                x - self.size * 2.4, y - self.size * 2.1, x + self.size * 2.4, y - self.size * 0.7, self.nib
            )

    def dimensions(self, x: float, y: float, angle: float, length: float) -> None:
        canvas, luck, tick = self.canvas, self.luck, self.size * 0.35
        stops, reach = [0.0], luck.size(0.1, 1.5) * luck.sign()
        while stops[-1] < length:
            stops.append(stops[-1] + luck.choice((luck.size(0.1, 0.4), luck.size(0.6, 4), luck.size(0.6, 4))))
        at = np.array(stops)
        with canvas.at(x, y, angle):
            canvas.line(-tick, 0, stops[-1] + tick, 0, self.nib)
            canvas.segments(at, -math.copysign(tick, reach), at, reach, self.nib)
            canvas.segments(at - tick, -tick, at + tick, tick, self.nibs.heavy)
            for middle in ((at[1:] + at[:-1]) / 2)[np.diff(at) > 0.4].tolist():
                self.write(middle, self.size * 0.7, self.figure())

    def note(self, x: float, y: float) -> None:
        """Write a few words, with a leader to this point."""
        luck = self.luck
        side, lines = luck.sign(), [self.words(luck.randint(1, 3)) for _ in range(luck.randint(1, 3))]
        bend_x, bend_y = x + side * luck.uniform(0.2, 2), y + luck.uniform(-1, 1)
        self.canvas.polyline([(x, y), (bend_x, bend_y), (bend_x + side * 0.3, bend_y)], self.nib)
        with self.canvas.at(x, y, math.atan2(bend_y - y, bend_x - x)):
            self.canvas.polygon([(0, 0), (self.size, self.size / 4), (self.size, -self.size / 4)], None, 0)
        self.write(bend_x + side * (0.4 + max(map(len, lines)) * self.size * 0.32), bend_y, *lines)

    def axis(self, x: float, y: float, angle: float, length: float) -> None:
        """Draw a grid line, a level or a section line through a point, with its mark."""
        canvas, luck, radius = self.canvas, self.luck, self.size * self.luck.uniform(1.2, 2.4)
        nib = self.nibs.medium if luck.chance(0.2) else self.nib
        with canvas.at(x, y, angle):
            canvas.line(-length, 0, length, 0, luck.choice((nib.chained(luck.size(0.3, 1.5)), nib.dashed(0.25), nib)))
            if luck.chance(0.6):  # the mark lies outside the picture
                return
            if luck.chance(0.4):
                canvas.polygon(
                    [(length - radius * 1.5, 0), (length, radius * 1.5), (length + radius * 1.5, 0)], None, 0
                )
                canvas.rect(-length, 0, -length + self.size * 0.7, radius * 1.5, None, 0)
            canvas.circle(length, 0, radius, self.nib, WHITE)
            canvas.text(length, 0, luck.choice(LETTERS), radius, self.typeface)

    def table(self, x: float, y: float) -> None:
        """Draw a schedule or a legend, whose boxes are no windows."""
        luck, columns, rows = self.luck, self.luck.randint(1, 4), self.luck.randint(1, 6)
        width, height = luck.size(0.7, 2), self.size * luck.uniform(1.5, 4)
        box = (x, y, x + columns * width, y + rows * height)
        self.canvas.rect(*box, self.nibs.medium, WHITE)
        self.canvas.grid(box, columns, rows, self.nib)
        for column, row in np.ndindex(columns, rows):
            self.write(x + (column + 0.5) * width, y + (row + 0.5) * height, self.words())

    def scatter(self, box: Bounds) -> None:
        """Annotate a stretch of a drawing, anywhere."""
        luck, canvas = self.luck, self.canvas
        density = luck.choice((0, 0.4, 1, 1, 2)) * (box[2] - box[0]) * (box[3] - box[1]) / 100

        def places(count: float) -> list[tuple[float, float]]:
            many = int(density * count * 2 * luck.random() + luck.random())
            return [(luck.uniform(box[0], box[2]), luck.uniform(box[1], box[3])) for _ in range(many)]

        for x, y in places(4):
            self.note(x, y)
        for x, y in places(2.5):
            self.dimensions(x, y, luck.choice((0, math.pi / 2)), luck.size(1, 9))
        for x, y in places(3):
            self.axis(x, y, luck.randrange(4) * math.pi / 2, luck.size(2, 12))
        for x, y in places(1.5):
            self.tag(x, y)
        for x, y in places(0.5):
            canvas.rect(
                x, y, x + luck.size(1, 5), y + luck.size(1, 5), luck.choice(self.nibs).dashed(luck.size(0.1, 0.4))
            )
        for x, y in places(0.2):  # a revision cloud
            radius = luck.size(0.6, 2)
            for angle in np.arange(0, math.tau, 0.36 / radius).tolist():
                puff = oval(
                    x + radius * math.cos(angle), y + radius * math.sin(angle), 0.2, 0.2, angle - 1.3, angle + 1.3
                )
                canvas.polyline(puff, self.nibs.medium)


def paint_paperwork(luck: Luck) -> TrainingPicture:
    """Return a stretch of a sheet with a border, tables and paragraphs, and no building."""
    canvas, nibs, side = GreyCanvas(), Nibs.draw(luck), 14.0
    letterer, x, y = Letterer(canvas, luck, nibs), luck.uniform(2, side), luck.uniform(2, side)
    for margin in (0, luck.size(0.08, 2)):
        canvas.rect(-side, -side, x + margin, y + margin, luck.choice(nibs))
    for _ in range(luck.randint(3, 9)):
        x, y = luck.uniform(-1, side), luck.uniform(-1, side)
        if luck.chance(0.6):
            letterer.table(x, y)
        else:
            letterer.write(x, y, *(letterer.words(5) for _ in range(luck.randint(1, 12))), scale=luck.size(1, 4))
    viewport = Viewport.choose(luck, (0, 0, side, side), 40, (500, 500), 0)
    return develop(canvas, luck, viewport, shapely.Polygon(), shapely.Polygon(), [])
