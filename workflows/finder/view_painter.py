"""Painting an elevation or a section in a random office's conventions."""

import math

import numpy as np
import shapely

from ifc2sheets.arrays import Shape
from ifc2sheets.natural.finder import PIXELS_PER_METRE
from ifc2sheets.projection.strokes import Role

from .bare_views import BareView
from .canvas import WHITE, GreyCanvas, Nib, Nibs, path_of
from .joinery import Joiner, Tones, fields, inset
from .lettering import Letterer
from .luck import Luck
from .pictures import TrainingPicture, Viewport, develop
from .textures import Texture, cladding, cut_texture, earth
from .view_fittings import foreground
from .wall_fitter import WallFitter

MOST_PIXELS = (760, 440)


def paint_view(view: BareView, luck: Luck) -> TrainingPicture:
    """Return a part of an elevation or a section."""
    is_light = not view.cut.is_empty and luck.chance(0.5)
    return _ViewPainter(view.thinned(luck.uniform(0.05, 0.2)) if is_light else view, luck).paint()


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
        self.fitter = WallFitter(luck, self.joiner, self.letterer, self._tone)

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
        ground = self._ground()
        for whole in view.faces:
            left, bottom, right, top = self.viewport.trim(whole.seen.bounds)
            if left < right and bottom < top and not (face := whole._replace(seen=whole.seen - ground)).seen.is_empty:
                with canvas.within(path_of(face.seen)), canvas.at(*face.origin, 0, face.facing):
                    self.fitter.furnish(face, at_ground=abs(face.origin[1] - view.entrance) < 1)
        self._on_roofs()
        self._shadows()
        canvas.draw(view.lines[Role.OUTLINE], luck.choice(nibs[1:]))
        canvas.draw(view.lines[Role.CUT_LIGHT], nibs.medium)
        earth(luck, luck.choice(nibs[:2])).paint(canvas, luck, path_of(ground), self.viewport.trim(ground.bounds))
        canvas.draw(path_of(ground), luck.choice((nibs.heavy, nibs.medium, Nib(luck.uniform(0.04, 0.1)))))
        if luck.chance(0.25):  # footings
            for _ in range(luck.randint(1, 6)):
                x, y = luck.uniform(*view.box[::2]), view.entrance - luck.uniform(0.6, 1.2)
                canvas.rect(x, y, x + luck.size(0.3, 5), y - luck.size(0.2, 1.5), nibs.thin.dashed(0.12))
        self._cut()
        for _ in range(luck.choice((0, 0, 1, 3, 5))):
            with canvas.at(
                luck.uniform(*self.viewport.box[::2]), luck.choice((view.entrance, *view.floors)) - luck.uniform(0, 0.3)
            ):
                foreground(canvas, luck, nibs.thin, self._tone())
        self._notes()
        return develop(canvas, luck, self.viewport, view.rooms, view.cut, self.fitter.openings)

    def _ground(self) -> Shape:
        """Return the earth, which in an elevation hides what is below it."""
        luck, (left, bottom, right, _) = self.luck, self.view.box
        xs = np.linspace(left - luck.uniform(1, 6), right + luck.uniform(1, 6), 8)
        slope = luck.sometimes(0.35, -0.15, 0.15)
        ys = self.view.entrance - luck.size(0.03, 0.8) + slope * (xs - luck.uniform(left, right)).clip(-8, 8)
        ys += [luck.uniform(-1, 1) * slope for _ in xs]
        depth = min(ys.min(), bottom) - luck.uniform(0.3, 3)
        ground = shapely.Polygon([*zip(xs, ys, strict=True), (xs[-1], depth), (xs[0], depth)])
        return ground - self.view.cut.convex_hull

    def _surfaces(self) -> None:
        luck, nib = self.luck, self.luck.choice(self.nibs[:2])
        textures = {kind: cladding(luck, nib, self._tone()) for kind in ("facade", "roof", "chimney")}
        has_light_joints = luck.chance(0.3)
        textures["slab"] = Texture("plain", textures["facade"].tone, nib)
        for surface in self.view.surfaces:
            texture = textures.setdefault(surface.kind, Texture("plain", self._tone(), nib))
            if luck.chance({"facade": 0.2, "wall": 0.08}.get(surface.kind, 0)):
                texture = cladding(luck, nib, self._tone())
            if has_light_joints and (texture.tone or 1) < 0.7:
                texture = texture._replace(nib=nib._replace(grey=0.9))
            texture.paint(self.canvas, luck, surface.path, self.viewport.trim(surface.box))
        with self.canvas.within("".join(each.path for each in self.view.surfaces if each.kind == "facade")):
            left, bottom, right, _ = self.viewport.box
            if luck.chance(0.3):  # a plinth, or a storey in another material
                band = (left, bottom, right, self.view.entrance + luck.choice((0, 0, 2)) + luck.uniform(0.1, 1))
                cladding(luck, nib, self._tone()).paint(self.canvas, luck, path_of(shapely.box(*band)), band)
                self.canvas.rect(left, band[3], right, band[3] + luck.uniform(0, 0.1), self.nibs.thin, self._tone())
            for _ in range(luck.choice((0, 0, 1, 3))):  # string courses
                height, thick = luck.choice((0, 0.8, 2.15, luck.uniform(0, 2.6))), luck.size(0.04, 0.3)
                for floor in self.view.floors:
                    self.canvas.rect(
                        left, floor + height, right, floor + height + thick, self.nibs.thin, self.joiner.tones.trim
                    )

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
                    self.joiner.window(Luck(luck.choice(self.fitter.families)), box)
                    self.fitter.label(False, shapely.box(*box))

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
        texture = Texture("plain", WHITE, self.nibs.thin) if luck.chance(0.25) else cut_texture(luck, self.nibs.thin)
        texture.paint(self.canvas, luck, path, self.viewport.trim(view.cut.bounds))
        if luck.chance(0.4):
            self.canvas.draw(path_of(view.cut.buffer(-luck.uniform(0.02, 0.07), join_style="mitre")), self.nibs.thin)
        if luck.chance(0.3):  # joists and studs
            Texture("pairs", None, self.nibs.thin, luck.uniform(0.3, 0.6), math.pi / 2).paint(
                self.canvas, luck, path, self.viewport.box
            )
        for attic in shapely.get_parts(view.rooms) if luck.chance(0.4) else ():
            if attic.area < 0.75 * attic.envelope.area and attic.bounds[1] > max(view.floors) + 2:
                frame = Texture("pairs", None, self.nibs.thin, luck.uniform(0.5, 1.5), luck.choice((1, 1.57, 2.1)))
                frame.paint(self.canvas, luck, path_of(attic), attic.bounds)
        self.canvas.draw(path, self.nibs.heavy)
        for left, bottom, right, top in view.cut_walls:
            floor = next((floor for floor in view.floors if bottom - 0.1 < floor < bottom + 0.5), None)
            if floor is not None and top - floor > 2.3 and 0.07 < right - left < 0.6 and luck.chance(0.45):
                is_door = luck.chance(0.9 if right - left < 0.24 else 0.15)
                box = (left, floor + (0 if is_door else luck.uniform(0.3, 1.3)), right, floor + luck.uniform(2, 2.25))
                self.joiner.cut_opening(Luck(self.fitter.families[0]), box, is_door)
                self.fitter.label(is_door, shapely.box(*box))

    def _notes(self) -> None:
        luck, letterer, (left, _, right, _) = self.luck, self.letterer, self.view.box
        if luck.chance(0.4):
            rise = luck.choice((0, 0, 0, 0.2, 0.2, 0.9))
            for opening in self.fitter.openings:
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
