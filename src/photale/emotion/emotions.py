"""The 13 emotions. A distribution is a vector in this order, and an arc is one distribution a photo."""

import numpy as np

EMOTIONS = (
    "joy", "love", "excitement", "amusement", "awe", "pride", "calm",
    "nostalgia", "surprise", "sadness", "fear", "anger", "neutral",
)  # fmt: skip
NEUTRAL = EMOTIONS.index("neutral")
STRONG = 0.3  # a share that a sentence should show
GENTLE = 0.4  # the share of neutral in a gentle feeling


def blend(*emotions: str) -> np.ndarray:
    """The distribution that gives each named emotion an equal share."""
    shares = np.bincount([EMOTIONS.index(emotion) for emotion in emotions], minlength=len(EMOTIONS))
    return (shares / len(emotions)).astype(np.float32)


def gentle(distribution: np.ndarray) -> np.ndarray:
    """The same feeling, to be told mildly."""
    return (1 - GENTLE) * distribution + GENTLE * blend("neutral")


def felt(distribution: np.ndarray) -> list[int]:
    """The one or two emotions, never neutral, that are strong enough for a sentence to show; strongest first."""
    first, second = np.argsort(-distribution[:NEUTRAL], kind="stable")[:2].tolist()
    if distribution[first] < min(STRONG, distribution[NEUTRAL]):
        return []
    return [first, second] if distribution[second] >= STRONG else [first]


def shares(distribution: np.ndarray) -> dict[str, float]:
    """The emotions that are present in a distribution, strongest first."""
    rounded = {EMOTIONS[i]: round(float(distribution[i]), 3) for i in np.argsort(-distribution, kind="stable")}
    return {emotion: share for emotion, share in rounded.items() if share}
