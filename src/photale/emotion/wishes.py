"""The emotions that a user asks for, as they type them."""

import difflib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from numbers import Real

import numpy as np

from photale.emotion.emotions import EMOTIONS, blend
from photale.emotion.words import WORDS
from photale.errors import InputError

AUTO = "auto"
MAX_CHARACTERS = 50_000

Emotions = str | Mapping[str, float] | Sequence[str | Mapping[str, float] | None] | None
Wish = np.ndarray | None  # a distribution, or None where the generator chooses

_DECORATION = re.compile("[\ufe0e\ufe0f\ufeff\u200b\U0001f3fb-\U0001f3ff\\[\\]\"'“”‘’.!]|\u200d.")
_SEPARATOR = re.compile(r"[,;、|→>]|-+>|=>|\bthen\b|\bto\b|(?<=\w)-(?=\w)")
_WORD = re.compile(r":-?[()d]|<3|\w+|\S")


def read_wishes(emotions: Emotions) -> list[Wish]:
    if emotions is None:
        return [None]
    wishes: list[Wish] = []
    for entry in [emotions] if isinstance(emotions, str | Mapping) else emotions:
        if isinstance(entry, str):
            wishes += _typed(entry)
        elif entry is None or isinstance(entry, Mapping):
            wishes.append(None if entry is None else _weighted(entry))
        else:
            raise InputError(f"an emotion is a word, a dict of shares or None, not {entry!r}")
    return wishes or [None]


def stretch(wishes: list[Wish], photos: int) -> list[Wish]:
    """One wish a photo. A shorter arc keeps its order and gives each of its steps a like share."""
    if len(wishes) > photos:
        counted = "1 photo" if photos == 1 else f"{photos} photos"
        raise InputError(f"{len(wishes)} emotions are too many for {counted}: to blend two, write joy+sadness")
    return [wishes[(2 * index + 1) * len(wishes) // (2 * photos)] for index in range(photos)]


def _typed(text: str) -> list[Wish]:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the emotions are past the limit of {MAX_CHARACTERS} characters")
    text = _DECORATION.sub("", _folded(text))
    if "," in text:
        text = re.sub(r",?\s*\band\b(?! then)", ",", text)
    text = re.sub(r"\band then\b", "then", text)
    if re.search(r",\s*,", text.strip(", ")):
        raise InputError(f"an emotion is missing between two commas: write {AUTO} to have it chosen")
    blends: list[list[str]] = []
    joined = False
    for word in _WORD.findall(_SEPARATOR.sub(" ", text)):
        if word in ("and", "&", "/"):
            raise InputError(f"{word!r} could mean a blend or a change: write joy+sadness or joy,sadness")
        if word == "+":
            joined = True
        elif joined and blends:
            blends[-1].append(word)
            joined = False
        else:
            blends.append([word])
    if re.search(r"(^|,)\s*\+|\+\s*(,|$)", text):
        raise InputError("a + needs an emotion on each side, as in joy+sadness")
    return [None if words == [AUTO] else np.mean([_named(w) for w in words], axis=0) for words in blends] or [None]


def _weighted(shares: Mapping[str, float]) -> np.ndarray:
    if not all(isinstance(s, Real) and 0 <= s < np.inf for s in shares.values()) or not any(shares.values()):
        raise InputError(f"the shares of a blend must be numbers, none negative and not all zero: {dict(shares)}")
    emotions = [_named(_folded(str(word))) for word in shares]
    return np.average(emotions, axis=0, weights=list(shares.values())).astype(np.float32)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


def _named(word: str) -> np.ndarray:
    if word in WORDS:
        return blend(*WORDS[word])
    if word == AUTO:
        raise InputError(f"{AUTO} cannot be part of a blend")
    near = difflib.get_close_matches(word, [*WORDS, AUTO], cutoff=0.65)
    hint = f"did you mean {' or '.join(near)}?" if near else f"choose from {', '.join(EMOTIONS)}"
    raise InputError(f"unknown emotion {word[:40]!r}: {hint}")
