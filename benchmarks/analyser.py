"""The shipped analyser's macro-F1 on the human-labelled test set of GoEmotions.

python benchmarks/analyser.py DATA
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from photale.emotion.emotions import EMOTIONS
from photale.evaluation.intervals import bootstrap
from photale.models import Models
from photale.training.goemotions import SOURCES, read_goemotions


def macro_f1(truth, read):
    return 100 * f1_score(truth, read, labels=list(SOURCES), average="macro", zero_division=0)


def main(data):
    comments = [comment for comment in read_goemotions(data, "test") if len(comment[1]) <= 1]
    read = np.array(EMOTIONS)[Models().analyser.read([text for text, _ in comments]).argmax(1)]
    truth = np.array([emotions[0] if emotions else "neutral" for _, emotions in comments])
    matched = np.flatnonzero([bool(emotions) for _, emotions in comments])
    for name, rows in ("one emotion", matched), ("unmatched labels as neutral", np.arange(len(truth))):
        print(f"{name}: macro-F1", bootstrap(rows, lambda draw: macro_f1(truth[draw], read[draw]), draws=200))
    for emotion in SOURCES:
        wanted = truth[matched] == emotion
        print(f"  {emotion}: {100 * f1_score(wanted, read[matched] == emotion):.0f}, n = {wanted.sum()}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
