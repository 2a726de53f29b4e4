"""What the strings around a plan measure: the building's own walls, or its roofs."""

import numpy as np
import shapely

from ....arrays import Bools, Floats, Ints, Shape, Shapes
from ....model.categories import WALLS
from ....model.floors.storeys import LEAST_HEIGHT, NEAR_FLOOR
from ....model.openings.gaps import Gap
from ....model.openings.opening import Opening
from ....model.openings.sizes import SAME
from ....model.site.extent import BEFORE_FACE, BESIDE_ROOM, is_sheltered
from ....projection.camera import Camera
from ....projection.caps import Caps, cut, segments
from ....projection.mesh import area_vectors, lengths
from ..sheet_draft import SheetDraft

SLOPING = (0.2, 0.99)  # the z of a unit normal on a wall's top that follows a roof
SMALLEST_SLOPE = 0.02  # square metres; a smaller face is a chamfer
ABOVE_FLOOR = 0.053  # metres; where an attic's walls are measured
AROUND_GAP = 0.3
TALLEST_PARAPET = 2.3
AROUND_WALL, LEAST_ENCLOSING = (np.arange(16) + 0.5) / 16, 0.15  # shares of the way round a wall


def wall_edges(draft: SheetDraft, gaps: Floats) -> Floats:
    """Return the (n, 2, 2) edges, on paper, of a storey's own walls; without walls, of all that its plan cuts.

    Where the cut meets a roof or a gable's slope, its ends depend on its height. The walls are then taken at the floor.
    `gaps` has the (n, 4, 2) corners of the windows and doors, on paper.
    """
    model, view, caps = draft.model, draft.view, draft.projection.caps
    assert view.level is not None
    lines, owner = _outlines(draft, caps)
    is_wall = model.of(*WALLS) & model.own.members
    if not is_wall[owner].any():
        return segments(lines[model.framed[owner]])[0] * draft.per_metre
    lines, owner = _without_parapets(draft, lines, owner, is_wall)
    overrunning = np.flatnonzero(model.own.overrunning[owner])
    if len(others := lines[(is_wall & ~model.own.overrunning)[owner]]):
        lines[overrunning] = [_as_far_as(line, shapely.total_bounds(others)) for line in lines[overrunning]]
    is_gable = gables(draft, is_wall)
    rooms = model.rooms.footprints[model.rooms.level == view.level]
    if not is_gable.any() and not model.of("roof")[owner].any():
        return segments(lines[is_wall[owner]])[0] * draft.per_metre
    at_floor = Camera(view.camera.axes, np.array([*view.camera.corner[:2], -model.levels[view.level].z - ABOVE_FLOOR]))
    feet, foot_owner = _outlines(draft, cut(model.scene.mesh, model.scene.parts_of(is_wall), at_floor))
    if len(rooms):  # the gables of a lower wing are no part of this storey
        rooms = shapely.transform(rooms, view.camera.plan_to_view)
        indoors = shapely.union_all(shapely.buffer(rooms, BESIDE_ROOM, join_style="mitre"))
        feet = feet[shapely.length(shapely.intersection(feet, indoors)) > shapely.length(feet) / 2]
    else:
        feet = feet[np.isin(foot_owner, owner)]
    openings = shapely.buffer(shapely.polygons(gaps / draft.per_metre), AROUND_GAP, join_style="mitre")
    upright = lines[(is_wall & ~is_gable)[owner]]
    # Beside a window the cut itself is right, and only there does it have the jambs.
    near_gaps = shapely.union_all(openings)
    jambs = shapely.intersection(lines[is_gable[owner]], near_gaps)
    pieces = shapely.get_parts(np.concatenate([upright, jambs, shapely.difference(feet, near_gaps)]))
    return segments(pieces[shapely.length(pieces) > 0])[0] * draft.per_metre


def roof_box(draft: SheetDraft) -> Floats | None:
    """Return the (2, 2) corners, on paper, of the roofs and of the walls that rise to them, if there are any."""
    model = draft.model
    tops, middles = model.bounds[:, 1, 2], model.bounds[:, :, :2].mean(1)
    is_own = model.own.members & ~model.own.overrunning & model.of(*WALLS, "roof")
    candidates = np.flatnonzero(model.framed & (model.of("slab") | is_own))
    ground = np.maximum(model.ground.near(middles[candidates]), model.levels[0].z)
    floors = np.array([z for level in model.levels for _, z in level.floors()])
    is_floor = model.of("slab")[candidates] & (np.abs(tops[candidates, None] - floors) < NEAR_FLOOR).any(1)
    boxes = model.bounds[candidates[(tops[candidates] > ground + LEAST_HEIGHT) & ~is_floor], :, :2]
    if not len(boxes):
        return None
    return np.sort(draft.place(np.array([boxes[:, 0].min(0), boxes[:, 1].max(0)])), axis=0)


def scheduled_jambs(opening: Opening, gap: Gap) -> Floats:
    """Return two places in plan that lie as far apart as the schedule says: its width, or that of its hole.

    They are the gap's jambs, unless the cut meets an arch, a post or a column there.
    """
    if opening.size is None:
        return gap.corners()[:2]
    for width, _ in (opening.size, opening.other_hole or opening.size):
        if abs(width - gap.width) < SAME:
            return gap._replace(width=width).corners()[:2]
    own: Floats = opening.centre[:2] + np.outer(opening.corner[0] + np.array([0, opening.size[0]]), opening.along)
    return own


def _outlines(draft: SheetDraft, caps: Caps) -> tuple[Shapes, Ints]:
    lines = np.concatenate([shapely.get_exterior_ring(caps.polygons), caps.lines])
    return lines, draft.model.scene.owner[np.concatenate([caps.part, caps.line_part])]


def _without_parapets(draft: SheetDraft, lines: Shapes, owner: Ints, is_wall: Bools) -> tuple[Shapes, Ints]:
    """Drop the tops of lower walls that enclose nothing at this height, such as those beside a garage's ramp."""
    model, camera = draft.model, draft.view.camera
    z, level = -camera.corner[2], model.levels[draft.view.level or 0]
    is_here = (model.rooms.level == draft.view.level) | (model.rooms.mesh.bounds[:, 1, 2] > z)
    rooms = shapely.transform(model.rooms.footprints[is_here], camera.plan_to_view)
    doubtful = np.flatnonzero(is_wall[owner] & (model.bounds[owner, 1, 2] < level.z + TALLEST_PARAPET))
    if not len(doubtful) or not len(rooms):
        return lines, owner
    around = shapely.get_exterior_ring(shapely.buffer(lines[doubtful], BEFORE_FACE, quad_segs=1))
    points = shapely.line_interpolate_point(around[:, None], AROUND_WALL, normalized=True).ravel()
    heights = np.full(len(points), z)
    encloses = is_sheltered(
        model.scene, model.category, camera.to_frame(shapely.get_coordinates(points))[:, :2], heights, heights
    )
    encloses[shapely.STRtree(rooms).query(points, "intersects")[0]] = True
    parapets = doubtful[encloses.reshape(len(doubtful), -1).mean(1) < LEAST_ENCLOSING]
    if len(parapets) == is_wall[owner].sum():
        return lines, owner
    return np.delete(lines, parapets), np.delete(owner, parapets)


def _as_far_as(line: Shape, box: Floats) -> Shape:
    """Return the outline of a wall that runs on into the garden, without what reaches well past the other walls."""
    is_past = (np.reshape(line.bounds, (2, 2)) - box.reshape(2, 2)) * np.array([[-1], [1]]) > BESIDE_ROOM
    low, high = np.where(is_past, box.reshape(2, 2), np.reshape(line.bounds, (2, 2)))
    return shapely.LineString(np.clip(shapely.get_coordinates(line), low, high))


def gables(draft: SheetDraft, is_wall: Bools) -> Bools:
    """Tell which walls end in a slope where the plan cuts them. The head of an arch is no end."""
    scene, z = draft.model.scene, -draft.view.camera.corner[2]
    bottoms, tops = draft.model.bounds[:, :, 2].T
    triangles, part = scene.mesh.triangles(scene.parts_of(is_wall & (bottoms < z) & (tops > z)))
    vectors, heights = area_vectors(triangles), triangles[:, :, 2]
    areas, upward = lengths(vectors), np.abs(vectors[:, 2])
    is_slope = (upward > SLOPING[0] * areas) & (upward < SLOPING[1] * areas) & (areas > SMALLEST_SLOPE)
    is_slope &= (heights.min(1) < z) & (heights.max(1) > z) & (np.ptp(heights, axis=1) > NEAR_FLOOR)
    is_gable = np.zeros(len(is_wall), bool)
    is_gable[scene.owner[part[is_slope]]] = True
    return is_gable
