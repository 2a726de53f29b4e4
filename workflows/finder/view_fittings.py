"""What else elevations and sections show: boxes on walls that are no openings, and things that stand in front."""

import math

import numpy as np

from .canvas import Bounds, GreyCanvas, Nib, oval
from .joinery import fields, inset
from .lettering import Letterer
from .luck import Luck


def look_alike(luck: Luck, outside: bool) -> tuple[str, float, float, float]:
    """Return the kind, the width, the foot and the height of something that hangs on a wall or stands against it."""
    sizes = {
        "louvre": (luck.size(0.25, 1.1), luck.uniform(0.1, 2.2), luck.size(0.2, 0.8)),
        "box": (luck.size(0.15, 0.5), luck.uniform(0.2, 2), luck.size(0.15, 0.6)),
        "fan": (0.85, 0, luck.uniform(0.6, 0.9)),
        "sign": (luck.size(0.6, 2.5), luck.uniform(1.2, 2.3), luck.size(0.25, 0.7)),
        "pilaster": (luck.size(0.08, 0.5), 0, 2.5),
        "cabinets": (luck.size(0.6, 3), 0, 0.9),
        "cupboards": (luck.size(0.6, 3), 1.4, luck.uniform(0.6, 0.95)),
        "shelves": (luck.size(0.6, 2), 0, luck.uniform(0.9, 2.2)),
        "fridge": (luck.uniform(0.6, 0.9), 0, 1.8),
        "hearth": (luck.uniform(1, 1.6), 0, luck.uniform(0.9, 1.3)),
    }
    kind = luck.choice(list(sizes)[:5] if outside else [*list(sizes)[4:], "cabinets", "cupboards"])
    return kind, *sizes[kind]


def draw_look_alike(letterer: Letterer, kind: str, box: Bounds, tone: float) -> None:
    canvas, luck, nib = letterer.canvas, letterer.luck, letterer.nibs.thin
    left, bottom, right, top = box
    x, y = (left + right) / 2, (bottom + top) / 2
    canvas.rect(*box, nib, tone)
    if kind == "louvre":
        canvas.rect(*inset(box, 0.04), nib)
        canvas.grid(inset(box, 0.04), 1, int((top - bottom) / luck.uniform(0.05, 0.09)), nib)
    elif kind == "fan":
        canvas.circle(x, y, 0.25, nib)
    elif kind == "sign":
        letterer.write(x, y, letterer.words())
    elif kind in ("cabinets", "cupboards"):
        is_low, margin = kind == "cabinets", luck.sometimes(0.6, 0.04, 0.07)
        for front in fields(
            (left, bottom + 0.1 * is_low, right, top),
            max(1, round((right - left) / luck.uniform(0.4, 0.6))),
            [0.78] * is_low,
        ):
            canvas.rect(*front, nib)
            canvas.rect(*inset(front, margin), nib)
            canvas.line(front[0] + 0.04, front[1] + 0.05, front[0] + 0.04, front[1] + 0.15, letterer.nibs.medium)
        canvas.rect(left - 0.02, top, right + 0.02, top + 0.04, nib, tone)
    elif kind == "shelves":
        canvas.grid(box, luck.randint(1, 3), int((top - bottom) / 0.33), nib)
    elif kind == "fridge":
        canvas.grid(box, 1, 2, nib)
        canvas.rect(left + 0.05, y + 0.1, left + 0.08, y + 0.5, nib)
    elif kind == "hearth":
        canvas.rect(left + 0.25, bottom + 0.1, right - 0.25, top - 0.35, nib, luck.random())
        canvas.rect(left - 0.1, top, right + 0.1, top + 0.07, nib, tone)


def foreground(canvas: GreyCanvas, luck: Luck, nib: Nib, tone: float) -> None:
    """Draw something that stands on y = 0 and hides little: a railing, a post, a plant, a person or a chair."""
    kind = luck.pick(railing=3, post=2, pergola=1.5, tree=2, bush=2, person=1.5, chair=1.5)
    if kind == "railing":
        length, height = luck.size(1.5, 6), luck.uniform(0.9, 1.1)
        canvas.grid((0, 0.1, length, height), *luck.choice(((int(length / 0.11), 1), (1, 6), (1, 1))), nib)
        for x in np.linspace(0, length, 2 + int(length / 1.5)).tolist():
            canvas.rect(x - 0.04, 0, x + 0.04, height, nib, tone)
        canvas.rect(0, height - 0.05, length, height, nib, tone)
        canvas.rect(0, 0.08, length, 0.12, nib, tone)
    elif kind == "post":
        canvas.rect(0, 0, luck.size(0.07, 0.22), 2.7, nib, tone)
    elif kind == "pergola":
        length, height, thick = luck.size(1.5, 6), luck.uniform(2.1, 2.7), luck.size(0.1, 0.3)
        for x in np.linspace(0, length, 2 + int(length / 2.5)).tolist():
            canvas.rect(x - thick / 2, 0, x + thick / 2, height, nib, tone)
        for beam in (
            (-0.2, height, length + 0.2, height + thick),
            (-0.4, height + thick, length + 0.4, height + 2 * thick),
        ):
            canvas.rect(*beam, nib, tone)
        canvas.grid(beam, luck.choice((1, int(length / 0.3))), 1, nib)
    elif kind in ("tree", "bush"):
        radius, angles = luck.size(0.9, 2) if kind == "tree" else luck.size(0.3, 0.6), np.linspace(0, math.tau, 50)
        reach, y = radius * np.array([luck.uniform(0.75, 1) for _ in angles]), radius * 0.8 + 1.6 * (kind == "tree")
        xs, ys = reach * np.cos(angles), y + reach * np.sin(angles)
        canvas.polygon(np.stack([xs, ys], 1), nib, tone if kind == "bush" else None)
        canvas.segments(0, y - radius * 0.8, xs[:25:3], ys[:25:3], nib)
        canvas.rect(-0.06, 0, 0.06, y - radius * 0.8, nib, tone)
    elif kind == "person":
        fill = luck.choice((tone, luck.random()))
        canvas.polygon([(-0.15, 0), (-0.22, 1.4), (0, 1.52), (0.22, 1.4), (0.15, 0), (0, 0.8)], nib, fill)
        canvas.polygon(oval(0, 1.63, 0.09, 0.12), nib, fill)
    else:
        canvas.polygon(
            [(0, 0), (0.1, 0.35), (-0.1, 0.95), (0, 0.95), (0.2, 0.45), (0.7, 0.45), (0.7, 0), (0.6, 0.35), (0.2, 0.3)],
            nib,
            tone,
        )
