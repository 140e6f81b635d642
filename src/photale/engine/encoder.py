"""Running the text encoder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from photale.engine.runtime import adapter_inputs, open_session
from photale.engine.store import loading
from photale.parts import Tensors

MAX_TOKENS = 128
BATCH = 16


def encoder_tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer


class TextEncoder:
    def __init__(self, folder: Path) -> None:
        with loading(folder):
            self._tokenizer = encoder_tokenizer(folder)
        self._session = open_session(folder / "encoder.onnx")
        self._base = self.factors({})

    def factors(self, adapter: Tensors) -> Tensors:
        return adapter_inputs(self._session, adapter)

    def encode(self, texts: Sequence[str], factors: Tensors) -> np.ndarray:
        """[texts, width]: the mean of each one's tokens."""
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        order = sorted(range(len(texts)), key=lambda index: len(tokens[index]))
        means = []
        for start in range(0, len(order), BATCH):
            batch = [tokens[index] for index in order[start : start + BATCH]]
            lengths = np.array(list(map(len, batch)), np.int32)
            padded = np.array([ids + [0] * (lengths[-1] - len(ids)) for ids in batch], np.int64)
            inputs = {"tokens": padded, "positions": np.arange(padded.shape[1], dtype=np.int64), "lengths": lengths}
            (states,) = self._session.run(None, inputs | factors)
            means += [row[:length].mean(0) for row, length in zip(states, lengths, strict=True)]
        return np.stack(means)[np.argsort(order)]

    def meanings(self, texts: Sequence[str]) -> np.ndarray:
        """Unit vectors whose dot product says how alike two texts are."""
        states = self.encode(texts, self._base)
        return states / np.linalg.norm(states, axis=1, keepdims=True)


class Classifier:
    """The text encoder under a trained part: an adapter and a linear head."""

    def __init__(self, encoder: TextEncoder, weights: Tensors) -> None:
        self._encoder, self._factors = encoder, encoder.factors(weights)
        self._head, self._bias = weights["head.weight"].T, weights["head.bias"]

    def logits(self, texts: Sequence[str]) -> np.ndarray:
        return self._encoder.encode(texts, self._factors) @ self._head + self._bias
