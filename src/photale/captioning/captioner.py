"""The captioner says in one literal sentence what a photo shows."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from photale.captioning.events import QUESTION, Events
from photale.captioning.prompt import MAX_TOKENS, REQUEST, around_photo, end_tokens, spell
from photale.captioning.things import question, things
from photale.captioning.tidy import tidy
from photale.engine.beams import Continuation
from photale.engine.context import Context, search
from photale.engine.decoder import Decoder
from photale.engine.vision import VisionTower, squeezed
from photale.errors import InputError
from photale.parts import Tensors
from photale.photos.reading import read_photo

BEAMS = 5
SURE = 3.0  # log-odds of yes; the model leans so far toward it that less is doubt
EDITION = 5  # raise it whenever the same weights come to give other captions, so that cached ones are made again


class Sight(NamedTuple):
    caption: str
    events: dict[str, float]  # the chance of each occasion that it may be of


class Captioner(Protocol):
    def captions(self, photos: Sequence[Path]) -> list[Sight | InputError]:
        """For each of a few photos, its caption or why it cannot be read. No caption depends on the other photos."""


class VisionLanguageCaptioner:
    """Searches for a few captions, and takes the likeliest whose every thing the base model says is there."""

    def __init__(self, vision: VisionTower, decoder: Decoder, adapter: Tensors) -> None:
        self._vision, self._decoder = vision, decoder
        self._base, self._adapted = decoder.factors({}), decoder.factors(adapter)
        self._ends, self._events = end_tokens(decoder.pieces), Events(decoder.tokenizer)
        self._yes, self._no = (spell(decoder.tokenizer, answer)[0] for answer in (" Yes", " No"))

    def captions(self, photos: Sequence[Path]) -> list[Sight | InputError]:
        with ThreadPoolExecutor(1) as reader:  # it decodes the next photo while the tower looks at this one
            views = [
                pixels if isinstance(pixels, InputError) else self._vision.embed(pixels)
                for pixels in reader.map(self._read, photos)
            ]
        captions = self._described([view for view in views if not isinstance(view, InputError)])
        return [view if isinstance(view, InputError) else next(captions) for view in views]

    def _read(self, photo: Path) -> np.ndarray | InputError:
        try:
            return squeezed(read_photo(photo, self._vision.size), self._vision.size)
        except InputError as error:
            return error

    def _described(self, views: list[np.ndarray]) -> Iterator[Sight]:
        contexts = [Context(self._decoder, self._base) for _ in views]
        prompts = np.stack([self._prompt(view, REQUEST) for view in views])
        found = search(self._decoder, self._adapted, contexts, prompts, BEAMS, self._ends, MAX_TOKENS)
        yield from map(self._chosen, views, contexts, found)

    def _chosen(self, view: np.ndarray, context: Context, beams: list[Continuation]) -> Sight:
        @cache
        def sureness(thing: str) -> float:
            logits = context.read(self._prompt(view, question(thing)))
            return float(logits[self._yes] - logits[self._no])

        whole = sorted([beam for beam in beams if beam.ended] or beams, key=lambda beam: -beam.fluency)
        caption = surest([tidy(self._decoder.tokenizer.decode(beam.tokens), beam.ended) for beam in whole], sureness)
        return Sight(caption, self._events.read(context.read(self._prompt(view, QUESTION))))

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
