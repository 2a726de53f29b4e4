"""Dashed lines on a plan for what lies above its cut: eaves, floors and their voids, beams, stairs and high windows."""

import numpy as np
import shapely

from ....arrays import Bools, Shape, Shapes, groups, object_array
from ....model.floors.stairs import SMALLEST_TREAD
from ....projection.clip import clip, gather_faces
from ....projection.mesh import area_vectors
from ...display import Layer, Lines
from ..linework import add_lines, for_dashes
from ..patterns.cut_faces import polygons_in
from ..sheet_draft import SheetDraft

# Lengths are metres.
PAST_NEXT_FLOOR = 0.4  # a slab or roof that starts higher than this above the next floor belongs to that storey
SHORTEST_BEAM, SHALLOWEST_BEAM, DEEPEST_BEAM = 1.5, 0.12, 1.2  # a deeper box is a rafter's or a truss's
BEAM_DROP = 0.1  # below the next floor's slab; a beam that ends higher does not show from below
MOST_BEAMS_PER_AREA = 0.25  # for each square metre; more are joists, which belong on a framing plan
JOINT = 0.04  # two roofs or beams this close are one
BESIDE_VOID = 0.12  # the edge of a flight that is this close to that of a floor needs no line of its own
UNDER_FLOOR = 1.0  # a stair that passes this far below the floor comes up from the storey beneath
THICKEST_WALL = 0.6  # a narrower gap between two slabs holds a wall, and is no void
MOST_FACES = 20_000  # a roof with more is modelled tile by tile, and its hull stands for it
# Millimetres on paper.
CLEAR_OF_WALLS = 0.35
SHORTEST_LINE = 3.0


def draw_overhead(draft: SheetDraft) -> None:
    """Draw what lies between a storey plan's cut and the next floor."""
    model, view = draft.model, draft.view
    if view.level is None or view.wall_cut is None or not draft.style.shows(Layer.OVERHEAD):
        return
    cut, (low, high) = view.wall_cut.z, model.bounds[:, :, 2].T
    next_floor = next((level.z for level in model.levels[view.level + 1 :] if level.z > cut), np.inf)
    is_above = view.included & (high > cut) & (low < next_floor + PAST_NEXT_FLOOR)
    slabs = _joined(_footprints(draft, is_above & model.of("slab") & (low > cut)), THICKEST_WALL)
    roofs = _joined(_footprints(draft, is_above & model.of("roof")), JOINT)
    beams = _footprints(draft, is_above & _exposed_beams(draft, cut, next_floor))
    if len(beams) > MOST_BEAMS_PER_AREA * max(slabs.area, roofs.area):
        beams = []
    outlines = [shape.boundary for shape in (slabs, _joined(beams, JOINT)) if shape.area]
    if roofs.area:  # a slab hides the roof above it
        outlines.append(roofs.boundary - slabs.buffer(JOINT, join_style="mitre"))
    if (flights := _flights_above(draft, cut, next_floor)).area:  # the edge of its void is dashed already
        outlines.append(flights.boundary - slabs.boundary.buffer(BESIDE_VOID, join_style="mitre"))
    if len(edges := shapely.get_parts(shapely.simplify(object_array(outlines), JOINT / 4))):
        _draw_clear_of_walls(draft, draft.scaled(edges))
    _draw_high_windows(draft, cut, next_floor)


def _joined(shapes: list[Shape], gap: float) -> Shape:
    """Return shapes as one, with all narrower gaps closed."""
    grown = shapely.buffer(object_array(shapes), gap / 2, join_style="mitre")
    return shapely.union_all(grown).buffer(-gap / 2, join_style="mitre")


def _flights_above(draft: SheetDraft, cut: float, next_floor: float) -> Shape:
    """Return, in view space, the treads above the cut of each stair that starts on this storey."""
    assert draft.view.level is not None
    model, floor = draft.model, draft.model.levels[draft.view.level].z
    low, high = model.bounds[:, :, 2].T
    stairs = np.flatnonzero(model.of("stair") & draft.view.included & (low < cut) & (high > cut))
    # Where another flight arrives from below, its own lines fill the well.
    arriving = model.bounds[model.of("stair") & (low < floor - UNDER_FLOOR) & (high > floor - UNDER_FLOOR), :, :2]
    flights = []
    for number in stairs.tolist():
        middle = model.bounds[number, :, :2].mean(0)
        if not ((arriving[:, 0] < middle) & (middle < arriving[:, 1])).all(1).any():
            flight = model.treads[number]
            above = [flight.outlines[k] for k, z in enumerate(flight.heights) if cut < z < next_floor]
            flights.append(shapely.transform(shapely.union_all(above), draft.view.camera.plan_to_view))
    treads = polygons_in(_joined(flights, JOINT))
    return shapely.multipolygons(treads[shapely.area(treads) > SMALLEST_TREAD]) or shapely.Polygon()


def _exposed_beams(draft: SheetDraft, cut: float, next_floor: float) -> Bools:
    model = draft.model
    low, high = model.bounds[:, 0], model.bounds[:, 1]
    size = high - low
    is_beam: Bools = model.of("beam") & (size[:, :2].max(1) > SHORTEST_BEAM) & (low[:, 2] > cut)
    is_beam &= (size[:, 2] > SHALLOWEST_BEAM) & (size[:, 2] < DEEPEST_BEAM) & (low[:, 2] < next_floor - BEAM_DROP)
    ceilings = model.bounds[model.of("slab", "covering") & (low[:, 2] > cut) & (size[:, 2] < DEEPEST_BEAM)]
    for number in np.flatnonzero(is_beam):
        middle = model.bounds[number, :, :2].mean(0)
        is_under = ((ceilings[:, 0, :2] < middle) & (middle < ceilings[:, 1, :2])).all(1)
        is_beam[number] = not (is_under & (ceilings[:, 0, 2] < low[number, 2] + BEAM_DROP / 2)).any()
    return is_beam


def _footprints(draft: SheetDraft, components: Bools) -> list[Shape]:
    """Return, in view space, what each part of these components covers above the cut."""
    mesh = draft.model.scene.mesh
    faces = gather_faces(mesh, draft.model.scene.parts_of(components), draft.view.camera)
    faces, _ = clip(faces, -faces.points[:, 2])
    triangles = faces.points[faces.corners].round(4)
    areas = area_vectors(triangles)[:, 2]
    # The upper faces of a whole closed solid cover it all.
    is_whole = mesh.solid & mesh.oriented & (mesh.bounds[:, 0, 2] > -draft.view.camera.corner[2])
    rows = np.flatnonzero(np.where(is_whole[faces.part], areas, np.abs(areas)) > 1e-6)
    if len(rows) > MOST_FACES:
        return [
            shapely.multipoints(triangles[rows[each], :, :2].reshape(-1, 2)).convex_hull
            for _, each in groups(faces.part[rows])
        ]
    polygons = shapely.polygons(triangles[rows, :, :2])
    return [shapely.union_all(polygons[each]) for _, each in groups(faces.part[rows])]


def _draw_clear_of_walls(draft: SheetDraft, edges: Shapes) -> None:
    """Draw the stretches of lines that run neither in a wall nor along one."""
    solids = np.append(shapely.get_parts(draft.cut_structure), shapely.polygons(draft.gap_corners))
    near = np.unique(shapely.STRtree(solids).query(edges, "dwithin", CLEAR_OF_WALLS)[1])
    walls = shapely.buffer(shapely.geometrycollections(solids[near]), CLEAR_OF_WALLS, join_style="mitre")
    low, high = draft.building + np.array([[-SHORTEST_LINE], [SHORTEST_LINE]])
    lines = shapely.get_parts(shapely.line_merge(shapely.difference(shapely.clip_by_rect(edges, *low, *high), walls)))
    if len(lines := lines[shapely.length(lines) > SHORTEST_LINE]):
        draft.content.lines.append(Lines(Layer.OVERHEAD, draft.style.pens.overhead, for_dashes(lines)))


def _draw_high_windows(draft: SheetDraft, cut: float, next_floor: float) -> None:
    """Outline each skylight and each window above the cut. The outline stands proud of the wall, so that it shows."""
    model, pen = draft.model, draft.style.pens.overhead
    assert draft.view.wall_cut is not None
    numbers = [
        number
        for number, opening in model.openings.items()
        if model.category[number] == "window" and opening.bottom > cut and opening.top < next_floor
    ]
    if not numbers:
        return
    gaps = shapely.STRtree(shapely.polygons(draft.gap_corners))
    walls, outlines = shapely.STRtree(draft.view.wall_cut.walls), {}
    for number in numbers:
        opening = model.openings[number]
        outline = shapely.Polygon(opening.corners())
        if len(
            gaps.query(shapely.Point(*draft.place(opening.centre[:2])), "dwithin", opening.depth * draft.per_metre)
        ):  # a fanlight over a window or door
            continue
        if opening.upright:
            across = np.outer((-1, 1), opening.across) * THICKEST_WALL + opening.centre[:2]
            strip = shapely.LineString(across).buffer(opening.width / 2, cap_style="flat")
            wall = shapely.intersection(
                walls.geometries[walls.query(outline.centroid, "dwithin", opening.depth)], strip
            )
            outline = shapely.geometrycollections([outline, *wall]).convex_hull
        proud = shapely.transform(outline, draft.place).buffer(2 * CLEAR_OF_WALLS, join_style="mitre")
        outlines[number], draft.high_windows[number] = proud.boundary, shapely.bounds(proud)
    fine = pen._replace(dash=tuple(length / 2 for length in pen.dash))
    add_lines(
        draft, Layer.OVERHEAD, fine, for_dashes(object_array(list(outlines.values()))), np.array(list(outlines), int)
    )
