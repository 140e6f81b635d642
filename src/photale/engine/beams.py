"""Beam search over any model that gives the next token's logits."""

from collections.abc import Callable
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


def beam_search(logits: np.ndarray, step: Step, width: int, ends: set[int], limit: int) -> list[Continuation]:
    """`width` continuations of the first `logits`. A beam that ends gives up its row, and one may never end."""
    live, logits = [Continuation()], logits[None]
    done: list[Continuation] = []
    for length in range(1, limit + 1):
        scores = log_softmax(logits) + np.array([[beam.log_probability] for beam in live], np.float32)
        room = width - len(done)
        parents, grown = [], []
        for index in np.sort(np.argpartition(scores, -room, None)[-room:]).tolist():
            parent, token = divmod(index, scores.shape[1])
            if token in ends:
                done.append(Continuation(live[parent].tokens, float(scores[parent, token]), ended=True))
            else:
                parents.append(parent)
                grown.append(Continuation([*live[parent].tokens, token], float(scores[parent, token])))
        live = grown
        if not live or length == limit:
            break
        logits = step(parents, live)
    return done + live
