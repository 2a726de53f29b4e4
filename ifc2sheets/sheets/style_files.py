"""Reading a style from a TOML file. The built-in styles are such files too, in `styles`."""

import difflib
import functools
import math
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from ..errors import InputError
from ..hashes import short_hash
from ..prose import printable
from ..records.base import first_fault, read_text
from .layers import Layer
from .materials import FLOOR_KINDS, MATERIAL_KINDS, PLAIN
from .random_style import random_style_text
from .style import (
    CAP_HEIGHT,
    DEFAULT_STYLE,
    RANDOM,
    STYLE_NAMES,
    WHITE,
    DimensionEnd,
    DoorSwing,
    Habits,
    Infill,
    Lettering,
    Pattern,
    Pen,
    Pens,
    Ruling,
    Style,
    Typeface,
    WindowSymbol,
)
from .wording import ENGLISH, GAP, SheetWords

BUILT_IN = Path(__file__).parent / "styles"
RANDOM_NAME = re.compile(rf"{RANDOM}-[0-9a-z]{{1,20}}")
RANDOM_STYLE_FILE = "style.toml"
LARGEST_FILE = 100_000  # bytes
CUT_KINDS = (PLAIN, *MATERIAL_KINDS, "roof")  # `roof` is a roof that a plan cuts
SURFACE_KINDS = (*MATERIAL_KINDS, *FLOOR_KINDS, "roof", "wall", "shadow")  # `roof` and `wall`: any other material
# The building's own lines and the rooms' names always show, because the targets promise them.
_FIXED_LAYERS = (Layer.BURIED, Layer.DISTANT, Layer.SEEN, Layer.GLAZING, Layer.OUTLINE, Layer.CUT, Layer.ROOMS)
_SHEET_LAYERS = (Layer.MATCH_LINES, Layer.NORTH, Layer.SCALE_BAR, Layer.TITLE)
LAYER_KEYS = {
    layer.value.lower().replace(" ", "_"): layer for layer in Layer if layer not in _FIXED_LAYERS + _SHEET_LAYERS
}
THINNEST_PEN = 0.05
CLOSEST, LONGEST = 0.3, 10_000.0  # in a pattern; closer lines would print as a tone, and take long to draw
MOST_RULINGS = 12
LANGUAGES = ("en", "de")
LONGEST_PHRASE = 200

Table = dict[str, Any]


def _one_of(names: Collection[str]) -> AfterValidator:
    def check(name: str) -> str:
        if name not in names:
            raise ValueError(f"{name!r} is not one of {', '.join(names)}")
        return name

    return AfterValidator(check)


def _in_pairs(lengths: list[float]) -> list[float]:
    if len(lengths) % 2:
        raise ValueError("it must list pairs of lengths, a dash and a gap, as in [2, 1]")
    if math.fsum(lengths) < CLOSEST * len(lengths):
        raise ValueError(f"it is too fine; its lengths must average {CLOSEST:g} or more")
    return lengths


Grey = Annotated[float, Field(ge=0, le=WHITE)]
Offset = Annotated[float, Field(ge=-LONGEST, le=LONGEST)]
Dash = Annotated[list[Annotated[float, Field(ge=THINNEST_PEN, le=LONGEST)]], AfterValidator(_in_pairs)]
CapitalHeight = Annotated[float, Field(ge=1.8, le=4)]  # smaller cannot be read in print; larger outgrows the margins
CapitalHeights = Annotated[
    tuple[CapitalHeight, CapitalHeight],
    BeforeValidator(lambda given: tuple(given) if isinstance(given, list) else (given, given)),
]
PatternName = Annotated[str, Field(pattern=r"^[a-z_][a-z0-9_]*$")]


class _StyleTable(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class _PenTable(_StyleTable):
    width: float = Field(ge=THINNEST_PEN, le=2)
    grey: Grey = 0.0
    dash: Dash = []


class _RulingTable(_StyleTable):
    angle: float = Field(0.0, ge=-360, le=360)
    spacing: float = Field(ge=CLOSEST, le=LONGEST)
    origin: list[Offset] = Field([0.0, 0.0], min_length=2, max_length=2)
    shift: Offset = 0.0
    dash: Dash = []

    def ruling(self) -> Ruling:
        return Ruling(self.angle, self.spacing, (self.origin[0], self.origin[1]), self.shift, tuple(self.dash))


class _InfillTable(_StyleTable):
    tone: Grey = WHITE
    pattern: str = "none"


class _HabitsTable(_StyleTable):
    typeface: Typeface
    capitals: bool
    door_angle: float = Field(ge=25, le=90)
    door_swing: DoorSwing
    thick_leaves: bool
    windows: WindowSymbol
    dimension_ends: DimensionEnd
    dimension_strings: int = Field(ge=1, le=3)


class _StyleFile(_StyleTable):
    """A style's file, with all that it takes from the style that it is based on."""

    pens: dict[Annotated[str, _one_of(Pens.__annotations__)], _PenTable]
    lettering: dict[Annotated[str, _one_of(Lettering.__annotations__)], CapitalHeights]
    habits: _HabitsTable
    cut: dict[Annotated[str, _one_of(CUT_KINDS)], _InfillTable] = {}
    surfaces: dict[Annotated[str, _one_of(SURFACE_KINDS)], _InfillTable] = {}
    patterns: dict[PatternName, Annotated[list[_RulingTable], Field(min_length=1, max_length=MOST_RULINGS)]] = {}
    layers: dict[Annotated[str, _one_of(LAYER_KEYS)], bool] = {}
    language: Annotated[str, _one_of(LANGUAGES)] = "en"
    words: dict[str, Annotated[str, Field(min_length=1, max_length=LONGEST_PHRASE)]] = {}

    def style(self, name: str) -> Style:
        crowded, roomy = (
            Lettering(**{key: heights[end] / CAP_HEIGHT for key, heights in self.lettering.items()}) for end in (0, 1)
        )
        return Style(
            name,
            Pens(**{key: Pen(pen.width, pen.grey, tuple(pen.dash)) for key, pen in self.pens.items()}),
            crowded,
            Habits(**self.habits.model_dump()),
            {kind: self._infill(f"cut.{kind}", entry) for kind, entry in self.cut.items()},
            {kind: self._infill(f"surfaces.{kind}", entry) for kind, entry in self.surfaces.items()},
            frozenset(LAYER_KEYS[key] for key, is_shown in self.layers.items() if not is_shown),
            self._wording(),
            roomy,
        )

    def _wording(self) -> SheetWords:
        if self.language == "en" and not self.words:
            return ENGLISH
        known = {english.casefold(): english for english in _phrases("de")}
        # Every phrase is listed, so that none is taken for a shorter one with a gap.
        phrases = {each: each for each in known.values()} if self.language == "en" else dict(_phrases(self.language))
        for typed, phrase in self.words.items():
            if (english := known.get(typed.strip().casefold())) is None:
                nearest = known[difflib.get_close_matches(typed.casefold(), known, 1, 0)[0]]
                raise InputError(f"words: the sheets never say {typed!r}; the nearest phrase is {nearest!r}")
            if phrase.count(GAP) != english.count(GAP):
                raise InputError(f"words: {phrase!r} must have {GAP} as often as {english!r} has")
            phrases[english] = printable(phrase)
        return SheetWords(phrases)

    def _infill(self, place: str, entry: _InfillTable) -> Infill:
        if rulings := self.patterns.get(entry.pattern):
            return Infill(entry.tone, Pattern(entry.pattern, tuple(each.ruling() for each in rulings)))
        if entry.pattern != "none":
            raise InputError(f"{place}.pattern must be one of none, {', '.join(self.patterns)}, not {entry.pattern!r}")
        return Infill(entry.tone)


def load_style(style: str | Path, building_id: str = "") -> Style:
    """Return the style of this name, or that of a TOML file. The `building_id` is the seed of `random`.

    Raises InputError if the style cannot be used.
    """
    if (name := str(style).strip().lower()) in STYLE_NAMES:
        return _built_in(name)
    if name == RANDOM:
        name = f"{RANDOM}-{short_hash(building_id, digits=8)}"
    if RANDOM_NAME.fullmatch(name):
        return _style(name, tomllib.loads(random_style_text(name)))
    path = Path(style).expanduser()
    if not path.is_file():
        raise InputError(f"style must be one of {', '.join(STYLE_NAMES)}, {RANDOM}, or a TOML file, not {str(style)!r}")
    try:
        return _style(path.name, {"based_on": DEFAULT_STYLE} | _read(path))
    except (InputError, tomllib.TOMLDecodeError, OSError) as error:
        raise InputError(f"The style {path} cannot be used: {error}") from None
    except RecursionError:
        raise InputError(f"The style {path} cannot be used: its lists or tables are nested too deeply") from None


def record_random_style(folder: Path, style: Style) -> None:
    """Write the file of a style that was drawn by chance, so that any later release can draw in it again."""
    if RANDOM_NAME.fullmatch(style.name):
        (folder / RANDOM_STYLE_FILE).write_bytes(random_style_text(style.name).encode())


@functools.cache
def _built_in(name: str) -> Style:
    return _style(name, _read(BUILT_IN / f"{name}.toml"))


@functools.cache
def _phrases(language: str) -> dict[str, str]:
    return tomllib.loads(read_text(BUILT_IN / f"words-{language}.toml"))


def _read(path: Path) -> Table:
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"it is larger than the limit of {LARGEST_FILE:,} bytes")
    settings: Table = _folded(tomllib.loads(read_text(path)))
    if not settings:
        raise InputError("it holds no settings")
    return settings


def _folded(value: Any) -> Any:
    """Return a value with its keys and words in lower case, and with underscores for spaces and hyphens.

    The table `words` stays as it is typed.
    """
    if isinstance(value, dict):
        return {_folded(key): inner if _folded(key) == "words" else _folded(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_folded(inner) for inner in value]
    return value.strip().lower().replace("-", "_").replace(" ", "_") if isinstance(value, str) else value


def _with_base(settings: Table) -> Table:
    if "based_on" not in settings:
        return settings
    if (base := settings.pop("based_on")) not in STYLE_NAMES:
        raise InputError(f"based_on must be one of {', '.join(STYLE_NAMES)}, not {base!r}")
    return _merged(_with_base(_read(BUILT_IN / f"{base}.toml")), settings)


def _merged(base: Table, changes: Table) -> Table:
    merged = base | changes
    for key, change in changes.items():
        if isinstance(change, dict) and isinstance(base.get(key), dict):
            merged[key] = _merged(base[key], change)
    return merged


def _style(name: str, settings: Table) -> Style:
    try:
        return _StyleFile.model_validate(_with_base(settings)).style(name)
    except ValidationError as error:
        fault = (
            first_fault(error).replace(".[key]", "").replace("Extra inputs are not permitted", "this key is unknown")
        )
        raise InputError(re.sub(r"a valid dictionary.*", "a table", fault)) from None
