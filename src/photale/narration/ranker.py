"""Choosing the best of a scene's candidate sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from photale.emotion.analyser import Analyser
from photale.emotion.emotions import second_emotion
from photale.engine.encoder import TextEncoder
from photale.narration.about import mentions
from photale.narration.lexicon import WORD, word_set
from photale.narration.prompt import Brief
from photale.narration.voice import OWN

# Against a fluency, the mean log-probability of a token, that differs by about 0.3 between candidates.
RELEVANCE, EMOTION, NAME, VOICE, ECHO = 1.0, 0.8, 0.4, 0.3, 0.2


@dataclass(frozen=True)
class Candidate:
    text: str
    fluency: float


class Ranker:
    def __init__(self, encoder: TextEncoder, analyser: Analyser) -> None:
        self._encoder, self._analyser = encoder, analyser

    def best(self, candidates: Sequence[Candidate], brief: Brief, told: Sequence[str], wanted: Sequence[str]) -> str:
        texts = [candidate.text for candidate in candidates]
        meanings = self._encoder.meanings([brief.scene(len(told)), *texts])
        asked = brief.arc[len(told)]
        if second_emotion(asked) is None:
            read = self._analyser.read(texts)
        else:  # the analyser hears one emotion in a text, so a blend shows only clause by clause
            read = np.stack([self._analyser.read(text.split(", ")).mean(0) for text in texts])
        distance = np.abs(read - asked).sum(1) / 2  # total variation
        scores = np.array([candidate.fluency for candidate in candidates])
        scores += RELEVANCE * meanings[1:] @ meanings[0] - EMOTION * distance
        scores += [NAME * sum(mentions(text, name) for name in wanted) for text in texts]
        scores -= [ECHO * _echoes(text, told[-4:]) for text in texts]
        if not _speaks(" ".join(told), brief.voice):
            scores += [VOICE * _speaks(text, brief.voice) for text in texts]
        return texts[int(scores.argmax())]


def _speaks(text: str, voice: str) -> bool:
    return bool(OWN[voice] & word_set(text))


def _echoes(text: str, told: Sequence[str]) -> int:
    """How often it repeats a long word of its own or of the sentences before, or their opening."""
    words = WORD.findall(text.lower())
    earlier = [WORD.findall(sentence.lower()) for sentence in told]
    stems = [word[:6] for word in words if len(word) > 4]
    used = {word[:6] for sentence in earlier for word in sentence if len(word) > 5}
    same_opening = sum(sentence[:2] == words[:2] for sentence in earlier)
    return 2 * (len(stems) - len(set(stems))) + len(used & set(stems)) + same_opening
