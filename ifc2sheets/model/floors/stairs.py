"""The steps of a stair or a ramp, and the line along which one walks them."""

from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely

from ...arrays import Floats, Shape, groups
from ...projection.mesh import area_vectors, lengths

SMALLEST_TREAD = 0.06  # square metres
LYING = 20  # how many times further a tread faces up than sideways
LANDING = 2.5  # how many times larger than a tread a landing is
WINDER = 0.7  # a tread whose one end is narrower than this share of the other turns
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
    found: list[Floats] = []
    for _, faces in groups(np.rint(tops[:, :, 2].mean(1) / SAME_HEIGHT).astype(int)):
        if _area(tread := tops[faces]) > SMALLEST_TREAD:
            if found and tread[0, 0, 2] - found[-1][0, 0, 2] < LEAST_RISE:
                found[-1] = max(found[-1], tread, key=_area)  # a finish on its step
            else:
                found.append(tread)
    return found


class Treads:
    """One stair's treads and landings, lowest first. Several plans and notes ask for each of these."""

    def __init__(self, triangles: Floats) -> None:
        self.faces = treads(triangles)
        self.heights = [float(each[0, 0, 2]) for each in self.faces]

    @cached_property
    def outlines(self) -> list[Shape]:
        return [outline_of(each) for each in self.faces]

    @cached_property
    def steps(self) -> Floats:
        return stair_steps(self.outlines, self.heights)


def _area(faces: Floats) -> float:
    return float(lengths(area_vectors(faces)).sum())


def outline_of(faces: Floats) -> Shape:
    """Return what some faces cover in plan."""
    return shapely.union_all(shapely.polygons(faces[:, :, :2]), grid_size=1e-4).buffer(0)


def stair_steps(outlines: list[Shape], heights: list[float]) -> Floats:
    """Return where one treads on each step, and its area, as (n, 4).

    On winders that is half a flight's width from the newel. Their centres would swing out into the corners.
    """
    # Some steps reach on under those above them.
    clear = [lower - upper for lower, upper in pairwise(outlines)] + outlines[-1:]
    clear = [each if each.area > SMALLEST_TREAD / 2 else whole for each, whole in zip(clear, outlines, strict=True)]
    clear = [max(shapely.get_parts(each), key=shapely.area) for each in clear]
    steps = np.column_stack([shapely.get_coordinates(shapely.centroid(clear)), heights, shapely.area(clear)])
    nosings = [_edge_between(*pair) for pair in pairwise(clear)]
    if len(nosings) < 2:
        return steps
    width = np.quantile([np.hypot(*(end - start)) for start, end in nosings], 0.25)
    is_winder = np.zeros(len(steps), bool)
    for k, (front, back) in enumerate(pairwise(nosings), 1):
        back = min(back, back[::-1], key=lambda ends: np.hypot(*(ends - front).T).sum())
        goings = np.hypot(*(back - front).T)
        if goings.min() < WINDER * goings.max() and steps[k, 3] < LANDING * np.median(steps[:, 3]):
            ends = np.array([front, back])[:, :: 1 if goings[0] < goings[1] else -1]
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


def _edge_between(lower: Shape, upper: Shape) -> Floats:
    """Return the (2, 2) ends of the edge over which one steps from a tread to the next."""
    smaller, other = sorted((lower, upper), key=shapely.area)
    corners = shapely.get_coordinates(shapely.simplify(smaller.convex_hull, 0.002))
    edges = np.stack([corners[:-1], corners[1:]], axis=1)
    sizes = np.hypot(*(edges[:, 1] - edges[:, 0]).T)
    edges = edges[sizes >= min(SHORTEST_NOSING, sizes.max())]
    distances = shapely.distance(shapely.points(edges), other).sum(1)
    return np.asarray(edges[distances.argmin()])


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
