"""What the drafting modules share while one drawing is made."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import shapely

from ...arrays import Floats, Ints, Shape, Shapes, groups, object_array
from ...model.model import Model
from ...projection.caps import segments
from ...projection.project import Projection
from ...rectangles import Box
from ..display import DisplayList, Layer, Lines, arc_lines
from ..paper import Paper
from ..style import Style
from ..views import PlannedView
from .build_ups import BuildUps
from .grade import Grade
from .in_view import shares_in_view
from .labels import Labels

# Text may stand on these, with a white box behind it. It keeps off all other lines where it can.
BACKGROUND = (Layer.SURFACES, Layer.CUT_PATTERNS, Layer.GRID, Layer.OVERHEAD)


@dataclass
class SheetDraft:
    """One drawing in the making. Its methods return millimetres on paper; view space is in metres."""

    model: Model
    view: PlannedView
    projection: Projection
    paper: Paper
    poche: Shape  # all cut structure, in view space
    grade: Grade | None  # of a section or elevation
    style: Style
    build_ups: BuildUps
    content: DisplayList = field(default_factory=DisplayList)
    labels: Labels = field(init=False)
    lettered: dict[str, str] = field(default_factory=dict)  # the rooms' names that can be read, by entity_id
    high_windows: dict[int, Floats] = field(default_factory=dict)  # the boxes of those that a plan shows dashed
    warnings: list[str] = field(default_factory=list)
    kept_notes: DisplayList | None = None  # of the same view of a like building, whose rooms' notes this one repeats

    _arcs_as_lines: list[Lines] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        self.labels = Labels(self.content)

    @contextmanager
    def optional(self, what: str) -> Iterator[None]:
        """Warn and go on where odd geometry makes an overlay of shapes fail. No target may depend on such a part."""
        try:
            yield
        except shapely.errors.GEOSException as error:
            self.warnings.append(f"{self.view.title} may lack {what}, because of odd geometry ({error})")

    @property
    def per_metre(self) -> float:
        """Millimetres on paper for a metre of building."""
        return self.paper.per_metre

    @property
    def per_pixel(self) -> float:
        """Millimetres on paper for a pixel of the image."""
        return self.per_metre / self.view.camera.pixels_per_metre

    @property
    def is_cut(self) -> bool:
        """Whether the view cuts the building, as a section and a storey's plan do."""
        return self.view.kind == "section" or self.view.level is not None

    @cached_property
    def building(self) -> Floats:
        """The (2, 2) corners of the building's box."""
        camera = self.view.camera
        box = self.model.box_along(camera.axes, with_swings=self.view.kind == "plan")
        return (box - camera.corner)[:, :2] * self.per_metre

    @cached_property
    def cut_structure(self) -> Shape:
        """The poché on paper, prepared for many tests."""
        shape = self.scaled(self.poche)
        shapely.prepare(shape)
        return shape

    @cached_property
    def poche_edges(self) -> Floats:
        """The (n, 2, 2) edges of the poché, in view space."""
        return segments(shapely.get_rings(shapely.get_parts(self.poche)))[0]

    @cached_property
    def ink(self) -> shapely.STRtree:
        """An index of the lines that text should keep off. First use it when the building has been drawn."""
        return shapely.STRtree(self.lines_on(*(layer for layer in Layer if layer not in BACKGROUND)))

    @cached_property
    def all_ink(self) -> shapely.STRtree:
        """The same, with the dashed lines of what is overhead."""
        overhead = self.lines_on(Layer.OVERHEAD)
        return shapely.STRtree(np.append(self.ink.geometries, overhead)) if len(overhead) else self.ink

    def lines_on(self, *layers: Layer) -> Shapes:
        """Return the lines and arcs that have been drawn on these layers."""
        batches = [batch for batch in self.content.lines if batch.layer in layers]
        self._arcs_as_lines += arc_lines(self.content.arcs[sum(len(each.lines) for each in self._arcs_as_lines) :])
        batches += [batch for batch in self._arcs_as_lines if batch.layer in layers]
        return np.concatenate([object_array([]), *(batch.lines for batch in batches)])

    @cached_property
    def in_view(self) -> Floats:
        """For each component that shows, the share of it that a reader takes to be in view."""
        return shares_in_view(self.model, self.projection)

    @cached_property
    def cut_openings(self) -> dict[int, Shapes]:
        """The cut faces, in view space, of each upright window and door."""
        model, polygons, owner = self.model, self.projection.caps.polygons, self.projection.cap_owner
        rows = np.flatnonzero(model.of("window", "door")[owner])
        return {
            number: polygons[rows[faces]] for number, faces in groups(owner[rows]) if model.openings[number].upright
        }

    @cached_property
    def gap_corners(self) -> Floats:
        """The (n, 4, 2) corners of the gaps of a plan's windows, doors and panels, in their order."""
        gaps = self.view.wall_cut.gaps.values() if self.view.wall_cut else ()
        rows = np.array([(*gap.centre, *gap.along, gap.width, gap.depth) for gap in gaps]).reshape(-1, 6)
        along, across = rows[:, 2:4] * rows[:, 4:5] / 2, rows[:, 3:1:-1] * (-1, 1) * rows[:, 5:] / 2
        corners = rows[:, None, :2] + np.stack([-along - across, along - across, along + across, across - along], 1)
        return self.place(corners.reshape(-1, 2)).reshape(-1, 4, 2)

    def place(self, plan_points: Floats, z: float = 0.0) -> Floats:
        """Return where (n, 2) points of the building's frame, at one height, lie on the paper."""
        axes, corner = self.view.camera.axes[:2], self.view.camera.corner[:2]
        points: Floats = (np.atleast_2d(plan_points) @ axes[:, :2].T + (z * axes[:, 2] - corner)) * self.per_metre
        return points

    def y_of(self, z: float) -> float:
        """Return the y of a height on a section or an elevation."""
        return float(-z - self.view.camera.corner[1]) * self.per_metre

    def scaled(self, shapes: Shapes) -> Shapes:
        """Return shapes of view space on the paper."""
        result: Shapes = shapely.transform(shapes, lambda points: points * self.per_metre)
        return result

    def from_pixels(self, shapes: Shapes) -> Shapes:
        """Return shapes of the image on the paper."""
        result: Shapes = shapely.transform(shapes, lambda points: points * self.per_pixel)
        return result

    def owner_at(self, points: Floats) -> Ints:
        """Return the component that shows at each of (n, 2) places on the paper, or -1."""
        owner = self.projection.owner
        x, y = np.clip((points / self.per_pixel).astype(int), 0, np.array(owner.shape[::-1]) - 1).T
        found: Ints = owner[y, x]
        return found

    def meets_wall(self, box: Box) -> bool:
        """Tell whether a box meets cut structure, or the gap of a window or door in it."""
        return _meets(self._gap_boxes, box) or bool(shapely.intersects(self.cut_structure, shapely.box(*box)))

    def meets_fitting(self, box: Box) -> bool:
        """Tell whether a box meets that of any furniture or equipment."""
        return _meets(self.fitting_boxes, box)

    @cached_property
    def fitting_boxes(self) -> Floats:
        """The (4, n) left, top, right and bottom of the furniture and equipment that shows."""
        shown = self.projection.shown
        regions = shown.region[self.model.of("furniture", "equipment", "proxy", "railing")[shown.component]]
        return np.asarray(shapely.bounds(regions).reshape(-1, 4).T.copy() * self.per_pixel)

    @cached_property
    def _gap_boxes(self) -> Floats:
        return np.hstack([self.gap_corners.min(1), self.gap_corners.max(1)]).T.copy()

    def crossings(self, shapes: Shapes, with_overhead: bool = False) -> Ints:
        """Return how many of the building's lines each shape meets."""
        ink = self.all_ink if with_overhead else self.ink
        return np.bincount(ink.query(shapes, "intersects")[0], minlength=len(shapes))


def _meets(boxes: Floats, box: Box) -> bool:
    left, top, right, bottom = boxes
    return bool(len(left) and ((left < box[2]) & (right > box[0]) & (top < box[3]) & (bottom > box[1])).any())
