"""Cut walls as plans show them. Their layers, joints and posts are what is most easily taken for a window."""

import math

import numpy as np
import shapely

from ifc2sheets.arrays import Shape

from .canvas import WHITE, GreyCanvas, Nib, Nibs, path_of
from .luck import Luck
from .pictures import Viewport
from .plan_layout import PlanGap, Storey2D, grown, side_of
from .textures import cut_texture


def holes_of(gaps: list[PlanGap]) -> Shape:
    return shapely.union_all([shapely.Polygon(gap.ring(0.03)) for gap in gaps])


class WallPainter:
    """Paints the walls of one plan."""

    def __init__(self, canvas: GreyCanvas, luck: Luck, nibs: Nibs, layout: Storey2D, viewport: Viewport) -> None:
        self.canvas, self.luck, self.nibs, self.layout, self.viewport = canvas, luck, nibs, layout, viewport
        self.hatch, self.outline = luck.choice(nibs[:2]), luck.choice((nibs.heavy, nibs.heavy, nibs.heavy, nibs.medium))

    def paint(self, gaps: list[PlanGap], columns: list[Shape]) -> None:
        canvas, luck, nibs, layout = self.canvas, self.luck, self.nibs, self.layout
        windows = [gap for gap in gaps if gap.kind == "window"]
        cut = layout.walls - holes_of(gaps)
        if luck.chance(0.1):  # rebates, behind which the frames stand
            cut -= shapely.union_all(
                [shapely.Polygon(gap._replace(depth=gap.depth * 0.55).ring(0.03, 0.06)) for gap in windows]
            )
        path, texture = path_of(cut) + path_of(np.array(columns, object)), cut_texture(luck, self.hatch)
        if luck.chance(0.06):
            with canvas.at(luck.uniform(0.05, 0.25), -luck.uniform(0.05, 0.25)):
                canvas.shade(path, luck.uniform(0.1, 0.4))
        texture.paint(canvas, luck, path, self.viewport.box)
        with canvas.within(path):
            self._materials()
            self._joints()
        if texture.tone == WHITE or texture.kind != "plain" or luck.chance(0.85):
            canvas.draw(path, self.outline)
            if luck.chance(0.1):  # walls that were drawn first, with the windows put over them
                canvas.draw(
                    path_of(layout.walls.boundary & holes_of(windows)), luck.choice((nibs.medium, self.outline))
                )
        if luck.chance(0.2):  # cladding, or a plinth below the cut
            canvas.draw(path_of(grown(layout.body, luck.size(0.02, 0.2))), luck.choice(nibs))
        self._linings()

    def _fill(self, shape: Shape) -> None:
        if not shape.is_empty:
            cut_texture(self.luck, self.hatch).paint(
                self.canvas, self.luck, path_of(shape), self.viewport.trim(shape.bounds)
            )

    def _materials(self) -> None:
        canvas, luck, body, depth = self.canvas, self.luck, self.layout.body, self.layout.outer_depth
        if luck.chance(0.3):
            self._fill(body - grown(body, -depth))
        if luck.chance(0.2):  # old and new work
            x, y = luck.uniform(*self.viewport.box[::2]), luck.uniform(*self.viewport.box[1::2])
            self._fill(patch := shapely.box(x - 4, y - 4, x + 4, y + 4))
            canvas.draw(path_of(patch), luck.choice(self.nibs))
        if luck.chance(0.5):
            skin, nib = body, luck.choice((*self.nibs, self.outline))
            for share in sorted(luck.uniform(0.08, 0.85) for _ in range(luck.randint(1, 3))):
                under = grown(body, -depth * share)
                if luck.chance(0.35):
                    self._fill(skin - under)
                canvas.draw(path_of(skin := under), luck.choice((nib, nib, self.hatch)))
        if luck.chance(0.2):  # plaster
            canvas.draw(path_of(grown(self.layout.walls, -luck.uniform(0.015, 0.035))), self.hatch)
        if luck.chance(0.1):  # insulation, or studs
            step, is_stud = luck.uniform(0.04, 0.08), luck.chance(0.3)
            for ring in shapely.get_rings(shapely.get_parts(grown(body, -depth / 2))):
                points = shapely.get_coordinates(shapely.segmentize(ring, step * (7 if is_stud else 1)))
                ahead = np.diff(points, axis=0)
                across = ahead[:, ::-1] * (-1, 1) / (np.hypot(*ahead.T)[:, None] + 1e-9) * depth * 0.3
                if is_stud:
                    low, high = (points[1:] - across).T, (points[1:] + across).T
                    canvas.segments(low[0], low[1], high[0], high[1], Nib(0.04, luck.uniform(0, 0.6)))
                else:
                    canvas.polyline(points[1:] + across * (-1) ** np.arange(len(across))[:, None], self.hatch)

    def _joints(self) -> None:
        """Draw the ends of walls that were not joined, and posts within walls."""
        canvas, luck = self.canvas, self.luck
        if luck.chance(0.25):
            nib = luck.choice((self.outline, self.hatch))
            for shape in self.layout.pieces:
                if luck.chance(0.6):
                    canvas.draw(path_of(shape), nib)
        if luck.chance(0.3):
            half, fill = luck.size(0.04, 0.16), luck.choice((WHITE, 0, luck.random()))
            middle = grown(self.layout.body, -self.layout.outer_depth / 2).boundary
            places = np.array([luck.random() for _ in range(int(middle.length / luck.uniform(1.5, 5)))])
            for x, y in shapely.get_coordinates(
                shapely.line_interpolate_point(middle, places, normalized=True)
            ).tolist():
                if half < 0.06:
                    canvas.circle(x, y, half, self.outline, fill)
                else:
                    canvas.rect(x - half, y - half, x + half, y + half, self.outline, fill)

    def _linings(self) -> None:
        """Draw second walls, ledges and ducts close to the real ones."""
        canvas, luck = self.canvas, self.luck
        doors = [shapely.Polygon(gap.ring()) for gap in self.layout.gaps if gap.kind != "window"]
        for _ in range(luck.choice((0, 0, 2, 5)) if self.layout.rooms else 0):
            start, along, length = side_of(luck.choice(self.layout.rooms), luck)
            if not shapely.dwithin(shapely.LineString([start, start + along * length]), doors, 0.3).any():
                with canvas.at(start[0], start[1], math.atan2(along[1], along[0])):
                    away = luck.sometimes(0.6, 0.04, 0.2)
                    canvas.rect(
                        0,
                        away,
                        length * luck.choice((1, luck.random())),
                        away + luck.size(0.06, 0.25),
                        luck.choice(self.nibs[1:]),
                    )
