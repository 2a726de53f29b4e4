"""A drawing style: its pens, lettering, tones and patterns, and the layers that it leaves out.

Lengths are millimetres on paper. A grey or a tone runs from 0, which is black, to 1, which is white.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from .layers import Layer
from .wording import SheetWords

STYLE_NAMES = ("drafted", "presentation", "solid", "hatched", "outline")
DEFAULT_STYLE = "drafted"
RANDOM = "random"  # alone it stands for a style of each building's own; `random-7` is the one of that seed
WHITE = 1.0
CAP_HEIGHT = 0.72  # as a share of the font size

Typeface = Literal["sans", "slanted", "serif", "typewriter"]
DoorSwing = Literal["arc", "line"]
WindowSymbol = Literal["modelled", "boxed", "sill"]
DimensionEnd = Literal["tick", "arrow", "dot"]


class Pen(NamedTuple):
    """How a line is drawn. `dash` holds the lengths of a dash, a gap, a dash and so on."""

    width: float
    grey: float = 0.0
    dash: tuple[float, ...] = ()


class Ruling(NamedTuple):
    """Evenly spaced parallel lines, as in a CAD pattern file. The y axis points up."""

    angle: float  # degrees anticlockwise from the x axis
    spacing: float
    origin: tuple[float, float] = (0.0, 0.0)  # where one line starts its first dash
    shift: float = 0.0  # how far each line's dashes are moved along from those of the line before
    dash: tuple[float, ...] = ()


class Pattern(NamedTuple):
    """A hatch pattern. It is in millimetres of paper on a cut face, and of the building on a surface."""

    name: str
    rulings: tuple[Ruling, ...]


class Infill(NamedTuple):
    """What fills the area of one material."""

    tone: float = WHITE
    pattern: Pattern | None = None


@dataclass(frozen=True)
class Pens:
    """A pen for each kind of line."""

    cut: Pen
    cut_light: Pen
    outline: Pen
    beyond: Pen
    seen: Pen
    fitting: Pen
    distant: Pen
    glazing: Pen
    cut_pattern: Pen
    surface_pattern: Pen
    floor_pattern: Pen
    overhead: Pen
    buried: Pen
    ground: Pen
    leaf: Pen
    swing: Pen
    grid: Pen
    dimension: Pen
    tick: Pen
    note: Pen
    mark: Pen
    section: Pen


@dataclass(frozen=True)
class Lettering:
    """The font size of each kind of text. A style's file gives the height of the capitals instead."""

    room: float
    dimension: float
    level: float
    tag: float
    note: float
    mark: float


@dataclass(frozen=True)
class Habits:
    """How an office letters, and draws its doors, windows and dimensions."""

    typeface: Typeface
    capitals: bool
    door_angle: float  # degrees
    door_swing: DoorSwing
    thick_leaves: bool
    windows: WindowSymbol
    dimension_ends: DimensionEnd
    dimension_strings: int


@dataclass(frozen=True)
class Style:
    """All that differs between two styles. Targets, masks and image sizes never depend on it."""

    name: str
    pens: Pens
    lettering: Lettering
    habits: Habits
    cut: Mapping[str, Infill]  # by kind of material; a kind that is missing is drawn as `plain`
    surfaces: Mapping[str, Infill]  # by kind of material; a kind that is missing is left white
    hidden: frozenset[Layer]
    words: SheetWords
    roomy_lettering: Lettering

    def with_room(self, roominess: float) -> "Style":
        """Return the style with its lettering between that of a crowded drawing (0) and that of a roomy one (1)."""
        pairs = zip(vars(self.lettering).values(), vars(self.roomy_lettering).values(), strict=True)
        return replace(self, lettering=Lettering(*(low + (high - low) * roominess for low, high in pairs)))

    def shows(self, layer: Layer) -> bool:
        """Tell whether this style draws a layer."""
        return layer not in self.hidden
