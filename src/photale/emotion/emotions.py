"""The 13 emotions. A distribution is a vector in this order, and an arc is one distribution a photo."""

import numpy as np

EMOTIONS = (
    "joy", "love", "excitement", "amusement", "awe", "pride", "calm",
    "nostalgia", "surprise", "sadness", "fear", "anger", "neutral",
)  # fmt: skip


def blend(*emotions: str) -> np.ndarray:
    """The distribution that gives each named emotion an equal share."""
    shares = np.bincount([EMOTIONS.index(emotion) for emotion in emotions], minlength=len(EMOTIONS))
    return (shares / len(emotions)).astype(np.float32)


def second_emotion(distribution: np.ndarray) -> int | None:
    """The index of the runner-up, if it is strong enough that a sentence should show it too."""
    second = int(np.argsort(-distribution, kind="stable")[1])
    return second if distribution[second] >= 0.3 else None


def shares(distribution: np.ndarray) -> dict[str, float]:
    """The emotions that are present in a distribution, strongest first."""
    rounded = {EMOTIONS[i]: round(float(distribution[i]), 3) for i in np.argsort(-distribution, kind="stable")}
    return {emotion: share for emotion, share in rounded.items() if share}
