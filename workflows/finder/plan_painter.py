"""Painting one storey's plan in a random office's conventions."""

import math

import numpy as np
import shapely

from ifc2sheets.arrays import Shape
from ifc2sheets.gni.generate import Design
from ifc2sheets.natural.finder import PIXELS_PER_METRE

from .canvas import WHITE, GreyCanvas, Nibs, oval, path_of
from .lettering import Letterer
from .luck import Luck
from .pictures import PaintedOpening, TrainingPicture, Viewport, develop
from .plan_fittings import plan_furniture, plan_stair, plan_tree
from .plan_layout import cut_walls_of, grown, lay_out, side_of
from .plan_symbols import plan_door, plan_window
from .plan_walls import WallPainter, holes_of
from .textures import Texture, cladding, earth, floor_texture

MOST_PIXELS = (720, 720)


def paint_plan(design: Design, luck: Luck) -> TrainingPicture:
    """Return a part of one of a design's plans."""
    storeys = [
        each.name for each in design.storeys if sum(wall.external for wall in cut_walls_of(design, each.name)) > 3
    ]
    return _PlanPainter(design, luck.choice(storeys), luck).paint()


class _PlanPainter:
    def __init__(self, design: Design, storey: str, luck: Luck) -> None:
        self.design, self.storey, self.luck = design, storey, luck
        self.canvas, self.nibs, self.layout = GreyCanvas(), Nibs.draw(luck), lay_out(design, storey, luck)
        self.letterer = Letterer(self.canvas, luck, self.nibs)
        angle = luck.choices((0, luck.uniform(-0.02, 0.02), luck.uniform(0, math.pi)), (72, 10, 18))[0]
        extent = self.layout.body.envelope.buffer(luck.uniform(1, 3)).bounds
        self.viewport = Viewport.choose(luck, extent, PIXELS_PER_METRE["plan"], MOST_PIXELS, angle)
        self.gaps = [
            gap for gap in self.layout.gaps if self.viewport.shows(gap.corner[0], gap.corner[1], gap.width + 1)
        ]

    def paint(self) -> TrainingPicture:
        layout = self.layout
        self._surroundings()
        self._floors()
        self._fittings()
        WallPainter(self.canvas, self.luck, self.nibs, layout, self.viewport).paint(self.gaps, self._columns())
        self._openings()
        self._notes()
        walls = layout.walls - holes_of([gap for gap in self.gaps if gap.kind == "passage"])
        openings = [PaintedOpening(gap.kind != "window", gap.ring()) for gap in self.gaps if gap.kind != "passage"]
        return develop(self.canvas, self.luck, self.viewport, layout.body, walls, openings)

    def _columns(self) -> list[Shape]:
        blocks = (each for each in self.design.blocks if each.storey == self.storey)
        return [shapely.Polygon(block.outline) for block in blocks if block.role in ("column", "chimney")]

    def _fill(self, texture: Texture, shape: Shape) -> None:
        if not shape.is_empty:
            texture.paint(self.canvas, self.luck, path_of(shape), self.viewport.trim(shape.bounds))

    def _surroundings(self) -> None:
        canvas, luck, nibs, body = self.canvas, self.luck, self.nibs, self.layout.body
        if luck.chance(0.12):
            self._fill(earth(luck, nibs.faint), shapely.box(*self.viewport.box))
        if luck.chance(0.3):  # eaves, footings or a gutter
            nib, reach = luck.choice(nibs[:3]), luck.size(0.08, 0.9)
            for distance in (reach, reach + luck.uniform(0.04, 0.15))[: luck.randint(1, 2)]:
                canvas.draw(
                    path_of(grown(body, distance)),
                    nib.dashed(luck.size(0.08, 0.3)) if reach > 0.5 or luck.chance(0.5) else nib,
                )
        for _ in range(luck.choice((0, 1, 2, 3, 4))):  # decks, porches and lower roofs
            x, y = shapely.get_coordinates(body.boundary.interpolate(luck.random(), normalized=True))[0].tolist()
            across, up = luck.size(0.6, 4), luck.size(0.6, 4)
            deck = shapely.box(x - across, y - up, x + across, y + up)
            self._fill(luck.choice((floor_texture(luck, nibs.faint, WHITE), cladding(luck, nibs.faint, WHITE))), deck)
            canvas.draw(path_of(deck), luck.choice(nibs[1:3]))
            step = luck.choice((0.05, 0.1, 0.15, 0.28))
            for k in range(1, luck.choice((1, 2, 3, 4))):  # a railing, or steps
                canvas.draw(path_of(grown(deck, step * k)), nibs.thin)
            if post := luck.sometimes(0.5, 0.05, 0.17):
                fill = luck.choice((WHITE, 0, luck.random()))
                for px in np.linspace(x - across, x + across, 2 + int(across)).tolist():
                    for py in (y - up, y + up):
                        canvas.rect(px - post, py - post, px + post, py + post, nibs.medium, fill)
        for _ in range(luck.choice((0, 0, 0, 6))):
            plan_tree(
                canvas, luck, nibs.thin, luck.uniform(*self.viewport.box[::2]), luck.uniform(*self.viewport.box[1::2])
            )
        if luck.chance(0.2):
            self.letterer.table(luck.uniform(*self.viewport.box[::2]), luck.uniform(*self.viewport.box[1::2]))

    def _floors(self) -> None:
        luck, tone = self.luck, 1 - self.luck.sometimes(0.2, 0.03, 0.3)
        self.canvas.draw(path_of(self.layout.body), None, tone)
        patterned, toned = luck.choice((0, 0, 0.25, 0.6, 1)), luck.chance(0.12)
        for room in self.layout.rooms:
            own_tone = luck.uniform(0.7, 1) if toned else None
            if luck.chance(patterned):
                self._fill(floor_texture(luck, self.nibs.faint, own_tone), grown(room, 0.05))
            else:
                self.canvas.draw(path_of(room), None, own_tone)

    def _fittings(self) -> None:
        canvas, luck, design = self.canvas, self.luck, self.design
        nib, fill = (
            luck.choice((*self.nibs[:3], self.nibs.thin)),
            luck.choice((WHITE, WHITE, None, luck.uniform(0.7, 1))),
        )
        share, seed = luck.choice((0.3, 0.7, 1, 1)), luck.seed_for_later()
        for piece in design.furniture:
            if piece.storey == self.storey and self.viewport.shows(*piece.at, 1.5) and luck.chance(share):
                with canvas.at(*piece.at, math.radians(piece.facing - 90)):
                    plan_furniture(canvas, Luck(f"{seed}{piece.shape}"), nib, fill, piece.shape, *piece.size[:2])
        for room in self.layout.rooms:
            x, y = room.centroid.coords[0]
            if room.area > 12 and self.viewport.shows(x, y, 2) and luck.chance(0.3):
                sizes = {
                    "kitchen": (2.2, 0.9),
                    "armchair": (0.85, 0.85),
                    "shelves": (1.8, luck.size(0.1, 1.2)),
                    "table": (1.9, 1.8),
                }
                shape = luck.choice(list(sizes)) if room.area < 25 or luck.chance(0.7) else "car"
                with canvas.at(x, y, luck.choice((0, math.pi / 2, math.pi, luck.uniform(0, 6)))):
                    width, depth = sizes.get(shape, (1.8, 4.4))
                    with canvas.at(0, -depth / 2):
                        plan_furniture(canvas, luck, nib, fill, shape, width, depth)
        names = [each.name for each in design.storeys]
        for stair in design.stairs:
            if names.index(self.storey) - names.index(stair.storey) in (0, 1):
                plan_stair(canvas, luck, self.nibs.thin, stair)
        for railing in design.railings:
            if railing.storey == self.storey:
                rail = shapely.LineString([point[:2] for point in railing.path])
                canvas.draw(path_of(grown(rail, luck.uniform(0.02, 0.05))), luck.choice(self.nibs[1:3]), WHITE)
                for x, y, _ in railing.path if share == 1 else ():
                    canvas.rect(x - 0.06, y - 0.06, x + 0.06, y + 0.06, self.nibs.medium, WHITE)
        for _ in range(luck.choice((0, 2, 6, 12))):  # radiators, shelves and counters against walls
            start, along, length = side_of(luck.choice(self.layout.rooms or [self.layout.body.envelope]), luck)
            (x, y), width = start + along * length / 2, min(length, luck.size(0.5, 3))
            with canvas.at(x, y, math.atan2(along[1], along[0])), canvas.at(0, luck.sometimes(0.5, 0.02, 0.08)):
                plan_furniture(canvas, luck, nib, fill, "shelves", width, luck.size(0.08, 0.6))

    def _openings(self) -> None:
        canvas, luck = self.canvas, self.luck
        doors, windows = ([luck.seed_for_later() for _ in range(luck.randint(1, 3))] for _ in range(2))
        tagged = {True: luck.chance(0.4), False: luck.chance(0.4)}
        for gap in self.gaps:
            with canvas.at(gap.corner[0], gap.corner[1], math.atan2(gap.along[1], gap.along[0]), 1, -1):
                if gap.kind == "passage":
                    plan_door(canvas, Luck(luck.choice(doors)), self.nibs, gap.width, gap.depth, gap.kind, False)
                elif gap.kind == "window":
                    plan_window(canvas, Luck(luck.choice(windows)), self.nibs, gap.width, gap.depth)
                else:
                    mirrored, flipped = (
                        luck.chance(0.5),
                        gap.kind != "overhead" and luck.chance(0.25 if gap.outer else 0.45),
                    )
                    with canvas.at(gap.width * mirrored, gap.depth * flipped, 0, 1 - 2 * mirrored, 1 - 2 * flipped):
                        plan_door(
                            canvas, Luck(luck.choice(doors)), self.nibs, gap.width, gap.depth, gap.kind, gap.outer
                        )
                if tagged[gap.kind == "window"] and gap.kind != "passage":
                    y = gap.depth + luck.uniform(0.25, 0.7) if gap.kind == "window" else luck.uniform(-0.5, 0.4)
                    self.letterer.tag(gap.width / 2, y)
                if luck.chance(0.12):
                    self.letterer.dimensions(-luck.random(), luck.uniform(-0.6, 0.6), 0, gap.width + 1)
                elif luck.chance(0.05):
                    self.letterer.write(luck.uniform(0, gap.width), luck.uniform(-0.6, 0.6), self.letterer.words(2))
                if self.letterer.tag_lines == 1 and not self.letterer.imperial:  # an axis with the sizes along it
                    canvas.line(gap.width / 2, -0.6, gap.width / 2, gap.depth + 0.6, self.letterer.nib)

    def _notes(self) -> None:
        canvas, luck, letterer = self.canvas, self.luck, self.letterer
        is_named, is_wired = luck.chance(0.85), luck.chance(0.1)
        for room in self.layout.rooms:
            x, y = room.centroid.coords[0]
            if is_named and self.viewport.shows(x, y, 1):
                letterer.room_name(x + luck.uniform(-0.4, 0.4), y + luck.uniform(-0.4, 0.4))
            if is_wired:
                canvas.circle(x, y, 0.12, self.nibs.thin)
                reach, start = luck.size(0.6, 2), luck.uniform(0, 6)
                canvas.polyline(oval(x + reach, y, reach, reach * 0.6, start, start + 2), self.nibs.thin.dashed(0.1))
        left, bottom, right, top = self.layout.body.bounds
        for row in range(luck.choice((0, 1, 2, 3))):
            away = 0.6 + row * letterer.size * 2.5 + luck.uniform(0, 0.2)
            for y in (bottom - away, top + away):
                letterer.dimensions(left, y, 0, min(right - left, 25))
            for x in (left - away, right + away):
                letterer.dimensions(x, bottom, math.pi / 2, min(top - bottom, 25))
        if luck.chance(0.3):  # a grid runs inside walls, and through their openings
            for gap in luck.sample(self.gaps, min(5, len(self.gaps))):
                x, y = (
                    gap.corner + np.array([gap.along[1], -gap.along[0]]) * gap.depth * luck.choice((0.5, 0.5, 0, 1))
                ).tolist()
                letterer.axis(x, y, math.atan2(gap.along[1], gap.along[0]), luck.uniform(6, 14))
        letterer.scatter(self.viewport.box)
