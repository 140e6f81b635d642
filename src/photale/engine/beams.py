"""Beam search over any model that gives the next token's logits."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from photale.engine.sampling import log_softmax


@dataclass
class Continuation:
    tokens: list[int] = field(default_factory=list)  # without the token that ended it
    log_probability: float = 0.0  # with that token
    ended: bool = False

    @property
    def fluency(self) -> float:
        """The mean log-probability of a token."""
        return self.log_probability / (len(self.tokens) + self.ended)


# Given the row that each new row grows from, and all the new rows, returns their logits.
Step = Callable[[list[int], list[Continuation]], np.ndarray]


def beam_search(logits: np.ndarray, step: Step, width: int, ends: set[int], limit: int) -> list[list[Continuation]]:
    """`width` continuations of each row of `logits`. A beam that ends gives up its row, and one may never end."""
    live = [[Continuation()] for _ in logits]
    done: list[list[Continuation]] = [[] for _ in logits]
    for length in range(1, limit + 1):
        parents, first = [], 0
        for search, beams in enumerate(live):
            live[search] = []
            for parent, beam in _likeliest(beams, logits[first : first + len(beams)], width - len(done[search]), ends):
                (done if beam.ended else live)[search].append(beam)
                parents += [] if beam.ended else [first + parent]
            first += len(beams)
        if not parents or length == limit:
            break
        logits = step(parents, [beam for beams in live for beam in beams])
    return [ended + beams for ended, beams in zip(done, live, strict=True)]


def _likeliest(
    beams: list[Continuation], logits: np.ndarray, count: int, ends: set[int]
) -> Iterator[tuple[int, Continuation]]:
    """The `count` likeliest ways to add a token to any of the beams, each with the index of its beam."""
    if not beams:
        return
    scores = log_softmax(logits) + np.array([[beam.log_probability] for beam in beams], np.float32)
    for _ in range(count):  # for so few, faster than a partition
        parent, token = divmod(int(scores.argmax()), scores.shape[1])
        tokens = beams[parent].tokens + ([] if token in ends else [token])
        yield parent, Continuation(tokens, float(scores[parent, token]), token in ends)
        scores[parent, token] = -np.inf
