"""Hatches and surface patterns."""

import math
from typing import NamedTuple

import numpy as np

from ifc2sheets.arrays import Floats

from .canvas import Bounds, GreyCanvas, Nib
from .luck import Luck

MOST_MARKS = 2500  # in one pattern; a larger surface gets a coarser one


class Texture(NamedTuple):
    """A tone, and lines over it."""

    kind: str
    tone: float | None
    nib: Nib
    step: float = 0.1
    angle: float = 0.0
    ratio: float = 2.0  # of a brick's or a board's length to its height

    def paint(self, canvas: GreyCanvas, luck: Luck, path: str, box: Bounds) -> None:
        """Fill the part of a path that lies in a box."""
        canvas.draw(path, None, self.tone)
        half_x, half_y = (box[2] - box[0]) / 2, (box[3] - box[1]) / 2
        if self.kind == "plain" or not path or not (half_x > 0 and half_y > 0):
            return
        cos, sin = abs(math.cos(self.angle)), abs(math.sin(self.angle))
        with canvas.within(path), canvas.at(box[0] + half_x, box[1] + half_y, self.angle):
            self._lines(canvas, luck, half_x * cos + half_y * sin, half_x * sin + half_y * cos)

    def _lines(self, canvas: GreyCanvas, luck: Luck, half_x: float, half_y: float) -> None:
        kind, nib, step, noise = self.kind, self.nib, self.step, np.random.default_rng(luck.seed_for_later())
        if kind in ("bricks", "stones", "weave", "dots", "scales"):
            step = max(step, math.sqrt(4 * half_x * half_y / self.ratio / MOST_MARKS))
        rows = np.arange(-half_y - step, half_y + step, step)
        if kind == "stones":
            rows = rows + noise.uniform(-0.3, 0.3, len(rows)) * step
        if kind in ("lines", "pairs", "grid", "bricks", "stones"):
            canvas.segments(-half_x, rows, half_x, rows, nib)
        if kind == "pairs":
            canvas.segments(-half_x, rows + min(step / 4, 0.05), half_x, rows + min(step / 4, 0.05), nib)
        length = step * self.ratio
        columns = np.arange(-half_x - length, half_x + length, length)
        if kind == "grid":
            canvas.segments(columns, -half_y, columns, half_y, nib)
        low, high, x = rows[:-1, None], rows[1:, None], columns + np.arange(len(rows) - 1)[:, None] % 2 * length / 2

        def jitter(amount: float) -> Floats:
            return np.asarray(noise.uniform(-amount, amount, x.shape))

        if kind == "bricks":
            canvas.segments(x, low, x, high, nib)
        elif kind == "stones":
            x = x + jitter(length * 0.4)
            canvas.segments(x, low, x + jitter(step / 4), high, nib)
            canvas.segments(x, low + jitter(step / 5), x + length * 0.6, low + jitter(step / 4), nib)
        elif kind == "dots":
            x, y, reach = x + jitter(length), low + jitter(step), nib.width + 0.015
            canvas.segments(x, y, x + jitter(reach * 2), y + jitter(reach * 2), nib)
        elif kind == "scales":
            canvas.segments(x, high, x + length / 2, low, nib)
            canvas.segments(x + length / 2, low, x + length, high, nib)
        elif kind == "weave":
            for share in (0.17, 0.5, 0.83):
                canvas.segments(x, low + step * share, x + length / 2, low + step * share, nib)
                canvas.segments(x + length * (1 + share) / 2, low, x + length * (1 + share) / 2, high, nib)


def cut_texture(luck: Luck, nib: Nib) -> Texture:
    """Return how an office fills cut walls and floors."""
    kind = luck.pick(white=34, black=17, grey=19, lines=14, pairs=4, grid=6, dots=4, scales=2)
    if kind in ("white", "black", "grey"):
        return Texture(
            "plain", {"white": 1, "black": luck.sometimes(0.3, 0, 0.25), "grey": luck.uniform(0.3, 0.92)}[kind], nib
        )
    angle = math.pi / 4 * luck.choice((1, 1, 1, -1, -1, 0.67))
    return Texture(kind, 1 - luck.sometimes(0.3, 0.05, 0.5), nib, luck.size(0.035, 0.16), angle, 1)


def floor_texture(luck: Luck, nib: Nib, tone: float | None) -> Texture:
    """Return boards, tiles, paving or screed."""
    kind, angle = luck.pick(lines=5, grid=4, bricks=2, dots=1.5, pairs=0.5, weave=0.3), luck.choice((0, 0, 2, 2, 1))
    nib = nib._replace(width=min(nib.width, luck.size(0.004, 0.015)))
    step = luck.size(0.15, 0.7) if kind in ("grid", "weave", "pairs") else luck.size(0.07, 0.25)
    return Texture(
        kind, tone, nib, step, angle * math.pi / 4, luck.uniform(2, 10) if kind == "bricks" else 1 + (kind == "weave")
    )


def cladding(luck: Luck, nib: Nib, tone: float) -> Texture:
    """Return what a facade or a roof is seen to be made of."""
    kind = luck.pick(plain=26, siding=22, boards=9, battens=6, bricks=14, stones=7, panels=6, dots=5, tiles=3, scales=2)
    return {
        "plain": Texture("plain", tone, nib),
        "siding": Texture(luck.pick(lines=5, pairs=1), tone, nib, luck.size(0.065, 0.3)),
        "boards": Texture("lines", tone, nib, luck.size(0.07, 0.5), math.pi / 2),
        "battens": Texture("pairs", tone, nib, luck.size(0.2, 0.6), math.pi / 2),
        "bricks": Texture("bricks", tone, nib, luck.size(0.07, 0.25), 0, luck.uniform(1.5, 3.3)),
        "stones": Texture("stones", tone, nib, luck.size(0.1, 0.3), 0, luck.uniform(1.5, 3.5)),
        "panels": Texture(luck.pick(grid=2, bricks=1), tone, nib, luck.size(0.4, 1.6), 0, luck.size(0.5, 2.5)),
        "dots": Texture("dots", tone, nib, luck.size(0.08, 0.25), 0, 1),
        "tiles": Texture("grid", tone, nib, luck.size(0.12, 0.35), 0, luck.size(0.6, 1.2)),
        "scales": Texture("scales", tone, nib, luck.size(0.1, 0.25), 0, 1.5),
    }[kind]


def earth(luck: Luck, nib: Nib) -> Texture:
    """Return how an office fills the ground."""
    kind = luck.pick(plain=5, weave=2.5, lines=1.5, dots=1)
    tone = luck.choice((1, 1, luck.uniform(0.1, 0.95))) if kind == "plain" else 1 - luck.sometimes(0.2, 0, 0.3)
    return Texture(kind, tone, nib, luck.size(0.12, 0.6), math.pi / 4 * (kind == "lines" or luck.chance(0.3)))
