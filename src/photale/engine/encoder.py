"""Running the text encoder."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from photale.engine.runtime import adapter_inputs, open_session
from photale.engine.store import loading
from photale.parts import Tensors

MAX_TOKENS = 128
BATCH = 32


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

    def encode(self, texts: Sequence[str], adapter: Tensors | None = None) -> np.ndarray:
        """[texts, width]. Only texts of equal length share a batch, so nothing is padded."""
        factors = adapter_inputs(self._session, adapter or {})
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        by_length = defaultdict(list)
        for index, ids in enumerate(tokens):
            by_length[len(ids)].append(index)
        states: dict[int, np.ndarray] = {}
        for length, indices in by_length.items():
            for start in range(0, len(indices), BATCH):
                batch = indices[start : start + BATCH]
                inputs = {"tokens": np.array([tokens[i] for i in batch]), "positions": np.arange(length)}
                states.update(zip(batch, self._session.run(None, inputs | factors)[0], strict=True))
        return np.stack([states[index] for index in range(len(texts))])

    def meanings(self, texts: Sequence[str]) -> np.ndarray:
        """Unit vectors whose dot product says how alike two texts are."""
        states = self.encode(texts)
        return states / np.linalg.norm(states, axis=1, keepdims=True)
