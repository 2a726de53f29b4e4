"""The floors and decks that a plan shows with boards, tiles or paving."""

import re

import numpy as np
import shapely

from ....arrays import Floats, Shapes
from ...materials import floor_kind
from ..sheet_draft import SheetDraft
from .surfaces import SIDE, SeenSurface

UP = np.array([0.0, 0.0, 1.0])
NO_FLOORS = ("CEILING", "ROOFING", "CLADDING", "INSULATION", "MEMBRANE")  # IfcCoveringTypeEnum values
DECK = re.compile(r"(wood(en)?|timber)[ _-]*deck|holz(deck|terrasse)", re.IGNORECASE)  # in an element's name
THICKEST = {"slab": 1.0, "covering": 0.2}  # metres; what is higher slopes or stands upright
SMALLEST_FLOOR = 20.0  # square millimetres on paper


def find_floors(draft: SheetDraft) -> list[SeenSurface]:
    """Return what shows of each kind of floor. Its pattern runs across the floor's length, as a deck's boards do."""
    model, shown = draft.model, draft.projection.shown
    if draft.view.kind != "plan":
        return []
    found: dict[tuple[str, str, float], list[Shapes]] = {}
    for row in np.flatnonzero(model.of(*THICKEST)[shown.component] & ~shown.is_cut).tolist():
        if (finish := _finish(draft, int(shown.component[row]))) and finish[0] in draft.style.surfaces:
            polygons = draft.from_pixels(shapely.get_parts(shown.region[row]))
            if len(polygons := polygons[shapely.area(polygons) > SMALLEST_FLOOR]):
                found.setdefault((*finish, _turn(model.triangles(shown.component[row]))), []).append(polygons)
    return [
        SeenSurface(kind, name, UP, np.concatenate(polygons), (float(np.cos(turn)), float(np.sin(turn))))
        for (kind, name, turn), polygons in found.items()
    ]


def _finish(draft: SheetDraft, number: int) -> tuple[str, str] | None:
    """Return the kind and the material of a floor's top, if all of it has one."""
    model, product = draft.model, draft.model.products[number]
    bottom, top = model.bounds[number, :, 2].tolist()
    if product.predefined_type in NO_FLOORS or top - bottom > THICKEST[model.category[number]]:
        return None
    parts = np.arange(*np.searchsorted(model.scene.owner, (number, number + 1)))
    tops = model.scene.mesh.bounds[parts, 1, 2]
    name, *others = {draft.build_ups[part].finish_toward(UP, SIDE) for part in parts[tops > top - 0.001].tolist()}
    if DECK.search(f"{product.name} {product.type_name}"):
        return "floor_boards", name
    return (kind, name) if not others and (kind := floor_kind(name)) else None


def _turn(triangles: Floats) -> float:
    """Return the direction, in the building's frame, of the short side of the least rectangle around a floor."""
    around = shapely.oriented_envelope(shapely.linestrings(triangles[:, :, :2].reshape(-1, 2)))
    x, y = min(np.diff(shapely.get_coordinates(around)[:3], axis=0).tolist(), key=lambda side: np.hypot(*side))
    return round(float(np.arctan2(y, x)), 3) % round(np.pi, 3)
