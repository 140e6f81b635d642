"""The analyser reads the emotion of a text."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from photale.engine.encoder import TextEncoder
from photale.engine.sampling import softmax
from photale.parts import Tensors


class Analyser(Protocol):
    def read(self, texts: Sequence[str]) -> np.ndarray:
        """One distribution over the emotions for each text: [texts, 13]."""


class EncoderAnalyser:
    """The text encoder with the analyser's adapter and head."""

    def __init__(self, encoder: TextEncoder, weights: Tensors) -> None:
        self._encoder, self._weights = encoder, weights

    def read(self, texts: Sequence[str]) -> np.ndarray:
        states = self._encoder.encode(texts, self._weights)
        return softmax(states @ self._weights["head.weight"].T + self._weights["head.bias"])
