"""What kind of thing an element is, and how each kind is treated."""

import re

from .files import Entity

OPENINGS = ("window", "door")
WALLS = ("wall", "curtain_wall")
# Filled where cut. With the openings first, this is also the order in which coinciding things show.
STRUCTURE = ("column", "chimney", "wall", "roof", "slab", "beam", "stair", "ramp", "footing", "pile", "covering")
# These mark out the building; other things belong to it only if they are near it.
FABRIC = (*OPENINGS, *WALLS, "column", "roof", "slab", "stair")
SEAM_GROUPS = {"wall": 0, "slab": 0, "roof": 1, "covering": 2, "footing": 3}
NOT_IN_ELEVATIONS = ("furniture", "landscape")

_BY_CLASS = {
    "IfcWindow": "window",
    "IfcDoor": "door",
    "IfcWall": "wall",
    "IfcSlab": "slab",
    "IfcStairFlight": "stair",
    "IfcRampFlight": "ramp",
    "IfcFurnishingElement": "furniture",
    "IfcBuildingElementProxy": "proxy",
    "IfcGeographicElement": "landscape",
    "IfcEarthworksElement": "earthworks",
    "IfcDistributionElement": "equipment",
}
_BY_TYPE = {("slab", "ROOF"): "roof", ("landscape", "TERRAIN"): "terrain", ("proxy", "PROVISIONFORVOID"): "void"}


def category_of(element: Entity) -> str:
    category = next((name for ifc_class, name in _BY_CLASS.items() if element.is_a(ifc_class)), None)
    if category is None:
        return re.sub("(?<=[a-z])(?=[A-Z])", "_", element.is_a()[3:].removesuffix("StandardCase")).lower()
    if category in ("slab", "landscape", "proxy"):
        return _BY_TYPE.get((category, getattr(element, "PredefinedType", "")), category)
    return category


def precedence(category: str) -> int:
    order = (*OPENINGS, *STRUCTURE)
    return order.index(category) if category in order else len(order)
