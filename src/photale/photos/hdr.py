"""HDR and wide-gamut AVIF and HEIF, whose colours are named by ITU-T H.273 codes, which Pillow ignores."""

import struct
from pathlib import Path

import numpy as np
from PIL import Image

PQ, HLG = 16, 18
PAPER_WHITE = 203  # cd/m², ITU-R BT.2408
KNEE = 0.6  # light above this share of white is compressed, not clipped

_TO_SRGB = {
    9: [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]],  # BT.2020
    12: [[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0983]],  # Display P3
}


def coded_colours(path: Path) -> tuple[int, int] | None:
    """The codes of the primaries and the transfer curve, if they are not sRGB's."""
    with path.open("rb") as file:
        _, found, box = file.read(1 << 16).partition(b"colrnclx")
    if not found:
        return None
    primaries, transfer = struct.unpack_from(">HH", box)
    return (primaries, transfer) if primaries in _TO_SRGB or transfer in (PQ, HLG) else None


def to_display(photo: Image.Image, primaries: int, transfer: int) -> Image.Image:
    light = _light(np.linspace(0, 1, 256), transfer).astype(np.float32)[np.asarray(photo)]
    light = np.maximum(light @ np.array(_TO_SRGB.get(primaries, np.eye(3)), np.float32).T, 0)
    if transfer in (PQ, HLG):
        peak = np.maximum(light.max(-1, keepdims=True), KNEE)
        excess = (peak - KNEE) / (1 - KNEE)
        light *= (KNEE + (1 - KNEE) * excess / (1 + excess)) / peak
    signal = np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return Image.fromarray(np.rint(np.clip(signal, 0, 1) * 255).astype(np.uint8))


def _light(signal: np.ndarray, transfer: int) -> np.ndarray:
    """Linear light, with paper white at 1. The HDR curves are those of ITU-R BT.2100."""
    if transfer == PQ:
        root = signal ** (1 / 78.84375)
        ratio = np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)
        return ratio ** (1 / 0.1593017578125) * 10000 / PAPER_WHITE
    if transfer == HLG:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        return np.where(signal <= 0.5, signal**2 / 3, bright) ** 1.2 * 1000 / PAPER_WHITE
    return np.where(signal < 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)
