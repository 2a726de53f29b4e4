"""Windows and doors as elevations and sections show them. One seed gives one family, whatever the size."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .canvas import WHITE, Bounds, GreyCanvas, Nib, Nibs, oval, path_through
from .luck import Luck


class Tones(NamedTuple):
    """The greys of one drawing's joinery."""

    frame: float
    glass: float
    trim: float
    leaf: float


def inset(box: Bounds, by: float) -> Bounds:
    by = min(by, (box[2] - box[0]) * 0.35, (box[3] - box[1]) * 0.35)
    return box[0] + by, box[1] + by, box[2] - by, box[3] - by


def fields(box: Bounds, columns: int | list[float], rows: int | list[float]) -> list[Bounds]:
    """Divide a box, row by row. Columns and rows are a number of equal ones, or the shares at which they part."""
    left, bottom, right, top = box
    across, up = ([k / n for k in range(n + 1)] if isinstance(n, int) else [0, *n, 1] for n in (columns, rows))
    xs, ys = [left + (right - left) * share for share in across], [bottom + (top - bottom) * share for share in up]
    return [(x0, y0, x1, y1) for y0, y1 in pairwise(ys) for x0, x1 in pairwise(xs)]


class Joiner:
    """Draws the joinery of one drawing."""

    def __init__(self, canvas: GreyCanvas, nibs: Nibs, tones: Tones) -> None:
        self.canvas, self.nibs, self.tones = canvas, nibs, tones

    def surround(self, luck: Luck, box: Bounds, is_door: bool, outside: bool) -> None:
        """Draw the casing, lintel, sill and shutters around one opening, or around a row of them."""
        canvas, nib, tone = self.canvas, self.nibs.thin, self.tones.trim
        left, bottom, right, top = box
        casing = luck.sometimes(0.5, 0.05, 0.15)
        if luck.chance(0.13) and outside and not is_door and right - left < 1.7:
            shutter, wide, slats = (
                luck.choice((tone, self.tones.leaf)),
                min(0.55, (right - left) / 2),
                luck.choice((0, 0.06, 0.09)),
            )
            for x in (left - casing - wide, right + casing):
                canvas.rect(x, bottom, x + wide, top, nib, shutter)
                for panel in fields((x, bottom, x + wide, top), 1, 2):
                    canvas.rect(*inset(panel, 0.05), nib)
                    canvas.grid(inset(panel, 0.05), 1, int((top - bottom) / 2 / slats) if slats else 1, nib)
        if casing:
            foot = bottom - casing * (luck.chance(0.7) and not is_door)
            canvas.rect(left - casing, foot, right + casing, top + casing, luck.choice(self.nibs[1:3]), tone)
        head, high, ears = (
            luck.pick(none=6, board=2, soldiers=outside, stone=outside),
            luck.uniform(0.1, 0.25),
            luck.uniform(0, 0.12),
        )
        if head != "none":
            lintel = (left - casing - ears, top, right + casing + ears, top + high)
            canvas.rect(*lintel, nib, tone)
            canvas.grid(lintel, int((right - left) / 0.075) if head == "soldiers" else 1, 1, self.nibs.faint)
            if head == "board":
                canvas.rect(lintel[0] - 0.03, lintel[3], lintel[2] + 0.03, lintel[3] + 0.04, nib, tone)
        if sill := luck.sometimes(0.55, 0.03, 0.11):
            canvas.rect(left - casing - ears / 2, bottom - sill, right + casing + ears / 2, bottom, nib, tone)

    def _pane(self, luck: Luck, box: Bounds, bars: float, bar: float, glint: str) -> None:
        canvas, nib = self.canvas, self.nibs.thin
        left, bottom, right, top = box
        canvas.rect(*box, nib, self.tones.glass)
        if glint == "slashes":
            x, y, reach = (
                luck.uniform(left, right) / 2 + (left + right) / 4,
                (bottom + top) / 2,
                min(right - left, top - bottom) / 6,
            )
            for k, share in ((-0.06, 0.5), (0, 1), (0.06, 0.5)):
                canvas.line(
                    x + k - reach * share, y - reach * share, x + k + reach * share, y + reach * share, self.nibs.faint
                )
        elif glint == "sheen":
            canvas.shade(path_through([(left, bottom), (right, bottom), (right, luck.uniform(bottom, top))]), 0.15)
        elif glint == "blind":
            canvas.grid(box, 1, int((top - bottom) / 0.07), self.nibs.faint)
        elif glint == "beyond":
            x, y = luck.uniform(left, right), luck.uniform(bottom, top)
            canvas.shade(path_through([(left, bottom), (x, bottom), (x, y), (left, y)]), luck.uniform(0.1, 0.3))
        elif glint == "curtain":
            canvas.grid((left, bottom, left + (right - left) * 0.3, top), 4, 1, self.nibs.faint)
        if bars:
            columns, rows = max(1, round((right - left) / bars)), max(1, round((top - bottom) / bars / 1.25))
            if bar:
                canvas.grid(box, columns, rows, Nib(bar + nib.width, nib.grey))
            canvas.grid(box, columns, rows, Nib(max(0.005, bar - nib.width), self.tones.frame) if bar else nib)

    def _swing(self, box: Bounds, way: int, nib: Nib) -> None:
        left, bottom, right, top = box
        x, y = (left + right) / 2, (bottom + top) / 2
        ways = (
            [(left, bottom), (right, y), (left, top)],
            [(right, bottom), (left, y), (right, top)],
            [(left, bottom), (x, top), (right, bottom)],
        )
        self.canvas.polyline(ways[way], nib)

    def _reveal(self, luck: Luck, box: Bounds) -> None:
        left, bottom, right, top = box
        if deep := luck.sometimes(0.18, 0.04, 0.16):
            ring = [
                (left, bottom),
                (left, top),
                (right, top),
                (right, top - deep),
                (left + deep, top - deep),
                (left + deep, bottom),
            ]
            self.canvas.shade(path_through(ring), luck.uniform(0.2, 0.7))

    def window(self, luck: Luck, box: Bounds, form: str = "square", is_plain: bool = False) -> None:
        canvas, nib, tones = self.canvas, self.nibs.thin, self.tones
        left, bottom, right, top = box
        width, height, edge = right - left, top - bottom, luck.choice((nib, self.nibs.medium, self.nibs.medium))
        frame, sash = luck.sometimes(0.92, 0.025, 0.08), luck.sometimes(0.65, 0.025, 0.075)
        if form != "square":
            rise = min(width / 2, height * 0.6) * (0.35 if form == "segment" else 1)
            ring = {
                "round": oval(left + width / 2, bottom + height / 2, width / 2, height / 2),
                "raked": np.array([(left, bottom), (right, bottom), (right, top), (left, top - rise)]),
            }.get(
                form,
                np.vstack(
                    [(left, bottom), (right, bottom), oval(left + width / 2, top - rise, width / 2, rise, 0, math.pi)]
                ),
            )
            with canvas.within(path_through(ring) + "h "):
                self.window(luck, inset(box, -frame / 2))
            canvas.polygon(ring, Nib(0.06 + edge.width, edge.grey))
            canvas.polygon(ring, Nib(0.06 - edge.width, tones.frame))
            return
        canvas.rect(*box, edge, tones.frame)
        kind = luck.pick(hung=3, casement=4, fixed=2, toplight=1.5, hopper=0.7)
        kind = "fixed" if is_plain else kind
        columns = max(1, round(width / luck.uniform(0.55, 1.2))) if kind not in ("fixed", "hung") or width > 2.4 else 1
        rows = (
            {"hung": [0.5], "toplight": [luck.uniform(0.65, 0.8)], "hopper": [0.28]}.get(kind, [])
            if height > 0.85
            else []
        )
        bars, bar, upper_only = luck.sometimes(0.42, 0.18, 0.45), luck.sometimes(0.5, 0.02, 0.035), luck.chance(0.3)
        glint, swings = (
            luck.pick(none=12, slashes=2, sheen=1, beyond=1, blind=0.4, curtain=0.4),
            luck.chance(0.3) and kind != "hung",
        )
        swing_nib, tilts = (
            luck.choice((self.nibs.faint, nib.dashed(0.08), self.nibs.faint.dashed(0.12))),
            luck.chance(0.3),
        )
        mullion = luck.sometimes(0.4, 0.01, 0.025) if sash else luck.uniform(0.01, 0.03)
        parts: int | list[float] = columns
        if luck.chance(0.3) and width > 1.6:  # a large pane, with or without small ones beside it
            parts = luck.choice(([], [0.7 / width], [0.55 / width, 1 - 0.55 / width], [0.5]))
            columns = len(parts) + 1
        for k, field in enumerate(fields(inset(box, max(0, frame - mullion)), parts, rows)):
            light = inset(field, mullion * (frame > 0))
            if sash:
                canvas.rect(*light, nib, tones.frame)
            pane = inset(light, sash)
            self._pane(luck, pane, 0 if upper_only and rows and k < columns else bars, bar, glint)
            if upper_only and not rows and not bars and height > 1:
                canvas.grid((pane[0], pane[3] - 0.5, pane[2], pane[3]), 2, 2, nib)
                canvas.line(pane[0], pane[3] - 0.5, pane[2], pane[3] - 0.5, nib)
            if swings:
                self._swing(pane, k % 2 if field[3] - field[1] > 0.7 else 2, swing_nib)
                if tilts:
                    self._swing(pane, 2, swing_nib)
        self._reveal(luck, box)

    def door(self, luck: Luck, box: Bounds, outside: bool) -> None:
        canvas, nib, tones = self.canvas, self.nibs.thin, self.tones
        left, bottom, right, top = box
        frame, stile, width = luck.sometimes(0.8, 0.03, 0.07), luck.uniform(0.07, 0.15), right - left
        canvas.rect(*box, luck.choice(self.nibs[1:3]), tones.frame)
        clear = (left + frame, bottom, right - frame, top - frame)
        if width > 2.2 and outside and luck.chance(0.8):
            self._garage_door(luck, clear)
            return
        kind = luck.pick(
            flush=2 if outside else 5,
            panelled=3,
            half=1 + outside * 2,
            glazed=1 + outside * 2 + 4 * (width > 1.3),
            slit=0.7,
            boards=0.7,
        )
        bars, bar, has_handle = luck.sometimes(0.4, 0.18, 0.4), luck.sometimes(0.5, 0.02, 0.035), luck.chance(0.65)
        columns, rows = luck.randint(1, 2), luck.choice(([0.4], [0.4, 0.8], [0.33, 0.66], [0.2, 0.4, 0.6, 0.8], []))
        swings, raised, lever = luck.random() < (0.22 if outside else 0.45), luck.chance(0.4), luck.chance(0.5)
        leaves = fields(
            clear, max(2, round(width / luck.uniform(0.7, 1.1))) if width > luck.uniform(0.95, 1.3) else 1, 1
        )
        for k, leaf in enumerate(leaves):
            canvas.rect(*leaf, nib, tones.frame if kind == "glazed" else tones.leaf)
            x0, y0, x1, y1 = inset(leaf, stile)
            y0 += stile * 0.7
            waist = y0 + (y1 - y0) * (0.42 if len(rows) < 2 else 0.7)
            if kind in ("panelled", "half"):
                panels = fields(
                    inset((x0, y0, x1, y1 if kind == "panelled" else waist), -0.04),
                    columns,
                    rows if kind == "panelled" else 1,
                )
                for panel in panels:
                    for depth in (0.04, 0.075)[: 1 + raised]:
                        canvas.rect(*inset(panel, depth), nib)
            if kind in ("glazed", "half"):
                self._pane(luck, (x0, y0 if kind == "glazed" else waist + 0.08, x1, y1), bars, bar, "none")
            elif kind == "slit":
                self._pane(luck, (x0 + 0.05, y0 + 0.3 * len(rows), x0 + 0.22, y1 - 0.1), 0, 0, "none")
            elif kind == "boards":
                canvas.grid(leaf, *((7, 1) if raised else (1, 12)), nib)
            x, side = (leaf[0] + 0.07, 1) if k % 2 else (leaf[2] - 0.07, -1)
            if has_handle:
                canvas.rect(x - 0.02, bottom + 0.93, x + 0.02, bottom + (1.1 if lever else 0.98), nib, tones.frame)
                canvas.line(x, bottom + 1, x + side * 0.12 * lever, bottom + 1, self.nibs.medium)
            if swings:
                self._swing(leaf, 1 - k % 2, self.nibs.faint.dashed(0.12))
        self._reveal(luck, box)

    def _garage_door(self, luck: Luck, box: Bounds) -> None:
        canvas, nib, width = self.canvas, luck.choice(self.nibs[1:3]), box[2] - box[0]
        canvas.rect(*box, nib, self.tones.leaf)
        kind, rows, is_lit = luck.pick(slats=2, panels=4, carriage=2), luck.randint(3, 5), luck.chance(0.55)
        columns, margin = max(2, round(width / luck.uniform(0.55, 1.3))), luck.uniform(0.025, 0.09)
        if kind == "carriage":
            columns, rows, margin = 2 * round(width / 2.6), luck.randint(2, 4), luck.uniform(0.05, 0.1)
        if luck.chance(0.7) or kind == "slats":
            canvas.grid(
                box, columns if kind == "carriage" else 1, luck.choice((4, 5, 12, 22)) if kind == "slats" else rows, nib
            )
        tone, boards = luck.choice((None, None, self.tones.glass, self.tones.frame)), luck.choice((1, 6, 10))
        for k, field in enumerate(fields(box, columns, rows) if kind != "slats" else []):
            if is_lit and k >= columns * (rows - 1):
                self._pane(luck, inset(field, margin), 0.3 * (kind == "carriage"), 0.03, "none")
            else:
                canvas.rect(*inset(field, margin), nib, tone)
                canvas.grid(inset(field, margin), boards if kind == "carriage" else 1, 1, nib)

    def cut_opening(self, luck: Luck, box: Bounds, is_door: bool) -> None:
        """Draw a window or a door that a section cuts, over its wall."""
        canvas, nib = self.canvas, luck.choice(self.nibs[1:3])
        left, bottom, right, top = box
        canvas.rect(left - 0.03, bottom, right + 0.03, top, None, WHITE)
        canvas.rect(*box, luck.choice(self.nibs[:3]))
        canvas.segments(left, np.array([bottom, top]), right, np.array([bottom, top]), self.nibs.heavy)
        half = min(luck.uniform(0.03, 0.07), (right - left) / 2)
        x, fill = luck.uniform(left + half, right - half), luck.choice((WHITE, WHITE, 0, 0.5))
        thick = 0.022 if is_door else luck.sometimes(0.7, 0.008, 0.018)
        canvas.rect(x - thick, bottom, x + thick, top, nib, fill if is_door else WHITE)
        rails = [top - 0.06] if is_door else [bottom, top - 0.06, *[(bottom + top) / 2] * luck.chance(0.4)]
        for y in rails:
            canvas.rect(x - half, y, x + half, y + 0.06, nib, fill)
        if not is_door and luck.chance(0.5):
            canvas.rect(left - 0.05, bottom - 0.04, right + 0.04, bottom, nib, fill)
