"""The display list. Coordinates are millimetres on paper, y down, from the top left corner of the drawing's image."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Literal, NamedTuple

import numpy as np
import shapely

from ..arrays import Floats, Shapes, object_array


class Layer(Enum):
    """In painting order."""

    CUT_FILL = "Cut fill"
    GRID = "Grid lines"
    DISTANT = "Distant lines"
    SEEN = "Seen lines"
    GLAZING = "Glazing"
    OUTLINE = "Outlines"
    CUT = "Cut lines"
    SWINGS = "Door swings"
    STAIRS = "Stair arrows"
    GROUND = "Ground line"
    LEVELS = "Levels"
    DIMENSIONS = "Dimensions"
    ROOMS = "Room names"
    NUMBERS = "Door and window numbers"
    BUBBLES = "Grid bubbles"
    SECTION_MARKS = "Section marks"
    ELEVATION_MARKS = "Elevation marks"
    NORTH = "North arrow"
    SCALE_BAR = "Scale bar"
    TITLE = "Title block"


# Anything else would give a question's answer away.
ON_QUESTION_IMAGE = list(Layer)[: list(Layer).index(Layer.NUMBERS)]


class Pen(NamedTuple):
    width: float
    grey: float = 0.0  # 0 is black
    dash: tuple[float, ...] = ()


FINE = Pen(0.15)
CHAIN = Pen(0.15, 0.35, (7, 1.2, 0.8, 1.2))


class Lines(NamedTuple):
    layer: Layer
    pen: Pen
    lines: Shapes
    entities: list[str] | None = None  # each line's component


class Fill(NamedTuple):
    layer: Layer
    grey: float
    polygons: Shapes


class Text(NamedTuple):
    layer: Layer
    text: str
    x: float
    y: float  # of the baseline
    size: float
    align: Literal["start", "middle", "end"] = "middle"
    upward: bool = False  # turned to read from the right
    bold: bool = False


@dataclass
class DisplayList:
    fills: list[Fill] = field(default_factory=list)
    lines: list[Lines] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)

    def stroke(self, layer: Layer, pen: Pen, *paths: Floats | list[tuple[float, float]], entity: str = "") -> None:
        if paths:
            index = np.repeat(np.arange(len(paths)), [len(path) for path in paths])
            lines = shapely.linestrings(np.concatenate(paths), indices=index)
            self.lines.append(Lines(layer, pen, lines, [entity] * len(paths) if entity else None))

    def fill(self, layer: Layer, grey: float, *rings: Floats | list[tuple[float, float]]) -> None:
        self.fills.append(Fill(layer, grey, object_array([shapely.Polygon(ring) for ring in rings])))

    def on(self, layer: Layer) -> "DisplayList":
        return DisplayList(
            [fill for fill in self.fills if fill.layer is layer],
            [lines for lines in self.lines if lines.layer is layer],
            [text for text in self.texts if text.layer is layer],
        )

    def __bool__(self) -> bool:
        return bool(self.fills or self.lines or self.texts)


@dataclass(frozen=True)
class Sheet:
    drawing_id: str
    number: str
    title: str
    scale: float
    size: tuple[float, float]  # of the paper
    corner: tuple[float, float]  # where on the paper the display list's origin lies
    content: DisplayList


def arc(centre: Floats, radius: float, start: float = 0, sweep: float = 2 * np.pi) -> Floats:
    angles = start + np.linspace(0, sweep, max(round(abs(sweep) * 8), 16) + 1)
    points: Floats = centre + radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return points


def perpendicular(vector: Floats) -> Floats:
    return np.array([-vector[1], vector[0]])


def path_text(shapes: Shapes, move: str, line: str, between: str = "") -> str:
    """Return lines or rings in hundredths of a millimetre, each point through a format that has two `%d`."""
    points, index = shapely.get_coordinates(shapes, return_index=True)
    formats = np.where(np.diff(index, prepend=-1) != 0, between + move, line)
    return "".join(formats.tolist()) % tuple(np.rint(points * 100).astype(int).ravel().tolist())
