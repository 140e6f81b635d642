"""CIDEr-D, as `pycocoevalcap` computes it, scaled by 100."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from pycocoevalcap.cider.cider_scorer import CiderScorer

from photale.evaluation.tokens import tokenised


class Cider:
    """Weighs each phrase by its rarity in `corpus`, which holds every photo's references."""

    def __init__(self, corpus: Sequence[Sequence[str]], punctuation: bool = False) -> None:
        self._tokenised = partial(tokenised, punctuation=punctuation)
        self._scorer = CiderScorer()
        for references in corpus:
            self._scorer.cook_append(None, list(map(self._tokenised, references)))
        self._scorer.compute_doc_freq()

    def scores(self, texts: Sequence[str], references: Sequence[Sequence[str]]) -> np.ndarray:
        """The score of each text against its references. Any number will do, whatever the corpus's size."""
        size, scores = len(self._scorer.crefs), []
        pairs = list(zip(texts, references, strict=True))
        for start in range(0, len(pairs), size):
            batch = CiderScorer()
            for text, own in pairs[start : start + size]:
                batch.cook_append(self._tokenised(text), list(map(self._tokenised, own)))
            # The library takes the corpus's size from the number of references, and scores only those with a text.
            batch.crefs += [[]] * (size - len(batch.crefs))
            batch.document_frequency = self._scorer.document_frequency
            scores += batch.compute_cider()
        return 100 * np.array(scores)
