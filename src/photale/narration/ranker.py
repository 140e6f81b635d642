"""Putting a scene's candidate sentences in order."""

from collections.abc import Sequence
from dataclasses import dataclass

from photale.critics.scores import Scores
from photale.narration.about import mentions
from photale.narration.lexicon import WORD, word_set
from photale.narration.voice import OWN

# Against a fluency, the mean log-probability of a token, that differs by about 0.3 between candidates.
CRITICS: Scores = {"relevance": 0.4, "story_likeness": 0.4, "emotion_consistency": 0.4}
NAME, VOICE, ECHO = 0.4, 0.3, 0.2


@dataclass(frozen=True)
class Candidate:
    text: str
    fluency: float
    scores: Scores


def ranked(candidates: Sequence[Candidate], voice: str, told: Sequence[str], wanted: Sequence[str]) -> list[Candidate]:
    """The best first. `wanted` are the names that the story still lacks."""
    unvoiced = not _speaks(" ".join(told), voice)

    def merit(candidate: Candidate) -> float:
        text = candidate.text
        return (
            candidate.fluency
            + sum(CRITICS[critic] * score for critic, score in candidate.scores.items())
            + NAME * sum(mentions(text, name) for name in wanted)
            + VOICE * (unvoiced and _speaks(text, voice))
            - ECHO * _echoes(text, told[-4:])
        )

    return sorted(candidates, key=merit, reverse=True)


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
