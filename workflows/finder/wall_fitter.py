"""Filling the blank walls of a view with windows, doors and things that look like them."""

import math
from collections.abc import Callable

import numpy as np
import shapely

from ifc2sheets.arrays import Shape

from .bare_views import Slot, WallFace
from .canvas import Bounds
from .joinery import Joiner, fields, inset
from .lettering import Letterer
from .luck import Luck
from .pictures import PaintedOpening
from .view_fittings import draw_look_alike, look_alike

LEAST_SEEN = 0.35  # of an opening; one that would show less is left out

Units = list[tuple[bool, Bounds]]  # the openings in one surround: whether each is a door, and its box


class WallFitter:
    """Draws and labels the openings of one view, from a few families."""

    def __init__(self, luck: Luck, joiner: Joiner, letterer: Letterer, tone: Callable[[], float]) -> None:
        self.luck, self.joiner, self.letterer, self.tone = luck, joiner, letterer, tone
        self.canvas, self.nibs = joiner.canvas, joiner.nibs
        self.openings: list[PaintedOpening] = []
        self.families = [luck.seed_for_later() for _ in range(luck.randint(1, 4))]
        self.surround = luck.seed_for_later()
        self.ganging, self.post = luck.choice((0, 0.25, 0.6)), luck.size(0.08, 0.25)
        self.window_scale, self.window_drop = luck.size(0.55, 1.25), luck.uniform(-0.25, 0.45)

    def _units(self, slot: Slot, count: int) -> Units:
        """Return what fills a slot: about `count` openings side by side, and lights above them."""
        luck, post, head = self.luck, self.post, slot.sill + slot.height
        if slot.category == "door":
            width = slot.width * luck.choice((1, 1, 0.85, 1.8 if count > 1 else 1))
            row = [(True, width, slot.sill)]
            if count > 1 and width < 2:
                light = (False, luck.uniform(0.3, 0.9), slot.sill + luck.choice((0, 0.25, 0.8)))
                row = [light, *row, light][: count + luck.randint(0, 1)]
        elif slot.category == "ribbon":
            row = [(False, slot.width, slot.sill)]
        else:
            width = max(0.4, slot.width * self.window_scale * luck.choice((1, 1, 1, 0.6, 1.6)))
            sill = min(head - 0.4, max(0.1, slot.sill - self.window_drop + luck.choice((0, 0, 0, 0, 0.6, -0.6))))
            row = [(False, min(width, 1.2) if count > 1 else width, sill)] * count
        units, x = [], slot.middle - (sum(width + post for _, width, _ in row) - post) / 2
        transom = luck.sometimes(0.4 * self.ganging + 0.04, 0.3, 0.75) * (head - row[0][2] > 1.2)
        head -= (transom + post) * (slot.category != "door" and transom > 0 and head - row[0][2] > 1.8)
        for is_door, width, sill in row:
            units.append((is_door, (x, sill, x + width, head)))
            if transom:
                units.append((False, (x, head + post, x + width, head + post + transom)))
            x += width + post
        return units

    def _slots(self, face: WallFace, at_ground: bool) -> list[Slot]:
        """Return the design's slots and some others, in the order in which they get room."""
        luck, (left, _, right, top) = self.luck, face.outline.bounds
        slots = sorted(face.slots, key=lambda slot: slot.category == "window")
        if not face.outside:
            return slots + [Slot("door", luck.uniform(left, right), 0, luck.size(0.6, 2), 2.05)] * luck.chance(0.4)
        if at_ground and luck.chance(0.5):
            width = luck.choice((0.9, 1.7, 2.5, 2.7, 4.8))
            middle = luck.uniform(left + width / 2, right - width / 2)
            slots.insert(0, Slot("door", middle, 0, width, luck.uniform(2, 2.35)))
        if luck.chance(0.4):
            sill = luck.uniform(0.8, max(1, top - 1.5))
            slots.append(Slot("window", luck.uniform(left, right), sill, luck.size(0.5, 1.4), luck.size(0.5, 1.3)))
        if luck.chance(0.12) and right - left > 3:  # a ribbon, or a picture window
            width, sill = luck.size(2.2, min(5.5, right - left - 0.5)), luck.choice((0.1, 0.5, 0.9, 0.9, 1.4))
            slots.insert(0, Slot("ribbon", luck.uniform(left + width / 2, right - width / 2), sill, width, 2.25 - sill))
        if luck.chance(0.1) and right - left > 3:
            sill, width = luck.choice((0.1, 0.1, 0.7)), min(right - left - 0.5, luck.uniform(3, 10))
            slots.insert(0, Slot("glazing", (left + right) / 2, sill, width, min(top - 0.1, 3.2) - sill))
        return slots

    def _glazing(self, slot: Slot) -> Units:
        """Return a wall of windows between posts and rails."""
        luck, half = self.luck, self.post / 2
        box = (slot.middle - slot.width / 2, slot.sill, slot.middle + slot.width / 2, slot.sill + slot.height)
        rails, units = luck.choice(([], [luck.uniform(0.68, 0.8)], [luck.uniform(0.68, 0.8)], [0.3, 0.72])), Units()
        for bay in fields(box, math.ceil(slot.width / luck.uniform(0.8, 1.6)), 1):
            lights = fields(bay, 1, rails if luck.chance(0.8) else rails[-1:])
            has_door = slot.sill < 0.2 and lights[0][3] > 1.9 and luck.chance(0.1)
            units += [(has_door and k == 0, inset(light, half)) for k, light in enumerate(lights)]
        return units

    def furnish(self, face: WallFace, at_ground: bool) -> None:
        """Draw on a canvas that is clipped to the face, and placed at its origin."""
        luck, taken = self.luck, list[Shape]()
        left, _, right, top = face.outline.bounds
        room = face.outline.buffer(0.03) | shapely.box(left, -0.1, right, 0.3)

        def claim(box: Bounds) -> bool:
            shape = shapely.box(*box)
            if not room.contains(shape) or shapely.intersects(shapely.box(*inset(box, -0.14)), taken).any():
                return False
            taken.append(shape)
            return True

        for slot in self._slots(face, at_ground):
            if slot.category == "passage":
                claim((slot.middle - slot.width / 2, slot.sill, slot.middle + slot.width / 2, slot.sill + slot.height))
                continue
            ganged = luck.chance(self.ganging) and (face.outside or slot.category == "window")
            for count in (*range(luck.choice((2, 2, 3, 4, 5)) if ganged else 1, 0, -1), 1):
                units = self._glazing(slot) if slot.category == "glazing" else self._units(slot, count)
                boxes = np.array([box for _, box in units])
                whole = (*boxes[:, :2].min(0).tolist(), *boxes[:, 2:].max(0).tolist())
                if claim(whole):
                    self._fit(face, units, whole)
                    break
        for _ in range(luck.choice((0, 0, 1, 2)) if face.outside else luck.randint(0, 3)):
            kind, width, foot, height = look_alike(luck, face.outside)
            x = luck.uniform(left, right - width)
            if claim(box := (x, foot, x + width, foot + height)):
                draw_look_alike(self.letterer, kind, box, self.tone())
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
        family, has_door = luck.choice(self.families), len(units) < 6 and any(is_door for is_door, _ in units)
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
                    if face.outside and len(units) == 1 and luck.chance(0.15):
                        self._canopy(box)
                else:
                    self.joiner.window(Luck(family), box, form, is_plain=len(units) > 5 and family % 3 > 0)
                self.label(is_door, part)

    def _canopy(self, door: Bounds) -> None:
        """Draw a small roof over a door, where a window might be."""
        luck, ears = self.luck, self.luck.uniform(0.1, 0.4)
        roof = (door[0] - ears, door[3] + 0.1, door[2] + ears, door[3] + luck.uniform(0.3, 0.65))
        self.canvas.rect(*roof, self.nibs.medium, self.tone())
        self.canvas.grid(roof, *luck.choice(((luck.randint(4, 8), 1), (1, 4), (1, 1))), self.nibs.thin)

    def label(self, is_door: bool, shape: Shape) -> None:
        self.openings.append(PaintedOpening(is_door, shapely.get_coordinates(shapely.box(*shape.bounds))[:4]))
