"""Emotion control: whether the judge reads in each sentence the emotion that was asked for."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure as Plot
from sklearn.metrics import ConfusionMatrixDisplay, confusion_matrix

from photale.emotion.emotions import EMOTIONS
from photale.evaluation.intervals import Figure, bootstrap
from photale.files import replacing

FELT = [emotion for emotion in EMOTIONS if emotion != "neutral"]


def even_arcs(lengths: Sequence[int], rng: np.random.Generator) -> list[list[str]]:
    """Arcs in which the 12 emotions come equally often, in random order."""
    emotions = rng.permutation(np.resize(FELT, sum(lengths)))
    return [arc.tolist() for arc in np.split(emotions, np.cumsum(lengths)[:-1])]


def control(asked: Sequence[str], read: Sequence[str]) -> dict[str, Figure]:
    """The percentage of sentences read as asked: of all, and for each emotion."""
    heard, wanted = 100 * (np.array(asked) == np.array(read)), np.array(asked)
    each = {f"control_{emotion}": bootstrap(heard[wanted == emotion]) for emotion in FELT if emotion in asked}
    return {"control": bootstrap(heard)} | each


def plot_confusion(asked: Sequence[str], read: Sequence[str], path: Path) -> None:
    plot = Plot((7.5, 7), layout="constrained")
    axes = plot.subplots()
    counts = confusion_matrix(asked, read, labels=EMOTIONS)
    ConfusionMatrixDisplay(counts, display_labels=EMOTIONS).plot(
        ax=axes, cmap="Blues", xticks_rotation=90, colorbar=False
    )
    axes.set(xlabel="Read by the judge", ylabel="Asked for", title=f"Emotions of {len(asked)} sentences")
    with replacing(path) as draft:
        plot.savefig(draft, format="png")
