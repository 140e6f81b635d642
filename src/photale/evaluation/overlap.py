"""BLEU, METEOR, ROUGE-L and CIDEr through `pycocoevalcap`, scaled by 100."""

import logging
import subprocess
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from pycocoevalcap.bleu.bleu_scorer import BleuScorer, cook_refs, cook_test
from pycocoevalcap.meteor.meteor import Meteor
from pycocoevalcap.rouge.rouge import Rouge

from photale.evaluation.cider import Cider
from photale.evaluation.intervals import Figure, bootstrap
from photale.evaluation.tokens import tokenised

log = logging.getLogger(__name__)


def overlap(texts: Sequence[str], references: Sequence[Sequence[str]], punctuation: bool) -> dict[str, Figure]:
    cider = bootstrap(Cider(references, punctuation).scores(texts, references))
    texts = [tokenised(text, punctuation) for text in texts]
    references = [[tokenised(text, punctuation) for text in own] for own in references]
    figures = _bleu(texts, references)
    if _has_java():
        figures["meteor"] = _meteor(texts, references)
    else:
        log.warning("METEOR is left out, because it needs Java")
    rouge = [100 * Rouge().calc_score([text], own) for text, own in zip(texts, references, strict=True)]
    return figures | {"rouge_l": bootstrap(rouge), "cider": cider}


def _bleu(texts: Sequence[str], references: Sequence[Sequence[str]]) -> dict[str, Figure]:
    """BLEU is a function of counts summed over the set, so it is those that are drawn again."""
    cooked = [cook_test(text, cook_refs(own), eff="closest") for text, own in zip(texts, references, strict=True)]
    counts = np.array([[item["testlen"], item["reflen"], *item["guess"], *item["correct"]] for item in cooked])

    def bleu(rows: np.ndarray, order: int) -> float:
        length, wanted, *totals = rows.sum(0)
        scorer = BleuScorer()
        scorer.ctest = [{"testlen": length, "reflen": [wanted], "guess": totals[:4], "correct": totals[4:]}]
        return 100 * scorer.compute_score("closest")[0][order - 1]

    return {f"bleu{order}": bootstrap(counts, partial(bleu, order=order)) for order in range(1, 5)}


def _meteor(texts: Sequence[str], references: Sequence[Sequence[str]]) -> Figure:
    """The set's METEOR is not the mean of its texts' scores, so their mean's interval is moved onto it."""
    meteor = Meteor()
    try:
        whole, each = meteor.compute_score(dict(enumerate(references)), dict(enumerate([text] for text in texts)))
    finally:
        meteor.lock = threading.Lock()  # after an error the old one stays held, and its destructor would wait for it
    mean = bootstrap(100 * np.array(each))
    shift = 100 * whole - mean.value
    return replace(mean, value=100 * whole, low=mean.low + shift, high=mean.high + shift)


def _has_java() -> bool:
    try:  # macOS has a `java` that only offers to install one
        return subprocess.run(["java", "-version"], capture_output=True).returncode == 0
    except OSError:
        return False
