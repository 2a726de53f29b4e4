"""How a door opens, as far as the model says."""

from dataclasses import dataclass

import ifcopenshell.util.element
import numpy as np

from ..arrays import Floats
from . import bodies
from .files import Entity
from .placements import MALFORMED

UNSAID = (None, "NOTDEFINED", "USERDEFINED")


@dataclass(frozen=True)
class DoorOperation:
    kind: str  # an IfcDoorTypeOperationEnum value
    axes: Floats  # (2, 3): the door's own x and y. It opens toward +y; seen that way, left is -x
    width: float | None  # of the whole door
    first_leaf: float | None  # the share of that width of the left leaf, or of the only one that swings


def door_operation(door: Entity, axes: Floats, width: float | None) -> DoorOperation | None:
    """Return how a door opens. The columns of `axes` are its placement's, in the building's frame."""
    try:
        door_type = ifcopenshell.util.element.get_type(door)
        stated = (getattr(source, "OperationType", None) for source in (door, door_type))
        kind = next((kind for kind in stated if kind not in UNSAID), None)
        return kind and DoorOperation(kind, (axes @ _mapping(door)).T[:2], width, _first_leaf(door_type, kind))
    except MALFORMED:
        return None


def _mapping(door: Entity) -> Floats:
    """Return how the type's geometry is turned or mirrored in this door; its hinges go with it."""
    body = bodies.choose_body(bodies.representations(door))
    if body is None or not body.Items or not body.Items[0].is_a("IfcMappedItem"):
        return np.eye(3)
    operator = body.Items[0].MappingTarget
    axes = np.eye(3)
    for k in range(3):
        if (direction := getattr(operator, f"Axis{k + 1}", None)) is not None:
            axes[k] = (*direction.DirectionRatios, 0)[:3]
    if operator.Axis2 is None:
        axes[1] = np.cross(axes[2], axes[0])
    scale = operator.Scale or 1
    return axes.T * np.sign([scale, getattr(operator, "Scale2", None) or scale, 1])


def _first_leaf(door_type: Entity, kind: str) -> float | None:
    for panel in getattr(door_type, "HasPropertySets", None) or ():
        if not panel.is_a("IfcDoorPanelProperties") or not 0.1 < (panel.PanelWidth or 0) < 0.9:
            continue
        if panel.PanelOperation == "SWINGING" if kind.startswith("SWING_FIXED") else panel.PanelPosition == "LEFT":
            return float(panel.PanelWidth)
    return None
