"""What else stands on plans: furniture, fixtures, stairs and gardens. Much of it looks like a wall or an opening."""

import math
from itertools import pairwise

import numpy as np
import shapely

from ifc2sheets.gni.generate import DesignStair

from .canvas import WHITE, GreyCanvas, Nib, oval, path_of
from .luck import Luck


def _rounded(
    canvas: GreyCanvas, x0: float, y0: float, x1: float, y1: float, radius: float, nib: Nib, fill: float | None
) -> None:
    cut = min(radius, abs(x1 - x0) / 2, abs(y1 - y0) / 2)
    if cut > 0.1:
        canvas.draw(
            path_of(shapely.box(x0 + cut * 0.99, y0 + cut * 0.99, x1 - cut * 0.99, y1 - cut * 0.99).buffer(cut, 4)),
            nib,
            fill,
        )
    else:
        ring = [(x0 + cut, y0), (x1 - cut, y0), (x1, y0 + cut), (x1, y1 - cut), (x1 - cut, y1), (x0 + cut, y1)]
        canvas.polygon([*ring, (x0, y1 - cut), (x0, y0 + cut)], nib, fill)


def plan_furniture(
    canvas: GreyCanvas, luck: Luck, nib: Nib, fill: float | None, shape: str, width: float, depth: float
) -> None:
    """Draw a piece whose back runs along y = 0, centred on x = 0."""
    half, round_by = width / 2, luck.sometimes(0.5, 0.02, 0.09)

    def box(x0: float, y0: float, x1: float, y1: float, radius: float = 0.0) -> None:
        _rounded(canvas, x0, y0, x1, y1, radius, nib, fill)

    if "table" in shape or "desk" in shape:
        for x in np.arange(-half + 0.15, half - 0.4, 0.62).tolist():
            for y, back in ((0.05, 0.05), (depth - 0.5, depth - 0.1))["desk" in shape :]:
                box(x, y, x + 0.45, y + 0.45, round_by * 2)
                box(x, back, x + 0.45, back + 0.05)
        box(-half, 0.4 * ("desk" not in shape), half, depth - 0.4, luck.sometimes(0.25, 0.2, 1))
    elif shape in ("sofa", "armchair"):
        box(-half, 0, half, depth, round_by)
        seats = np.linspace(-half + 0.17, half - 0.17, max(2, round(width / 0.7) + 1)).tolist()
        for left, right in pairwise(seats):
            box(left, 0.2, right, depth, round_by)
    elif "bed" in shape:
        half -= 0.45 * (width > 2)
        box(-half, 0.03, half, depth, round_by)
        for x in (-half + 0.1, half - 0.7):
            box(x, 0.12, x + 0.6, 0.48, round_by)
        canvas.polyline([(-half, 0.65), (half - 0.4, 0.65), (half, 1.1)], nib)
        for x in (-width / 2, half + 0.03) if width > 2 else ():
            box(x, 0.03, x + 0.42, 0.43)
    elif shape in ("toilet", "cubicle"):
        canvas.polygon(oval(0, 0.43, 0.18, 0.26), nib, fill)
        box(-0.23, 0.02, 0.23, 0.2, round_by)
    elif shape in ("bath", "basin"):
        box(-half, 0, half, depth)
        box(-half + 0.07, 0.07, half - 0.07, depth - 0.07, luck.uniform(0.08, 0.3))
        canvas.circle(0.25 - half, depth / 2, 0.03, nib)
    elif shape == "kitchen":
        box(-half, 0, half, depth)
        canvas.line(-half, 0.33, half, 0.33, luck.choice((nib, nib.dashed(0.08), nib.dashed(0.08))))
        canvas.grid((-half, 0, half, depth), luck.choice((1, max(1, round(width / 0.6)))), 1, nib)
        for x in (0.2 - half, 0.6 - half):
            box(x, 0.1, x + 0.36, 0.5, 0.05)
        for x, y in np.ndindex(2, 2):
            canvas.circle(half - 0.3 - x * 0.3, 0.17 + y * 0.27, 0.09, nib)
    elif shape == "car":
        box(-half, 0, half, depth, 0.45)
        for low, high in ((0.12, 0.24), (0.26, 0.56), (0.58, 0.74)):
            box(-half + 0.2, depth * low, half - 0.2, depth * high, 0.15)
    elif shape == "boiler":
        canvas.circle(0, depth / 2, half, nib, fill)
    else:
        box(-half, 0, half, depth)
        inside = luck.pick(none=3, cross=2, slash=1, lining=2, front=2, rail=2, drum=shape in ("washer", "shower"))
        if inside in ("cross", "slash"):
            canvas.line(-half, 0, half, depth, nib)
        if inside == "cross":
            canvas.line(-half, depth, half, 0, nib)
        elif inside == "lining":
            box(-half + 0.04, 0.04, half - 0.04, depth - 0.04)
        elif inside == "front":
            box(-half, depth - 0.04, half, depth)
        elif inside == "rail":
            canvas.line(-half, depth / 2, half, depth / 2, luck.choice((nib, nib.dashed(0.1))))
            hooks = np.arange(0.1 - half, half - 0.1, luck.size(0.07, 0.3))
            canvas.segments(hooks, 0.08, hooks + luck.uniform(-0.08, 0.08), depth - 0.08, nib)
        elif inside == "drum":
            canvas.circle(0, depth / 2, luck.size(0.04, 0.24), nib)


def plan_stair(canvas: GreyCanvas, luck: Luck, nib: Nib, stair: DesignStair) -> None:
    """Draw treads, and a line of travel."""
    nosing = luck.sometimes(0.3, 0.02, 0.04)
    for number, flight in enumerate(stair.flights):
        pen, corners = nib.dashed(0.1) if number and luck.chance(0.3) else nib, np.array(flight.outline)
        canvas.polygon(corners, pen, WHITE)
        if flight.steps > 1:
            shares = np.arange(1, flight.steps)[:, None] / flight.steps
            for shift in {0, nosing / 0.27 / flight.steps}:
                left, right = (corners[a] + (corners[b] - corners[a]) * (shares + shift) for a, b in ((0, 3), (1, 2)))
                canvas.segments(left[:, 0], left[:, 1], right[:, 0], right[:, 1], pen)
            canvas.polyline(np.array([corners[:2].mean(0), corners[2:].mean(0)]), nib)
            if luck.chance(0.4):
                canvas.polyline(np.array([left[len(left) // 3], right[len(right) * 2 // 3]]), nib)


def plan_tree(canvas: GreyCanvas, luck: Luck, nib: Nib, x: float, y: float) -> None:
    radius, angles = luck.size(0.3, 2), np.linspace(0, math.tau, luck.randint(12, 60))
    reach = radius * np.array([luck.uniform(0.8, 1) for _ in angles])
    xs, ys = x + reach * np.cos(angles), y + reach * np.sin(angles)
    canvas.polygon(np.stack([xs, ys], 1), nib, luck.choice((None, luck.uniform(0.6, 1))))
    if luck.chance(0.4):
        canvas.segments(x, y, xs, ys, nib)
