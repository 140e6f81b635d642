"""Bringing any depth, colour space and transparency to 8-bit sRGB."""

import io
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms

from photale.photos.hdr import coded_colours, to_display

_SRGB = ImageCms.createProfile("sRGB")


def to_srgb(photo: Image.Image, path: Path, shrink: int) -> Image.Image:
    """Convert a decoded photo, first shrinking it by the factor `shrink`, since colour work is slow."""
    profile = photo.info.get("icc_profile")
    coded = coded_colours(path) if photo.format in ("AVIF", "HEIF") and not profile else None
    if photo.mode[0] in "IF":
        photo = _eight_bit(photo)
    if photo.has_transparency_data:
        photo = photo.convert("RGBA")
    elif photo.mode not in ("L", "CMYK", "LAB"):
        photo = photo.convert("RGB")
    photo = photo.reduce(shrink)
    if photo.mode == "RGBA":
        photo = Image.alpha_composite(Image.new("RGBA", photo.size, "white"), photo).convert("RGB")
    if profile:
        with suppress(ImageCms.PyCMSError):  # viewers too ignore a profile that does not fit the pixels
            photo = ImageCms.profileToProfile(photo, io.BytesIO(profile), _SRGB, outputMode="RGB") or photo
    photo = photo.convert("RGB")
    return to_display(photo, *coded) if coded else photo


def _eight_bit(photo: Image.Image) -> Image.Image:
    """Pillow's own conversion clips deep greys to white."""
    levels = np.asarray(photo)
    white = 1 if photo.mode == "F" else 65535
    grey = np.rint(np.clip(levels / np.float32(white), 0, 1) * 255).astype(np.uint8)
    if "transparency" in photo.info:
        grey[levels == photo.info["transparency"]] = 255
    return Image.fromarray(grey)
