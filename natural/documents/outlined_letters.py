"""Finding words in a picture from which the text objects are gone: letters that were saved as outlines or strokes."""

import numpy as np
from PIL import Image
from scipy import ndimage

from ifc2sheets.arrays import Bools, Ints, groups

INK = 160  # grey levels under this are ink
SHORTEST, TALLEST = 7, 120  # pixels; the height of a letter that can be read
WIDEST = 1.6  # of a letter's height, as for a W
FEWEST_LETTERS = 4  # shorter rows of blots are common in linework
BASELINE_BAND = 4  # pixels by which the feet of one word's letters may differ
# Between two letters of a word, as shares of the taller one's height.
WIDEST_GAP, DEEPEST_OVERLAP, LARGEST_STEP = 0.45, 0.2, 0.35
# A row of pixels crosses an I once and an O twice. The mean of that count tells letters from hatching.
FORKED = 1.25  # crossings a row, from which a blot has a bowl or a fork
FORKED_SHARE = 0.4  # of a word's letters
LEAST_VARIETY = 0.2  # in crossings a row, between a word's letters
SHAPE_STEPS = (5, 8)  # crossings and proportions are compared to a fifth and an eighth
FEWEST_SHAPES = 3  # among a word's letters; a pattern repeats one or two
# A letter in a tag, as shares of the height of the paper that the tag's outline encloses.
LEAST_IN_TAG, MOST_IN_TAG = 0.25, 0.8
TINT = 20  # grey levels under the paper, from which an area is shaded glass and no tag
LONGEST_TAG = 4.0  # times its height
SLASH = 0.95  # the correlation of rows and columns from which a blot is one slanting stroke, as of a hatch
BOXED = 0.9  # of the edge of its own box, which a pane or a door's panel inks, and no letter does


def count_tags(image: Image.Image) -> int:
    """Count the small outlines that hold a letter or two, as tags, grid bubbles and section marks do."""
    greys = np.asarray(image.convert("L"))
    ink, white = greys < INK, np.percentile(greys[::8, ::8], 90) - TINT
    papers, _ = ndimage.label(~ink)
    count = 0
    for number, (ys, xs) in enumerate(ndimage.find_objects(papers), 1):
        height, width = ys.stop - ys.start, xs.stop - xs.start
        if SHORTEST / MOST_IN_TAG < height < TALLEST / MOST_IN_TAG and height / 2 < width < LONGEST_TAG * height:
            paper = papers[ys, xs] == number
            if np.median(greys[ys, xs][paper]) < white:
                continue
            islands, _ = ndimage.label(ndimage.binary_fill_holes(paper) & ~paper, np.ones((3, 3)))
            count += any(
                _is_letter(ink[ys, xs][box] & (islands[box] == island), height)
                for island, box in enumerate(ndimage.find_objects(islands), 1)
            )
    return count


def _is_letter(ink: Bools, tag_height: int) -> bool:
    height = len(ink)
    edge = np.concatenate([ink[0], ink[-1], ink[:, 0], ink[:, -1]])
    if not (max(SHORTEST, LEAST_IN_TAG * tag_height) <= height < MOST_IN_TAG * tag_height and edge.mean() < BOXED):
        return False
    return ink.shape[1] < height / 3 or bool(np.abs(np.corrcoef(np.nonzero(ink))).min() < SLASH)


def count_words(image: Image.Image) -> int:
    """Count the rows of blots, level or upright, that stand on one line, are of one height and differ in shape."""
    ink = np.asarray(image.convert("L")) < INK
    return _count_level_words(ink) + _count_level_words(ink.T[:, ::-1])


def _blots(ink: Bools) -> Ints:
    """Return (n, 5): the left, top, right and bottom of each connected blot, and how often rows of pixels enter it."""
    labels, count = ndimage.label(ink, np.ones((3, 3)))
    boxes = [(xs.start, ys.start, xs.stop, ys.stop) for ys, xs in ndimage.find_objects(labels)]
    enters = ink & ~np.pad(ink, ((0, 0), (1, 0)))[:, :-1]
    return np.column_stack([boxes, np.bincount(labels[enters], minlength=count + 1)[1:]])


def _count_level_words(ink: Bools) -> int:
    if not ink.any():
        return 0
    blots = _blots(ink)
    width, height = (blots[:, 2:4] - blots[:, :2]).T
    blots = blots[(height >= SHORTEST) & (height <= TALLEST) & (width <= WIDEST * height)]
    first_letters = set()
    for shift in (0, BASELINE_BAND // 2):  # a baseline may fall on the border between two bands
        for _, in_band in groups((blots[:, 3] + shift) // BASELINE_BAND):
            row = blots[in_band[np.argsort(blots[in_band, 0])]]
            first_letters |= {tuple(word[0, :2]) for word in _split_row(row) if _is_word(word)}
    return len(first_letters)


def _split_row(row: Ints) -> list[Ints]:
    heights = row[:, 3] - row[:, 1]
    taller = np.maximum(heights[1:], heights[:-1])
    gaps, steps = (row[1:, 0] - row[:-1, 2]) / taller, np.abs(np.diff(heights)) / taller
    breaks = (gaps > WIDEST_GAP) | (gaps < -DEEPEST_OVERLAP) | (steps > LARGEST_STEP)
    return np.split(row, np.flatnonzero(breaks) + 1)


def _is_word(blots: Ints) -> bool:
    """Windows and balusters repeat one or two shapes, and hatching lacks the bowls and forks of letters."""
    if len(blots) < FEWEST_LETTERS:
        return False
    width, height = (blots[:, 2:4] - blots[:, :2]).T
    crossings = blots[:, 4] / height
    shapes = np.unique(np.round(np.column_stack([crossings, width / height]) * SHAPE_STEPS), axis=0)
    is_varied = len(shapes) >= FEWEST_SHAPES and np.ptp(crossings) > LEAST_VARIETY
    return bool(is_varied and np.mean(crossings > FORKED) >= FORKED_SHARE)
