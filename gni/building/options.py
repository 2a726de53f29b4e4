"""The options of a build, with their defaults and limits."""

import math
import re
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path
from typing import Literal, NamedTuple, get_args, get_type_hints

from ifc2sheets.arguments import as_tuple, check_range
from ifc2sheets.errors import InputError
from ifc2sheets.prose import printable
from ifc2sheets.rectangles import XY
from ifc2sheets.sheets.paper import parse_paper, parse_scale
from ifc2sheets.sheets.style import DEFAULT_STYLE, STYLE_NAMES
from ifc2sheets.strictness import MIN_FRACTION, MIN_INSET, MIN_LENGTH

USUAL_CUT_HEIGHT = 1.2  # metres above the floor
DRAWING_KINDS = ("plan", "elevation", "section")
MOST_EDITS = 1000
MOST_SECTIONS = 26  # one for each letter
MOST_SECTION_POINTS = 24
ON_LINE = 0.03  # metres; a point of a section that strays less from a run lies on it
METRES = {"": 1.0, "m": 1.0, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "'": 0.3048, "in": 0.0254, '"': 0.0254}
LOOKS = {"x": {None: 1.0, "right": 1.0, "left": -1.0}, "y": {None: 1.0, "up": 1.0, "down": -1.0}}
# The options that the title block shows, each with the most characters that it has room for.
TITLE_BLOCK_TEXTS = {"title": 120, "date": 30, "revision": 30, "client": 80, "author": 80, "address": 120}
MOST_REVISION_NOTES, LONGEST_REVISION_NOTE = 30, 120
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)"


@dataclass(frozen=True, kw_only=True)
class BuildOptions:
    """How to build. Each field is the command's option of the same name; lengths are in metres.

    `sections` holds each `--section`, and `section_count` is `--sections`.
    At the usual `cut_height`, a plan's cut may move to catch more windows and doors, unless `fixed_cut` is true.
    """

    cut_height: float = USUAL_CUT_HEIGHT
    fixed_cut: bool = False
    storeys: tuple[str, ...] = ()
    sections: tuple[str, ...] = ()
    section_count: int | None = None
    auto_sections: bool = True
    building: str | None = None
    building_id: str | None = None
    corrections: str | None = None
    style: str = DEFAULT_STYLE
    units: Literal["auto", "metric", "imperial"] = "auto"
    scale: int | str | None = None
    plan_scale: int | str | None = None
    elevation_scale: int | str | None = None
    section_scale: int | str | None = None
    paper: str | None = None
    title: str | None = None
    date: str | None = None
    revision: str | None = None
    client: str | None = None
    author: str | None = None
    address: str | None = None
    logo: str | None = None
    revision_notes: tuple[str, ...] = ()
    sheets: bool = True
    dxf: bool = False
    depth: bool = False
    renders: bool = False
    edits: int = 0
    mesher: Literal["auto", "ifcopenshell"] = "auto"
    pixels_per_metre: int = 40
    min_fraction: float = MIN_FRACTION
    min_length: float = MIN_LENGTH
    min_inset: float = MIN_INSET
    url: str | None = None
    licence: str | None = None
    attribution: str | None = None
    redistributable: bool | None = None

    def __post_init__(self) -> None:
        check_range("cut_height", self.cut_height, 0.01, 20, "metres")
        check_range("pixels_per_metre", self.pixels_per_metre, 40, 5000)
        check_range("min_fraction", self.min_fraction, 0, 1)
        check_range("min_length", self.min_length, 0, 10_000)
        check_range("min_inset", self.min_inset, 0, 1000)
        object.__setattr__(self, "style", str(self.style))  # it may be a Path
        if self.style not in STYLE_NAMES:
            from ifc2sheets.sheets.style_files import load_style  # the command's help loads no pydantic

            load_style(self.style)
        if self.corrections is not None:
            if not (path := Path(self.corrections)).exists():
                raise InputError(f"The corrections {path} do not exist")
            object.__setattr__(self, "corrections", str(path.absolute()))  # a corpus builds in other processes
        for name in ("units", "mesher"):
            if getattr(self, name) not in (choices := get_args(get_type_hints(BuildOptions)[name])):
                raise InputError(f"{name} must be one of {', '.join(choices)}, not {getattr(self, name)!r}")
        for name in ("storeys", "sections"):
            object.__setattr__(self, name, as_tuple(getattr(self, name)))
        for section in self.sections:
            if parse_section(section).steps and not self.sheets:
                raise InputError(
                    f"The stepped section {section} is drawn on the sheets only; leave out it or --no-sheets"
                )
        check_range("edits", self.edits, 0, MOST_EDITS)
        check_range("section_count", self.section_count, 1, MOST_SECTIONS, optional=True)
        if self.section_count and not self.auto_sections:
            raise InputError("--sections has the build choose sections; leave out it or --no-auto-sections")
        if self.dxf and not self.sheets:
            raise InputError("DXF files are sheets; leave out --dxf or --no-sheets")
        self._tidy_sheet_options()

    @property
    def scales(self) -> dict[str, int]:
        """The scale of each kind of drawing that has been given one."""
        given = {kind: getattr(self, f"{kind}_scale") or self.scale for kind in DRAWING_KINDS}
        return {kind: parse_scale(scale) for kind, scale in given.items() if scale}

    def _tidy_sheet_options(self) -> None:
        """Give each value one spelling, so that options which mean the same give the same folder."""
        for name in ("scale", *(f"{kind}_scale" for kind in DRAWING_KINDS)):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, parse_scale(getattr(self, name)))
        if self.paper is not None:
            object.__setattr__(self, "paper", " ".join(filter(None, parse_paper(self.paper))))
        for name, longest in TITLE_BLOCK_TEXTS.items():
            text = "" if getattr(self, name) is None else printable(str(getattr(self, name)))
            if len(text) > longest:
                raise InputError(f"{name} has {len(text):,} characters, but the title block has room for {longest}")
            object.__setattr__(self, name, text or None)
        notes = tuple(filter(None, (printable(str(note)) for note in as_tuple(self.revision_notes))))
        if len(notes) > MOST_REVISION_NOTES or any(len(note) > LONGEST_REVISION_NOTE for note in notes):
            raise InputError(
                f"The cover has room for {MOST_REVISION_NOTES} revision notes of {LONGEST_REVISION_NOTE} characters"
            )
        object.__setattr__(self, "revision_notes", notes)
        if self.logo is not None:
            from ifc2sheets.sheets.layout.logo import read_logo

            read_logo(path := Path(self.logo).expanduser())
            object.__setattr__(self, "logo", str(path.absolute()))  # a corpus builds in other processes


def parse_length(text: str) -> float:
    """Return the metres in `1.2`, `1200 mm`, `4ft` or `3'-6"`."""
    typed = text.strip().lower()
    if match := re.fullmatch(r"(\d+)\s*(?:'|ft)[-\s]*(\d+\.?\d*)\s*(?:\"|in)?", typed):
        return int(match[1]) * METRES["ft"] + float(match[2]) * METRES["in"]
    if re.fullmatch(r"[-+]?\d+,\d{1,2}\s*[a-z]*", typed):  # 1,2 has a decimal comma; 1,200 could be either
        typed = typed.replace(",", ".")
    match = re.fullmatch(rf"({NUMBER})\s*(\D*)", typed)
    if not match or match[2] not in METRES or not math.isfinite(float(match[1])):
        raise InputError(f"{text!r} is not a length; write it as 1.2, 1200mm or 4ft")
    return float(match[1]) * METRES[match[2]]


class SectionLine(NamedTuple):
    """Where a section cuts, in the user's coordinates."""

    point: XY  # on its line, or on its first run
    ahead: XY  # its direction of view
    steps: tuple[XY, ...] = ()  # where each later run of a stepped section begins


def parse_section(text: str) -> SectionLine:
    """Read `x=4.5`, `y=3:down`, `0,2:10,6`, or more points for a stepped section, as in `0,2:5,2:5,6:10,6`.

    A section through points looks to the left of the way from the first to the last.
    """
    if match := re.fullmatch(r"\s*([xy])\s*=([^:]+)(?::\s*(\w+)\s*)?", text.lower()):
        sign = LOOKS[match[1]].get(match[3])
        if sign is not None:
            place = parse_length(match[2])
            return SectionLine((place, 0.0), (sign, 0.0)) if match[1] == "x" else SectionLine((0.0, place), (0.0, sign))
    else:
        pairs = [point.split(",") for point in re.split(r":|\bto\b", re.sub("[()]", "", text.lower()))]
        if len(pairs) > 1 and all(len(pair) == 2 and all(pair) for pair in pairs):
            return _line_through([complex(*map(parse_length, pair)) for pair in pairs], text)
    raise InputError(
        f"{text!r} is not a section; write x=4.5, x=4.5:left, y=3, y=3:down, two points as 0,2:10,6.5, "
        "or more for a stepped section, as 0,2:5,2:5,6:10,6"
    )


def _line_through(points: list[complex], text: str) -> SectionLine:
    """Return parallel runs through all the points. Between two that lie aslant, the step is halfway."""
    points = [point for point, _ in groupby(points)]
    if len(points) < 2:
        raise InputError(f"The section {text!r} needs two different points")
    if len(points) > MOST_SECTION_POINTS:
        raise InputError(f"A section has {len(points)} points, past the limit of {MOST_SECTION_POINTS}")
    legs, whole = [end - start for start, end in pairwise(points)], points[-1] - points[0]
    along = legs[0] / abs(legs[0])
    if any(min(abs((leg / along).real), abs((leg / along).imag)) > ON_LINE for leg in legs):
        along = max((1, -1, 1j, -1j), key=lambda way: (whole / way).real)
    local, steps = [point / along for point in points], list[complex]()
    depth = local[0].imag
    for start, end in pairwise(local):
        if end.real < start.real - ON_LINE:
            raise InputError(f"The section {text!r} turns back; give its points in order, from one end to the other")
        if abs(end.imag - depth) > ON_LINE:
            depth, middle = end.imag, (start.real + end.real) / 2
            steps = [*(step for step in steps if step.real < middle - ON_LINE), complex(middle, depth)]
    point, ahead, *later = (
        (each.real + 0, each.imag + 0) for each in (points[0], along * 1j, *(s * along for s in steps))
    )
    return SectionLine(point, ahead, tuple(later))
