"""The captioner says in one literal sentence what a photo shows."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np

from photale.captioning.prompt import MAX_TOKENS, REQUEST, around_photo, end_tokens, spell
from photale.captioning.things import question, things
from photale.captioning.tidy import tidy
from photale.engine.decoder import Context, Decoder
from photale.engine.vision import VisionTower
from photale.parts import Tensors
from photale.photos.reading import read_photo

BEAMS = 5
SURE = 3.0  # log-odds of yes; the model leans so far toward it that less is doubt
EDITION = 3  # raise it whenever the same weights come to give other captions, so that cached ones are made again


class Captioner(Protocol):
    def caption(self, photo: Path) -> str:
        """Raises InputError if the photo cannot be read."""


class VisionLanguageCaptioner:
    """Searches for a few captions, and takes the likeliest whose every thing the base model says is there."""

    def __init__(self, vision: VisionTower, decoder: Decoder, adapter: Tensors) -> None:
        self._vision, self._decoder = vision, decoder
        self._base, self._adapted = decoder.factors({}), decoder.factors(adapter)
        self._ends = end_tokens(decoder.pieces)
        self._yes, self._no = (spell(decoder.tokenizer, answer)[0] for answer in (" Yes", " No"))

    def caption(self, photo: Path) -> str:
        view = self._vision.embed(read_photo(photo, self._vision.size))
        context = Context(self._decoder, self._base, BEAMS)
        prompt = self._prompt(view, REQUEST)
        context.read(prompt[:-1])
        context.adapt(self._adapted)
        beams = sorted(context.search(prompt, self._ends, MAX_TOKENS), key=lambda beam: -beam.fluency)
        context.adapt(self._base)

        @cache
        def sureness(thing: str) -> float:
            logits = context.read(self._prompt(view, question(thing)))
            return float(logits[self._yes] - logits[self._no])

        whole = [beam for beam in beams if beam.ended] or beams
        return surest([tidy(self._decoder.tokenizer.decode(beam.tokens), beam.ended) for beam in whole], sureness)

    def _prompt(self, view: np.ndarray, request: str) -> np.ndarray:
        before, after = map(self._decoder.embed, around_photo(self._decoder.tokenizer, request))
        return np.vstack([before, view, after])


def surest(captions: Sequence[str], sureness: Callable[[str], float]) -> str:
    """The first caption with no doubtful thing, or else the one whose most doubtful thing is least so."""
    weakest = {}
    for caption in captions:
        weakest[caption] = min(map(sureness, things(caption)), default=SURE)
        if weakest[caption] >= SURE:
            break
    return max(weakest, key=weakest.__getitem__)
