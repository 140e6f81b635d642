"""What is known of a photo without a model: when and where it was taken, how it looks, and how sharp it is."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np
from PIL import Image

from photale.photos.capture import Position, capture_position, capture_time
from photale.photos.reading import opened, read_photo

SIDE = 224  # a 12-megapixel JPEG decodes at an eighth of its size, and an iPhone's thumbnail is large enough
GRID = 10
LEVELS = 4


@dataclass(frozen=True)
class Shot:
    path: Path
    time: datetime | None
    position: Position | None
    pixels: int = 1


@dataclass(frozen=True)
class Look:
    """The dot product of two layouts, or of two palettes, is 1 if they are alike."""

    layout: np.ndarray
    palette: np.ndarray
    sharpness: float  # a logarithm


def shot_of(path: Path) -> Shot:
    with opened(path) as photo:
        return Shot(path, capture_time(photo), capture_position(photo), photo.width * photo.height)


def look_of(path: Path) -> Look:
    photo = read_photo(path, SIDE).resize((SIDE, SIDE), Image.Resampling.BILINEAR)
    layout = np.asarray(photo.resize((GRID, GRID), Image.Resampling.BILINEAR), np.float32)
    layout = (layout - layout.mean((0, 1))).ravel()
    colours = np.asarray(photo.reduce(4)) // (256 // LEVELS) @ LEVELS ** np.arange(3)
    palette = np.bincount(colours.ravel(), minlength=LEVELS**3) / colours.size
    grey = np.asarray(photo.convert("L"), np.float32)
    # The strongest edges, so that a soft background does not count; in the worse direction, since a shake has one.
    edges = min(np.percentile(np.abs(np.diff(grey, 2, axis)), 99) for axis in (0, 1))
    return Look(layout / (np.linalg.norm(layout) + 1), np.sqrt(palette), float(np.log(edges + 1)))
