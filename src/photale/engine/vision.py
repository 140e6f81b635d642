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
        """[tokens, width] for the decoder. The photo is squeezed square, as the base model expects."""
        pixels = np.asarray(photo.resize((self.size, self.size), Image.Resampling.LANCZOS))
        return self._session.run(None, {"pixels": pixels})[0][0]
