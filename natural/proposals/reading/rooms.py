"""Rooms: the names that are lettered on a drawing, and the enclosed spaces that hold them."""

import re
from dataclasses import dataclass
from typing import TypeAlias

import shapely

from ifc2sheets.arrays import Shape
from ifc2sheets.rectangles import Rectangle

from ...annotations.labels import Label
from ...documents.text_lines import TextLine
from .morphology import SquareBrush

ROOM_WORD = (
    r"(bed|bath|wash|rest|mud|sun|store|class|play|cloak|show)? ?room|rm|bed|bath|kitchen(ette)?|living|dining|lounge"
    r"|hall(way)?|foyer|entry|entrance|lobby|vestibule|corridor|landing|stair(case|well)|office|study|den|library|studio|gym|workshop"
    r"|laundry|utility|pantry|closet|coats|storage|store|garage|wc|w\.c\.|toilet|powder|en-?suite|suite|nursery|loft"
    r"|mechanical|reception|conference|cellar|attic"
)
ROOM_NAME = re.compile(rf"(?i)([\w.'/&-]+ ){{0,3}}({ROOM_WORD})( ?#?(\d{{1,4}}|[A-F]))?")
REMARK_WORD = re.compile(r"(?i)\b(to|see|at|of|from|for|open|above|below|over|under|line|detail|up|dn|down|by)\b")
NUMBER = re.compile(r"[A-Z]{0,2}-?\d{2,4}[A-Z]?|[A-Z]?\d{1,2}\.\d{1,3}|[A-Z]\d[A-Z]?\d{1,3}")
AREA = re.compile(r"(?i)[\d.,]+ ?(m2|m²|sf|s\.f\.|sq\.? ?(ft|m)\.?|ft²)|\d[\d'\"\- ]* ?[x×] ?\d[\d'\"\- ]*['\"]")
# Lengths in font sizes.
LINE_GAP = 0.6  # between the lines of one name
NUMBER_GAP = 1.4  # from a name to its number or area
SAME_SIZE = 0.05  # by which the lines of one name may differ in size
SMALL_LETTERING = 0.8  # of the largest name's size
MOST_WORDS = 4  # of a name; more make a note
# Sizes in metres of the building.
SMALLEST_ROOM, LARGEST_CLOSET = 0.4, 6.0  # square metres
NARROWEST_PART = 0.4  # of a room; narrower parts are the recesses of windows
WIDEST_NOTCH = 0.12  # which a door's leaf or a stray line cuts into a room
SMALLEST_STEP = 0.045  # in an outline that is worth a corner
OVERLAP = 0.1  # of the smaller of two shapes
MOST_NAMES = 2  # in one space, as in a kitchen and dining room; with more, the walls have probably been misread


@dataclass(frozen=True)
class RoomName:
    """A room's name where it is lettered."""

    text: str
    number: str | None
    box: Rectangle
    size: float


NamedSpace: TypeAlias = tuple[list[RoomName], Shape]


def names_a_room(text: str) -> bool:
    """Return whether a text is a common name of a room, and not a note that mentions one."""
    return bool(ROOM_NAME.fullmatch(text)) and not REMARK_WORD.search(text)


def find_room_names(lines: list[TextLine], known: frozenset[str]) -> list[RoomName]:
    """Return the short texts that have a room's number or area under them, or are common or `known` names of rooms."""
    level = sorted((line for line in lines if line.is_level), key=lambda line: line.box.top)
    figures = [line for line in level if NUMBER.fullmatch(line.text) or AREA.fullmatch(line.text)]
    blocks: list[list[TextLine]] = []
    for line in (line for line in level if line not in figures and re.search(r"[^\W\d_]", line.text)):
        block = next((block for block in blocks if _continues(block[-1], line)), None)
        if block:
            block.append(line)
        else:
            blocks.append([line])
    names = []
    for block in blocks:
        text, size = " ".join(line.text for line in block), block[0].size
        box = Rectangle.around(line.box for line in block)
        under = [line.text for line in figures if _is_centred_under(box, line.box, NUMBER_GAP * size, size)]
        is_short = len(re.findall(r"\w+", text)) <= MOST_WORDS and re.search(r"[^\W\d_]{2}", text)
        is_name = names_a_room(text) or text.casefold() in known or (under and not REMARK_WORD.search(text))
        if is_short and is_name and not Label("room", text).is_remark:
            names.append(RoomName(_in_plain_case(text), next(filter(NUMBER.fullmatch, under), None), box, size))
    return names


def _continues(last: TextLine, line: TextLine) -> bool:
    is_close = line.box.top - last.box.top > 0 and line.box.y_gap(last.box) < LINE_GAP * line.size
    return is_close and line.box.x_gap(last.box) < 0 and abs(line.size - last.size) < SAME_SIZE * line.size


def _is_centred_under(name: Rectangle, box: Rectangle, reach: float, size: float) -> bool:
    is_aligned = min(abs(name.middle[0] - box.middle[0]), abs(name.left - box.left)) < size
    return is_aligned and box.middle[1] > name.bottom and box.y_gap(name) < reach


def _in_plain_case(text: str) -> str:
    return " ".join(
        word.capitalize() if word.isupper() and len(word) > 2 and word.isalpha() else word for word in text.split()
    )


def rooms_in(
    spaces: list[Shape], names: list[RoomName], doors: list[Shape], metre: float, known: list[NamedSpace]
) -> list[NamedSpace]:
    """Return the `known` rooms, and the other spaces that hold one or two names, or that hold none and have a door.

    A space with neither may be a shaft or a void.
    """
    largest_size, rooms = max((name.size for name in names), default=0), list(known)
    for space in (space for space in spaces if space.area >= SMALLEST_ROOM * metre**2):
        lettered = inside = [name for name in names if shapely.contains_xy(space, *name.box.middle)]
        if space.area > LARGEST_CLOSET * metre**2:  # small lettering in a large space names a niche of it
            inside = [name for name in lettered if name.number or name.size > SMALL_LETTERING * largest_size]
        has_door = bool(doors) and shapely.dwithin(doors, space, WIDEST_NOTCH * metre).any()
        is_new = not any(overlaps(space, other) for _, other in known)
        if (
            is_new
            and (0 < len(inside) <= MOST_NAMES or (has_door and not lettered))
            and (outline := _tidied(space, metre))
        ):
            rooms.append((inside, outline))
    return rooms


def overlaps(shape: Shape, other: Shape) -> bool:
    """Return whether two shapes share so much that they cannot both be right."""
    return bool((shape & other).area > OVERLAP * min(shape.area, other.area))


def _tidied(space: Shape, metre: float) -> Shape | None:
    """Return a space up to its walls' faces, without the recesses of its windows and the notches of stray lines."""
    brush = SquareBrush.along(space.boundary)
    smooth = brush.opened(brush.closed(space, WIDEST_NOTCH / 2 * metre), NARROWEST_PART / 2 * metre)
    parts = [part for part in shapely.get_parts(smooth) if part.area]
    if not parts:
        return None
    return shapely.Polygon(max(parts, key=lambda part: part.area).exterior).simplify(SMALLEST_STEP * metre)
