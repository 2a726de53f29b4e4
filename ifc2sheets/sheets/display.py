"""The display list. Coordinates are millimetres on paper, y down, from the top left corner of the drawing's image.

It holds what a drafter means: hatches, arcs, dimensions and symbols. `DisplayList.flattened` turns those into the
fills, lines, segments and texts that SVG and PDF paint. Angles are radians from +x toward +y, so clockwise on paper.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from itertools import repeat
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import shapely

from ..arrays import Floats, Shapes, object_array
from .hatching import PlacedRuling, hatch_segments, place_ruling
from .layers import ON_QUESTION_IMAGE as ON_QUESTION_IMAGE
from .layers import Layer as Layer
from .style import WHITE, DimensionEnd, Infill, Pattern, Typeface
from .style import Pen as Pen

Polyline: TypeAlias = Floats | list[tuple[float, float]]
UPRIGHT_AXES = np.array([[1.0, 0.0], [0.0, -1.0]])  # for a pattern in millimetres of paper
TICK_REACH = 0.75  # along each axis, from the middle of a dimension's tick
ARROW_LENGTH, ARROW_SPREAD, DOT_RADIUS = 1.8, 0.5, 0.3
OVERSHOOT = 1.3  # of dimension lines and witness lines, past the place where they meet
POINTS_PER_RADIAN = 8


class Lines(NamedTuple):
    """LineStrings that share a pen."""

    layer: Layer
    pen: Pen
    lines: Shapes
    entities: list[str] | None = None  # each line's component


class Segments(NamedTuple):
    """Many short straight lines with square ends. Only a flattened list has them, in place of its hatches."""

    layer: Layer
    pen: Pen
    ends: Floats  # (n, 2, 2)


class Fill(NamedTuple):
    """Polygons in one grey. They must not overlap, or the overlap stays empty."""

    layer: Layer
    grey: float
    polygons: Shapes


class Text(NamedTuple):
    """One line of text."""

    layer: Layer
    text: str
    x: float
    y: float  # of the baseline
    size: float
    align: Literal["start", "middle", "end"] = "middle"
    upward: bool = False  # turned to read from the right
    bold: bool = False
    backed: bool = False  # it stands on a white box, which hides the lines and patterns behind it
    typeface: Typeface = "sans"
    width: float = 0.0  # if it has one, its letters are stretched or narrowed to it
    tilt: float = 0.0  # radians, of a figure along a turned wall; such a text is western, and never upward or backed


class Hatch(NamedTuple):
    """Polygons that are filled with a pattern."""

    layer: Layer
    pen: Pen
    pattern: Pattern
    polygons: Shapes
    axes: Floats = UPRIGHT_AXES  # its rows are where the pattern's unit x and y go on the paper
    origin: tuple[float, float] = (0.0, 0.0)

    def rulings(self) -> list[PlacedRuling]:
        """Return the pattern's sets of lines as they lie on the paper."""
        return [place_ruling(ruling, self.axes, np.array(self.origin)) for ruling in self.pattern.rulings]


class Arc(NamedTuple):
    """A part of a circle. A negative sweep runs anticlockwise."""

    layer: Layer
    pen: Pen
    centre: tuple[float, float]
    radius: float
    start: float = 0.0
    sweep: float = 2 * np.pi
    entity: str = ""


class Dimension(NamedTuple):
    """One measured length, with a slanted tick, an arrow or a dot at each end."""

    layer: Layer
    pen: Pen
    tick_pen: Pen
    ends: Floats  # (2, 2): where the dimension line meets its witness lines
    origins: Floats  # (2, 2): where the witness lines start; equal to `ends` where it has none
    figure: Text | None  # None where there is no room for it
    end: DimensionEnd = "tick"


class Symbol(NamedTuple):
    """A small drawing about its own origin, of fills, lines and arcs. One name is always one drawing in a view."""

    name: str
    content: "DisplayList"


class PlacedSymbol(NamedTuple):
    """One use of a symbol. All of the symbol goes on this layer."""

    layer: Layer
    symbol: Symbol
    at: tuple[float, float]
    turn: float = 0.0


class Swatch(NamedTuple):
    """How one material is filled, as a legend shows it."""

    infill: Infill
    pen: Pen
    axes: Floats = UPRIGHT_AXES


@dataclass
class DisplayList:
    """One drawing. Within a layer, fills are painted first, then hatches, then lines, and texts last."""

    fills: list[Fill] = field(default_factory=list)
    lines: list[Lines] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)
    hatches: list[Hatch] = field(default_factory=list)
    arcs: list[Arc] = field(default_factory=list)
    dimensions: list[Dimension] = field(default_factory=list)
    symbols: list[PlacedSymbol] = field(default_factory=list)
    segments: list[Segments] = field(default_factory=list)
    legend: dict[str, Swatch] = field(default_factory=dict)  # the materials that show, by their names in a legend

    def stroke(self, layer: Layer, pen: Pen, *paths: Polyline, entity: str = "") -> None:
        """Add lines through these points."""
        if paths:
            self.lines.append(Lines(layer, pen, linestrings(list(paths)), [entity] * len(paths) if entity else None))

    def fill(self, layer: Layer, grey: float, *rings: Polyline) -> None:
        """Add polygons with these corners."""
        self.fills.append(Fill(layer, grey, object_array([shapely.Polygon(ring) for ring in rings])))

    def paint(self, layer: Layer, swatch: Swatch, polygons: Shapes) -> None:
        """Fill polygons with a swatch's tone and pattern."""
        if swatch.infill.tone < WHITE:
            self.fills.append(Fill(layer, swatch.infill.tone, polygons))
        if swatch.infill.pattern:
            self.hatches.append(Hatch(layer, swatch.pen, swatch.infill.pattern, polygons, swatch.axes))

    def by_layer(self) -> dict[Layer, "DisplayList"]:
        """Return what lies on each layer that is in use, in painting order."""
        parts: dict[Layer, DisplayList] = defaultdict(DisplayList)
        for name, items in self._lists():
            for each in items:
                getattr(parts[each.layer], name).append(each)
        return {layer: parts[layer] for layer in Layer if layer in parts}

    def where(self, is_wanted: Callable[[Layer], bool]) -> "DisplayList":
        """Return what lies on some of the layers."""
        kept: dict[str, Any] = {
            name: [each for each in items if is_wanted(each.layer)] for name, items in self._lists()
        }
        return DisplayList(**kept, legend=self.legend)

    def keep(self, is_wanted: Callable[[Layer], bool]) -> None:
        """Remove what lies on the other layers."""
        for _, items in self._lists():
            items[:] = [each for each in items if is_wanted(each.layer)]

    def flattened(self) -> "DisplayList":
        """Return the same drawing as fills, segments, lines and texts alone."""
        flat = DisplayList(list(self.fills), list(self.lines), list(self.texts), segments=list(self.segments))
        flat.legend = self.legend
        for hatch in self.hatches:
            flat.segments.append(Segments(hatch.layer, hatch.pen, hatch_segments(hatch.polygons, hatch.rulings())))
        flat.lines += [*arc_lines(self.arcs), *_dimension_lines(self.dimensions)]
        flat.texts += [dimension.figure for dimension in self.dimensions if dimension.figure]
        uses = defaultdict(list)
        for placed in self.symbols:
            uses[placed.layer, placed.symbol.name].append(placed)
        for (layer, _), placements in uses.items():
            content = placements[0].symbol.content.flattened()
            flat.fills += [Fill(layer, fill.grey, _copies(fill.polygons, placements)) for fill in content.fills]
            flat.lines += [Lines(layer, lines.pen, _copies(lines.lines, placements)) for lines in content.lines]
        flat.lines = _gathered(flat.lines)
        return flat

    def _lists(self) -> Iterator[tuple[str, list[Any]]]:
        return ((each.name, getattr(self, each.name)) for each in fields(self) if each.name != "legend")

    def __bool__(self) -> bool:
        return any(items for _, items in self._lists())


@dataclass(frozen=True)
class Sheet:
    """A drawing on its paper."""

    drawing_id: str
    number: str
    title: str
    scale: float
    size: tuple[float, float]  # of the paper
    corner: tuple[float, float]  # where on the paper the display list's origin lies
    content: DisplayList


def arc(centre: Floats, radius: float, start: float = 0, sweep: float = 2 * np.pi) -> Floats:
    """Return (n, 2) points along a circle."""
    steps = max(round(abs(sweep) * POINTS_PER_RADIAN), 16)
    angles = start + np.arange(steps + 1) * (sweep / steps)
    points: Floats = centre + radius * np.array([np.cos(angles), np.sin(angles)]).T
    return points


def perpendicular(vector: Floats) -> Floats:
    """Return a vector turned a quarter, from +x toward +y."""
    return np.array([-vector[1], vector[0]])


def path_text(shapes: Shapes, move: str, line: str, between: str = "") -> str:
    """Return lines or rings in hundredths of a millimetre, each point through a format that has two `%d`."""
    start, counts = between + move, shapely.get_num_coordinates(shapes).tolist()
    formats = [start + line * (count - 1) for count in counts if count]
    return "".join(formats) % hundredths(shapely.get_coordinates(shapes))


def hundredths(lengths: Floats) -> tuple[int, ...]:
    """Return millimetres as whole hundredths, in one row."""
    return tuple(np.rint(lengths * 100).astype(int).ravel().tolist())


def arc_lines(arcs: list[Arc]) -> list[Lines]:
    """Return arcs as lines of many points."""
    batches = defaultdict(list)
    for each in arcs:
        batches[each.layer, each.pen].append(each)
    return [
        Lines(
            layer,
            pen,
            linestrings([arc(np.array(each.centre), each.radius, each.start, each.sweep) for each in batch]),
            [each.entity for each in batch],
        )
        for (layer, pen), batch in batches.items()
    ]


def _gathered(batches: list[Lines]) -> list[Lines]:
    """Join the batches that share a layer and a pen, because the writers pay more for a batch than for a line."""
    alike = defaultdict(list)
    for batch in batches:
        alike[batch.layer, batch.pen].append(batch)
    return [
        Lines(
            layer,
            pen,
            np.concatenate([batch.lines for batch in group]),
            [entity for batch in group for entity in batch.entities or repeat("", len(batch.lines))],
        )
        for (layer, pen), group in alike.items()
    ]


def linestrings(paths: list[Polyline]) -> Shapes:
    """Return a LineString for each run of points."""
    if len(paths) == 1:
        return np.asarray(shapely.linestrings(paths))
    index = np.repeat(np.arange(len(paths)), [len(path) for path in paths])
    lines: Shapes = shapely.linestrings(np.concatenate(paths), indices=index)
    return lines


def _dimension_lines(dimensions: list[Dimension]) -> Iterator[Lines]:
    batches = defaultdict(list)
    for dimension in dimensions:
        batches[dimension.layer, dimension.pen, dimension.tick_pen, dimension.end].append(
            (dimension.ends, dimension.origins)
        )
    for (layer, pen, tick_pen, end), batch in batches.items():
        ends, origins = np.array(batch).transpose(1, 0, 2, 3)
        meetings, origins = ends.reshape(-1, 2), origins.reshape(-1, 2)
        has_witness = (meetings != origins).any(1)
        overshoots = _unit(ends - ends[:, ::-1]) * OVERSHOOT * has_witness.reshape(-1, 2, 1)
        tips, origins = meetings[has_witness], origins[has_witness]
        witnesses = np.stack([origins, tips + _unit(tips - origins) * OVERSHOOT], axis=1)
        yield Lines(layer, pen, shapely.linestrings(np.concatenate([ends + overshoots, _once(witnesses)])))
        yield Lines(layer, tick_pen, shapely.linestrings(_dimension_ends(ends, end)))


def _dimension_ends(ends: Floats, end: DimensionEnd) -> Floats:
    """Return the (n, k, 2) paths at the (m, 2, 2) ends of dimensions."""
    meetings = ends.reshape(-1, 1, 2)
    if end == "tick":
        turns = np.angle(((ends[:, 1] - ends[:, 0]) @ (1, 1j)) ** 4).round(6) / 4  # from the nearest axis
        slants = np.repeat(TICK_REACH * (1 - 1j) * np.exp(1j * turns), 2)[:, None] * (-1, 1)
        return _once(meetings + np.dstack([slants.real, slants.imag]))
    if end == "dot":
        dots: Floats = meetings + np.vstack([arc(np.zeros(2), DOT_RADIUS), (0, 0)])
        return dots
    spans = (ends[:, ::-1] - ends).reshape(-1, 1, 2)
    shaft = _unit(spans) * np.minimum(np.linalg.norm(spans, axis=-1, keepdims=True) / 3, ARROW_LENGTH)
    barb = shaft[..., ::-1] * (-1, 1) * ARROW_SPREAD / ARROW_LENGTH
    return np.concatenate([meetings + shaft + barb, meetings, meetings + shaft - barb], axis=1)


def _unit(vectors: Floats) -> Floats:
    units: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return units


def _once(segments: Floats) -> Floats:
    """Drop the repeats, which neighbours in a string of dimensions have."""
    return np.array(list(dict.fromkeys(map(tuple, segments.reshape(-1, 4).tolist())))).reshape(-1, 2, 2)


def _copies(shapes: Shapes, placements: list[PlacedSymbol]) -> Shapes:
    count = shapely.get_num_coordinates(shapes).sum()
    turns = np.repeat([np.exp(1j * placed.turn) for placed in placements], count)
    places = np.repeat([complex(*placed.at) for placed in placements], count)

    def moved(points: Floats) -> Floats:
        result = (points @ (1, 1j)) * turns + places
        return np.column_stack([result.real, result.imag])

    copies: Shapes = shapely.transform(np.tile(shapes, len(placements)), moved)
    return copies
