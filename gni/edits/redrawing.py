"""A sibling's drawings: its parent's views, drawn again only where the change may show."""

import shutil
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

import numpy as np
import shapely

from ifc2sheets.arrays import Bools, Floats
from ifc2sheets.model.model import Model
from ifc2sheets.model.openings.gaps import cut_walls
from ifc2sheets.projection.camera import Camera
from ifc2sheets.projection.project import project
from ifc2sheets.sheets.views import PlannedView

from ..building.drawings import DrawingSet, FinishedDrawing
from ..building.steps import DrawnBuilding
from .proposals import Proposal
from .seats import box_corners

CROP_MARGIN = 4  # pixels
EDGE_ON = 0.01  # the cosine between a wall's normal and a view, below which its holes cover nothing


@dataclass(frozen=True)
class SiblingSet(DrawingSet):
    """Copies each drawing that the change leaves alone, and draws the others."""

    parent: DrawnBuilding
    redrawn: frozenset[str]

    def make(self, view: PlannedView, like: FinishedDrawing | None = None) -> FinishedDrawing:
        old = next(each for each in self.parent.finished if each.drawing.drawing_id == view.drawing_id)
        if view.drawing_id in self.redrawn:
            return super().make(view, old)
        home = self.parent.drawing_set.folder
        for path in home.glob(f"*/{view.drawing_id}.*"):
            if path.parent.name != "sheets":
                shutil.copyfile(path, self.folder / path.relative_to(home))
        for own in filter(None, (old.own_sheet, *old.extras)):
            self.write_sheet(own)
        prefix = f"{self.building_id}/{view.drawing_id}"
        targets = [
            each.model_copy(update={"building_id": self.building_id, "target_id": f"{prefix}/{each.entity_id}"})
            for each in old.targets
        ]
        return replace(old, targets=targets)


def changed_places(proposal: Proposal) -> list[Floats]:
    """Return, for each place that changes, the (n, 3) corners of what stood there and of what stands there now."""
    old = [move.seat.in_frame(box_corners(move.seat.box)) for move in proposal.moves]
    new: list[Floats] = [
        corners @ move.matrix[:3, :3].T + move.matrix[:3, 3] for corners, move in zip(old, proposal.moves, strict=True)
    ]
    return new if proposal.change == "added" else [np.vstack(pair) for pair in zip(old, new[::-1], strict=True)]


def sibling_set(parent: DrawnBuilding, model: Model, proposal: Proposal, **own: Any) -> SiblingSet:
    """Return the parent's drawing set for another model. `own` gives the other fields that differ."""
    old, views, redrawn, places = parent.drawing_set, [], set(), changed_places(proposal)
    hosts = {old.model.drawn[host].entity_id for move in proposal.moves for host in move.seat.hosts}
    for view, finished in zip(old.views, parent.finished, strict=True):
        omitted = {old.model.drawn[number].entity_id for number in np.flatnonzero(~view.included)}
        if proposal.seat.entity_id in omitted:  # and so is its copy
            omitted |= {each.entity_id for each in model.drawn} - {each.entity_id for each in old.model.drawn}
        included = np.array([each.entity_id not in omitted for each in model.drawn])
        # A wall's share in view depends on its holes, even on hidden ones.
        is_host_changed = (
            proposal.change in ("widened", "removed", "added", "swapped")
            and abs(proposal.seat.to_frame[:3, 1] @ view.camera.axes[2]) > EDGE_ON
            and any(target.entity_id in hosts for target in finished.targets)
        )
        views.append(replace(view, included=included))
        if is_host_changed or any(_may_show(view, views[-1], old.model, model, place) for place in places):
            redrawn.add(view.drawing_id)
            if view.wall_cut:
                views[-1] = replace(views[-1], wall_cut=cut_walls(model, view.wall_cut.z))
    shared: dict[str, Any] = {field.name: getattr(old, field.name) for field in fields(DrawingSet)}
    shared.update(own, model=model, views=views, details=replace(old.details, is_edited=True))
    return SiblingSet(**shared, parent=parent, redrawn=frozenset(redrawn))


def _may_show(view: PlannedView, new_view: PlannedView, parent: Model, sibling: Model, place: Floats) -> bool:
    """Tell whether a view changes, by projecting both models around one place."""
    camera = view.camera
    points = camera.to_view(place)
    low, high = points.min(0), points.max(0)
    if low[2] > camera.reach:
        return False
    if high[2] < 0:  # a plan has dashed lines for the windows above its cut
        above = [] if view.level is None else parent.levels[view.level + 1 :]
        next_floor = min((level.z for level in above if level.z > -camera.corner[2]), default=np.inf)
        return view.level is not None and bool(place[:, 2].min() < next_floor)
    if low[2] <= 0:
        return True
    first, last = np.floor(low[:2] * camera.pixels_per_metre), np.ceil(high[:2] * camera.pixels_per_metre)
    width, height = (last - first + 2 * CROP_MARGIN).astype(int).tolist()
    corner = camera.corner + np.append(first - CROP_MARGIN, 0) / camera.pixels_per_metre
    crop = replace(camera, corner=corner, width=width, height=height)
    old, new = _look(parent, crop, view.included, high[2]), _look(sibling, crop, new_view.included, high[2])
    return old.fractions != new.fractions or old.lines != new.lines or not np.array_equal(old.owners, new.owners)


class _Look(NamedTuple):
    """What a small part of a view shows."""

    owners: Floats  # at each pixel, the `entity_id`'s place among those that show
    fractions: dict[str, float | None]  # of each component that shows; None where the crop cuts it
    lines: float  # their length in pixels


def _look(model: Model, crop: Camera, included: Bools, deepest: float) -> _Look:
    boxes, size = crop.boxes(model.bounds), np.array([crop.width, crop.height]) / crop.pixels_per_metre
    is_near = ((boxes[:, 1] > 0) & (boxes[:, 0] < (*size, deepest))).all(1)
    seen = project(model.scene, crop, included & is_near, np.inf)
    names = [model.drawn[number].entity_id for number in seen.shown.component.tolist()]
    ranks = np.full(len(model.drawn) + 1, -1.0)
    ranks[seen.shown.component] = np.argsort(np.argsort(names))
    fractions = [None if cut else share for cut, share in zip(seen.shown.cropped, seen.shown.fraction, strict=True)]
    length = shapely.length(shapely.clip_by_rect(seen.strokes.lines, 0, 0, *size)).sum() * crop.pixels_per_metre
    return _Look(ranks[seen.owner], dict(zip(names, fractions, strict=True)), round(float(length), 1))
