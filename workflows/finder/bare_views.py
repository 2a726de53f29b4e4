"""Elevations and sections of a design with its walls left blank. Each is projected once, and painted many times."""

import math
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely

from ifc2sheets.arrays import Floats, Shape
from ifc2sheets.gni.generate import Design, DesignWall, Dialect, write_design
from ifc2sheets.model.intake.sources import open_sources
from ifc2sheets.model.load import load
from ifc2sheets.model.model import Model
from ifc2sheets.projection.camera import Camera, horizontal_axes
from ifc2sheets.projection.project import Projection, project
from ifc2sheets.projection.strokes import Role

from .canvas import Bounds, path_of
from .luck import Luck

PIXELS_PER_METRE = 50
MARGIN = 3.0  # metres around the building
LEAST_FACING = 0.4  # the cosine below which a wall is seen too much from its side to show openings
ON_FACE = 0.06  # metres from a wall's face
UPWARD = np.array([1, -1])  # from view space to a canvas


class Slot(NamedTuple):
    """Where the design has a window, a door or a curtain wall. Lengths run along its wall, and up from the floor."""

    category: str
    middle: float
    sill: float
    width: float
    height: float


class WallFace(NamedTuple):
    """A wall that a view shows."""

    origin: tuple[float, float]  # on the canvas: its start, at floor level
    facing: float  # the canvas's x for each metre along it
    outline: Shape  # along it and up from the floor, hidden parts too
    seen: Shape  # on the canvas
    outside: bool
    slots: list[Slot]


class Surface(NamedTuple):
    """All that shows of one kind of thing, at about one depth."""

    kind: str  # a category, or "facade"
    path: str
    box: Bounds
    depth: float


class BareView(NamedTuple):
    """An elevation or a section, in a canvas's metres."""

    box: Bounds  # of the building
    surfaces: list[Surface]
    faces: list[WallFace]
    roofs: Shape
    lines: dict[Role, str]
    cut: Shape  # structure
    cut_walls: list[Bounds]
    rooms: Shape
    floors: list[float]
    entrance: float  # the floor of the front door

    def thinned(self, by: float) -> "BareView":
        """Return a section whose outer walls and roofs are thinner, as those of a timber frame are."""
        kept = (self.cut | self.rooms).buffer(-by, join_style="mitre") | self.rooms.buffer(0.08, join_style="mitre")
        walls = shapely.intersection([shapely.box(*box) for box in self.cut_walls], kept)
        boxes = [wall.bounds for wall in walls if not wall.is_empty]
        return self._replace(cut=(self.cut & kept).buffer(0), cut_walls=boxes)


def bare_views(design: Design, luck: Luck, folder: Path) -> list[BareView]:
    """Return four elevations and three sections. The design's IFC file is written in `folder`."""
    walls = [wall.model_copy(update={"gaps": [gap for gap in wall.gaps if not gap.panels]}) for wall in design.walls]
    blank = design.model_copy(update={"walls": walls, "openings": [], "dialect": Dialect()})
    model = load(open_sources([write_design(blank, folder / "blank.ifc")]))
    views = []
    for ahead in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        views.append(_view(design, model, horizontal_axes(ahead), None))
    for ahead in ((0, luck.sign()), (luck.sign(), 0), (0, luck.sign())):
        views.append(_view(design, model, horizontal_axes(ahead), luck.uniform(0.15, 0.7)))
    return views


def _view(design: Design, model: Model, axes: Floats, cut_at: float | None) -> BareView:
    built = model.bounds[model.of("wall", "roof", "slab")].reshape(-1, 3) @ axes.T
    low, high = built.min(0), built.max(0)
    depth = low[2] - 1.5 if cut_at is None else low[2] + (high[2] - low[2]) * cut_at
    width, height = ((high - low + 2 * MARGIN)[:2] * PIXELS_PER_METRE).astype(int).tolist()
    camera = Camera(axes, np.array([*low[:2] - MARGIN, depth]), None, PIXELS_PER_METRE, width, height)
    projection = project(model.scene, camera, ~model.of("landscape"))

    def upright(shapes: Shape, scale: float = 1.0) -> Shape:
        return shapely.transform(shapes, lambda points: points * UPWARD / scale)

    regions = upright(shapely.make_valid(shapely.simplify(projection.shown.region, 1.0)), PIXELS_PER_METRE)
    seen = dict(zip(projection.shown.component.tolist(), shapely.buffer(regions, 0), strict=True))
    faces = dict(filter(None, (_face(design, wall, model, projection, seen) for wall in design.walls)))
    groups, samples = defaultdict(list), np.s_[::4, ::4]
    for component, region in seen.items():
        depths = projection.depth[samples][projection.owner[samples] == component]
        is_facade = component in faces and faces[component].outside
        kind = "facade" if is_facade else str(model.category[component])
        groups[
            kind, round(float(np.median(depths))) if len(depths) and kind in ("facade", "roof", "wall") else 0
        ].append(region)
    caps, category = upright(projection.caps.polygons), model.category[projection.cap_owner]
    strokes = upright(projection.strokes.lines)
    to_canvas = _to_canvas(model, camera)
    floors = {each.name: float((to_canvas @ (0, 0, each.floor, 1))[1]) for each in design.storeys}
    cut = shapely.union_all(
        shapely.buffer(caps[model.scene.structure[projection.cap_owner]], 0.003, join_style="mitre")
    )
    holes = [shapely.Polygon(ring) for part in shapely.get_parts(cut) for ring in part.interiors]
    return BareView(
        (MARGIN, -MARGIN - (high - low)[1], MARGIN + (high - low)[0], -MARGIN),
        [
            Surface(kind, path_of(parts), tuple(shapely.total_bounds(parts).tolist()), depth)
            for (kind, depth), parts in groups.items()
        ],
        list(faces.values()),
        shapely.union_all([region for component, region in seen.items() if model.category[component] == "roof"]),
        {role: path_of(strokes[projection.strokes.role == role]) for role in Role},
        cut,
        [tuple(box) for box in shapely.bounds(caps[category == "wall"]).tolist()],
        shapely.union_all(holes) if holes else shapely.Polygon(),
        list(floors.values()),
        floors[_entrance_storey(design)],
    )


def _entrance_storey(design: Design) -> str:
    hosts = {opening.host for opening in design.openings if opening.entrance}
    return next((wall.storey for wall in design.walls if wall.key in hosts), design.storeys[0].name)


def _to_canvas(model: Model, camera: Camera) -> Floats:
    """Return the 3 × 4 matrix from the design's space to the canvas's x and y, and depth."""
    matrix: Floats = np.column_stack([camera.axes, -camera.corner]) @ model.frame.matrix() * np.array([[1], [-1], [1]])
    return matrix


def _face(
    design: Design, wall: DesignWall, model: Model, projection: Projection, seen: dict[int, Shape]
) -> tuple[int, WallFace] | None:
    """Return the component that shows where a wall's nearer face is, and that face."""
    to_canvas, camera, length = _to_canvas(model, projection.camera), projection.camera, math.dist(wall.start, wall.end)
    floor = next(storey.floor for storey in design.storeys if storey.name == wall.storey)
    direction = np.subtract(wall.end, wall.start) / length
    along, right = to_canvas[:, :2] @ direction, to_canvas[:, :2] @ (direction[1], -direction[0])
    if abs(along[0]) < LEAST_FACING:
        return None
    origin = (
        to_canvas @ (*wall.start, floor, 1) - np.sign(right[2]) * right * design.build_ups[wall.build_up].thickness / 2
    )
    spots = (
        origin
        + np.arange(0.1, length, 0.2)[:, None, None] * along
        + (wall.base + np.arange(0.2, wall.height, 0.3))[:, None] * (0, 1, 0)
    )
    x, y, depth = spots.reshape(-1, 3).T
    pixels = (
        np.clip(-y * PIXELS_PER_METRE, 0, camera.height - 1).astype(int),
        np.clip(x * PIXELS_PER_METRE, 0, camera.width - 1).astype(int),
    )
    owners = projection.owner[pixels][np.abs(projection.depth[pixels] - depth) < ON_FACE]
    if not len(owners := owners[model.category[owners] == "wall"]):
        return None
    component = int(np.bincount(owners).argmax())
    points = (camera.to_view(model.triangles(component).reshape(-1, 3))[:, :2] * UPWARD - origin[:2]) / (along[0], 1)

    def middle(at: tuple[float, float]) -> float:
        return float(np.subtract(at, wall.start) @ direction)

    slots = [
        Slot(each.category, middle(each.at), each.sill or 0, *each.size)
        for each in design.openings
        if each.host == wall.key
    ]
    slots += [Slot("glazing" if gap.panels else "passage", middle(gap.at), gap.sill, *gap.size) for gap in wall.gaps]
    outline, outside = shapely.multipoints(points).convex_hull, wall.external and right[2] < 0
    return component, WallFace((origin[0], origin[1]), float(along[0]), outline, seen[component], bool(outside), slots)
