"""Reading prompts with the decoder, and continuing them by sampling or by search."""

from collections.abc import Callable, Sequence

import numpy as np

from photale.engine.beams import Continuation, beam_search
from photale.engine.decoder import Batch, Decoder
from photale.engine.sampling import log_softmax
from photale.parts import Tensors

# Given a row's tokens so far and the next token's logits, which it may overwrite, picks that token.
Chooser = Callable[[list[int], np.ndarray], int]


class Context:
    """One run of the decoder. A prompt costs only what it adds to an earlier one and to a continuation of that."""

    def __init__(self, decoder: Decoder, factors: Tensors, rows: int = 1) -> None:
        self._decoder, self.batch = decoder, Batch(decoder, factors, rows)
        self._held = [decoder.embed([])] * rows  # what each row's cache has read

    def read(self, prompt: np.ndarray) -> np.ndarray:
        """The logits after `prompt` [tokens, width], which the first row then holds."""
        self.batch.reserve(len(prompt))
        known = [_shared(held, prompt[:-1]) for held in self._held]
        self._copy(int(np.argmax(known)), 0, max(known))
        (logits,) = self.batch.run(prompt[None, max(known) :], len(prompt))
        self._held[0] = prompt
        return logits

    def generate(self, prompt: np.ndarray, choose: Chooser, ends: set[int], limit: int) -> list[Continuation]:
        """One continuation a row, each up to a token in `ends` or `limit` tokens."""
        self.batch.reserve(len(prompt) + limit)
        rows = [Continuation() for _ in self._held]
        logits = np.tile(self.read(prompt), (len(rows), 1))
        for index in range(1, len(rows)):
            self._copy(0, index, len(prompt))
        latest = [0] * len(rows)
        for step in range(1, limit + 1):
            for index, row in enumerate(rows):
                if not row.ended:
                    forecast = log_softmax(logits[index])
                    token = latest[index] = choose(row.tokens, logits[index])
                    row.log_probability += float(forecast[token])
                    row.ended = token in ends
                    if not row.ended:
                        row.tokens.append(token)
            if step == limit or all(row.ended for row in rows):
                break
            logits = self.batch.run(self._decoder.embed(latest)[:, None], len(prompt) + step)
        self._held = [np.vstack([prompt, self._decoder.embed(row.tokens[: limit - 1])]) for row in rows]
        return rows

    def _copy(self, source: int, target: int, length: int) -> None:
        span = slice(_shared(self._held[source], self._held[target]), length)
        self.batch.cache[:, target, :, span] = self.batch.cache[:, source, :, span]
        self._held[target] = self._held[source][:length]


def search(
    decoder: Decoder,
    factors: Tensors,
    contexts: Sequence[Context],
    prompts: np.ndarray,
    width: int,
    ends: set[int],
    limit: int,
) -> list[list[Continuation]]:
    """The likeliest continuations of each of `prompts` [contexts, tokens, width], all in one batch.

    Each context reads its prompt but for the last token, where the adapter `factors` takes over.
    """
    start = prompts.shape[1] - 1
    batch = Batch(decoder, factors, width * len(contexts), start + 1 + limit)
    for row, (context, prompt) in enumerate(zip(contexts, prompts, strict=True)):
        context.read(prompt[:start])
        batch.cache[:, row, :, :start] = context.batch.cache[:, 0, :, :start]
    owners = dict(enumerate(range(len(contexts))))  # whose prompt each row holds

    def step(parents: list[int], beams: list[Continuation]) -> np.ndarray:
        length = start + len(beams[0].tokens)
        moved = [row for row, parent in enumerate(parents) if row != parent]
        batch.cache[:, moved, :, start:length] = batch.cache[:, [parents[row] for row in moved], :, start:length]
        for row, owner in enumerate([owners[parent] for parent in parents]):
            if owners.get(row) != owner:
                batch.cache[:, row, :, :start], owners[row] = contexts[owner].batch.cache[:, 0, :, :start], owner
        return batch.run(decoder.embed([beam.tokens[-1] for beam in beams])[:, None], length + 1)

    return beam_search(batch.run(prompts[:, start:], start + 1), step, width, ends, limit)


def _shared(first: np.ndarray, second: np.ndarray) -> int:
    """The length of the start that two sequences of embeddings have in common."""
    length = min(len(first), len(second))
    return int(np.cumprod((first[:length] == second[:length]).all(1)).sum())
