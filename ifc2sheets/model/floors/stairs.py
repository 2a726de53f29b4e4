"""The steps of a stair or a ramp, and the line along which one walks them."""

from functools import cached_property

import numpy as np
import shapely

from ...arrays import Floats, Shape, Shapes, groups, object_array
from ...projection.caps import segments
from ...projection.mesh import area_vectors, lengths

SMALLEST_TREAD = 0.06  # square metres
LYING = 20  # how many times further a tread faces up than sideways
LANDING = 2.5  # how many times larger than a tread a landing is
WINDER = 0.7  # a tread whose one end is narrower than this share of the other turns
CONVEX = 0.001  # the share by which a convex tread's area may differ from its hull's
RAMP_SLOPES = (0.01, 0.4)  # of rise over run
# Metres.
SAME_HEIGHT = 0.005
LEAST_RISE, MOST_RISE = 0.08, 0.45
SHORTEST_NOSING = 0.35
RAMP_STEP = 0.05  # the rise between the points of a ramp's line
NARROWEST_RAMP = 0.5


def upper_faces(triangles: Floats) -> tuple[Floats, Floats]:
    """Return those of a body's (n, 3, 3) triangles that face upward, and their area vectors."""
    areas = area_vectors(triangles)
    areas *= np.sign(np.vdot(areas, triangles[:, 0] - triangles[:1, 0]).round(9)) or np.sign(areas[:, 2].sum()) or 1
    return triangles[areas[:, 2] > 0], areas[areas[:, 2] > 0]


def tread_faces(triangles: Floats) -> Floats:
    """Return those of a stair's (n, 3, 3) triangles that face straight up."""
    tops, areas = upper_faces(triangles)
    return tops[areas[:, 2] > LYING * np.hypot(areas[:, 0], areas[:, 1])]


def treads(triangles: Floats) -> list[Floats]:
    """Return the faces of each tread and landing, lowest first."""
    tops = tread_faces(triangles)
    areas, found, last = lengths(area_vectors(tops)), list[Floats](), 0.0
    for _, faces in groups(np.rint(tops[:, :, 2].mean(1) / SAME_HEIGHT).astype(int)):
        if (area := areas[faces].sum()) > SMALLEST_TREAD:
            if not found or tops[faces[0], 0, 2] - found[-1][0, 0, 2] >= LEAST_RISE:
                found.append(tops[faces])
                last = area
            elif area > last:  # a finish on its step
                found[-1], last = tops[faces], area
    return found


def outline_of(faces: Floats) -> Shape:
    """Return what some faces cover in plan."""
    return shapely.union_all(shapely.polygons(faces[:, :, :2]), grid_size=1e-4).buffer(0)


class Treads:
    """One stair's treads and landings, lowest first. Several plans and notes ask for each of these."""

    def __init__(self, triangles: Floats) -> None:
        self.faces = treads(triangles)
        self.heights = [float(each[0, 0, 2]) for each in self.faces]

    @cached_property
    def outlines(self) -> list[Shape]:
        """What each tread covers in plan. Most are convex, and a hull costs far less than a union."""
        if not self.faces:
            return []
        triangles = np.concatenate(self.faces)
        tread = np.repeat(np.arange(len(self.faces)), [len(each) for each in self.faces])
        corners = shapely.linestrings(triangles[:, :, :2].reshape(-1, 2).round(4), indices=np.repeat(tread, 3))
        hulls, areas = shapely.convex_hull(corners), np.bincount(tread, np.abs(area_vectors(triangles)[:, 2]))
        is_convex = np.abs(shapely.area(hulls) - areas) < CONVEX * areas
        return [
            hull if fits else outline_of(each) for hull, fits, each in zip(hulls, is_convex, self.faces, strict=True)
        ]

    @cached_property
    def steps(self) -> Floats:
        """Where one treads on each step, as `stair_steps` gives it."""
        return stair_steps(self.outlines, self.heights)


def stair_steps(outlines: list[Shape], heights: list[float]) -> Floats:
    """Return where one treads on each step, and its area, as (n, 4).

    On winders that is half a flight's width from the newel. Their centres would swing out into the corners.
    """
    # Some steps reach on under those above them.
    whole = object_array(outlines)
    clear = np.append(shapely.difference(whole[:-1], whole[1:]), whole[-1:])
    clear = np.where(shapely.area(clear) > SMALLEST_TREAD / 2, clear, whole)
    for k in np.flatnonzero(shapely.get_num_geometries(clear) > 1):
        clear[k] = max(shapely.get_parts(clear[k]), key=shapely.area)
    steps = np.column_stack([shapely.get_coordinates(shapely.centroid(clear)), heights, shapely.area(clear)])
    nosings = _edges_between(clear)
    if len(nosings) < 2:
        return steps
    width = np.quantile(np.hypot(*(nosings[:, 1] - nosings[:, 0]).T), 0.25)
    is_winder = np.zeros(len(steps), bool)
    fronts, backs = nosings[:-1], nosings[1:]
    straight, crossed = (np.linalg.norm(each - fronts, axis=2) for each in (backs, backs[:, ::-1]))
    is_crossed = (crossed.sum(1) < straight.sum(1))[:, None]
    backs, goings = np.where(is_crossed[:, None], backs[:, ::-1], backs), np.where(is_crossed, crossed, straight)
    is_turning = (goings.min(1) < WINDER * goings.max(1)) & (steps[1:-1, 3] < LANDING * np.median(steps[:, 3]))
    for k in np.flatnonzero(is_turning) + 1:
        ends = np.array([fronts[k - 1], backs[k - 1]])[:, :: 1 if goings[k - 1, 0] < goings[k - 1, 1] else -1]
        spans = ends[:, 1] - ends[:, 0]
        point = (ends[:, 0] + spans * np.minimum(width / np.hypot(*spans.T), 1)[:, None] / 2).mean(0)
        if shapely.contains_xy(clear[k], *point):
            steps[k, :2] = point
            is_winder[k] = True
    for end, way in ((0, 1), (-1, -1)):  # an end step has only one neighbour, so it carries on that one's curve
        if len(steps) > 4 and is_winder[end + way]:
            near, middle, far = (complex(*steps[end + way * k, :2]) for k in (1, 2, 3))
            onward = near + (near - middle) ** 2 / (middle - far) if middle != far else near
            if shapely.contains_xy(clear[end], onward.real, onward.imag):
                steps[end, :2] = onward.real, onward.imag
    return steps


def _edges_between(outlines: Shapes) -> Floats:
    """Return the (n, 2, 2) ends of the edges over which one steps from each tread to the next."""
    is_smaller = shapely.area(outlines[:-1]) <= shapely.area(outlines[1:])
    smaller, other = (
        np.where(is_smaller, outlines[:-1], outlines[1:]),
        np.where(is_smaller, outlines[1:], outlines[:-1]),
    )
    edges, pair = segments(shapely.simplify(shapely.convex_hull(smaller), 0.002))
    sizes, longest = np.hypot(*(edges[:, 1] - edges[:, 0]).T), np.zeros(len(smaller))
    np.maximum.at(longest, pair, sizes)
    distances = shapely.distance(shapely.points(edges), other[pair, None]).sum(1)
    order = np.lexsort((distances, sizes < np.minimum(SHORTEST_NOSING, longest[pair]), pair))
    return np.asarray(edges[order[np.diff(pair[order], prepend=-1) != 0]])


def ramp_steps(triangles: Floats) -> tuple[Floats, float | None]:
    """Return points up the middle of a ramp as (n, 4), like a stair's steps, and its slope if it has only one."""
    tops, areas = upper_faces(triangles)
    slopes = np.hypot(areas[:, 0], areas[:, 1]) / areas[:, 2]
    is_sloping = (slopes > RAMP_SLOPES[0]) & (slopes < RAMP_SLOPES[1])
    if not is_sloping.any():
        return np.zeros((0, 4)), None
    starts = tops[is_sloping]
    ends, (low, high) = np.roll(starts, 1, axis=1), np.quantile(starts[:, :, 2], (0, 1))
    count = max(int((high - low) / RAMP_STEP), 10)
    steps = []
    for z in low + (high - low) * (np.arange(count) + 0.4999) / count:
        face, edge = np.nonzero((starts[:, :, 2] < z) != (ends[:, :, 2] < z))
        start, end = starts[face, edge], ends[face, edge]
        contour = (start + (end - start) * ((z - start[:, 2]) / (end[:, 2] - start[:, 2]))[:, None]).reshape(-1, 2, 3)
        if (widths := lengths(contour[:, 1] - contour[:, 0])).sum() > NARROWEST_RAMP:
            steps.append([*(widths @ contour.mean(1) / widths.sum()), 1.0])
    for landing in treads(tops[slopes <= RAMP_SLOPES[0]]):
        if low + RAMP_STEP < (z := landing[0, 0, 2]) < high - RAMP_STEP:
            steps.append([*shapely.get_coordinates(outline_of(landing).centroid)[0], z, np.inf])
    usual = float(slopes[is_sloping][areas[is_sloping, 2].argmax()])
    is_even = np.average(np.abs(slopes[is_sloping] - usual) < 0.002, weights=areas[is_sloping, 2]) > 0.9
    return np.array(sorted(steps, key=lambda step: step[2])).reshape(-1, 4), usual if is_even else None


def walking_line(steps: Floats) -> Floats:
    """Return the (n, 3) way along some steps. Across a landing it goes straight on and then turns, as a person does."""
    points, largest_tread = [], LANDING * np.median(steps[:, 3])
    for k, (*centre, z, area) in enumerate(steps):
        is_landing = 2 <= k < len(steps) - 2 and area > largest_tread
        for near, far in ((k - 1, k - 2), (k + 1, k + 2)) if is_landing else ():
            heading = steps[near, :2] - steps[far, :2]
            ahead = (centre - steps[near, :2]) @ heading / max(heading @ heading, 1e-9)
            points.append((*(steps[near, :2] + heading * ahead), z))
        if not is_landing:
            points.append((*centre, z))
    return np.array(points)
