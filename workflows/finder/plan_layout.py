"""One storey of a design, varied for painting: other wall thicknesses, closets, and more kinds of opening."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from ifc2sheets.arrays import Floats, Shape
from ifc2sheets.gni.generate import Design, DesignOpening, DesignWall

from .luck import Luck

CUT_HEIGHT = 1.2
WELD = 0.004  # metres by which shapes are grown, so that those that touch unite


class PlanGap(NamedTuple):
    """A gap in a wall. It starts at a corner on the inner face, and the wall lies to the right of its direction."""

    kind: str  # "window", "passage", or a door's operation
    corner: Floats
    along: Floats
    width: float
    depth: float
    outer: bool

    def ring(self, beyond: float = 0.0, beside: float = 0.0) -> Floats:
        """Return its corners, grown across the wall and along it."""
        left, right, far = -beside, self.width + beside, self.depth + beyond
        axes = np.array([self.along, (self.along[1], -self.along[0])])
        ring: Floats = self.corner + np.array([(left, -beyond), (right, -beyond), (right, far), (left, far)]) @ axes
        return ring


class Storey2D(NamedTuple):
    """What a plan cuts."""

    body: Shape  # all within the outer faces
    walls: Shape  # without gaps
    outer_depth: float
    rooms: list[Shape]
    gaps: list[PlanGap]


def grown(shape: Shape, distance: float) -> Shape:
    return shapely.buffer(shape, distance, join_style="mitre")


def cut_walls_of(design: Design, storey: str) -> list[DesignWall]:
    return [
        wall
        for wall in design.walls
        if wall.storey == storey and wall.base < CUT_HEIGHT < wall.base + wall.height and not wall.stands_on
    ]


def lay_out(design: Design, storey: str, luck: Luck) -> Storey2D:
    """Return a storey that has outer walls."""
    walls = cut_walls_of(design, storey)
    depths = [design.build_ups[wall.build_up].thickness for wall in walls]
    shapes = [
        shapely.Polygon(wall.outline)
        if wall.outline
        else shapely.LineString([wall.start, wall.end]).buffer(depth / 2, cap_style="flat")
        for wall, depth in zip(walls, depths, strict=True)
    ]
    rooms = [shapely.Polygon(room.outline) for room in design.rooms if room.storey == storey]
    solid = shapely.union_all(grown(shapes, WELD))
    body = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(solid))))
    for yard in shapely.get_parts(body - solid):
        if yard.area > 12 and not shapely.intersects(yard, shapely.point_on_surface(rooms)).any():
            body -= yard
    usual = max(depth for wall, depth in zip(walls, depths, strict=True) if wall.external)
    outward = luck.choice((luck.uniform(0.12, 0.22), luck.uniform(0.15, 0.32), luck.uniform(0.25, 0.55))) - usual
    swell = luck.choice((0, 0, luck.uniform(-0.015, 0.04)))
    shell = grown(body, outward + swell)
    solid = (grown(solid, swell) | (shell - grown(body, -0.05))) & shell
    opener = _Opener(luck, solid)
    for wall, depth in zip(walls, depths, strict=True):
        openings = [each for each in design.openings if each.host == wall.key]
        opener.open(wall, depth / 2 + swell + WELD, outward * wall.external, openings)
    for room in rooms:
        if room.area > 7 and luck.chance(0.35):
            opener.add_closet(grown(room, -swell))
    return Storey2D(shell, opener.solid, usual + outward + 2 * swell, rooms, opener.gaps)


class _Opener:
    """Puts gaps where a wall has room for them."""

    def __init__(self, luck: Luck, solid: Shape) -> None:
        self.luck, self.solid = luck, solid
        self.gaps: list[PlanGap] = []
        self._taken: list[Shape] = []
        self.ganging, self.post = luck.choice((0, 0.2, 0.6)), luck.size(0.08, 0.3)
        self.window_scale = luck.size(0.55, 1.3)

    def _add(self, gaps: list[PlanGap]) -> bool:
        """Add a row of gaps, if the wall is solid there and free on both sides."""
        whole = gaps[0]._replace(width=math.dist(gaps[0].corner, gaps[-1].corner) + gaps[-1].width)
        if whole.width < 0.35 or whole.depth < 0.05:
            return False
        wide, core = shapely.Polygon(whole.ring(0.1, 0.02)), shapely.Polygon(whole.ring(-0.02, 0.02))
        shapely.prepare(self.solid)
        beside = shapely.multilinestrings(whole.ring(0.06, 0.02).reshape(2, 2, 2))
        if (
            shapely.intersects(wide, self._taken).any()
            or self.solid.intersects(beside)
            or not self.solid.contains(core)
        ):
            return False
        self._taken.append(wide)
        self.gaps += gaps
        return True

    def open(self, wall: DesignWall, half: float, outward: float, openings: list[DesignOpening]) -> None:
        luck, start, length = self.luck, np.array(wall.start), math.dist(wall.start, wall.end)
        along = (np.array(wall.end) - start) / length
        face = start + np.array([-along[1], along[0]]) * half

        def row(middle: float, units: list[tuple[str, float]]) -> bool:
            at, gaps = middle - (sum(width + self.post for _, width in units) - self.post) / 2, []
            for kind, width in units:
                gaps.append(PlanGap(kind, face + along * at, along, width, 2 * half + outward, wall.external))
                at += width + self.post
            return self._add(gaps)

        for gap in wall.gaps:
            middle, count = float((gap.at - start) @ along), math.ceil(gap.size[0] / luck.uniform(0.8, 1.6))
            units = [("window", gap.size[0] / count - self.post)] * count
            row(middle, units if gap.panels else [("passage", gap.size[0] - 0.15)])
        for opening in sorted(openings, key=lambda each: each.category):
            middle, width = float((opening.at - start) @ along), opening.size[0]
            if opening.category == "door":
                if not row(middle, self._door(width, wall.external)):
                    row(middle, [("swing" if width < 1.2 else "pair", min(width - 0.1, 1.8))])
            elif luck.chance(0.85):
                unit = ("window", max(0.4, width * self.window_scale * luck.choice((1, 1, 0.6, 1.6))))
                count = luck.choice((2, 2, 3, 4, 6)) if luck.chance(self.ganging) else 1
                next(
                    (
                        k
                        for k in range(count, 0, -1)
                        if row(middle, [("window", min(unit[1], 1.3))] * k if k > 1 else [unit])
                    ),
                    None,
                )
        if wall.external and luck.chance(0.15):
            row(luck.uniform(0, length), self._door(luck.choice((0.9, 1.6, 2.6)), True))
        elif not wall.external and luck.chance(0.15):
            kind = luck.pick(passage=4, window=1, sliding=1, folding=1, pair=2)
            row(luck.uniform(0, length), [(kind, luck.uniform(0.9, 1.8))])

    def _door(self, width: float, outer: bool) -> list[tuple[str, float]]:
        luck = self.luck
        if width > 2.2:
            return [(luck.pick(overhead=2, sliding=1) if outer else "sliding", width * luck.choice((1, 1, 1.8)))]
        if width > 1.25:
            return [(luck.pick(pair=3, sliding=2, folding=0.5), min(width, 1.9))]
        if outer:
            light = ("window", luck.uniform(0.3, 0.6))
            return luck.choice(([("swing", width)],) * 4 + ([light, ("swing", width), light], [("pair", 1.6)]))
        kind = luck.pick(swing=78, pair=6, pocket=5, folding=3, barn=2, passage=6)
        return [(kind, luck.uniform(1.1, 1.6) if kind == "pair" else width * luck.uniform(0.7, 1.05))]

    def add_closet(self, room: Shape) -> None:
        """Build a closet into a corner of a room, unless an opening is in the way."""
        luck = self.luck
        if room.geom_type != "Polygon":
            return
        ring = shapely.get_coordinates(shapely.orient_polygons(room).exterior)
        start, end = ring[(k := luck.randrange(len(ring) - 1)) : k + 2]
        if (side := math.dist(start, end)) < 1.2:
            return
        along, length, thick = (end - start) / side, min(side, luck.uniform(1.1, 3.2)), luck.uniform(0.09, 0.13)
        depth = luck.uniform(0.6, 0.95)
        closet = PlanGap("", start + np.array([-along[1], along[0]]) * depth, along, length, depth, False)
        outline = shapely.Polygon(closet.ring(0.02, 0.02))
        if shapely.intersects(grown(outline, 0.15), self._taken).any() or not grown(room, 0.05).contains(outline):
            return
        inside = closet._replace(
            width=length - thick * (length < side),
            depth=depth - thick,
            corner=closet.corner + np.array([along[1], -along[0]]) * thick,
        )
        self.solid |= outline - shapely.Polygon(inside.ring())
        width = min(length - 0.35, luck.uniform(0.6, 2.2))
        kind = (
            luck.pick(swing=3, folding=1) if width < 0.95 else luck.pick(pair=2 * (width < 1.8), sliding=1, folding=1)
        )
        corner = closet.corner + along * (inside.width - width) / 2 + np.array([-along[1], along[0]]) * 0.02
        self._add([PlanGap(kind, corner, along, width, thick + 0.02, False)])
        self._taken.append(outline)
