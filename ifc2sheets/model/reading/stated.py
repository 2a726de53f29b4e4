"""What a file states of a space or a stair, against which the build checks what it measures."""

import math
from typing import Any

from ..contents import Stated
from .attributes import Entity, linked, named, number, unwrapped, value

AREAS = ("netfloorarea", "grossfloorarea", "gsabimarea", "area")  # the last two are Revit's
RISER_COUNTS = ("numberofriser", "numberofrisers")
KEYS = {*AREAS, *RISER_COUNTS, "isexternal"}


def read_stated(model: Any, entity: Entity) -> Stated:
    """Return the quantities, properties and boundaries of a space, a stair or a flight."""
    values: list[tuple[str, object]] = []
    boundaries = set()
    for relation in sorted(model.get_inverse(entity), key=lambda each: each.id()):
        if relation.is_a("IfcRelSpaceBoundary") and (element := linked(relation, "RelatedBuildingElement")):
            boundaries.add(element.id())
        elif relation.is_a("IfcRelDefinesByProperties"):
            group = linked(relation, "RelatingPropertyDefinition")
            values += [(key, number(each, "AreaValue")) for key, each in named(group, "Quantities", KEYS)]
            values += [(key, unwrapped(each, "NominalValue")) for key, each in named(group, "HasProperties", KEYS)]
    values += [(RISER_COUNTS[0], value(entity, name)) for name in ("NumberOfRiser", "NumberOfRisers")]

    def positive(keys: tuple[str, ...]) -> list[float]:
        found = (each for key, each in values if key in keys)
        return list(dict.fromkeys(each for each in found if isinstance(each, int | float) and 0 < each < math.inf))

    return Stated(
        areas=tuple(positive(AREAS)),
        is_external=next((each for key, each in values if key == "isexternal" and isinstance(each, bool)), None),
        boundaries=frozenset(boundaries),
        riser_counts=tuple(map(round, positive(RISER_COUNTS))),
    )
