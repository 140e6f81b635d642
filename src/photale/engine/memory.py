"""Large arrays that are used again, since fresh memory can take longer to map than to compute with."""

import math
import threading
import weakref

import numpy as np

KEPT_BYTES = 400e6


class Pool:
    def __init__(self) -> None:
        self._free: list[np.ndarray] = []
        self._lock = threading.RLock()  # an array may be collected while another is taken

    def take(self, shape: tuple[int, ...]) -> np.ndarray:
        """Float32, with whatever its last user left. It comes back when it and all its views are gone."""
        size = math.prod(shape)
        with self._lock:
            fitting = [index for index, block in enumerate(self._free) if size <= block.size <= 4 * size]
            block = self._free.pop(fitting[0]) if fitting else np.zeros(size, np.float32)
        lent = np.frombuffer(block.data, np.float32, size)  # views keep this alive, and not just the block
        weakref.finalize(lent, self._give_back, block)
        return lent.reshape(shape)

    def _give_back(self, block: np.ndarray) -> None:
        with self._lock:
            if block.size and block.nbytes + sum(free.nbytes for free in self._free) <= KEPT_BYTES:
                self._free.append(block)
