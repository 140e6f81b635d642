"""A figure with its n and its 95% interval."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

DRAWS = 1000


@dataclass(frozen=True)
class Figure:
    value: float
    low: float
    high: float
    n: int

    def __str__(self) -> str:
        return f"{self.value:.1f} ({self.low:.1f} to {self.high:.1f}), n = {self.n}"


def bootstrap(
    items: Sequence[object] | np.ndarray, measure: Callable[[np.ndarray], float] = np.mean, draws: int = DRAWS
) -> Figure:
    """The measure of the items, and how it varies when as many are drawn again from among them."""
    rows, rng = np.asarray(items), np.random.default_rng(0)
    low, high = np.percentile([measure(rng.choice(rows, len(rows))) for _ in range(draws)], [2.5, 97.5])
    return Figure(float(measure(rows)), float(low), float(high), len(rows))
