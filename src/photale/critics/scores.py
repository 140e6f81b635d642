"""What the three critics make of a sentence, and the reward that weighs them (Li et al. 2019)."""

from collections.abc import Iterable
from typing import Literal

Critic = Literal["relevance", "story_likeness", "emotion_consistency"]
Scores = dict[Critic, float]  # the first two are probabilities; the third is minus a distance, from -1 to 0

WEIGHTS: Scores = {"relevance": 0.72, "story_likeness": 0.18, "emotion_consistency": 0.10}


def reward(scores: Scores, critics: Iterable[Critic] = WEIGHTS) -> float:
    return sum(WEIGHTS[critic] * scores[critic] for critic in critics)
