"""Windows and doors as plans show them. Each fills a gap from (0, 0) to (width, depth); the outside is above."""

import math

import numpy as np

from .canvas import WHITE, GreyCanvas, Nib, Nibs, oval
from .luck import Luck


def plan_window(canvas: GreyCanvas, luck: Luck, nibs: Nibs, width: float, depth: float) -> None:
    """Draw a window. One seed gives one family, whatever the size."""
    nib, face = luck.choice((*nibs[1:3], *nibs[1:3], nibs.faint)), luck.choice((*nibs[:3], nibs.thin))
    thick = min(depth, luck.choice((luck.uniform(0.04, 0.1), luck.uniform(0.06, 0.16), depth)))
    low = (depth - thick) * luck.choice((0.5, 0.5, 1, luck.random(), luck.uniform(0.5, 1)))
    high, middle = low + thick, low + thick * luck.choice((0.5, 0.5, luck.uniform(0.3, 0.8)))
    canvas.rect(0, 0, width, depth, None, luck.choice((WHITE, WHITE, WHITE, None, 1 - luck.sometimes(0.5, 0.05, 0.25))))
    faces = luck.pick(both=72, outer=10, inner=8, none=10)
    for y in {"both": (0, depth), "outer": (depth,), "inner": (0,), "none": ()}[faces]:
        canvas.line(0, y, width, y, face)
    for y, side, odds in ((depth, 1, 0.35), (0, -1, 0.18)):  # sills
        if reach := luck.sometimes(odds, 0.025, 0.09):
            ears = luck.sometimes(0.7, 0.02, 0.1)
            canvas.rect(-ears, y, width + ears, y + side * reach, face, WHITE)
    if luck.chance(0.6):
        canvas.rect(0, low, width, high, nib, luck.choice((WHITE, WHITE, WHITE, luck.uniform(0.55, 0.95))))
    jamb, jamb_fill = luck.sometimes(0.72, 0.025, 0.09), luck.choice((WHITE, WHITE, WHITE, 0, luck.random()))
    sashes = max(1, round(width / luck.choice((9, 9, luck.uniform(0.5, 1.2)))))
    glass, gap = luck.pick(one=3, two=4, three=1, bold=1.5, sliding=1.2), min(thick / 3, luck.uniform(0.008, 0.03))
    if glass == "sliding":
        canvas.rect(jamb, middle, width / 2 + 0.04, middle + gap * 1.6, nib, WHITE)
        canvas.rect(width / 2 - 0.04, middle - gap * 1.6, width - jamb, middle, nib, WHITE)
    else:
        bold = Nib(luck.uniform(0.02, 0.045), luck.sometimes(0.4, 0.2, 0.6))
        for offset in {"two": (-gap, gap), "three": (-gap * 1.4, 0, gap * 1.4)}.get(glass, (0,)):
            canvas.line(jamb, middle + offset, width - jamb, middle + offset, bold if glass == "bold" else nib)
    stile, frame_nib = luck.sometimes(0.3, 0.03, 0.06), luck.choice((nib, nib, nibs.medium, nibs.heavy))
    for x, side in ((0, 1), (width, -1)) if jamb else ():
        canvas.rect(x, middle - 0.025, x + side * (jamb + stile), middle + 0.025, nib, jamb_fill)
        canvas.rect(x, low, x + side * jamb, high, frame_nib, jamb_fill)
    for k in range(1, sashes if glass != "sliding" else 0):
        x, half = width * k / sashes, min(thick / 2, 0.045)
        canvas.rect(x - jamb * 0.45, middle - half, x + jamb * 0.45, middle + half, nib, jamb_fill)
    if luck.chance(0.25):
        _casings(canvas, luck, nib, width, depth)
    if luck.chance(0.07) and width / sashes < 1.1:  # casements, drawn ajar
        angle, arc = luck.uniform(0.3, 0.8), luck.choice((nibs.faint, nibs.faint.dashed(0.06)))
        for k in range(sashes):
            with canvas.at(width * (k + k % 2) / sashes, high, 0, 1 - 2 * (k % 2)):
                canvas.polyline(np.vstack([oval(0, 0, width / sashes, width / sashes, 0, angle), (0, 0)]), arc)


def _casings(canvas: GreyCanvas, luck: Luck, nib: Nib, width: float, depth: float) -> None:
    wide, fill = luck.uniform(0.05, 0.12), luck.choice((WHITE, WHITE, 0))
    for x, outward in ((0, -1), (width, 1)):
        canvas.rect(x, 0, x + outward * wide, -0.022, nib, fill)
        canvas.rect(x, depth, x + outward * wide, depth + 0.022, nib, fill)


def plan_door(canvas: GreyCanvas, luck: Luck, nibs: Nibs, width: float, depth: float, kind: str, outer: bool) -> None:
    """Draw a door that is hinged at x = 0 and opens downward."""
    nib, arc = luck.choice((*nibs[:3], nibs.thin)), luck.choice((nibs.faint, nibs.thin))
    # A door that cannot be seen would teach that every gap is one.
    nib, arc = Nib(max(nib.width, 0.006), min(nib.grey, 0.25)), Nib(max(arc.width, 0.0045), min(arc.grey, 0.4))
    angle = math.radians(luck.choice((90, 90, 90, 90, 90, 45, 30, luck.uniform(15, 90))))
    thick, fill = luck.sometimes(0.75, 0.03, 0.055), luck.choice((WHITE, WHITE, WHITE, 0, luck.random()))
    swing, jamb = luck.pick(arc=78, dashed=14, chord=5, none=3), luck.sometimes(0.6, 0.02, 0.06)
    is_also_shut, sill = luck.random() < (0.25 if outer else 0.08), luck.random() < (0.7 if outer else 0.2)
    leaf_nib = nib if thick else luck.choice((nib, nibs.medium, nibs.heavy))
    if sill and (kind != "passage" or is_also_shut):
        canvas.rect(0, 0, width, depth + outer * luck.sometimes(0.5, 0.02, 0.08), arc, luck.choice((None, WHITE)))
    elif luck.random() < (0.35 if kind == "passage" else 0.08):
        canvas.rect(0, 0, width, depth, arc.dashed(0.08))
    frame = luck.choice((depth, depth, min(depth, 0.08)))
    for x in (0, width - jamb) if jamb else ():
        canvas.rect(x, 0, x + jamb, frame, nib, fill)
    if luck.chance(0.3):
        _casings(canvas, luck, nib, width, depth)
    clear, middle = width - 2 * jamb, depth * luck.choice((0.5, 0.5, luck.uniform(0.2, 0.8)))

    hung_at = luck.choice((0, 0, 0, -0.03, min(0.05, depth / 2), middle))

    def leaf(x: float, y: float, turn: float, length: float) -> None:
        with canvas.at(x, y, -turn):
            canvas.rect(0, 0, length, thick, leaf_nib, fill)

    if kind in ("swing", "pair", "folding"):
        halves = kind == "pair" or (kind == "folding" and width > 1)
        reach = clear / (1 + halves)
        for x, side in ((jamb, 1), (width - jamb, -1))[: 1 + halves]:
            with canvas.at(x, middle if kind == "folding" else hung_at, 0, side):
                if kind == "folding":
                    fold = min(1.1, max(0.45, angle * 0.6))
                    leaf(0, 0, fold, reach / 2)
                    leaf(reach / 2 * math.cos(fold), -reach / 2 * math.sin(fold), -fold, reach / 2)
                    continue
                points = oval(0, 0, reach, reach, 0, -angle)
                if swing != "none":
                    canvas.polyline(
                        points[[0, -1]] if swing == "chord" else points, arc.dashed(0.07) if swing == "dashed" else arc
                    )
                if is_also_shut:
                    canvas.rect(0, 0, reach, 0.045, luck.choice((arc, nib)), WHITE)
                with canvas.at(0, 0, -angle):
                    canvas.rect(0, 0, reach, thick * (not is_also_shut), arc if is_also_shut else leaf_nib, fill)
        return
    if kind == "passage":
        return
    thick = max(thick, 0.03)
    if kind == "sliding":
        count = 2 if width < 2.6 else luck.randint(2, 4)
        for k in range(count):
            leaf(jamb + clear * k / count - 0.04 * (k > 0), middle - k % 2 * thick, 0, clear / count + 0.04)
    elif kind == "pocket":
        leaf(-clear * luck.uniform(0.3, 0.8), depth / 2 - thick / 2, 0, clear)
    elif kind == "barn":
        leaf(-clear * luck.uniform(0.1, 0.7), -0.02 - thick, 0, clear + 0.1)
    else:
        y, panels = luck.choice((0, -thick, middle)), luck.choice((1, 1, 1, 4, 6))
        for k in range(panels):
            leaf(width * k / panels, y, 0, width / panels)
        if luck.chance(0.6):
            canvas.rect(0, 0, width, -luck.uniform(0.6, 2.4), arc.dashed(luck.size(0.08, 0.25)))
    if kind != "overhead" and luck.chance(0.35):
        canvas.polyline([(width * 0.7, -0.15), (width * 0.3, -0.15), (width * 0.3 + 0.1, -0.2)], arc)
