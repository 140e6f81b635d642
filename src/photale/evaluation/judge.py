"""The outside judge of emotion. It learns from human labels only, and never rewards or ranks a story."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import BaseModel
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from photale.engine.encoder import TextEncoder
from photale.evaluation.intervals import bootstrap
from photale.records import read_records
from photale.training.goemotions import read_goemotions

EXAMPLES = 800  # of one emotion from one source, at most
HELD_OUT = 10  # one example in so many

# EmpatheticDialogues' labels for ours. It has no amusement and no neutral.
_SOURCES = {
    "joy": "joyful",
    "love": "caring grateful",
    "excitement": "excited anticipating",
    "awe": "impressed",
    "pride": "proud",
    "calm": "content",
    "nostalgia": "nostalgic sentimental",
    "surprise": "surprised",
    "sadness": "sad disappointed lonely devastated",
    "fear": "afraid terrified anxious apprehensive",
    "anger": "angry annoyed furious",
}
_EMOTION = {label: emotion for emotion, labels in _SOURCES.items() for label in labels.split()}


class _Situation(BaseModel):
    emotion: str
    text: str


class Judge:
    """A logistic regression on a text's words and on its meaning under the untuned text encoder."""

    def __init__(self, data: Path, encoder: TextEncoder) -> None:
        self._encoder, examples = encoder, _labelled(data)
        texts, emotions = zip(*(pair for index, pair in enumerate(examples) if index % HELD_OUT), strict=True)
        self._words = TfidfVectorizer(min_df=2, sublinear_tf=True).fit(texts)
        self._model = LogisticRegression(C=3, class_weight="balanced", max_iter=300).fit(
            self._features(texts), emotions
        )
        texts, emotions = zip(*examples[::HELD_OUT], strict=True)
        self.accuracy = bootstrap(100 * (np.array(self.read(texts)) == np.array(emotions)))

    def read(self, texts: Sequence[str]) -> list[str]:
        return self._model.predict(self._features(texts)).tolist()

    def _features(self, texts: Sequence[str]) -> sparse.csr_matrix:
        return sparse.hstack([self._words.transform(texts), self._encoder.meanings(texts)], "csr")


def _labelled(data: Path) -> list[tuple[str, str]]:
    groups = defaultdict(list)
    for situation in read_records(data / "empathetic/situations.jsonl", _Situation):
        if situation.emotion in _EMOTION:
            groups["situations", _EMOTION[situation.emotion]].append(situation.text)
    for text, emotions in read_goemotions(data, "train"):
        if len(emotions) == 1:
            groups["comments", emotions[0]].append(text)
    rng = random.Random(0)
    return [
        (text, emotion)
        for (_, emotion), texts in sorted(groups.items())
        for text in rng.sample(texts, min(len(texts), EXAMPLES))
    ]
