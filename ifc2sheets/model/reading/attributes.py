"""Reading attributes from files that may break the schema.

This is the only place that catches the parser's errors. An attribute that is absent, unreadable or of the wrong
kind reads as None or as empty; `required` raises MalformedError instead.
"""

import math
import re
from collections.abc import Container
from functools import lru_cache
from typing import Any, TypeAlias

from ifcopenshell import entity_instance

Entity: TypeAlias = Any  # an instance in an IfcOpenShell file

NO_SUCH_ATTRIBUTE = 0xFFFF  # the parser gives a larger index than this where a class lacks the attribute
SI_PREFIXES = {"KILO": 1e3, "HECTO": 1e2, "DECA": 10.0, "DECI": 0.1, "CENTI": 1e-2, "MILLI": 1e-3, "MICRO": 1e-6}
DEEPEST_UNIT = 8  # units that are defined by other units
NAMES_REMEMBERED = 4096
_FOREIGN_LETTER = re.compile("[\x80-\x9f]")  # of some code page that the file does not name
_NOT_TEXT = re.compile("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


class MalformedError(Exception):
    """An entity lacks something that it needs. The message names its STEP id and the cause."""


def value(entity: Entity | None, name: str) -> Any:
    """Return an attribute as it is stored."""
    if entity is None:
        return None
    try:
        index = entity.get_argument_index(name)
        return entity.get_argument(index) if index < NO_SUCH_ATTRIBUTE else None
    except (RuntimeError, IndexError):  # the line has a syntax error, or too few values
        return None


def linked(entity: Entity | None, name: str, ifc_class: str | None = None) -> Entity | None:
    """Return the entity that an attribute refers to, if it is of this class."""
    found = value(entity, name)
    return found if isinstance(found, entity_instance) and (ifc_class is None or found.is_a(ifc_class)) else None


def linked_all(entity: Entity | None, name: str, ifc_class: str | None = None) -> list[Entity]:
    """Return the entities of this class in a list attribute."""
    found = value(entity, name)
    if not isinstance(found, tuple):
        return []
    return [each for each in found if isinstance(each, entity_instance) and (not ifc_class or each.is_a(ifc_class))]


def required(entity: Entity, name: str, ifc_class: str | None = None) -> Entity:
    """Return the entity that an attribute refers to. Raises MalformedError if there is none of this class."""
    if (found := linked(entity, name, ifc_class)) is None:
        other = linked(entity, name)
        fault = "missing or unreadable" if other is None else f"#{other.id()}, an {other.is_a()}"
        raise MalformedError(f"the {name} of #{entity.id()} is {fault}")
    return found


def optional(entity: Entity, name: str, ifc_class: str) -> Entity | None:
    """Return what an attribute that may be unset refers to. Raises MalformedError if it is of another class."""
    found = value(entity, name)
    is_right = found is None or (isinstance(found, entity_instance) and found.is_a(ifc_class))
    return found if is_right else required(entity, name, ifc_class)


def number(entity: Entity | None, name: str) -> float | None:
    """Return a finite number."""
    found = value(entity, name)
    return float(found) if type(found) in (int, float) and math.isfinite(found) else None


def numbers(entity: Entity | None, name: str) -> tuple[float, ...]:
    """Return a list of numbers, such as a point's coordinates."""
    found = value(entity, name)
    return found if isinstance(found, tuple) and found and type(found[0]) in (int, float) else ()


def unwrapped(entity: Entity | None, name: str) -> Any:
    """Return the plain value in an attribute such as IFCLABEL('A')."""
    found = linked(entity, name)
    return value(found, "wrappedValue") if found is not None and not found.id() else None


def text(entity: Entity | None, name: str) -> str | None:
    """Return a text attribute on one line, or None where it is blank."""
    return as_text(value(entity, name))


def as_text(found: object) -> str | None:
    """Return a value on one line with no control characters, or None if it is blank or no text."""
    if not isinstance(found, str):
        return None
    if not found.isprintable():
        found = _NOT_TEXT.sub(" ", _FOREIGN_LETTER.sub("\ufffd", found))
    return " ".join(found.split()) or None


def named(group: Entity | None, name: str, keys: Container[str]) -> list[tuple[str, Entity]]:
    """Return those properties or quantities in a list whose names, without case and spaces, are among some keys."""
    found = ((value(each, "Name"), each) for each in linked_all(group, name))
    return [(key, each) for said, each in found if isinstance(said, str) and (key := _key(said)) in keys]


@lru_cache(NAMES_REMEMBERED)
def _key(name: str) -> str:
    return (as_text(name) or "").replace(" ", "").casefold()


def unit_scale(unit: Entity | None) -> float:
    """Return the metres or radians in a unit of length or angle."""
    scale = 1.0
    for _ in range(DEEPEST_UNIT):
        factor = unwrapped(conversion := linked(unit, "ConversionFactor"), "ValueComponent")
        if not isinstance(factor, int | float) or not 0 < factor < math.inf:
            break
        scale, unit = scale * factor, linked(conversion, "UnitComponent")
    return scale * SI_PREFIXES.get(text(unit, "Prefix") or "", 1.0)


def of_class(model: Any, ifc_class: str) -> list[Entity]:
    """Return a file's entities of a class, or none if its schema lacks the class."""
    try:
        return list(model.by_type(ifc_class))
    except RuntimeError:
        return []
