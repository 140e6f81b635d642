"""What the narrator's vocabulary says about words, and which of its tokens spell what."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

WORD = re.compile(r"[^\W_]+")


def word_set(text: str) -> set[str]:
    """The words of a text, in lower case."""
    return set(WORD.findall(text.lower()))


class Lexicon:
    def __init__(self, pieces: Sequence[str]) -> None:
        self.pieces = pieces
        self._rank = {piece: token for token, piece in enumerate(pieces)}  # commoner pieces come first
        self._spellings = defaultdict(list)
        for token, piece in enumerate(pieces):
            if piece.startswith(" "):
                self._spellings[piece[1:].lower()].append(token)
        self.prose = self.matching(r" ?[A-Za-z]+|'s|'t|'|[,.!\n-]")
        self.capitalised = self.matching(r" [A-Z][A-Za-z]*")
        self.inner_capital = self.matching(r"[A-Z][A-Za-z]*")

    def matching(self, pattern: str) -> np.ndarray:
        compiled = re.compile(pattern)
        return np.array([bool(compiled.fullmatch(piece)) for piece in self.pieces])

    def tokens_for(self, words: Iterable[str]) -> list[int]:
        """The tokens that spell one of these lower-case words whole, in any letter case."""
        return [token for word in words for token in self._spellings.get(word, ())]

    def is_common(self, word: str) -> bool:
        """Whether it is mostly written in lower case: `beach`, `wandering`; not `Lisbon`, `Xochitl`."""
        lower = self._rank.get(f" {word.lower()}")
        return lower is not None and lower <= self._rank.get(f" {word.capitalize()}", lower)

    def is_proper(self, word: str) -> bool:
        """Whether it is known with a capital only: `Lisbon`, `Sarah`; not `beach`, nor the unknown `Xochitl`."""
        return len(word) > 3 and f" {word.capitalize()}" in self._rank and f" {word.lower()}" not in self._rank
