"""Running the language model."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from photale.engine.beams import Continuation, beam_search
from photale.engine.runtime import adapter_inputs, open_session
from photale.engine.sampling import softmax
from photale.engine.store import loading
from photale.parts import Tensors

# Given a row's tokens so far and the next token's logits, which it may overwrite, picks that token.
Chooser = Callable[[list[int], np.ndarray], int]


class Decoder:
    def __init__(self, folder: Path) -> None:
        self.session = open_session(folder / "decoder.onnx")
        with loading(folder):
            self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._table = np.load(folder / "embeddings.npy", mmap_mode="r")
        self.vocabulary_size = len(self._table)

    @cached_property
    def pieces(self) -> list[str]:
        """The text of every token. Special tokens have none."""
        return self.tokenizer.decode_batch([[token] for token in range(self.vocabulary_size)])

    def embed(self, tokens: Sequence[int]) -> np.ndarray:
        return np.asarray(self._table[list(tokens)], np.float32)

    def factors(self, adapter: Tensors) -> Tensors:
        """An adapter in the form that a Context takes. An empty one gives the base model."""
        return adapter_inputs(self.session, adapter)


class Context:
    """One run of the decoder. A prompt costs only what it adds to the last one."""

    def __init__(self, decoder: Decoder, factors: Tensors, rows: int = 1) -> None:
        self._decoder, self._rows = decoder, rows
        self._binding = decoder.session.io_binding()
        self.adapt(factors)
        pasts = [port.shape for port in decoder.session.get_inputs() if port.name.startswith("past.")]
        # [keys and values of each layer, rows, heads, positions, head size]
        self._cache = np.zeros((len(pasts), rows, pasts[0][1], 0, pasts[0][3]), np.float32)
        self._prompt = decoder.embed([])
        self._bound_rows = 0

    def adapt(self, factors: Tensors) -> None:
        """Go on under another adapter. What has been read stays as it was read."""
        self._factors = factors  # the binding only points to them
        for name, factor in factors.items():
            self._binding.bind_cpu_input(name, factor)

    def read(self, prompt: np.ndarray, room: int = 0) -> np.ndarray:
        """The logits after `prompt` [tokens, width], leaving `room` for more tokens in every row."""
        shared = min(len(self._prompt), len(prompt) - 1)
        known = int(np.cumprod((self._prompt[:shared] == prompt[:shared]).all(1)).sum())
        self._reserve(len(prompt) + room, known)
        self._prompt = prompt[:known]
        (logits,) = self._run(prompt[None, known:], len(prompt))
        self._cache[:, 1:, :, known : len(prompt)] = self._cache[:, :1, :, known : len(prompt)]
        self._prompt = prompt
        return logits

    def generate(self, prompt: np.ndarray, choose: Chooser, ends: set[int], limit: int) -> list[Continuation]:
        """One continuation a row, each up to a token in `ends` or `limit` tokens."""
        logits = np.tile(self.read(prompt, limit), (self._rows, 1))
        rows = [Continuation() for _ in range(self._rows)]
        latest = [0] * self._rows
        for step in range(1, limit + 1):
            for index, row in enumerate(rows):
                if not row.ended:
                    probabilities = softmax(logits[index])
                    token = latest[index] = choose(row.tokens, logits[index])
                    row.log_probability += float(np.log(probabilities[token] + 1e-30))
                    row.ended = token in ends
                    if not row.ended:
                        row.tokens.append(token)
            if step == limit or all(row.ended for row in rows):
                break
            logits = self._run(self._decoder.embed(latest)[:, None], len(prompt) + step)
        return rows

    def search(self, prompt: np.ndarray, ends: set[int], limit: int) -> list[Continuation]:
        """The likeliest continuations, one a row, by beam search."""

        def step(parents: list[int], beams: list[Continuation]) -> np.ndarray:
            length = len(prompt) + len(beams[0].tokens)
            written = self._cache[:, :, :, len(prompt) : length - 1]
            written[:, : len(beams)] = written[:, parents]
            return self._run(self._decoder.embed([beam.tokens[-1] for beam in beams])[:, None], length)

        return beam_search(self.read(prompt, limit), step, self._rows, ends, limit)

    def _reserve(self, positions: int, kept: int) -> None:
        slots, rows, heads, capacity, size = self._cache.shape
        if positions > capacity:
            cache = np.zeros((slots, rows, heads, positions + 128, size), np.float32)
            cache[:, :, :, :kept] = self._cache[:, :, :, :kept]
            self._cache, self._bound_rows = cache, 0

    def _run(self, embeddings: np.ndarray, length: int) -> np.ndarray:
        rows, binding = len(embeddings), self._binding
        if rows != self._bound_rows:
            # Past and present are one buffer, so attention appends in place.
            for slot, cache in enumerate(self._cache[:, :rows]):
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
