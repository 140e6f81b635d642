"""The captioner says in one literal sentence what a photo shows."""

from pathlib import Path
from typing import Protocol

import numpy as np

from photale.captioning.tidy import tidy
from photale.engine.decoder import Context, Decoder
from photale.engine.vision import VisionTower
from photale.photos.reading import read_photo

MAX_TOKENS = 32

# The base model's chat format. Beginning the answer with "A" keeps it to a caption.
_BEFORE = "<|im_start|>User:<fake_token_around_image><global-img>"
_AFTER = "<fake_token_around_image>Write a short caption.<end_of_utterance>\nAssistant:"
_OPENING = "A"


class Captioner(Protocol):
    def caption(self, photo: Path) -> str:
        """Raises InputError if the photo cannot be read."""


class VisionLanguageCaptioner:
    def __init__(self, vision: VisionTower, decoder: Decoder) -> None:
        self._vision, self._decoder = vision, decoder
        self._before, self._after = (
            decoder.embed(decoder.tokenizer.encode(text, add_special_tokens=False).ids)
            for text in (_BEFORE, f"{_AFTER} {_OPENING}")
        )
        self._ends = {token for token, piece in enumerate(decoder.pieces) if piece in ("", ".", "\n")}

    def caption(self, photo: Path) -> str:
        seen = self._vision.embed(read_photo(photo, self._vision.size))
        prompt = np.vstack([self._before, seen, self._after])
        (answer,) = Context(self._decoder, {}).generate(prompt, _likeliest, self._ends, MAX_TOKENS)
        return tidy(_OPENING + self._decoder.tokenizer.decode(answer.tokens), whole=answer.ended)


def _likeliest(tokens: list[int], logits: np.ndarray) -> int:
    return int(logits.argmax())
