"""Painting an elevation or a section in a random office's conventions."""

import math

import numpy as np
import shapely

from ifc2sheets.arrays import Shape
from ifc2sheets.natural.finder import PIXELS_PER_METRE
from ifc2sheets.projection.strokes import Role

from .bare_views import BareView, Slot, WallFace
from .canvas import WHITE, Bounds, GreyCanvas, Nib, Nibs, path_of
from .joinery import Joiner, Tones, fields, inset
from .lettering import Letterer
from .luck import Luck
from .pictures import PaintedOpening, TrainingPicture, Viewport, develop
from .textures import Texture, cladding, cut_texture, earth
from .view_fittings import draw_look_alike, foreground, look_alike

MOST_PIXELS = (760, 440)
LEAST_SEEN = 0.35  # of an opening; one that would show less is left out

Units = list[tuple[bool, Bounds]]  # the openings in one surround: whether each is a door, and its box


def paint_view(view: BareView, luck: Luck) -> TrainingPicture:
    """Return a part of an elevation or a section."""
    return _ViewPainter(view, luck).paint()


class _ViewPainter:
    def __init__(self, view: BareView, luck: Luck) -> None:
        self.view, self.luck, self.canvas, self.nibs = view, luck, GreyCanvas(), Nibs.draw(luck)
        self.palette = luck.pick(lines=50, light=25, shaded=25)
        if self.palette == "shaded" and luck.chance(0.4):  # a rendering, with hardly any lines
            hair = Nib(luck.size(0.002, 0.008), luck.uniform(0, 0.4))
            self.nibs = Nibs(hair, hair, hair, self.nibs.medium)
        frame = self._tone() if luck.chance(0.6) else luck.choice((WHITE, WHITE, luck.uniform(0.1, 0.4)))
        glass = (
            luck.choice((luck.uniform(0.6, 0.95), luck.uniform(0.05, 0.95)))
            if self.palette != "lines" or luck.chance(0.25)
            else WHITE
        )
        if self.palette == "shaded" and abs(glass - frame) < 0.12:
            glass = frame + (0.3 if frame < 0.6 else -0.3)
        self.joiner = Joiner(
            self.canvas, self.nibs, Tones(frame, glass, luck.choice((frame, self._tone())), self._tone())
        )
        self.letterer = Letterer(self.canvas, luck, self.nibs)
        extent, angle = inset(view.box, -luck.uniform(0.5, 2.5)), luck.sometimes(0.1, -0.015, 0.015)
        self.viewport = Viewport.choose(luck, extent, PIXELS_PER_METRE["elevation"], MOST_PIXELS, angle)
        self.openings: list[PaintedOpening] = []
        self.families = [luck.seed_for_later() for _ in range(luck.randint(1, 4))]
        self.surround = luck.seed_for_later()
        self.ganging, self.post = luck.choice((0, 0.25, 0.6)), luck.size(0.07, 0.25)
        self.window_scale, self.window_drop = luck.size(0.55, 1.25), luck.uniform(-0.25, 0.45)

    def _tone(self) -> float:
        return self.luck.uniform({"lines": 1, "light": 0.72, "shaded": 0.3}[self.palette], 1)

    def paint(self) -> TrainingPicture:
        canvas, luck, view, nibs = self.canvas, self.luck, self.view, self.nibs
        if luck.chance(0.06):
            canvas.rect(*self.viewport.box, None, luck.uniform(0.7, 0.97))
        if luck.chance(0.2):
            self.letterer.table(luck.choice((view.box[0] - 3, view.box[2])), luck.uniform(*view.box[1::2]))
        self._surfaces()
        canvas.draw(view.lines[Role.DISTANT], luck.choice(nibs[:2]))
        canvas.draw(view.lines[Role.SEEN], luck.choice(nibs[1:3]))
        for face in view.faces:
            left, bottom, right, top = self.viewport.trim(face.seen.bounds)
            if left < right and bottom < top:
                with canvas.within(path_of(face.seen)), canvas.at(*face.origin, 0, face.facing):
                    self._furnish(face)
        self._on_roofs()
        self._shadows()
        canvas.draw(view.lines[Role.OUTLINE], luck.choice(nibs[1:]))
        canvas.draw(view.lines[Role.CUT_LIGHT], nibs.medium)
        earth(luck, luck.choice(nibs[:2])).paint(canvas, luck, view.earth, (*self.viewport.box[:3], view.floors[0] + 4))
        self._cut()
        for _ in range(luck.choice((0, 0, 1, 3, 5))):
            with canvas.at(luck.uniform(*self.viewport.box[::2]), luck.choice(view.floors[:2]) - luck.uniform(0, 0.3)):
                foreground(canvas, luck, nibs.thin, self._tone())
        self._notes()
        return develop(canvas, luck, self.viewport, view.rooms, view.cut, self.openings)

    def _surfaces(self) -> None:
        luck, nib = self.luck, self.luck.choice(self.nibs[:2])
        textures = {kind: cladding(luck, nib, self._tone()) for kind in ("facade", "roof", "chimney")}
        textures["slab"] = Texture("plain", textures["facade"].tone, nib)
        for surface in self.view.surfaces:
            texture = textures.setdefault(surface.kind, Texture("plain", self._tone(), nib))
            if luck.chance({"facade": 0.2, "wall": 0.08}.get(surface.kind, 0)):
                texture = cladding(luck, nib, self._tone())
            texture.paint(self.canvas, luck, surface.path, self.viewport.trim(surface.box))
        with self.canvas.within("".join(each.path for each in self.view.surfaces if each.kind == "facade")):
            left, bottom, right, _ = self.viewport.box
            if luck.chance(0.3):  # a plinth, or a storey in another material
                band = (left, bottom, right, luck.choice(self.view.floors[:2]) + luck.uniform(0.1, 1))
                cladding(luck, nib, self._tone()).paint(self.canvas, luck, path_of(shapely.box(*band)), band)
                self.canvas.rect(left, band[3], right, band[3] + luck.uniform(0, 0.1), self.nibs.thin, self._tone())
            for _ in range(luck.choice((0, 0, 1, 3))):  # string courses
                height, thick = luck.choice((0, 0.8, 2.15, luck.uniform(0, 2.6))), luck.size(0.04, 0.3)
                for floor in self.view.floors:
                    self.canvas.rect(
                        left, floor + height, right, floor + height + thick, self.nibs.thin, self.joiner.tones.trim
                    )

    def _units(self, slot: Slot, count: int) -> Units:
        """Return what fills a slot: about `count` openings side by side, and lights above them."""
        luck, post, head = self.luck, self.post, slot.sill + slot.height
        if slot.category == "door":
            width = slot.width * luck.choice((1, 1, 0.85, 1.8 if count > 1 else 1))
            row = [(True, width, slot.sill)]
            if count > 1 and width < 2:
                light = (False, luck.uniform(0.3, 0.9), slot.sill + luck.choice((0, 0.25, 0.8)))
                row = [light, *row, light][: count + luck.randint(0, 1)]
        elif slot.category == "glazing":
            count = math.ceil(slot.width / luck.uniform(0.8, 1.6))
            row = [(False, slot.width / count - post, slot.sill)] * count
        else:
            width = max(0.4, slot.width * self.window_scale * luck.choice((1, 1, 1, 0.6, 1.6)))
            sill = min(head - 0.4, max(0.1, slot.sill - self.window_drop + luck.choice((0, 0, 0, 0, 0.6, -0.6))))
            row = [(False, min(width, 1.2) if count > 1 else width, sill)] * count
        units, x = [], slot.middle - (sum(width + post for _, width, _ in row) - post) / 2
        transom = luck.sometimes(0.4 * self.ganging + 0.04, 0.3, 0.6) * (head - row[0][2] > 1.2)
        head -= (transom + post) * (slot.category != "door" and transom > 0 and head - row[0][2] > 1.8)
        for is_door, width, sill in row:
            units.append((is_door, (x, sill, x + width, head)))
            if transom:
                units.append((False, (x, head + post, x + width, head + post + transom)))
            x += width + post
        return units

    def _furnish(self, face: WallFace) -> None:
        luck, taken = self.luck, list[Shape]()
        left, _, right, top = face.outline.bounds
        room = face.outline.buffer(0.03) | shapely.box(left, -0.1, right, 0.3)

        def claim(box: Bounds) -> bool:
            shape = shapely.box(*box)
            if not room.contains(shape) or shapely.intersects(shapely.box(*inset(box, -0.14)), taken).any():
                return False
            taken.append(shape)
            return True

        slots = sorted(face.slots, key=lambda slot: slot.category == "window")
        if face.outside and luck.chance(0.2):
            slots.insert(0, Slot("door", luck.uniform(left, right), 0, luck.choice((0.9, 0.9, 1.7, 2.5, 4.8)), 2.1))
        if face.outside and luck.chance(0.4):
            slots.append(
                Slot(
                    "window",
                    luck.uniform(left, right),
                    luck.uniform(0.8, max(1, top - 1.5)),
                    luck.size(0.5, 1.4),
                    luck.size(0.5, 1.3),
                )
            )
        if face.outside and luck.chance(0.06):
            slots.insert(
                0,
                Slot(
                    "glazing",
                    (left + right) / 2,
                    luck.uniform(0.1, 0.8),
                    min(right - left - 0.6, luck.uniform(3, 8)),
                    1.7,
                ),
            )
        for slot in slots:
            if slot.category == "passage":
                claim((slot.middle - slot.width / 2, slot.sill, slot.middle + slot.width / 2, slot.sill + slot.height))
                continue
            ganged = luck.chance(self.ganging) and (face.outside or slot.category == "window")
            for count in (*range(luck.choice((2, 2, 3, 4, 5)) if ganged else 1, 0, -1), 1):
                units = self._units(slot, count)
                boxes = np.array([box for _, box in units])
                whole = (*boxes[:, :2].min(0).tolist(), *boxes[:, 2:].max(0).tolist())
                if claim(whole):
                    self._fit(face, units, whole)
                    break
        for _ in range(luck.choice((0, 0, 1, 2)) if face.outside else luck.randint(0, 3)):
            kind, width, foot, height = look_alike(luck, face.outside)
            x = luck.uniform(left, right - width)
            if claim(box := (x, foot, x + width, foot + height)):
                draw_look_alike(self.letterer, kind, box, self._tone())
        if face.outside and self.surround % 4 == 0:  # corner boards
            for x in (left, right - 0.12):
                self.canvas.rect(x, -0.5, x + 0.12, top, self.nibs.thin, self.joiner.tones.trim)

    def _fit(self, face: WallFace, units: Units, whole: Bounds) -> None:
        """Draw and label the openings of one surround."""
        (x, y), luck = face.origin, self.luck
        boxes = [
            shapely.box(x + box[0] * face.facing, y + box[1], x + box[2] * face.facing, y + box[3]) for _, box in units
        ]
        seen = shapely.intersection(boxes, face.seen)
        shown = shapely.area(seen) > LEAST_SEEN * shapely.area(boxes)
        if not shown.any():
            return
        family, has_door = luck.choice(self.families), any(is_door for is_door, _ in units)
        if len(units) > 1 and not has_door and luck.chance(0.8):
            self.canvas.rect(*whole, self.nibs.thin, self.joiner.tones.trim)
        for box in [whole] if not has_door else [box for _, box in units]:
            self.joiner.surround(Luck(self.surround), box, has_door, face.outside and len(units) == 1)
        if len(units) > 1 and not has_door:
            self.canvas.rect(*whole, None, self.joiner.tones.trim if self.surround % 3 else None)
        form = (
            luck.pick(square=40, arch=1.2, segment=1, raked=0.6, round=2 * (whole[3] - whole[1] < 0.9))
            if len(units) == 1
            else "square"
        )
        for (is_door, box), part, is_shown in zip(units, seen, shown, strict=True):
            if is_shown:
                if is_door:
                    self.joiner.door(Luck(family + 1), box, face.outside)
                else:
                    self.joiner.window(Luck(family), box, form)
                self._label(is_door, part)

    def _label(self, is_door: bool, shape: Shape) -> None:
        self.openings.append(PaintedOpening(is_door, shapely.get_coordinates(shapely.box(*shape.bounds))[:4]))

    def _on_roofs(self) -> None:
        """Add skylights, and solar panels."""
        luck, roofs = self.luck, self.view.roofs
        for _ in range(0 if roofs.is_empty else luck.choice((0, 0, 3, 8))):
            x, y = luck.uniform(*roofs.bounds[::2]), luck.uniform(*roofs.bounds[1::2])
            is_solar = luck.chance(0.2)
            box = (x, y, x + luck.uniform(0.5, 1.1) * (1 + 3 * is_solar), y + luck.uniform(0.5, 1.2))
            space = shapely.box(*inset(box, -0.15))
            if roofs.contains(space):
                roofs -= space
                if is_solar:
                    for panel in fields(box, 3, 1):
                        self.canvas.rect(*panel, self.nibs.thin, self.joiner.tones.leaf * 0.6)
                        self.canvas.grid(panel, 6, 6, self.nibs.faint)
                else:
                    self.joiner.window(Luck(luck.choice(self.families)), box)
                    self._label(False, shapely.box(*box))

    def _shadows(self) -> None:
        luck, surfaces = self.luck, self.view.surfaces
        if luck.chance(0.1 if self.palette == "lines" else 0.55):
            across, down, darkness = luck.uniform(-0.9, 0.9), luck.uniform(0.2, 1.1), luck.uniform(0.1, 0.55)
            for wall in (each for each in surfaces if each.kind == "facade"):
                with self.canvas.within(wall.path), self.canvas.at(across, -down):
                    casters = [
                        each
                        for each in surfaces
                        if each.kind == "roof" or (each.kind == "facade" and each.depth < wall.depth - 1)
                    ]
                    self.canvas.shade("".join(each.path for each in casters), darkness)

    def _cut(self) -> None:
        luck, view = self.luck, self.view
        if view.cut.is_empty:
            return
        path = path_of(view.cut)
        cut_texture(luck, self.nibs.thin).paint(self.canvas, luck, path, self.viewport.trim(view.cut.bounds))
        if luck.chance(0.4):
            self.canvas.draw(path_of(view.cut.buffer(-luck.uniform(0.02, 0.07), join_style="mitre")), self.nibs.thin)
        self.canvas.draw(path, self.nibs.heavy)
        for left, bottom, right, top in view.cut_walls:
            floor = next((floor for floor in view.floors if bottom - 0.1 < floor < bottom + 0.5), None)
            if floor is not None and top - floor > 2.3 and 0.07 < right - left < 0.6 and luck.chance(0.4):
                is_door = luck.chance(0.9 if right - left < 0.24 else 0.15)
                box = (left, floor + (0 if is_door else luck.uniform(0.3, 1.3)), right, floor + luck.uniform(2, 2.25))
                self.joiner.cut_opening(Luck(self.families[0]), box, is_door)
                self._label(is_door, shapely.box(*box))

    def _notes(self) -> None:
        luck, letterer, (left, _, right, _) = self.luck, self.letterer, self.view.box
        if luck.chance(0.4):
            rise = luck.choice((0, 0, 0.2, 0.9))
            for opening in self.openings:
                x, y = opening.corners.mean(0).tolist()
                letterer.tag(x, y + rise)
        if luck.chance(0.5):
            for floor in self.view.floors:
                for y in (floor, floor + luck.uniform(2, 2.6))[: luck.randint(1, 2)]:
                    letterer.axis((left + right) / 2, y, 0, (right - left) / 2 + 1.5)
        for room in shapely.get_parts(self.view.rooms):
            if room.area > 3 and letterer.capitals:
                letterer.room_name(*room.centroid.coords[0])
        letterer.scatter(self.viewport.box)
