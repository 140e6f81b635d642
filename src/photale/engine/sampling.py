"""From logits to tokens."""

import numpy as np


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def log_softmax(logits: np.ndarray) -> np.ndarray:
    shifted = logits - logits.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))


def sample(logits: np.ndarray, temperature: float, min_p: float, rng: np.random.Generator) -> int:
    """Draw among the tokens that are at least `min_p` times as likely as the likeliest."""
    (kept,) = np.nonzero(logits >= logits.max() + temperature * np.log(min_p))
    return int(rng.choice(kept, p=softmax(logits[kept].astype(np.float64) / temperature)))
