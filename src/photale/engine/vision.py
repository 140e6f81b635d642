"""Running the vision tower."""

from pathlib import Path

import numpy as np
from PIL import Image

from photale.engine.runtime import open_session


class VisionTower:
    def __init__(self, folder: Path) -> None:
        self._session = open_session(folder / "vision.onnx")
        self.size: int = self._session.get_inputs()[0].shape[0]

    def embed(self, photo: Image.Image) -> np.ndarray:
        """[tokens, width] for the decoder."""
        return self._session.run(None, {"pixels": squeezed(photo, self.size)})[0][0]


def squeezed(photo: Image.Image, size: int) -> np.ndarray:
    """The photo's pixels, squeezed square as the base model expects."""
    return np.asarray(photo.resize((size, size), Image.Resampling.LANCZOS))
