"""How a window or door opens, and its size and number, as far as the file says."""

import re

import numpy as np

from ...arrays import Floats
from ..contents import DoorEntry, Sashes
from .attributes import Entity, as_text, linked, linked_all, named, number, text, unwrapped
from .bodies import identifier
from .curves import Curves
from .placements import Placements

UNSTATED = (None, "NOTDEFINED", "USERDEFINED")
PLAN_SYMBOLS = ("plan", "footprint", "annotation")
LEAF_SHARES = (0.1, 0.9)  # of the door's width; outside these, an exporter has written a default
IDENTITY_SET = re.compile(r"ident|id-daten|kennzeich", re.IGNORECASE)
MARK_NAMES = ("mark", "kennzeichen", "identifiant", "marca", "contrassegno")
SHORT_MARK = re.compile(r"[A-Z]{1,3}[-. ]?\d[\d.]{0,6}[a-zA-Z]?")  # such as D12, or W-01a


def read_door(
    door: Entity,
    door_type: Entity | None,
    shapes: list[Entity],
    body: Entity | None,
    placements: Placements,
    curves: Curves,
) -> DoorEntry:
    """Return a door's operation. Only where it has none is the author's plan symbol read."""
    stated = (text(source, "OperationType") for source in (door, door_type))
    operation = next((kind for kind in stated if kind not in UNSTATED), None)
    symbols = [shape for shape in shapes if operation is None and identifier(shape) in PLAN_SYMBOLS]
    symbol = [points for shape in symbols[:1] for item in linked_all(shape, "Items") for points in curves.runs(item)]
    return DoorEntry(operation, _mapping(body, placements), _first_leaf(door_type, operation or ""), symbol)


def read_sashes(window_type: Entity | None, body: Entity | None, placements: Placements) -> Sashes | None:
    """Return a window's panels, if its type says how any of them opens."""
    panels = tuple(
        (text(panel, "OperationType") or "NOTDEFINED", text(panel, "PanelPosition") or "NOTDEFINED")
        for panel in linked_all(window_type, "HasPropertySets", "IfcWindowPanelProperties")
    )
    return Sashes(panels, _mapping(body, placements)) if any(kind not in UNSTATED for kind, _ in panels) else None


def _mapping(body: Entity | None, placements: Placements) -> Floats:
    """Return how the type's geometry is turned or mirrored in this door; its hinges go with it."""
    item = next(iter(linked_all(body, "Items")), None)
    return placements.mapping(item)[:3, :3] if item is not None and item.is_a() == "IfcMappedItem" else np.eye(3)


def _first_leaf(door_type: Entity | None, operation: str) -> float | None:
    attribute, wanted = ("PanelOperation", "SWINGING") if "SWING_FIXED" in operation else ("PanelPosition", "LEFT")
    for panel in linked_all(door_type, "HasPropertySets", "IfcDoorPanelProperties"):
        share = number(panel, "PanelWidth") or 0
        if LEAF_SHARES[0] < share < LEAF_SHARES[1] and text(panel, attribute) == wanted:
            return share
    return None


def property_sets(element: Entity) -> list[Entity | None]:
    """Return an element's own sets of properties and quantities."""
    return [linked(relation, "RelatingPropertyDefinition") for relation in element.IsDefinedBy]


def stated_sizes(element: Entity, sets: list[Entity | None], unit: float) -> tuple[tuple[float, float], ...]:
    """Return the overall width and height of a window or door, and then those of its quantities, in metres."""
    sizes = [(number(element, "OverallWidth"), number(element, "OverallHeight"))]
    for group in sets:
        if quantities := named(group, "Quantities", ("width", "height")):
            lengths = {text(each, "Name"): each for _, each in quantities if each.is_a("IfcQuantityLength")}
            sizes.append((number(lengths.get("Width"), "LengthValue"), number(lengths.get("Height"), "LengthValue")))
    in_metres = ((max(width or 0, 0) * unit, max(height or 0, 0) * unit) for width, height in sizes)
    return tuple(dict.fromkeys(size for size in in_metres if any(size)))


def authors_mark(element: Entity, sets: list[Entity | None]) -> str | None:
    """Return the number that the author gave a window or door: Revit's Mark, or a name or tag such as D12."""
    for properties in sets:
        if IDENTITY_SET.search(text(properties, "Name") or ""):
            for each in linked_all(properties, "HasProperties"):
                if (text(each, "Name") or "").casefold() in MARK_NAMES:
                    return as_text(unwrapped(each, "NominalValue"))
    names = (text(element, attribute) for attribute in ("Tag", "Name"))
    return next((name for name in names if name and SHORT_MARK.fullmatch(name)), None)
