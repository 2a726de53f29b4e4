"""The site plan: the building from above, on the contours of its terrain."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from ...arrays import Bools, Floats, Shape, Shapes
from ...model.floors.stairs import upper_faces
from ...model.model import Model
from ...model.openings.gaps import WallCut
from ...projection.camera import PLAN_FLIP
from ...projection.regions import regions
from ...projection.strokes import Role
from ...rectangles import Rectangle
from ..cropping import LINE, within
from ..display import Arc, Fill, Layer, Lines, Pen, Text, arc
from ..drafting.dimensions.levels import FINISHED
from ..drafting.dimensions.strings import draw_string
from ..drafting.free_places import LabelArea
from ..drafting.labels import around
from ..drafting.linework import add_lines, draw_building, for_dashes
from ..drafting.patterns.cut_faces import polygons_in
from ..drafting.sheet_draft import SheetDraft
from ..lettering import CAP_HEIGHT, FOOT, SMALLEST_SIZE, height_text, text_box, text_width
from ..paper import Paper
from ..views import PlannedView
from .contours import contours, edges, terrain_faces
from .extra import Detail, Regions, focused, on_paper

SCALES = {False: (100, 200, 250, 500, 1000, 2000), True: (96, 120, 240, 360, 480, 600, 1200, 2400)}  # if imperial
# The steps between contours, each with the number of them from one heavy contour to the next.
INTERVALS = {
    False: {0.1: 5, 0.25: 4, 0.5: 2, 1: 5, 2: 5, 5: 5, 10: 5, 50: 2},
    True: {feet * FOOT: count for feet, count in {0.5: 2, 1: 5, 2: 5, 5: 5, 10: 5, 20: 5, 100: 5}.items()},
}
MOST_CONTOURS = 16
LEAST_WALLED = 0.3  # the share of the roofs that the walls must enclose, to be taken for the outline of the building
ROUND = 1.5  # how many times longer than wide a crown may be
# Metres.
FARTHEST = 40.0  # from the building; terrain may run on for miles
JOINT = 0.02  # walls that are twice this near are joined
LOWEST_TREE = LOWEST_ROOF = 2.0
BURIED = 0.05  # what ends this far under the terrain does not show
# Millimetres on paper.
MARGIN, NOTE_ROOM = 14.0, 6.0
OUTLINE_STEP = 0.3
CELL, MOST_INK = 4.0, 1.5  # the side of a square, and the length of line that it may hold for each unit of its area
ROOF_TONE = 0.88
CONTOUR_PEN, HEAVY_CONTOUR_PEN, EDGE_PEN = Pen(0.15, 0.35), Pen(0.3, 0.25), Pen(0.25)
SHORTEST_CONTOUR, LABEL_SPACING = 2.0, 140.0
LABEL_SHIFTS = np.array([0, -0.12, 0.12, -0.25, 0.25, -0.38, 0.38])  # as shares of a label's stretch of contour
CROSS, OFF_THE_BUILDING = 0.7, 2.5
STRING_AT, UNDER_EAVES, TRUNK = 9.0, 0.7, 0.4
SPOT_SPACING = 25.0
CORNER = 3.0  # a bend that strays less from straight is no corner


@dataclass(frozen=True, kw_only=True)
class SitePlan(Detail):
    """It is made with the roof plan, which tells what can be seen of the building from above."""

    site: Floats  # the (2, 2) corners of what it shows, in the building's frame
    walls: WallCut | None  # of the floor at the ground

    def draw(self, parent: SheetDraft, rooms: Regions) -> SheetDraft:
        model, window = parent.model, _in_view(parent.view, self.site)
        is_seen, is_beyond = _seen_from_above(parent)
        draft, frame = focused(parent, window, self.paper, is_seen), shapely.box(*on_paper(window, self.paper))
        draft.building = parent.building * (draft.per_metre / parent.per_metre)
        pens = draft.style.pens
        draft.style = replace(draft.style, pens=replace(pens, seen=pens.fitting))  # as the scale is small
        draw_building(draft, _is_too_fine(draft), shapely.Polygon())
        covered, roofed = _outline(draft, is_seen), _outline(draft, is_seen & _is_over_rooms(model))
        draft.content.fills.append(Fill(Layer.TONES, ROOF_TONE, polygons_in(roofed)))
        for number in np.flatnonzero(is_beyond).tolist():
            lines = _clear_of(draft, edges(upper_faces(model.triangles(number))[0]), frame, covered)
            add_lines(draft, Layer.SEEN, pens.seen, lines, np.full(len(lines), number))
        if self.walls:
            _draw_walls(draft, self.walls, roofed)
        _write_floor_level(draft, roofed)
        _draw_trees(draft, frame)
        if not len(faces := terrain_faces(model.ground, *self.site)):
            return draft
        rim = _clear_of(draft, edges(faces), frame, covered)
        draft.content.lines.append(Lines(Layer.CONTOURS, EDGE_PEN, rim[shapely.length(rim) > SHORTEST_CONTOUR]))
        _draw_spot_levels(draft, covered, roofed, shapely.linestrings(draft.place(faces.reshape(-1, 3)[:, :2])), frame)
        note = _draw_contours(draft, faces, frame, covered)
        (left, _, _, foot), size = frame.bounds, draft.style.lettering.note
        draft.content.texts.append(Text(Layer.CONTOURS, note, left, foot + MARGIN, size, "start"))
        return draft


def plan_site(model: Model, views: Sequence[PlannedView], paper: Paper) -> list[SitePlan]:
    """Return the site plan if the model has terrain, at the largest scale that is smaller than that of the plans."""
    if not model.ground.is_modelled:
        return []
    roof_plan = next(view for view in views if view.kind == "plan" and view.level is None)
    walls = next((view.wall_cut for view in views if view.level == _at_the_ground(model)), None)
    terrain, (low, high) = model.ground.terrain.bounds[:, :, :2], model.extent[:, :2]
    site = np.array([terrain[:, 0].min(0).clip(low - FARTHEST, low), terrain[:, 1].max(0).clip(high, high + FARTHEST)])
    site += np.array([[-BURIED], [BURIED]])
    for scale in (each for each in SCALES[paper.imperial] if each > paper.scale):
        own = replace(paper, scale=scale)
        box = on_paper(_in_view(roof_plan, site), own).grown(MARGIN)
        box = box._replace(bottom=box.bottom + NOTE_ROOM / 2)
        plan = SitePlan(
            drawing_id="site-plan",
            title="Site plan",
            paper=own,
            box=box,
            parent=roof_plan.drawing_id,
            site=site,
            walls=walls,
        )
        if plan.fits:
            return [plan]
    return []


def _in_view(roof_plan: PlannedView, site: Floats) -> Rectangle:
    return Rectangle(*np.sort(roof_plan.camera.plan_to_view(site), axis=0).ravel().tolist())


def _seen_from_above(roof_plan: SheetDraft) -> tuple[Bools, Bools]:
    """Tell what the roof plan shows whole, and what runs off it, such as a drive. Neither lies under the ground."""
    model, camera = roof_plan.model, roof_plan.view.camera
    boxes = camera.boxes(model.bounds)[:, :, :2] * camera.pixels_per_metre
    is_beyond = ((boxes[:, 0] < 0) | (boxes[:, 1] > (camera.width, camera.height))).any(1) & model.scene.structure
    is_seen = is_beyond.copy()
    is_seen[roof_plan.projection.shown.component] = True
    low = np.flatnonzero(is_seen & (model.bounds[:, 1, 2] < model.ground.terrain.bounds[:, 1, 2].max()))
    boxes = model.bounds[low]
    places = np.stack([boxes[:, [0, 0, 1, 1], 0], boxes[:, [0, 1, 0, 1], 1]], axis=2)
    ground = model.ground.heights(places.reshape(-1, 2)).reshape(-1, 4)
    is_seen[low] = ~(ground > boxes[:, 1, 2:] + BURIED).all(1)
    return is_seen & ~is_beyond, is_seen & is_beyond


def _is_too_fine(draft: SheetDraft) -> Bools:
    """Tell which strokes would print as a blot at this scale, as those of a roof that is modelled tile by tile."""
    strokes = draft.projection.strokes
    boxes = shapely.bounds(strokes.lines).reshape(-1, 4) * draft.per_metre
    cell = np.unique((boxes[:, :2] + boxes[:, 2:]) // (2 * CELL) @ (1, 1e6), return_inverse=True)[1]
    ink = np.bincount(cell, np.minimum(shapely.length(strokes.lines) * draft.per_metre, CELL))
    is_fine: Bools = (ink[cell] > MOST_INK * CELL**2) & (strokes.role != Role.OUTLINE)
    return is_fine


def _is_over_rooms(model: Model) -> Bools:
    """Tell which components are roofs, or else are high enough to be the top of the building."""
    is_high = model.bounds[:, 1, 2] > model.ground.rim[:, 2].mean() + LOWEST_ROOF
    is_top: Bools = model.of("roof") | (is_high & model.framed & ~model.of("landscape", "stair", "ramp", "railing"))
    return is_top


def _outline(draft: SheetDraft, components: Bools) -> Shape:
    """Return what some components cover on paper, to within the width of a line."""
    step = max(int(OUTLINE_STEP / draft.per_pixel), 1)
    owner = draft.projection.owner[step // 2 :: step, step // 2 :: step]
    _, found = regions(np.append(components, False).astype(np.int32)[owner] - 1)
    shape: Shape = shapely.transform(shapely.union_all(found), lambda points: points * step * draft.per_pixel)
    shapely.prepare(shape)
    return shape


def _clear_of(draft: SheetDraft, lines: Shapes, frame: Shape, covered: Shape) -> Shapes:
    """Return on paper those pieces of lines of the building's frame that show."""
    inside = within(shapely.transform(lines, draft.place), frame, LINE)[0]
    meets = shapely.intersects(covered, inside)
    pieces: Shapes = shapely.get_parts(shapely.difference(inside[meets], covered))
    return np.concatenate([inside[~meets], pieces])


def _height(draft: SheetDraft, z: float) -> str:
    lowest = draft.model.levels[0]
    return height_text(z - lowest.z + lowest.height, draft.paper.imperial)


def _at_the_ground(model: Model) -> int:
    """Return the level whose floor is nearest to the terrain."""
    return int(np.abs(np.array([level.z for level in model.levels]) - np.median(model.ground.rim[:, 2])).argmin())


def _draw_walls(draft: SheetDraft, cut: WallCut, roofed: Shape) -> None:
    """Dash the outer faces of the walls where a roof hides them, and give the size that they span."""
    pieces = [*cut.walls, *(shapely.Polygon(gap.corners()) for gap in cut.gaps.values())]
    joined = polygons_in(shapely.union_all(shapely.buffer(pieces, JOINT, join_style="mitre")))
    outlines = shapely.buffer(shapely.polygons(shapely.get_exterior_ring(joined)), -JOINT, join_style="mitre")
    is_closed = shapely.area(outlines) > 2 * shapely.area(joined)  # so it holds rooms, and is no garden wall
    outline = shapely.transform(shapely.union_all(outlines[is_closed]), draft.place)
    if outline.area < LEAST_WALLED * roofed.area or outline.is_empty:  # much of this floor is open
        return
    hidden = shapely.get_parts(shapely.line_merge(outline.boundary & roofed.buffer(-UNDER_EAVES)))
    if len(hidden := hidden[shapely.length(hidden) > SHORTEST_CONTOUR]):
        draft.content.lines.append(Lines(Layer.DISTANT, draft.style.pens.overhead, for_dashes(hidden)))
    corners = shapely.get_coordinates(outline)
    for axis, side, outward in ((0, 1, 1), (1, 0, -1)):
        at, along = float(draft.building[side, 1 - axis]) + outward * STRING_AT, corners[:, axis]
        ends = float(along.min()), float(along.max())
        reaches = {end: float(np.abs(corners[np.abs(along - end) < JOINT, 1 - axis] - at).min()) - 1 for end in ends}
        draw_string(draft, list(ends), axis, at, outward, witnesses=reaches)


def _write_floor_level(draft: SheetDraft, roofed: Shape) -> None:
    """Write on the building the level of the floor that is nearest to the ground."""
    z, size = draft.model.levels[_at_the_ground(draft.model)].z, draft.style.lettering.level
    words = f"{draft.style.words(FINISHED)} {_height(draft, z)}"
    half = np.array([text_width(words, size, bold=True), size]) / 2
    if roofed.area and (place := LabelArea(draft, roofed).free_place(half, may_cross=True)):
        x, y = place.centre.tolist()
        draft.labels.write(Text(Layer.CONTOURS, words, x, y + size * CAP_HEIGHT / 2, size, bold=True))


def _draw_trees(draft: SheetDraft, frame: Shape) -> None:
    """Draw a circle as wide as its crown for each plant that is tall and about round."""
    for low, high in (*draft.model.ground.planting, *draft.model.bounds[draft.model.of("landscape")]):
        (width, depth, height), (centre,) = (high - low).tolist(), draft.place((low + high)[:2] / 2)
        is_tree = height > max(LOWEST_TREE, width / 2) and max(width, depth) < ROUND * min(width, depth)
        if is_tree and shapely.contains_xy(frame, *centre):
            pen, radius = draft.style.pens.seen, (width + depth) / 4 * draft.per_metre
            draft.content.arcs.append(Arc(Layer.SEEN, pen, tuple(centre.tolist()), radius))
            draft.content.fill(Layer.SEEN, pen.grey, arc(centre, TRUNK))


def _draw_spot_levels(draft: SheetDraft, covered: Shape, roofed: Shape, terrain: Shape, frame: Shape) -> None:
    """Give the terrain's height just outside of the building's corners, and just inside of its own."""
    model = draft.model
    outlines = (
        roofed.convex_hull.simplify(CORNER).buffer(OFF_THE_BUILDING, join_style="mitre"),
        (terrain.convex_hull & frame).simplify(CORNER).buffer(-OFF_THE_BUILDING, join_style="mitre"),
    )
    points, middle = np.concatenate(list(map(shapely.get_coordinates, outlines))), draft.building.mean(0)
    corner = draft.view.camera.corner[:2]
    heights = model.ground.heights((points / draft.per_metre + corner) * PLAN_FLIP)
    is_known = np.isfinite(heights) & ~shapely.contains_xy(covered, *points.T)
    taken: list[Floats] = []
    for point, z in zip(points[is_known], heights[is_known].tolist(), strict=True):
        if any(np.hypot(*(point - other)) < SPOT_SPACING for other in taken):
            continue
        (x, y), size, words = point.tolist(), SMALLEST_SIZE, _height(draft, z)
        half = text_width(words, size) / 2 + 2 * CROSS
        sides = (
            (1, -1) if (x > middle[0]) == frame.contains(shapely.box(x - 2 * half, y, x + 2 * half, y + 1)) else (-1, 1)
        )
        choices = (Text(Layer.CONTOURS, words, x + side * half, y + size * CAP_HEIGHT / 2, size) for side in sides)
        clear = (each for each in choices if not covered.intersects(shapely.box(*text_box(each))))
        if draft.labels.write_first_free(each._replace(backed=True) for each in clear):
            cross = point + CROSS * np.array([[(-1, -1), (1, 1)], [(1, -1), (-1, 1)]])
            draft.content.stroke(Layer.CONTOURS, draft.style.pens.note, *cross)
            draft.labels.take(around(point, CROSS))
            taken.append(point)


def _draw_contours(draft: SheetDraft, faces: Floats, frame: Shape, covered: Shape) -> str:
    """Draw the contours with their heights, and return a note that explains them."""
    imperial, lowest = draft.paper.imperial, draft.model.levels[0]
    zero = lowest.z - lowest.height
    low, high = faces[:, :, 2].min() - zero, faces[:, :, 2].max() - zero
    intervals = INTERVALS[imperial]
    step = next((each for each in intervals if (high - low) / each <= MOST_CONTOURS), max(intervals))
    counts = np.arange(np.ceil(low / step + 1e-3), np.floor(high / step - 1e-3) + 1)
    found = contours(faces, zero + counts * step)
    is_drawn = False
    for index in sorted(found, key=lambda index: counts[index] % intervals[step] != 0):  # heavy ones are named first
        lines = _clear_of(draft, found[index], frame, covered)
        if len(lines := lines[shapely.length(lines) > SHORTEST_CONTOUR]):
            pen = CONTOUR_PEN if counts[index] % intervals[step] else HEAVY_CONTOUR_PEN
            draft.content.lines.append(Lines(Layer.CONTOURS, pen, lines))
            for line in lines:
                _name_contour(draft, line, _height(draft, zero + counts[index] * step).removesuffix("0"), covered)
            is_drawn = True
    if not is_drawn:
        return draft.style.words("Levels are those of the model's terrain.")
    spacing = f"{step / FOOT:g} ft" if imperial else f"{step:g} m"
    return draft.style.words(f"Contours every {spacing}, on the model's terrain.")


def _name_contour(draft: SheetDraft, line: Shape, words: str, covered: Shape) -> None:
    """Write a contour's height on it and along it, once for each stretch that has room."""
    width, count = text_width(words, SMALLEST_SIZE), int(line.length // LABEL_SPACING) + 1
    if line.length < 2 * width:
        return
    for number in range(count):
        middles = (number + 0.5 + LABEL_SHIFTS) * line.length / count
        along = (middles[:, None] + np.array([-1, 0, 1]) * width / 2).clip(0).ravel()
        for start, middle, end in shapely.get_coordinates(shapely.line_interpolate_point(line, along)).reshape(
            -1, 3, 2
        ):
            is_upward = bool(abs(end[1] - start[1]) > abs(end[0] - start[0]))
            x, y = (middle + np.array((1, 0) if is_upward else (0, 1)) * SMALLEST_SIZE * CAP_HEIGHT / 2).tolist()
            text = Text(Layer.CONTOURS, words, x, y, SMALLEST_SIZE, upward=is_upward, backed=True)
            if not covered.intersects(shapely.box(*text_box(text))) and draft.labels.write_first_free([text]):
                break
