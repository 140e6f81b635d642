"""The narrator's prompt, the same in training and in use. Stored narrators depend on this wording.

    Album: cake candles girl beach
    About: Noor turns five
    Voice: we
    First: a girl on a beach | joy: We began Noor's big day by the sea.
    Last: a girl with a cake and candles | love: ...

What a person wrote about a photo follows its caption in brackets.
The slot after `|` is no word, but the mean of the emotion words' embeddings under the wanted distribution.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
from tokenizers import Tokenizer

from photale.emotion.emotions import EMOTIONS

EMOTION_SLOT = -1
TOPIC_WORDS = 18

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

    def description(self, index: int) -> str | None:
        return self.descriptions[index] if self.descriptions else None

    def scene(self, index: int) -> str:
        return described(self.captions[index], self.description(index))


def described(caption: str, description: str | None) -> str:
    return f"{caption.rstrip('. ')} ({description.rstrip('. ')})." if description else caption


def topic(captions: Sequence[str]) -> list[str]:
    """The album's commonest content words: enough for the first sentence to know the occasion."""
    words = ([w for w in re.findall(r"[^\W\d_]{3,}", c.lower()) if w not in _NO_TOPIC] for c in captions)
    # Ties go to each caption's first word, then to each one's second, so that every photo has its say.
    ranked = Counter(word for column in zip_longest(*words) for word in column if word)
    return [word for word, _ in ranked.most_common(TOPIC_WORDS)]


class PromptWriter:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self.emotion_tokens = [self._encode(f" {emotion}")[0] for emotion in EMOTIONS]
        self._start = tokenizer.encode("<|im_start|>", add_special_tokens=False).ids
        (self.end,) = self._encode("\n")

    def header(self, brief: Brief) -> list[int]:
        about = f"About: {brief.about}\n" if brief.about else ""
        words = " ".join(topic([brief.scene(index) for index in range(len(brief.captions))]))
        return [*self._start, *self._encode(f"Album: {words}\n{about}Voice: {brief.voice}\n")]

    def cue(self, brief: Brief, index: int) -> list[int]:
        """What comes before one photo's sentence."""
        first, last = index == 0, index == len(brief.captions) - 1
        place = "Only" if first and last else "First" if first else "Last" if last else "Next"
        caption = brief.scene(index).rstrip(". ")
        return [
            *self._encode(f"{place}: {caption[:1].lower()}{caption[1:]} |"),
            EMOTION_SLOT,
            *self._encode(":"),
        ]

    def sentence(self, text: str) -> list[int]:
        return [*self.spell(text), self.end]

    def spell(self, text: str) -> list[int]:
        return self._encode(f" {text}")

    def _encode(self, text: str) -> list[int]:
        # Without its bracket, a user's "<image>" cannot become a special token.
        return self._tokenizer.encode(text.replace("<", "("), add_special_tokens=False).ids
