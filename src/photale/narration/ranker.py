"""Putting a scene's candidate sentences in order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from photale.critics.scores import Scores
from photale.emotion.emotions import EMOTIONS, NEUTRAL, STRONG, felt
from photale.narration.about import mentions
from photale.narration.feelings import FEELINGS
from photale.narration.lexicon import WORD, word_set
from photale.narration.prompt import Brief
from photale.narration.voice import OWN

# Against a fluency, the mean log-probability of a token, that differs by about 0.2 between candidates.
CRITICS: Scores = {"relevance": 0.4, "story_likeness": 0.4, "emotion_consistency": 0.4}
NAME, VOICE, FEELING, ECHO, HABIT, OVERLAP = 0.4, 0.3, 0.4, 0.1, 0.2, 2.0

# The narrator's commonest phrases. They are fluent, so without a cost they would be in most stories.
_HABITS = re.compile(
    r"to see\b|loved (see|watch)|and we were|we came to|stopped to|[Ii]t was a\b|began with|way to finish|to look at"
    r"|took a\b|in front of|a group of|glad (we|to) ha|end to|(at|around) the table|for a picture|[Oo]ne of the\b"
)


@dataclass(frozen=True)
class Candidate:
    text: str
    fluency: float
    scores: Scores


def ranked(
    candidates: Sequence[Candidate], brief: Brief, told: Sequence[str], wanted: Sequence[str]
) -> list[Candidate]:
    """The best first. `wanted` are the names that the story still lacks."""
    unvoiced, wish = not _speaks(" ".join(told), brief.voice), brief.arc[len(told)]
    asked = {EMOTIONS[emotion] for emotion in felt(wish)} if wish[NEUTRAL] < STRONG else set()

    def merit(candidate: Candidate) -> float:
        text = candidate.text
        named = {FEELINGS[word] for word in word_set(text) & FEELINGS.keys()}
        return (
            candidate.fluency
            + sum(CRITICS[critic] * score for critic, score in candidate.scores.items())
            + NAME * sum(mentions(text, name) for name in wanted)
            + VOICE * (unvoiced and _speaks(text, brief.voice))
            - FEELING * len(asked and asked ^ named)
            - ECHO * _echoes(text, told[-4:])
            - HABIT * len(_HABITS.findall(text))
            - OVERLAP * _overlap(text, told[-4:])
        )

    return sorted(candidates, key=merit, reverse=True)


def _speaks(text: str, voice: str) -> bool:
    return bool(OWN[voice] & word_set(text))


def _echoes(text: str, told: Sequence[str]) -> int:
    """How often it repeats a long word of its own or of the sentences before, or their opening."""
    words = WORD.findall(text.lower())
    earlier = [WORD.findall(sentence.lower()) for sentence in told]
    stems = [word[:6] for word in words if len(word) > 4]
    used = {word[:6] for sentence in earlier for word in sentence if len(word) > 4}
    same_opening = sum(sentence[:2] == words[:2] for sentence in earlier)
    return 2 * (len(stems) - len(set(stems))) + len(used & set(stems)) + same_opening


def _overlap(text: str, told: Sequence[str]) -> float:
    """The share of its words, short ones too, that it has twice or that an earlier sentence has."""
    words = WORD.findall(text.lower())
    shared = [sum(word in word_set(sentence) for word in words) for sentence in told]
    return (len(words) - len(set(words)) + sum(shared) / max(len(shared), 1)) / max(len(words), 1) / 2
