"""Running the vision tower."""

from pathlib import Path

import numpy as np
from PIL import Image

from photale.engine.hub import VISION_LANGUAGE
from photale.engine.runtime import gpu_providers, open_session
from photale.engine.store import prepared


class VisionTower:
    def __init__(self, part: Path | None = None, exact: bool = False) -> None:
        """`part` is a trained `vision`. On a GPU it is always `exact`, since the int8 products are for processors."""
        gpus = gpu_providers()
        self._session = open_session(prepared(VISION_LANGUAGE, part, exact or bool(gpus)) / "vision.onnx", gpus)
        self.size: int = self._session.get_inputs()[0].shape[0]

    def embed(self, pixels: np.ndarray) -> np.ndarray:
        """[tokens, width] for the decoder, from a photo that is `squeezed` to the tower's size."""
        return self._session.run(None, {"pixels": pixels})[0][0]


def squeezed(photo: Image.Image, size: int) -> np.ndarray:
    """The photo's pixels, squeezed square as the base model expects."""
    return np.asarray(photo.resize((size, size), Image.Resampling.LANCZOS))
