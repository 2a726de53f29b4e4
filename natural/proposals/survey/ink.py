"""A sheet as pixels: its long rules, and its blocks of ink. A scan is read just as a vector page is."""

from functools import cached_property

import numpy as np
from scipy import ndimage

from ifc2sheets.arrays import Bools, Floats
from ifc2sheets.rectangles import Rectangle

from ...documents.images import Pixels
from ...documents.sheets import ImageExtent, Sheets

# Lengths are in pixels.
SIDE = 1200  # of the page's longer side, as it is rendered here
INK = 14  # grey levels under the paper; a hairline is faint at this size
PAPER_TILE = 40  # a scan's paper is shaded unevenly, but not within this
SAMPLED = 4  # between the pixels from which that shade is taken
SHORTEST_RULE, THICKEST_RULE = 36, 7
SKEW = 0.02  # by which a rule of a scan may slope
JOINED = 7  # lines this near to each other are one drawing
THIN = 4  # a line that encloses nothing and is thinner is a leader, a grid line or a title's rule
NECK = 19  # a bubble hangs on its drawing by less than this
LARGEST_BUBBLE = 55  # with its arrow
DIVIDING = 0.9  # of the drawing area's width or height, from which a rule divides the sheet
LARGEST_HOLE = 0.5  # of the drawing area; a larger one is the inside of a frame


class PageInk:
    """Where a page has ink. Rectangles are in the unit of the sheets."""

    def __init__(self, sheets: Sheets, page: int) -> None:
        self.whole = Rectangle(0, 0, *sheets.size(page))
        extent = ImageExtent.around(page, self.whole, SIDE / max(sheets.size(page)))
        grey = sheets.pixels(extent, in_grey=True)
        self.scale = extent.scale
        self.ink: Bools = grey < _paper(grey) - INK

    @cached_property
    def level_rules(self) -> list[Rectangle]:
        """The long, thin lines that run across the page."""
        return [self._on_sheet(box) for box in _rules(self.ink)]

    @cached_property
    def upright_rules(self) -> list[Rectangle]:
        """Those that run down it."""
        return [self._on_sheet(Rectangle(top, left, bottom, right)) for left, top, right, bottom in _rules(self.ink.T)]

    def _on_sheet(self, box: Rectangle) -> Rectangle:
        return Rectangle(*(edge / self.scale for edge in box))

    def _mask(self, boxes: list[Rectangle]) -> Bools:
        mask = np.zeros_like(self.ink)
        for box in boxes:
            left, top, right, bottom = (max(round(edge * self.scale), 0) for edge in box)
            mask[top : bottom + 1, left : right + 1] = True
        return mask

    def emptiest_column(self, box: Rectangle) -> float:
        """Return the x at which an upright strip of a box has the least ink."""
        left, top, right, bottom = (max(round(edge * self.scale), 0) for edge in box)
        inked = self.ink[top : bottom + 1, left : max(right, left) + 1].sum(axis=0, dtype=float)
        return (left + int(ndimage.uniform_filter1d(inked, NECK).argmin())) / self.scale

    def blocks(self, area: Rectangle, texts: list[Rectangle], left_out: list[Rectangle]) -> list[Rectangle]:
        """Return the box of each block of ink in an area, without the texts and the single lines that run out of it."""
        dividing = [rule for rule in self.level_rules if rule.width > DIVIDING * area.width]
        dividing += [rule for rule in self.upright_rules if rule.height > DIVIDING * area.height]
        margin = 1 / self.scale
        erased = self._mask([box.grown(margin) for box in (*dividing, *left_out)])
        ink = self.ink & self._mask([area.grown(-2 * margin)]) & ~erased
        blots, count = ndimage.label(ink, np.ones((3, 3)))
        in_text = np.bincount(blots[self._mask(texts)], minlength=count + 1)
        ink &= (2 * in_text < np.bincount(blots.ravel()))[blots]  # a text that touches a line must not break it
        papers, _ = ndimage.label(~ndimage.maximum_filter(ink, JOINED))
        is_solid = np.bincount(papers.ravel()) < LARGEST_HOLE * area.area * self.scale**2
        is_solid[np.concatenate([papers[0], papers[-1], papers[:, 0], papers[:, -1]])] = False
        is_solid[0] = True
        solid = is_solid[papers]
        cores = ndimage.maximum_filter(ndimage.minimum_filter(solid, JOINED + THIN), THIN + 1)
        for ys, xs in ndimage.find_objects(ndimage.label(ndimage.minimum_filter(solid, NECK))[0]):
            if max(ys.stop - ys.start, xs.stop - xs.start) + NECK < LARGEST_BUBBLE:
                cores[max(ys.start - NECK, 0) : ys.stop + NECK, max(xs.start - NECK, 0) : xs.stop + NECK] = False
        found = ndimage.find_objects(ndimage.label(cores)[0])
        return [self._on_sheet(Rectangle(xs.start, ys.start, xs.stop, ys.stop)) for ys, xs in found]


def _paper(grey: Pixels) -> Floats:
    """Return the grey of the paper around each pixel. A large tint is ink, and no paper."""
    sampled = grey[::SAMPLED, ::SAMPLED]
    usual = np.percentile(sampled, 75)
    nearby = np.maximum(ndimage.maximum_filter(sampled, PAPER_TILE // SAMPLED), usual - 2 * INK)
    paper: Floats = np.minimum(nearby, usual).repeat(SAMPLED, axis=0).repeat(SAMPLED, axis=1)
    return paper[: grey.shape[0], : grey.shape[1]]


def _opened(mask: Bools, length: int, axis: int) -> Bools:
    eroded = ndimage.minimum_filter1d(mask, length | 1, axis, mode="constant")
    opened: Bools = ndimage.maximum_filter1d(eroded, length | 1, axis)
    return opened


def _rules(ink: Bools) -> list[Rectangle]:
    runs = _opened(ink | np.roll(ink, 1, axis=0), SHORTEST_RULE, axis=1)  # thickened, as a scan's rule steps
    thin, _ = ndimage.label(runs & ~_opened(runs, THICKEST_RULE, axis=0), np.ones((3, 3)))
    boxes = (Rectangle(xs.start, ys.start, xs.stop, ys.stop - 1) for ys, xs in ndimage.find_objects(thin))
    return [box for box in boxes if box.width >= SHORTEST_RULE and box.height < THICKEST_RULE + SKEW * box.width]
