"""The narrator's prompt, the same in training and in use. Stored narrators depend on this wording.

    Album: cake candles girl beach
    About: Noor turns five
    Voice: we
    Occasion: a birthday party
    First: a girl on a beach | mild joy: We began Noor's big day by the sea.
    Last: a girl with a cake and candles | love: ...

What a person wrote about a photo follows its caption in brackets.
An emotion is no word, but a slot for the mean of the emotion words' embeddings under the wanted distribution.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
from tokenizers import Tokenizer

from photale.emotion.emotions import EMOTIONS, NEUTRAL, STRONG, felt

EMOTION_SLOT = -1
TOPIC_WORDS = 18
NAMES_OCCASIONS = "names_occasions"  # the tensor that marks a narrator which has learnt the line `Occasion:`

_NO_TOPIC = frozenset(
    """a an the and or but of in on at to for from with by as into onto over under near next behind beside
    above below around through across along up down out off outside inside front back top side middle
    left right background foreground is are was were be been being has have had it its this that these there
    their they them he his him she her who which what while some several many few one two three four five
    other another each all very large big small little lot lots group people person man men woman women
    guy lady picture photo photograph image view shot close shown seen standing stands stand sitting sits sit
    looking looks look wearing wears holding holds posing poses pose taking taken camera says together
    shirt black white red blue green yellow brown orange pink purple gray grey dark colored""".split()
)


@dataclass(frozen=True)
class Brief:
    """Everything that the narrator is told."""

    captions: Sequence[str]
    arc: np.ndarray  # [photos, 13]
    about: str | None
    voice: str
    descriptions: Sequence[str | None] = ()  # a person's, one for each photo if there are any
    occasion: str | None = None

    def description(self, index: int) -> str | None:
        return self.descriptions[index] if self.descriptions else None

    def scene(self, index: int) -> str:
        caption, description = self.captions[index], self.description(index)
        return (
            f"{caption.rstrip('. ')} ({description.rstrip('. ')})."
            if description and description != caption
            else caption
        )

    def place(self, index: int) -> str:
        first, last = index == 0, index == len(self.captions) - 1
        return "Only" if first and last else "First" if first else "Last" if last else "Next"


def topic(captions: Sequence[str]) -> list[str]:
    """The album's commonest content words: enough for the first sentence to know the occasion."""
    words = ([w for w in re.findall(r"[^\W\d_]{3,}", c.lower()) if w not in _NO_TOPIC] for c in captions)
    # Ties go to each caption's first word, then to each one's second, so that every photo has its say.
    ranked = Counter(word for column in zip_longest(*words) for word in column if word)
    return [word for word, _ in ranked.most_common(TOPIC_WORDS)]


def slots(arc: np.ndarray) -> np.ndarray:
    """The distributions that fill the slots of these scenes' cues, in order."""
    return np.stack([part for wanted in arc for part in _feeling(wanted) if not isinstance(part, str)])


def _feeling(wanted: np.ndarray) -> list[str | np.ndarray]:
    """Given the mean of two strong shares the narrator picks one, so the second is spelled out."""

    def without(emotion: int) -> np.ndarray:
        rest = np.where(np.arange(len(wanted)) == emotion, 0, wanted)
        return rest / rest.sum()

    emotions = felt(wanted)
    if len(emotions) == 2:
        return ["both", without(emotions[1]), "and", np.eye(len(wanted), dtype=np.float32)[emotions[1]]]
    return ["mild", without(NEUTRAL)] if emotions and wanted[NEUTRAL] >= STRONG else [wanted]


class PromptWriter:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self.emotion_tokens = [self._encode(f" {emotion}")[0] for emotion in EMOTIONS]
        self._start = tokenizer.encode("<|im_start|>", add_special_tokens=False).ids
        (self.end,), (self.stop,) = self._encode("\n"), self._encode(".")

    def header(self, brief: Brief) -> list[int]:
        return self.ask_occasion(brief) + self.sentence(brief.occasion) if brief.occasion else self._album(brief)

    def ask_occasion(self, brief: Brief) -> list[int]:
        return self._album(brief) + self._encode("Occasion:")

    def cue(self, brief: Brief, index: int) -> list[int]:
        """What comes before one photo's sentence."""
        caption = brief.scene(index).rstrip(". ")
        tokens = self._encode(f"{brief.place(index)}: {caption[:1].lower()}{caption[1:]} |")
        for part in _feeling(brief.arc[index]):
            tokens += self.spell(part) if isinstance(part, str) else [EMOTION_SLOT]
        return tokens + self._encode(":")

    def sentence(self, text: str) -> list[int]:
        return [*self.spell(text), self.end]

    def spell(self, text: str) -> list[int]:
        return self._encode(f" {text}")

    def _album(self, brief: Brief) -> list[int]:
        about = f"About: {brief.about}\n" if brief.about else ""
        words = " ".join(topic([brief.scene(index) for index in range(len(brief.captions))]))
        return [*self._start, *self._encode(f"Album: {words}\n{about}Voice: {brief.voice}\n")]

    def _encode(self, text: str) -> list[int]:
        # Without its bracket, a user's "<image>" cannot become a special token.
        return self._tokenizer.encode(text.replace("<", "("), add_special_tokens=False).ids
