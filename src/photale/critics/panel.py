"""The three critics: the reward in training, and the judges of candidates in use."""

from collections.abc import Sequence

import numpy as np

from photale.critics.scores import Scores
from photale.critics.texts import RELEVANCE, STORY_LIKENESS, with_photo, with_story
from photale.emotion.analyser import Analyser
from photale.emotion.emotions import felt
from photale.engine.encoder import Classifier
from photale.engine.sampling import sigmoid
from photale.narration.prompt import Brief


class Critics:
    def __init__(self, discriminators: Classifier, analyser: Analyser) -> None:
        self._discriminators, self._analyser = discriminators, analyser

    def score(self, sentences: Sequence[str], brief: Brief, told: Sequence[str]) -> list[Scores]:
        """The scores of each of `sentences` as the one that follows `told`."""
        relevance = self._believed([with_photo(text, brief, len(told)) for text in sentences], RELEVANCE)
        likeness = self._believed([with_story(text, brief, told) for text in sentences], STORY_LIKENESS)
        distances = self._distances(sentences, brief.arc[len(told)])
        return [
            {"relevance": relevant, "story_likeness": likely, "emotion_consistency": -distance}
            for relevant, likely, distance in zip(relevance, likeness, distances, strict=True)
        ]

    def _believed(self, texts: list[str], output: int) -> list[float]:
        return sigmoid(self._discriminators.logits(texts)[:, output]).tolist()

    def _distances(self, sentences: Sequence[str], asked: np.ndarray) -> list[float]:
        """The total variation between the emotions asked for and those read."""
        if len(felt(asked)) < 2:
            read = self._analyser.read(sentences)
        else:  # the analyser hears one emotion in a text, so a blend shows only clause by clause
            read = np.stack([self._analyser.read(text.split(", ")).mean(0) for text in sentences])
        return (np.abs(read - asked).sum(1) / 2).tolist()
