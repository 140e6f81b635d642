"""Opening a photo as a viewer shows it: upright, in sRGB."""

import io
import stat
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image, ImageFile, ImageOps, UnidentifiedImageError

from photale.errors import InputError
from photale.photos.tones import to_srgb

pillow_heif.register_heif_opener()

MAX_MEGAPIXELS = 250  # phones reach 200
MAX_LOST = 0.1  # the share of a JPEG's rows that may be missing from its end

FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "GIF", "TIFF", "BMP")
SUFFIXES = frozenset(".jpg .jpeg .jpe .jfif .mpo .png .apng .webp .avif .heic .heif .hif .gif .tif .tiff .bmp".split())

_pillow_settings = threading.RLock()


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Any failure inside the block becomes one line that names the file."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):  # a pipe would be waited on for ever
            raise ValueError("it is not a regular file")
        yield
    except Exception as error:  # decoders raise nearly every kind on damaged files
        cause = getattr(error, "strerror", None) or " ".join(str(error).split()) or "it is damaged"
        raise InputError(f"cannot read {path}: {cause}") from error


@contextmanager
def opened(path: Path) -> Iterator[ImageFile.ImageFile]:
    """The photo with only its header read, in a block that is `reading` it."""
    with reading(path), _own_pixel_limit():
        try:
            photo = Image.open(path, formats=FORMATS)
        except UnidentifiedImageError as error:
            empty = not path.stat().st_size
            raise ValueError(
                "it is empty" if empty else f"it is damaged, or not one of {', '.join(FORMATS)}"
            ) from error
        with photo:
            if (megapixels := photo.width * photo.height / 1e6) > MAX_MEGAPIXELS:
                raise ValueError(f"it has {megapixels:.0f} megapixels, and the limit is {MAX_MEGAPIXELS}")
            yield photo


def check_photo(path: Path) -> None:
    """Raises InputError unless the file begins as a photo that can be read."""
    with opened(path):
        pass


def read_photo(path: Path, size: int) -> Image.Image:
    """The photo in RGB, shrunk by a whole factor as far as leaves both sides at `size` or more."""
    with opened(path) as file:
        photo = _decoded(file, path, size)
        ImageOps.exif_transpose(photo, in_place=True)
        return to_srgb(photo, path, shrink=max(1, min(photo.size) // size))


def _decoded(photo: Image.Image, path: Path, size: int) -> Image.Image:
    photo.draft(None, (size, size))
    try:
        photo.load()
    except OSError:
        if photo.format not in ("JPEG", "MPO"):
            raise
        # Given its end marker, a JPEG that lacks its last bytes decodes with a flat band where they were.
        photo = Image.open(io.BytesIO(path.read_bytes() + b"\xff\xd9"))
        photo.draft(None, (size, size))
        band = np.asarray(photo)[-int(photo.height * MAX_LOST) - 1 :]
        if (band == band[-1, -1]).all():
            raise ValueError("it is cut short, and part of the picture is missing") from None
    return photo


@contextmanager
def _own_pixel_limit() -> Iterator[None]:
    """Pillow's limit is global and below what phones take, so lift it only while we hold a photo."""
    with _pillow_settings, warnings.catch_warnings(action="ignore"):
        limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = limit
