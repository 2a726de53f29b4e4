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
    pieces: list[Shape]  # each inner wall by itself
    outer_depth: float
    rooms: list[Shape]
    gaps: list[PlanGap]


def grown(shape: Shape, distance: float) -> Shape:
    return shapely.buffer(shape, distance, join_style="mitre")


def side_of(room: Shape, luck: Luck) -> tuple[Floats, Floats, float]:
    """Return the start, the direction and the length of one of a room's sides. The room lies to its left."""
    ring = shapely.get_coordinates(shapely.orient_polygons(room).exterior)
    start, end = ring[(k := luck.randrange(len(ring) - 1)) : k + 2]
    length = max(math.dist(start, end), WELD)
    return start, (end - start) / length, length


def left_of(along: Floats) -> Floats:
    return np.array([-along[1], along[0]])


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
    solid = grown(shapely.union_all(grown(shapes, WELD)), -WELD).simplify(3 * WELD)
    body = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(solid))))
    for yard in shapely.get_parts(body - solid):
        if yard.area > 12 and not shapely.intersects(yard, shapely.point_on_surface(rooms)).any():
            body -= yard
    usual = max(depth for wall, depth in zip(walls, depths, strict=True) if wall.external)
    outward = luck.choice((luck.uniform(0.12, 0.22), luck.uniform(0.15, 0.32), luck.uniform(0.25, 0.55))) - usual
    swell = luck.choice((0, 0, luck.uniform(-0.015, 0.04)))
    shell = grown(body, outward + swell)
    solid = (grown(solid, swell) | (shell - grown(body, -0.05))) & shell
    opener, closets = _Opener(luck, solid), luck.choice((0, 0.4, 0.8))
    for wall, depth in zip(walls, depths, strict=True):
        openings = [each for each in design.openings if each.host == wall.key]
        opener.open(wall, depth / 2 + swell, outward * wall.external, openings)
    for room in rooms:
        if room.area > 7 and luck.chance(closets) and (inside := grown(room, -swell)).geom_type == "Polygon":
            add = opener.add_closet if luck.chance(0.8) else opener.add_corner_closet
            any(add(*side_of(inside, luck), inside) for _ in range(3))
    pieces = [
        shape.buffer(swell, join_style="mitre") for shape, wall in zip(shapes, walls, strict=True) if not wall.external
    ]
    return Storey2D(shell, opener.solid, pieces, usual + outward + 2 * swell, rooms, opener.gaps)


class _Opener:
    """Puts gaps where a wall has room for them."""

    def __init__(self, luck: Luck, solid: Shape) -> None:
        self.luck, self.solid = luck, solid
        self.gaps: list[PlanGap] = []
        self._taken: list[Shape] = []
        self.ganging, self.post = luck.choice((0, 0.2, 0.6)), luck.size(0.06, 0.3)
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
        face = start + left_of(along) * half

        def row(middle: float, units: list[tuple[str, float]]) -> bool:
            at, gaps = middle - (sum(width + self.post for _, width in units) - self.post) / 2, []
            for kind, width in units:
                gaps.append(PlanGap(kind, face + along * at, along, width, 2 * half + outward, wall.external))
                at += width + self.post
            return self._add(gaps)

        if wall.external and length > 3.5 and luck.chance(0.08):
            garage = [("overhead", min(length - 1, luck.choice((2.5, 2.75, 4.9))))]
            band = [("window", luck.uniform(0.6, 1.3))] * int(min(length - 1, 8) / 1.4)
            row(length / 2, luck.choice((garage, band)))
        for gap in wall.gaps:
            middle, count = float((gap.at - start) @ along), math.ceil(gap.size[0] / luck.uniform(0.8, 1.6))
            units = [("window", gap.size[0] / count - self.post)] * count
            row(middle, units if gap.panels else [("passage", gap.size[0] - 0.15)])
        for opening in sorted(openings, key=lambda each: each.category):
            middle, width = float((opening.at - start) @ along), opening.size[0]
            if opening.category == "door":
                middle += self._toward_corner(face + along * middle + left_of(along) * 0.1, along, width)
                if not row(middle, self._door(width, wall.external)):
                    row(middle, [("swing" if width < 1.2 else "pair", min(width - 0.1, 1.8))])
            elif luck.chance(0.85):
                unit = ("window", max(0.4, width * self.window_scale * luck.choice((1, 1, 1, 0.6, 0.6, 1.6, 2.4))))
                count = luck.choice((2, 2, 3, 4, 6)) if luck.chance(self.ganging) else 1
                for k in range(count, 0, -1):
                    if row(middle, [("window", min(unit[1], 1.3))] * k if k > 1 else [unit]):
                        break
        if wall.external and luck.chance(0.2):
            row(luck.uniform(0, length), self._door(luck.choice((0.9, 0.9, 1.6, 2.6)), True))
        elif wall.external and luck.chance(0.2):
            row(luck.uniform(0, length), [("window", luck.size(0.4, 2.5))])
        elif not wall.external and luck.chance(0.4):
            kind = luck.pick(passage=8, window=1, sliding=1, folding=1, pair=2)
            row(luck.uniform(0, length), [(kind, luck.size(0.7, 2.4 if kind == "passage" else 1.8))])

    def _toward_corner(self, point: Floats, along: Floats, width: float) -> float:
        """Now and then, return how far a door must move to stand hard against the next wall."""
        if self.luck.chance(0.4):
            way = self.luck.sign()
            hit = shapely.LineString([point, point + along * way * (width / 2 + 0.7)]) & self.solid
            if not hit.is_empty:
                return way * float(hit.distance(shapely.Point(point)) - width / 2 - 0.03)
        return 0.0

    def _door(self, width: float, outer: bool) -> list[tuple[str, float]]:
        luck = self.luck
        if width > 2.2:
            return [(luck.pick(overhead=2, sliding=1) if outer else "sliding", width * luck.choice((1, 1, 1.8)))]
        if width > 1.25:
            return [(luck.pick(pair=3, sliding=2, folding=0.5), min(width, 1.9))]
        if outer:
            light = ("window", luck.uniform(0.3, 0.6))
            door = ("swing", width)
            return luck.choice(([door], [door], [door], [light, door, light], [door, ("window", 0.9)], [("pair", 1.6)]))
        kind = luck.pick(swing=72, pair=7, pocket=4, folding=3, barn=2, passage=12)
        return [(kind, luck.uniform(1.1, 1.6) if kind == "pair" else width * luck.uniform(0.7, 1.05))]

    def _build(self, room: Shape, outline: Shape, inside: Shape, doors: list[PlanGap]) -> bool:
        """Add a closet, unless an opening is in its way."""
        if shapely.intersects(grown(outline, 0.05), self._taken).any() or not grown(room, 0.06).contains(outline):
            return False
        self.solid |= outline - inside
        self.gaps += doors
        self._taken.append(grown(outline, 0.05))
        return True

    def add_closet(self, start: Floats, along: Floats, side: float, room: Shape) -> bool:
        """Build one or two closets along a side of a room."""
        luck, inward = self.luck, left_of(along)
        thick, depth, count = luck.uniform(0.06, 0.13), luck.uniform(0.55, 1), 1 + (side > 3 and luck.chance(0.4))
        length = min(side, count * luck.uniform(1, 2.4))
        if (clear := length / count - thick) < 0.75:
            return False
        width, front = (
            min(2.2, clear - luck.choice((0, 0.06, luck.size(0.08, 0.5), luck.size(0.08, 0.5)))),
            start + inward * depth,
        )
        kind = luck.pick(
            swing=3 * (width < 0.95), pair=3 * (0.8 < width < 1.9), sliding=width > 1, folding=1, passage=0.4
        )
        starts = [front + along * k * length / count for k in range(count)]
        insides = [PlanGap("", at - inward * thick, along, clear, depth - thick, False).ring() for at in starts]
        doors = [PlanGap(kind, at + along * (clear - width) / 2, along, width, thick, False) for at in starts]
        outline = PlanGap("", front - along * 0.02, along, length + 0.02, depth + 0.02, False).ring()
        return self._build(room, shapely.Polygon(outline), shapely.multipolygons(insides), doors)

    def add_corner_closet(self, start: Floats, along: Floats, side: float, room: Shape) -> bool:
        """Build a closet whose door stands aslant across a corner."""
        size, splay, thick = self.luck.uniform(1.2, 1.7), self.luck.uniform(0.65, 0.85), 0.11
        corners = [(-0.02, -0.02), (size, -0.02), (size, size - splay), (size - splay, size), (-0.02, size)]
        ring = start + np.array(corners) @ np.array([along, left_of(along)])
        across, outline = (ring[2] - ring[3]) / (splay * math.sqrt(2)), shapely.Polygon(ring)
        door = PlanGap("swing", ring[3] + across * 0.13, across, splay * math.sqrt(2) - 0.26, thick, False)
        return side > size and self._build(room, outline, grown(outline, -thick), [door])
