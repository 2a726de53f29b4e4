"""Telling which plans show a storey again, as with dimensions, with furniture, with its ceiling or as it was before."""

import re

import numpy as np

from ifc2sheets.arrays import Floats

from ..reading.drawings import SheetDrawing
from .names import storey_rank

AS_IT_WAS = re.compile(r"(?i)\b(exist\w*|as.built|bestand)\b")
SAME_PLACE = 0.35  # metres between the middles of one opening on two plans
SAME_PLAN, MORE_ALIKE = 0.7, 0.2  # shares of the openings of two plans
FEWEST_OPENINGS = 4


def storeys_among(plans: list[SheetDrawing]) -> list[SheetDrawing]:
    """Return one plan of each storey, since a second would give each thing a second name."""
    storeys: list[SheetDrawing] = []
    has_started_again = False
    for plan in sorted(plans, key=lambda plan: (not plan.is_scale_stated, bool(AS_IT_WAS.search(plan.label.name)))):
        likeness = [_likeness(plan, earlier) for earlier in storeys if storey_rank(plan.label.name) is None]
        is_copy = max(likeness, default=0) > SAME_PLAN
        # Like storeys follow each other, whereas a second series of plans starts again from the bottom.
        has_started_again |= is_copy and max(likeness) > likeness[-1] + MORE_ALIKE
        if not ((is_copy and has_started_again) or any(_has_same_name(plan, earlier) for earlier in storeys)):
            storeys.append(plan)
    return storeys


def _has_same_name(plan: SheetDrawing, earlier: SheetDrawing) -> bool:
    name, earlier_name = plan.label.key, earlier.label.key
    is_longer = name.startswith(f"{earlier_name} ") and not name.startswith(f"{earlier_name} (")
    return is_longer or storey_rank(name) == storey_rank(earlier_name) is not None


def _likeness(plan: SheetDrawing, other: SheetDrawing) -> float:
    """Return the share of two plans' openings that have one of the other plan at their place."""
    own, others = _places(plan), _places(other)
    if min(len(own), len(others)) < FEWEST_OPENINGS:
        return 0
    is_near = np.linalg.norm(own[:, None] - others, axis=2) < SAME_PLACE
    return float(is_near.any(axis=0).mean() + is_near.any(axis=1).mean()) / 2


def _places(plan: SheetDrawing) -> Floats:
    middles = [opening.outline.centroid.coords[0] for opening in plan.openings if opening.is_sure]
    places: Floats = (np.reshape(middles, (-1, 2)) - plan.building.bounds[:2]) / (plan.metre or 1)
    return places
