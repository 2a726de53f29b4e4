"""The pixels of an image: a drawing on white paper, under the marks. They are indices into PALETTE."""

import io
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ifc2sheets.sheets.writers.png import encode_png

from ...recipes import ImageFrame

Pixels: TypeAlias = NDArray[np.uint8]

GREYS = 16  # enough for smooth lines and light tones; more would only make the files larger
WHITE = GREYS - 1
INK = 10  # the greys below this are ink; lighter ones are tones and the soft edges of lines
TINTS = {  # what black and white become under each
    "red": ((70, 0, 0), (250, 20, 20)),
    "blue": ((0, 30, 120), (0, 100, 255)),
    "wash": ((40, 0, 0), (255, 200, 200)),
    "green": ((0, 50, 30), (0, 175, 110)),
}
RAMPS = [np.linspace(*ends, GREYS) for ends in (((0, 0, 0), (255, 255, 255)), *TINTS.values())]
PALETTE = np.vstack(RAMPS).round().astype(np.uint8).tobytes()
NO_DRAWING = np.empty((0, 0), np.uint8)


def tinted(tint: str, grey: int = WHITE) -> int:
    """Return the palette index of a grey under a tint."""
    return GREYS * (1 + list(TINTS).index(tint)) + grey


def looked_up(table: Pixels, values: Pixels) -> Pixels:
    """Return `table[values]` for 256 bytes and rows of bytes, in a fifth of the time."""
    return np.frombuffer(values.tobytes().translate(table.tobytes()), np.uint8).reshape(values.shape)


def as_png(pixels: Pixels) -> bytes:
    """Return the pixels as a PNG with the palette."""
    return encode_png(pixels, PALETTE)


def as_small_png(pixels: Pixels) -> bytes:
    """Return the same in a file that is smaller by a quarter, and takes three times as long to make."""
    image, file = Image.fromarray(pixels), io.BytesIO()
    image.putpalette(PALETTE)
    image.save(file, "PNG")
    return file.getvalue()


def resized(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    """Return the pixels at another size. Their greys are blended, and their tints keep sharp edges."""
    smaller = np.array(Image.fromarray(pixels & WHITE).resize(size, Image.Resampling.HAMMING))
    rows, columns = (
        ((np.arange(new) + 0.5) * old / new).astype(int) for old, new in zip(pixels.shape, size[::-1], strict=True)
    )
    is_marked = (pixels.max(1) > WHITE)[rows]
    smaller[is_marked] |= pixels[rows[is_marked]].take(columns, 1) & (255 - WHITE)
    return smaller


def on_paper(frame: ImageFrame, drawing: Pixels) -> Pixels:
    """Return the frame's white paper, with the drawing in its place."""
    paper = np.full((frame.height, frame.width), WHITE, np.uint8)
    left, top = map(round, frame.offset)  # negative where the drawing's margin is cropped
    drawn = drawing[max(-top, 0) : frame.height - top, max(-left, 0) : frame.width - left]
    paper[max(top, 0) :, max(left, 0) :][: drawn.shape[0], : drawn.shape[1]] = drawn
    return paper
