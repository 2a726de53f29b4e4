"""The kind and the scale of a drawing that states neither, from what the finder sees at several sizes."""

import math
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy import ndimage

from ifc2sheets.rectangles import Rectangle

from ...annotations.labels import Label
from ...documents.sheets import ImageExtent
from ...finder import PIXELS_PER_METRE
from ..reading.drawings import SheetDrawing
from ..reading.pixels import PixelReading, SeenOpening

# Lengths are in metres of the building.
PLAN_SIZES = 20.0, 34.0, 12.0, 58.0, 100.0  # of a crop, the likeliest first; the finder bears half a step
VIEW_SIZES = 12.0, 20.0, 34.0
SMALLEST_BLOCK = 6.0  # a shorter one shows a window, a door or a detail
SAMPLE = 768  # pixels along each side of the part that is looked at
DOOR_WIDTH, DOOR_HEIGHT = 0.86, 2.1  # of the usual door, to within a tenth in most buildings
USUAL_OPENING = 1.4  # along its longer side
ENOUGH_OPENINGS = 5
LIKE_DOORS = 1.18  # the ratio within which doors count as alike
CLOSET_TO_ROOM = 1.4  # the ratio of their doors. A house has many closets, so its wider single doors count
FEWEST_DOORS = 2
OTHER_SCALE = 1.3  # a smaller ratio between the doors and a scale note is no sign of a reduced print
MOST_TRIED = 4  # drawings that are read at other scales
# Merits, in which an opening of which the finder is sure counts about 1.
LEAST_OF_VIEW, LEAST_OF_PLAN, CLEAR_PLAN = 0.5, 1.5, 4.0
CLEARLY_BETTER = 1.2  # times its merit at the stated scale
AS_PLAN = 3.0  # times its merit as a view; the windows that a section cuts look like a plan's, but its doors do not
INDOORS = 0.13  # of a view's crop, from which it is a section; a porch may pass for a room
SQUARE_ON = 0.85  # of 2; the perspectives of three real sets reach 0.8, and their other drawings start at 0.9
SQUARE_IF_TITLED = 0.6
FAN = 51  # degrees around a direction, within which a perspective's level lines lie
FAINT = 3.0  # grey levels a pixel
EDGE_SIDE = 400  # pixels along a crop, at which fine hatching is a tint


@dataclass(frozen=True)
class _Trial:
    """The finder's reading of the middle of a drawing, at one scale."""

    kind: str
    metre: float
    openings: list[SeenOpening]

    @classmethod
    def of(cls, drawing: SheetDrawing, kind: str, metre: float) -> "_Trial":
        box, (x, y), reach = drawing.box, drawing.box.middle, SAMPLE / 2 * metre / PIXELS_PER_METRE[kind]
        part = Rectangle(
            max(box.left, x - reach), max(box.top, y - reach), min(box.right, x + reach), min(box.bottom, y + reach)
        )
        return cls.seen(kind, PixelReading(drawing.sheets, drawing.page, part, metre, kind))

    @classmethod
    def seen(cls, kind: str, reading: PixelReading) -> "_Trial":
        return cls(kind, reading.metre, [opening for opening in reading.openings if opening.is_sure])

    @property
    def merit(self) -> float:
        return sum(opening.confidence**4 for opening in self.openings)

    @property
    def likelihood(self) -> float:
        """How likely its scale is. A wrong one makes many windows of sashes or of boards, and of unusual sizes."""
        surest = self.openings[:ENOUGH_OPENINGS]
        sizes = [
            max(box.width, box.height) / self.metre for box in (Rectangle(*one.outline.bounds) for one in self.openings)
        ]
        return sum(one.confidence**4 for one in surest) / math.exp(abs(math.log(np.median(sizes or 1) / USUAL_OPENING)))

    def metre_by_doors(self) -> float | None:
        """Return the metre at which the commonest of the doors have the usual size."""
        doors = [opening.outline for opening in self.openings if opening.word == "door"]
        if self.kind == "plan":
            sides = (np.hypot(*np.diff(door.oriented_envelope.exterior.coords, axis=0).T) for door in doors)
            metres = np.array([side.max() / DOOR_WIDTH for side in sides])
        else:
            metres = np.array([Rectangle(*door.bounds).height / DOOR_HEIGHT for door in doors])
        alike = np.abs(np.log(metres[:, None] / metres)) < math.log(LIKE_DOORS)
        if not len(metres) or (most := alike[alike.sum(axis=1).argmax()]).sum() < FEWEST_DOORS:
            return None
        single = np.abs(np.log(metres / np.median(metres[most]))) < math.log(CLOSET_TO_ROOM)
        return float(np.quantile(metres[single], 0.75) if self.kind == "plan" else np.median(metres[most]))


def _are_within(ratio: float, found: float | None, expected: float) -> bool:
    return found is not None and abs(math.log(found / expected)) < math.log(ratio)


def guess_metre(plans: list[SheetDrawing], views: list[SheetDrawing]) -> float | None:
    """Return the length of a metre in a set, by the doors of its clearest plan, or else by the windows of a view.

    A drawing of unknown kind is in both lists.
    """
    confirmed = []
    for plan, size in product(plans, PLAN_SIZES):
        if metre := _Trial.of(plan, "plan", max(plan.box.width, plan.box.height) / size).metre_by_doors():
            trial = _Trial.of(plan, "plan", metre)
            if (again := trial.metre_by_doors()) and _are_within(LIKE_DOORS, again, metre):
                if trial.merit > CLEAR_PLAN:
                    return again
                confirmed.append((trial.merit, again))
    if confirmed and max(confirmed)[0] > LEAST_OF_PLAN:
        return max(confirmed)[1]
    trials = [
        _Trial.of(drawing, kind, max(drawing.box.width, drawing.box.height) / size)
        for kind, drawings in (("plan", plans), ("elevation", views))
        for drawing, size in product(drawings[:MOST_TRIED], VIEW_SIZES)
    ]
    best = max(trials, key=lambda trial: trial.likelihood, default=None)
    return (best.metre_by_doors() or best.metre) if best and best.merit > LEAST_OF_PLAN else None


def reduction_of(plans: list[SheetDrawing]) -> float:
    """Return the size at which a set was printed, as a share of the size that its scale notes hold for."""
    stated = {
        plan: _Trial.seen("plan", plan.pixels) for plan in sorted(plans, key=lambda plan: -plan.box.area) if plan.pixels
    }
    clearest = sorted(stated, key=lambda plan: -stated[plan].merit)[:MOST_TRIED]  # the largest is often of the roof
    if not clearest:
        return 1
    first = stated[clearest[0]]
    if first.merit > CLEAR_PLAN and _are_within(OTHER_SCALE, first.metre_by_doors(), first.metre):
        return 1
    clearest = [plan for plan in clearest if stated[plan].metre == first.metre]
    metre = guess_metre(clearest, [])
    if not metre or _are_within(OTHER_SCALE, metre, first.metre):
        return 1
    again = (_Trial.seen("plan", PixelReading(plan.sheets, plan.page, plan.box, metre, "plan")) for plan in clearest)
    least = max(CLEAR_PLAN, CLEARLY_BETTER * sum(stated[plan].merit for plan in clearest))
    return metre / first.metre if sum(trial.merit for trial in again) > least else 1


def identified(block: SheetDrawing) -> SheetDrawing | None:
    """Return a block of ink as the plan, section or elevation that it looks like at its scale, if any."""
    if block.metre is None or max(block.box.width, block.box.height) < SMALLEST_BLOCK * block.metre:
        return None
    as_plan, as_view = (_Trial.of(block, kind, block.metre) for kind in ("plan", "elevation"))
    has_doors = sum(opening.word == "door" for opening in as_plan.openings) > FEWEST_DOORS
    if as_plan.merit > max(LEAST_OF_PLAN, (1 if has_doors else AS_PLAN) * as_view.merit):
        return replace(block, label=Label("plan", block.label.name))
    view = replace(block, label=Label("elevation", block.label.name))
    if as_view.merit < LEAST_OF_VIEW or not view.pixels:
        return None
    if view.pixels.indoor_share > INDOORS:
        view.label = Label("section", block.label.name)
    return view


def is_square_on(drawing: SheetDrawing, is_titled: bool = False) -> bool:
    """Return whether a drawing's edges run in two exact directions at right angles. In a perspective they fan out."""
    extent = ImageExtent.around(drawing.page, drawing.box, EDGE_SIDE / max(drawing.box.width, drawing.box.height))
    grey = drawing.sheets.pixels(extent, in_grey=True).astype(np.float32)
    doubled = (
        ndimage.gaussian_filter(grey, 1, order=(0, 1)) + 1j * ndimage.gaussian_filter(grey, 1, order=(1, 0))
    ) ** 2
    # Faint edges count as much as dark ones, and those that agree with their neighbours count most.
    doubled = ndimage.gaussian_filter(doubled / np.maximum(np.abs(doubled), FAINT**2), 2.5)
    degrees = (np.degrees(np.angle(doubled)) / 2).round().astype(int) % 180
    strength = np.bincount(degrees.ravel(), np.abs(doubled).ravel() ** 4, 180) + 1e-9
    exact, near = (ndimage.convolve1d(strength, np.ones(size), mode="wrap").reshape(2, 90) for size in (3, FAN))
    axis, least = exact.min(axis=0).argmax(), SQUARE_IF_TITLED if is_titled else SQUARE_ON
    return bool((exact[:, axis] / near[:, axis]).min() + exact[:, axis].sum() / strength.sum() > least)
