"""Choosing the few photos that cover an event."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from photale.photos.chapters import seconds_between
from photale.photos.shot import Look, Shot

TWIN = 0.93  # photos this alike are one picture, wherever they are in the album
BURST, BURST_SECONDS = 0.75, 5
MOMENT_SECONDS = 120


def likeness(first: Sequence[Look], second: Sequence[Look]) -> np.ndarray:
    """[first, second]"""
    layouts = np.stack([look.layout for look in first]) @ np.stack([look.layout for look in second]).T
    return layouts * (np.stack([look.palette for look in first]) @ np.stack([look.palette for look in second]).T)


def distinct(shots: Sequence[Shot], looks: Sequence[Look]) -> list[int]:
    """In order, the sharpest of each burst and of each set of near-duplicates."""
    alike = likeness(looks, looks)
    kept: set[int] = set()
    # At the size that they are looked at, a small copy that was sent round is as sharp as its original.
    worth = [
        look.sharpness + 0.15 * np.log(s.pixels) + 0.2 * bool(s.time) for s, look in zip(shots, looks, strict=True)
    ]
    for index in sorted(range(len(shots)), key=lambda i: -worth[i]):
        rivals = kept.intersection(np.flatnonzero(alike[index] > BURST).tolist())
        if not any(alike[index, i] > TWIN or _in_a_burst(shots[index], shots[i]) for i in rivals):
            kept.add(index)
    return sorted(kept)


def covering(shots: Sequence[Shot], looks: Sequence[Look], chapters: Sequence[range], count: int) -> list[int]:
    """`count` photos. Each chapter is cut into stretches of equal change, and each stretch gives its best."""
    alike = likeness(looks, looks)
    sharpness = np.array([look.sharpness for look in looks])
    soft = np.minimum(sharpness - np.median(sharpness) + 0.25, 0)  # near the usual, sharper is only busier
    chosen: list[int] = []
    for chapter, share in zip(chapters, _shares(list(map(len, chapters)), count), strict=True):
        changes = [_change(shots[a], shots[b], alike[a, b]) for a, b in pairwise(chapter)]
        for stretch in _stretches(chapter, changes, share):
            typical = (alike[np.ix_(stretch, stretch)].sum(1) - 1) / len(stretch)
            seen = alike[np.ix_(stretch, chosen)].max(1, initial=0)
            chosen.append(stretch[int(np.argmax(soft[stretch] + typical - 1.5 * seen**2))])
    return chosen


def _in_a_burst(first: Shot, second: Shot) -> bool:
    seconds = seconds_between(first, second)
    return seconds is not None and seconds <= BURST_SECONDS


def _change(first: Shot, second: Shot, alike: float) -> float:
    seconds = seconds_between(first, second)
    return 1.1 - max(alike, 0) + (0 if seconds is None else float(np.log1p(seconds / MOMENT_SECONDS)))


def _shares(sizes: list[int], count: int) -> list[int]:
    """Every chapter gets a photo, and a long one less than in proportion."""
    shares = [1] * len(sizes)
    for _ in range(count - len(sizes)):
        shares[max(range(len(sizes)), key=lambda i: (shares[i] < sizes[i]) * sizes[i] ** 0.7 / (shares[i] + 0.5))] += 1
    return shares


def _stretches(chapter: range, changes: list[float], count: int) -> list[list[int]]:
    """`count` runs of the chapter's photos, none empty."""
    progress, cuts = np.cumsum([0, *changes]), [0]
    for part in range(1, count):
        even = int(np.searchsorted(progress, progress[-1] * part / count))
        cuts.append(min(max(even, cuts[-1] + 1), len(chapter) - count + part))
    return [list(chapter[start:end]) for start, end in pairwise([*cuts, len(chapter)])]
