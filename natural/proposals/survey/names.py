"""From a drawing's title to its label, for the drawings that show a whole building."""

import math
import re
from dataclasses import replace

from ...annotations.labels import Label
from ..reading.rooms import names_a_room
from .titles import KIND_WORDS, Title, kind_named

SCALES = range(20, 401)  # 1/4" = 1'-0" is 48; details are drawn larger, and site plans smaller
ORDINALS = ("ground", "first", "second", "third", "fourth", "fifth", "sixth")
STOREY = re.compile(
    rf"(?i)(({'|'.join(ORDINALS)}|\d+(st|nd|rd|th)|main|upper|lower|garden) (floor|level|storey|story)"
    r"|(level|floor) -?\w{1,2}|basement|attic|loft|mezzanine)"
)
NOT_THE_BUILDING = re.compile(
    r"(?i)\b(detail|enlarged|partial|typ(ical)?(?!\W+(floor|building|cross))"
    r"|ceiling|rcp|electric\w*|lighting|power|mechanical|hvac|plumbing|framing"
    r"|demo\w*|site|landscape|location|key|interior|finish\w*|furniture|life safety|egress|area|schedule|notes?|legend"
    r"|perspective|axonometric|isometric|3d"
    r"|(wall|stair|window|door|eave|roof|footing|deck) (section|elevation))s?(?![a-z])"
)
COMPASS = re.compile(r"(?i)\b(?:north|south)(?:[ -]?(?:east|west))?\b|\b(?:east|west)\b")
NAME_WORD = re.compile(r"-?\w[\w.]*")
WITH_TABLES = re.compile(r"(?i)\s(&|and|with)\s(\w+ )?(note|schedule|legend)s?$")
STOREY_NUMBER = re.compile(r"(?<![\w./-])l?(-?\d{1,2})(?![\d/]|\.\S)")  # and no part of a sheet's number
SECTION_LETTER = re.compile(
    r"(?i:section|schnitt|coupe)\W{1,3}(?P<letter>[A-Z]|\d{1,2})(?: ?[-–]? ?(?P=letter)'?)?(?![\w/])"
)


def label_of(title: Title, heading: str) -> Label | None:
    """Return the label that a title suggests, or None for a detail, an interior, a site plan and the like.

    `heading` is the sheet's own title, which says what a drawing called only "2nd Floor" is. The name is empty if the
    title has none of use.
    """
    title = replace(title, text=WITH_TABLES.sub("", title.text))
    letter = SECTION_LETTER.search(title.text)
    kind = "section" if letter and not letter.start() else kind_named(title.text)  # "Section A and east elevation"
    if kind is None and not NOT_THE_BUILDING.search(re.sub(r"(?i)site", "", heading)):
        if STOREY.fullmatch(title.text) or title.text.casefold() == "roof":
            kind = "plan"
        elif COMPASS.fullmatch(title.text) and "elevation" in heading.casefold():
            kind = "elevation"
    if kind is None or NOT_THE_BUILDING.search(title.text) or (title.scale and round(title.scale) not in SCALES):
        return None
    if kind == "section":
        return Label(kind, letter["letter"] if letter else "")
    without_kind = re.sub(rf"(?i){KIND_WORDS[kind]}|exterior|building", _kept_part, title.text)
    rest = " ".join(NAME_WORD.findall(without_kind))
    if Label(kind, rest).is_remark:
        rest = " ".join(NAME_WORD.findall(without_kind.partition(",")[0]))
    if names_a_room(COMPASS.sub("", rest).strip()) and not STOREY.fullmatch(rest):
        return None
    sides = COMPASS.findall(rest)
    label = Label(kind, (sides[0] if kind == "elevation" and len(sides) == 1 else rest).lower())
    return Label(kind, "") if label.is_remark else label


def may_be_the_building(title: Title, heading: str) -> bool:
    """Return whether a title that gives no label leaves it open, as one in another language does."""
    is_other = NOT_THE_BUILDING.search(f"{title.text} {heading}") or names_a_room(title.text) or kind_named(title.text)
    return not is_other and title.scale is not None and round(title.scale) in SCALES


def names_other_things(heading: str) -> bool:
    """Return whether a sheet's title rules out drawings of the building. "Elevations and details" does not."""
    parts = re.split(r"(?i)&|,|\band\b", heading)
    names_one = any(
        re.search("(?i)plan|section|elevation", part) and not NOT_THE_BUILDING.search(part) for part in parts
    )
    return bool(NOT_THE_BUILDING.search(heading)) and not names_one


def name_in(title: Title | None) -> str:
    """Return the words of a title that can stand in a label."""
    name = " ".join(NAME_WORD.findall(title.text)).lower() if title else ""
    return "" if Label("plan", name).is_remark else name


def _kept_part(kind_word: re.Match[str]) -> str:
    return "floor" if kind_word[0].casefold().startswith("floor") else ""


def storey_rank(name: str) -> float | None:
    """Return a number that grows with a storey's height, if its name tells that."""
    name = re.sub(r"\bpage \d+|\(\d+\)", "", name.casefold())  # these only tell drawings apart
    if number := STOREY_NUMBER.search(name):
        return int(number[1])
    if re.search("basement|cellar|keller|untergeschoss|sous-sol", name):
        return -0.5
    if re.search("erdgeschoss|rez-de", name):
        return 0
    if re.search("attic|dachgeschoss|combles", name):
        return math.inf
    return next((rank for rank, word in enumerate(ORDINALS) if word in name), None)
