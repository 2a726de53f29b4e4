"""Making a clean drawing look like a scan of a print. Nothing moves, so every mark and answer stays right."""

import functools
import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .pixels import WHITE, Pixels

# Lengths are shares of the image's long side, so that the look survives when a model shrinks the image.
BLUR = 0.0005
MOST_BLOTCHES = 1000  # along the long side
SPECKS = 0.0006  # the share of those blotches that are dust
# Tones run from 0 for black to 1 for white.
PAPER = (0.8, 0.95)  # its darkest and its lightest patch
PAPER_PATCHES = (3, 4)  # down and across
INK_STRENGTH = (0.6, 1.0)  # toner lies unevenly
PAPER_NOISE = 0.025  # enough to break up the steps between the palette's greys
DUST = 0.45
BAND_ROWS = 64  # few enough to stay in the processor's cache
STEPS = 16  # of the paper's tone, from one of the palette's greys to the next
WIDEST_AVERAGE = 16  # pixels; the sums of a wider one would not fit in 16 bits


def as_scanned(greys: Pixels) -> Pixels:
    """Return the palette's greys with blur, uneven ink, grey paper and dust.

    The dirt depends only on the image's size, so a yes and its no get the same.
    """
    height, width = greys.shape
    long_side, rng = max(greys.shape), np.random.default_rng(greys.shape)
    grain = max(long_side / MOST_BLOTCHES, 1)
    rows, columns = (max(round(side / grain), 1) for side in greys.shape)
    strength, dirt = np.roll(_blotches(), rng.integers(MOST_BLOTCHES, size=2), (1, 2))[:, :rows, :columns]
    patches = Image.fromarray((rng.uniform(*PAPER, PAPER_PATCHES) * WHITE * STEPS).astype(np.uint8))
    paper = (np.asarray(patches.resize((columns, rows), Image.Resampling.BILINEAR)) + dirt).clip(0, WHITE * STEPS)

    row_of, column_of = (np.arange(side) * count // side for side, count in ((height, rows), (width, columns)))
    strength, paper = (values.astype(np.uint8).take(column_of, 1) for values in (strength, paper))
    span = min(round(math.sqrt(6 * (BLUR * long_side) ** 2 + 1)), WIDEST_AVERAGE)
    padded, scanned = np.pad(greys, span - 1, "edge"), np.empty_like(greys)
    for top in range(0, height, BAND_ROWS):
        band = slice(top, top + BAND_ROWS)
        ink = _blurred((WHITE - padded[top : band.stop + 2 * (span - 1)]) * np.uint16(255 // WHITE), span)
        tone = (256 - (ink * strength[row_of[band]] >> 8)) * paper[row_of[band]]
        scanned[band] = (tone + 256 * STEPS // 2) // (256 * STEPS)
    return scanned


@functools.cache
def _blotches() -> NDArray[np.int16]:
    """Return each blotch's strength of ink in 256ths, and what it adds to the paper's tone."""
    rng, shape = np.random.default_rng(0), (MOST_BLOTCHES, MOST_BLOTCHES)
    dirt = rng.normal(0, PAPER_NOISE, shape) - DUST * (rng.random(shape) < SPECKS)
    return np.array([256 * rng.uniform(*INK_STRENGTH, shape), np.rint(WHITE * STEPS * dirt)], np.int16)


def _blurred(sums: NDArray[np.uint16], span: int) -> NDArray[np.uint16]:
    """Average twice along each axis, which is close to a Gaussian blur. Each edge loses `span` - 1 pixels."""
    for _ in range(2):
        for _ in range(2):
            length = len(sums) - span + 1
            sums = functools.reduce(np.add, (sums[shift : shift + length] for shift in range(span)))
        sums = sums.T // span**2
    return sums
