"""The captioner says in one literal sentence what a photo shows."""

from pathlib import Path
from typing import Protocol

import numpy as np

from photale.captioning.prompt import MAX_TOKENS, around_photo, end_tokens
from photale.captioning.tidy import tidy
from photale.engine.decoder import Context, Decoder
from photale.engine.vision import VisionTower
from photale.parts import Tensors
from photale.photos.reading import read_photo

BEAMS = 5
EDITION = 1  # raise it whenever the same weights come to give other captions, so that cached ones are made again


class Captioner(Protocol):
    def caption(self, photo: Path) -> str:
        """Raises InputError if the photo cannot be read."""


class VisionLanguageCaptioner:
    def __init__(self, vision: VisionTower, decoder: Decoder, adapter: Tensors, beams: int = BEAMS) -> None:
        self._vision, self._decoder, self._beams = vision, decoder, beams
        self._base, self._adapted = decoder.factors({}), decoder.factors(adapter)
        self._before, self._after = map(decoder.embed, around_photo(decoder.tokenizer))
        self._ends = end_tokens(decoder.pieces)

    def caption(self, photo: Path) -> str:
        return self.describe(self._vision.embed(read_photo(photo, self._vision.size)))

    def describe(self, view: np.ndarray) -> str:
        """The caption for what the vision tower saw."""
        prompt = np.vstack([self._before, view, self._after])
        context = Context(self._decoder, self._base, self._beams)
        context.read(prompt[:-1])
        context.adapt(self._adapted)
        best = max(context.search(prompt, self._ends, MAX_TOKENS), key=lambda beam: (beam.ended, beam.fluency))
        return tidy(self._decoder.tokenizer.decode(best.tokens), whole=best.ended)
