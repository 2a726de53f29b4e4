"""Reading PNG and JPEG files as their viewers show them."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageChops, ImageOps, UnidentifiedImageError

from ifc2sheets.errors import InputError
from ifc2sheets.prose import in_natural_order
from ifc2sheets.sheets.writers.png import encode_png

SUFFIXES = (".png", ".jpg", ".jpeg")
SIXTEEN_TO_EIGHT_BITS = 257
ON_ITS_SIDE = (5, 6, 7, 8)  # EXIF orientations
SCREEN_DPI = 97  # programs write 72 or 96 when they know none
BAND_ROWS = 64  # that are searched for colour at a time
Pixels: TypeAlias = NDArray[np.uint8]  # (height, width) of grey, or (height, width, 3) of RGB


def image_files(path: Path) -> list[Path]:
    """Return a file, or a folder's images in the order in which people count: 2 before 10."""
    if not path.exists():
        raise InputError(f"{path} is missing")
    if not path.is_dir():
        return [path]
    files = [file for file in path.iterdir() if file.suffix.lower() in SUFFIXES and not file.name.startswith(".")]
    if not files:
        raise InputError(f"{path} holds no PNG or JPEG image")
    return sorted(files, key=lambda file: in_natural_order(file.name))


@contextmanager
def _opened(path: Path | BinaryIO) -> Iterator[Image.Image]:
    try:
        # An A0 sheet at 300 dpi is past the size at which Pillow warns, and below that at which it refuses.
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=("PNG", "JPEG")) as image:
            yield image
    except Image.DecompressionBombError:
        most = 2 * (Image.MAX_IMAGE_PIXELS or 0) // 10**6
        raise InputError(f"{path} has over {most} million pixels; save it at a lower resolution") from None
    except UnidentifiedImageError:
        raise InputError(f"{path} is not a PNG or JPEG image; save it as one") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"{path} cannot be read as an image: {error}") from None


def shown_size(path: Path) -> tuple[int, int]:
    """Return an image's width and height, once it is turned as its EXIF data says."""
    with _opened(path) as image:
        turned = image.getexif().get(ExifTags.Base.Orientation) in ON_ITS_SIDE
        return (image.height, image.width) if turned else image.size


def stored_size(path: Path) -> tuple[int, int]:
    """Return the size of an image that has no EXIF data. To look for that, Pillow reads a PNG's every pixel."""
    with _opened(path) as image:
        return image.size


def stated_dpi(path: Path) -> float | None:
    """Return the resolution at which an image was scanned, if it says so."""
    with _opened(path) as image:
        dpi = float(image.info.get("dpi", (0, 0))[0])
    return dpi if dpi > SCREEN_DPI else None


def read_image(path: Path | BinaryIO) -> Image.Image:
    """Return the image upright, on white, in 8-bit grey or colour, and without its metadata."""
    with _opened(path) as stored:
        image = ImageOps.exif_transpose(stored)
        if image.mode.startswith("I"):
            image = image.point(lambda value: value / SIXTEEN_TO_EIGHT_BITS).convert("L")
        if image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        image = image.convert("L" if image.mode in ("1", "L") else "RGB")
    image.info = {}
    return image


def save_drawing(image: Image.Image, path: Path) -> None:
    """Save as PNG, in grey if there is no colour to lose."""
    first, *others = image.split()
    is_grey = not any(ImageChops.difference(first, band).getbbox() for band in others)
    (first if is_grey else image).save(path, compress_level=3)


def save_page(pixels: Pixels, path: Path) -> None:
    """Save a whole sheet likewise, in a fifth of the time and in a larger file."""
    bands = (pixels[top : top + BAND_ROWS] for top in range(0, len(pixels), BAND_ROWS))
    if pixels.ndim == 3 and all(map(_is_grey, bands)):
        pixels = pixels[..., 0]
    path.write_bytes(encode_png(pixels))


def _is_grey(pixels: Pixels) -> bool:
    """In grey, a byte differs from the next only where a pixel ends. Whole rows compare far faster than channels."""
    flat = pixels.ravel()
    return bool((np.flatnonzero(flat[1:] != flat[:-1]) % 3 == 2).all())
