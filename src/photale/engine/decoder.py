"""Running the language model."""

import math
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from photale.engine.memory import Pool
from photale.engine.runtime import adapter_inputs, open_session
from photale.engine.store import loading
from photale.parts import Tensors


class Decoder:
    def __init__(self, folder: Path) -> None:
        self.session = open_session(folder / "decoder.onnx")
        with loading(folder):
            self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._table = np.load(folder / "embeddings.npy", mmap_mode="r")
        self.vocabulary_size = len(self._table)
        self.pool = Pool()
        self.pasts = [port.shape for port in self.session.get_inputs() if port.name.startswith("past.")]

    @cached_property
    def pieces(self) -> list[str]:
        """The text of every token. Special tokens have none."""
        return self.tokenizer.decode_batch([[token] for token in range(self.vocabulary_size)])

    def embed(self, tokens: Sequence[int]) -> np.ndarray:
        return np.asarray(self._table[list(tokens)], np.float32)

    def factors(self, adapter: Tensors) -> Tensors:
        """An adapter in the form that a Batch takes. An empty one gives the base model."""
        return adapter_inputs(self.session, adapter)


class Batch:
    """Rows that go through the decoder together, and their cache."""

    def __init__(self, decoder: Decoder, factors: Tensors, rows: int, positions: int = 0) -> None:
        self._decoder, self._binding = decoder, decoder.session.io_binding()
        self.adapt(factors)
        _, heads, _, size = decoder.pasts[0]
        # [keys and values of each layer, rows, heads, positions, head size]
        self.cache = decoder.pool.take((len(decoder.pasts), rows, heads, positions, size))
        self._bound_rows = 0

    def adapt(self, factors: Tensors) -> None:
        """Go on under another adapter. What has been read stays as it was read."""
        self._factors = factors  # the binding only points to them
        for name, factor in factors.items():
            self._binding.bind_cpu_input(name, factor)

    def reserve(self, positions: int) -> None:
        slots, rows, heads, capacity, size = self.cache.shape
        if positions > capacity:
            cache = self._decoder.pool.take((slots, rows, heads, 128 * math.ceil(positions / 128), size))
            cache[:, :, :, :capacity] = self.cache
            self.cache, self._bound_rows = cache, 0

    def run(self, embeddings: np.ndarray, length: int) -> np.ndarray:
        """The logits after `embeddings` [first rows, tokens, width], which bring those rows to `length`."""
        rows, binding = len(embeddings), self._binding
        if rows != self._bound_rows:
            # Past and present are one buffer, so attention appends in place.
            for slot, cache in enumerate(self.cache[:, :rows]):
                for bind, name in (binding.bind_input, "past"), (binding.bind_output, "present"):
                    bind(f"{name}.{slot}", "cpu", 0, np.float32, cache.shape, cache.ctypes.data)
            self._bound_rows = rows
        logits = np.empty((rows, self._decoder.vocabulary_size), np.float32)
        binding.bind_output("logits", "cpu", 0, np.float32, logits.shape, logits.ctypes.data)
        inputs = {
            "embeddings": np.ascontiguousarray(embeddings, np.float32),
            "last_positions": np.full(rows, length - 1, np.int32),
            "length": np.array([length], np.int32),
        }
        for name, value in inputs.items():
            binding.bind_cpu_input(name, value)
        self._decoder.session.run_with_iobinding(binding)
        return logits
