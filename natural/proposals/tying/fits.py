"""Where a plan lies in a view, from the openings and the upright edges that both have. No text is needed.

A fit is a shift across the view, and the height at which the plan cuts it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from ifc2sheets.arrays import Floats

from ...interpret.fitting import spans_along
from ..reading.drawings import SheetDrawing
from ..reading.pixels import SeenOpening
from .lines import CLICK_ERROR, GRID_ERROR, fit_pairs, grid_pairs
from .sights import Sight

# Lengths are in metres of the building.
SHIFT_STEP, HEIGHT_STEP = 0.04, 0.2
PLACE_ERROR = 0.24  # between the middles of one opening in two drawings, at which it counts for nothing
WIDTH_ERROR = 0.3, 0.25  # likewise between its widths: a length and a share
EDGE_ERROR = 0.08
EDGE_REACH = 0.7  # over and under the cut, for which a corner must run on
OTHER_PLACE = 0.4  # a shift that differs by less is the same fit
STOREY = 1.0, 0.9  # over and under the cut, within which a window that it misses is on its storey
# Merits. One opening in its place counts 1.
NAMED = 4.0  # an opening that has one name in both drawings
UNSEEN = 0.25  # is lost for each opening of the plan, and won back if the view shows it
UNEXPLAINED = 0.15  # likewise for each opening of the view at the cut's height
OTHER_WORD, DOUBTFUL = 0.7, 0.6  # shares of an opening's merit
EDGE, ALL_EDGES = 0.8, 4.0  # of one edge, and of however many
MISSING_EDGE = 0.8  # of an edge's merit, which is lost if the view does not draw it
RIVAL_SHIFT = 0.6  # a shift that falls short of the best by less leaves doubt
SHARED = 0.55  # of the wider of two spans, which they share if they are one opening


@dataclass(frozen=True)
class Fit:
    """A place on the plan lies at `place + shift` in the view, and the plan is cut at `height` from the sheet's top."""

    shift: float
    height: float
    merit: float


class PlanInView:
    """All the ways in which a plan, seen from one side, may lie in a view. Lengths are in metres."""

    def __init__(self, sight: Sight, view: SheetDrawing, ratio: float = 1) -> None:
        """The view may be tried at a `ratio` times its scale."""
        assert view.metre
        self.metre = ratio * view.metre
        self.sight, self.view, self.openings = sight, view, list(view.openings)
        outlines = [opening.outline for opening in self.openings]
        self.spans, self.heights = (spans_along(outlines, axis) / self.metre for axis in np.eye(2))
        self.heights += np.where(np.ptp(self.heights, axis=1, keepdims=True) > 0, 0, [[-EDGE_REACH, EDGE_REACH]])
        left, top, right, bottom = np.divide(view.box, self.metre)
        places = np.concatenate([sight.spans.ravel(), sight.edges])
        self.shifts = np.arange(
            left - places.max(initial=0), right - places.min(initial=places.max(initial=0)), SHIFT_STEP
        )
        self.cuts = np.arange(top + HEIGHT_STEP / 2, bottom, HEIGHT_STEP)

    @cached_property
    def merits(self) -> Floats:
        """For each height of the cut (rows) and each shift (columns), how well the two drawings agree."""
        is_cut = (self.heights[:, 0] < self.cuts[:, None]) & (self.cuts[:, None] < self.heights[:, 1])
        unseen = UNSEEN * sum(opening.is_sure for opening in self.sight.openings)
        unexplained = UNEXPLAINED * (is_cut @ np.array([opening.is_sure for opening in self.openings], float))
        merits: Floats = is_cut @ self._votes() + self._edge_merits() - unseen - unexplained[:, None]
        if (shift := self._shift_by_grid()) is not None and (near := np.abs(self.shifts - shift) < CLICK_ERROR).any():
            merits[:, ~near] = -np.inf
        return merits

    @cached_property
    def merit(self) -> float:
        """That of the best fit."""
        return float(self.merits.max())

    def _votes(self) -> Floats:
        """Return for each opening of the view (rows) its merit at each shift."""
        plan_widths, widths = np.ptp(self.sight.spans, axis=1), np.ptp(self.spans, axis=1)[:, None]
        errors = np.abs(widths - plan_widths) / (WIDTH_ERROR[0] + WIDTH_ERROR[1] * np.minimum(widths, plan_widths))
        alike = np.where(widths * plan_widths > 0, np.clip(1.5 * (1 - errors), 0, 1), 1)
        kinship = np.reshape([_kinship(a, b) for a in self.openings for b in self.sight.openings], alike.shape)
        weights = np.where(kinship > 1, kinship, kinship * alike) * (1 + UNSEEN + UNEXPLAINED)
        shifts = self.spans.mean(axis=1)[:, None] - self.sight.spans.mean(axis=1)
        columns = np.clip(((shifts - self.shifts[0]) / SHIFT_STEP).round().astype(int), 0, len(self.shifts) - 1)
        votes = np.zeros((len(self.openings), len(self.shifts)))
        np.maximum.at(votes, (np.arange(len(votes))[:, None], columns), weights)
        errors = np.abs(np.arange(-(reach := round(PLACE_ERROR / SHIFT_STEP)), reach + 1)) / reach
        spread: Floats = ndimage.convolve1d(votes, 1 - errors**2, axis=1, mode="constant")
        return spread

    def _edge_merits(self) -> Floats | float:
        """An edge counts by how much of it the view draws, beyond what it draws everywhere, as in upright boards."""
        if not len(edges := self.sight.edges):
            return 0
        assert self.view.pixels
        counts, extent = self.view.pixels.upright_edges, self.view.pixels.extent
        per_metre = extent.scale * self.metre
        top, bottom = (
            np.clip((self.cuts + reach) * per_metre - extent.pixels[1], 0, len(counts) - 1).astype(int)
            for reach in (-EDGE_REACH, EDGE_REACH)
        )
        drawn = (counts[bottom] - counts[top]) / (2 * EDGE_REACH * per_metre)
        drawn = ndimage.maximum_filter1d(drawn, round(2 * EDGE_ERROR * per_metre) | 1, axis=1)
        drawn -= ndimage.uniform_filter1d(drawn, round(2 * per_metre), axis=1) / 2
        worth = np.pad(2 * drawn - MISSING_EDGE, ((0, 0), (1, 1)), constant_values=-1)  # worst outside the crop
        places = (self.shifts[:, None] + edges) * per_metre - extent.pixels[0] + 1
        columns = np.clip(places, 0, worth.shape[1] - 1).astype(int)
        merits: Floats = worth[:, columns].sum(axis=2) * min(EDGE, ALL_EDGES / len(edges))
        return merits

    def _shift_by_grid(self) -> float | None:
        plan, view = self.sight.plan, self.view
        assert plan.metre
        pairs = grid_pairs(plan, view, self.sight.looks) / (plan.metre, self.metre)
        fit = fit_pairs(pairs, 1, GRID_ERROR / self.metre)
        return fit[1] if fit else None

    def best_fits(self) -> list[Fit]:
        """Return for each height the best shift, and any other that is nearly as good."""
        fits = []
        for height, merits in zip(self.cuts.tolist(), self.merits, strict=True):
            left, least = merits.copy(), merits.max() - RIVAL_SHIFT
            while left[best := left.argmax()] > least:
                fits.append(Fit(float(self.shifts[best]), height, float(left[best])))
                left[np.abs(self.shifts - self.shifts[best]) < OTHER_PLACE] = -np.inf
        return fits

    def pairs(self, fit: Fit) -> dict[SeenOpening, SeenOpening]:
        """Return the openings of the plan that this fit lays on one of the view, one to one."""
        spans = self.sight.spans + fit.shift
        shared = np.minimum(spans[:, 1, None], self.spans[:, 1]) - np.maximum(spans[:, 0, None], self.spans[:, 0])
        widths = np.ptp(spans, axis=1)[:, None], np.ptp(self.spans, axis=1)
        is_near = np.abs(spans.mean(axis=1)[:, None] - self.spans.mean(axis=1)) < PLACE_ERROR
        is_slight = (np.minimum(*widths) == 0) | (np.maximum(*widths) < 2 * PLACE_ERROR)  # a point, or one that is cut
        is_on = (shared > SHARED * np.maximum(*widths)) | (is_slight & is_near)
        over, under = fit.height - self.heights[:, 1], self.heights[:, 0] - fit.height
        missed_by = np.maximum(np.maximum(over, under), 0)
        places = np.argwhere(is_on & (over < STOREY[0]) & (under < STOREY[1])).tolist()
        pairs: dict[SeenOpening, SeenOpening] = {}
        for row, column in sorted(places, key=lambda at: (missed_by[at[1]], -shared[at[0], at[1]])):
            on_plan, in_view = self.sight.openings[row], self.openings[column]
            if on_plan not in pairs and in_view not in pairs.values() and _kinship(in_view, on_plan):
                pairs[on_plan] = in_view
        return pairs


def _kinship(in_view: SeenOpening, on_plan: SeenOpening) -> float:
    """Return how much it says if these two lie on each other."""
    if in_view.label and on_plan.label and in_view.label.key == on_plan.label.key:
        return NAMED
    if in_view.word != on_plan.word and "column" in (in_view.word, on_plan.word):
        return 0
    return (1 if in_view.word == on_plan.word else OTHER_WORD) * (
        1 if in_view.is_sure and on_plan.is_sure else DOUBTFUL
    )
