"""GoEmotions (Demszky et al. 2020), with its 28 labels mapped to Photale's emotions."""

from pathlib import Path

from photale.errors import InputError
from photale.records import read_lines

LABELS = """admiration amusement anger annoyance approval caring confusion curiosity desire disappointment
disapproval disgust embarrassment excitement fear gratitude grief joy love nervousness optimism pride
realization relief remorse sadness surprise neutral""".split()

# Nostalgia has no label there. The eight labels not named here are attitudes with no match among ours.
SOURCES = {
    "joy": "joy",
    "love": "love caring gratitude",
    "excitement": "excitement",
    "amusement": "amusement",
    "awe": "admiration",
    "pride": "pride",
    "calm": "relief",
    "surprise": "surprise",
    "sadness": "sadness grief disappointment remorse",
    "fear": "fear nervousness",
    "anger": "anger annoyance disgust",
    "neutral": "neutral",
}
_EMOTION = {LABELS.index(label): emotion for emotion, labels in SOURCES.items() for label in labels.split()}


def read_goemotions(data: Path, split: str) -> list[tuple[str, list[str]]]:
    """Each comment with its emotions, which are none if no label of it has a match."""
    path = data / "goemotions" / f"{split}.tsv"
    comments = []
    for number, line in read_lines(path):
        try:
            text, labels, _ = line.split("\t")
            emotions = {_EMOTION[label] for label in map(int, labels.split(",")) if label in _EMOTION}
        except ValueError as error:
            raise InputError(f"{path}, line {number}: expected text, label numbers and an id") from error
        comments.append((text, sorted(emotions)))
    return comments
