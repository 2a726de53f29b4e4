"""What a note calls a part of the building, in plain words."""

import functools
import re
from typing import NamedTuple

from ..model.model import Model
from .materials import material_kind


class _Thing(NamedTuple):
    stated: str  # its IFC PredefinedType
    words: str  # in its name, in the languages of `materials`
    lengths: tuple[float, float]  # metres, of its longer side in plan; its tap or its lid may bear its name too


ANY_LENGTH = (0.0, 1e3)
FIXTURES = {
    "WC": _Thing("TOILETPAN", r"\bwc\b|toilet|water closet|inodoro|унитаз", (0.45, 0.95)),
    "Urinal": _Thing("URINAL", "urinal|urinoir", (0.25, 0.7)),
    "Bidet": _Thing("BIDET", r"\bbidet?\b", (0.4, 0.8)),
    "Basin": _Thing("WASHHANDBASIN", r"basin|lavatory|lavabo|waschbecken|waschtisch|wastafel|умывальник", (0.3, 1.6)),
    "Sink": _Thing("SINK", r"\bsink\b|sp(ü|ue)le\b|[ée]vier|fregadero|lavello|gootsteen|мойка", (0.3, 1.6)),
    "Bath": _Thing("BATH", r"\bbath\b|\b(bath)?tub\b|badewanne|baignoire|bañera|vasca|ligbad|ванна\b", (1.2, 2.2)),
    "Shower": _Thing("SHOWER", r"shower|dusche|duschwanne|douche|ducha|doccia|душевая", (0.7, 1.8)),
}
OUTSIDE = {
    "Downpipe": _Thing("", r"down ?(pipe|spout)|fallrohr|regenpijp|bajante|descente ep", ANY_LENGTH),
    "Gutter": _Thing("GUTTER", r"gutter|(dach|regen)rinne|goutti[èe]re|dakgoot|canal[óo]n|grondaia", ANY_LENGTH),
    "Fascia": _Thing("", r"fascia|barge ?board|stirnbrett|ortgangbrett", ANY_LENGTH),
    "Canopy": _Thing("", r"canopy|vordach|auvent|luifel|козыр[её]к", ANY_LENGTH),
    "Balcony": _Thing("", r"balcon|balkon|балкон", ANY_LENGTH),
}
_BESIDE_A_FIXTURE = re.compile(
    r"cabinet|schrank|screen|partition|curtain|door|rail|\bbar\b|\bmat\b|mirror|holder|dispenser|counter|\bbase\b|wand"
)
LOOSE = ("equipment", "furniture", "proxy")
_BY_CATEGORY = {
    "curtain_wall": "Curtain wall",
    "panel": "Curtain wall",
    "beam": "Beam",
    "chimney": "Chimney",
    "railing": "Railing",
    "stair": "Stair",
    "ramp": "Ramp",
    "column": "Column",
}
STOUTEST_POST = 0.25  # metres
_OF_MATERIAL = {
    "roof": {"tile": "Tiled roof", "shingle": "Shingle roof", "metal": "Metal roof", "glass": "Glass roof"},
    "wall": {
        "brick": "Brick wall",
        "block": "Block wall",
        "masonry": "Masonry wall",
        "stone": "Stone wall",
        "concrete": "Concrete wall",
        "timber": "Timber wall",
        "metal": "Metal cladding",
        "siding": "Siding",
        "plaster": "Rendered wall",
        "paint": "Painted wall",
    },
}


def surface_name(category: str, kind: str) -> str:
    """Return the name of a roof or a wall that shows this kind of material."""
    return _OF_MATERIAL[category].get(kind, category.capitalize())


def floor_name(kind: str, material: str, is_outdoors: bool) -> str:
    """Return the name of a floor that has one of the patterns of floors."""
    if kind == "floor_boards":
        return "Wood decking" if is_outdoors else "Wood floor"
    if kind == "floor_tiles":
        return "Tiled floor"
    return "Stone floor" if material_kind(material) == "stone" and not is_outdoors else "Paving"


def part_name(model: Model, number: int) -> str | None:
    """Return the name of a part that a note can name, other than a roof or a wall."""
    category = str(model.category[number])
    if category == "column" and _length(model, number) < STOUTEST_POST:
        return "Post"
    if category in (*LOOSE, "covering", "member", "roof", "slab"):
        name = _recognised(model, number, OUTSIDE)
        return name if name not in ("Canopy", "Balcony") or category in ("roof", "slab") else None
    if category == "window" and not model.openings[number].upright:
        return "Skylight"
    return _BY_CATEGORY.get(category)


def fixture_name(model: Model, number: int) -> str | None:
    """Return the name of a sanitary fixture."""
    is_fixture = model.category[number] in LOOSE and not _BESIDE_A_FIXTURE.search(_words(model, number))
    return _recognised(model, number, FIXTURES) if is_fixture else None


def _recognised(model: Model, number: int, things: dict[str, _Thing]) -> str | None:
    """Return the one thing that the model states, or else that its name and its size both fit."""
    words, stated_type = _words(model, number), model.products[number].predefined_type
    if not any(each.stated == stated_type or _says(each.words, words) for each in things.values()):
        return None
    length = _length(model, number)
    sized = {name: each for name, each in things.items() if each.lengths[0] < length < each.lengths[1]}
    stated = [name for name, each in sized.items() if each.stated == stated_type]
    found = stated or [name for name, each in sized.items() if _says(each.words, words)]
    return found[0] if len(found) == 1 else None


@functools.lru_cache(4096)
def _says(pattern: str, words: str) -> bool:
    return re.search(pattern, words) is not None


def _words(model: Model, number: int) -> str:
    product = model.products[number]
    return f"{product.name or ''} {product.type_name or ''}".casefold().replace("_", " ")


def _length(model: Model, number: int) -> float:
    low, high = model.bounds[number, :, :2]
    return float((high - low).max())
