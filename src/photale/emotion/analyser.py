"""The analyser reads the emotion of a text."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from photale.engine.encoder import Classifier, TextEncoder
from photale.engine.sampling import softmax
from photale.parts import Tensors


class Analyser(Protocol):
    def read(self, texts: Sequence[str]) -> np.ndarray:
        """One distribution over the emotions for each text: [texts, 13]."""


class EncoderAnalyser:
    def __init__(self, encoder: TextEncoder, weights: Tensors) -> None:
        self._classifier = Classifier(encoder, weights)

    def read(self, texts: Sequence[str]) -> np.ndarray:
        return softmax(self._classifier.logits(texts))
