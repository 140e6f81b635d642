"""How fresh the stories' wording is."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise
from statistics import fmean

from photale.evaluation.intervals import Figure, bootstrap
from photale.evaluation.tokens import split, tokens

Told = Sequence[str]  # one story's sentences
Phrase = tuple[str, ...]

BLOCK = 4
COMMON = 0.1  # the share of the training text's phrases that are too common to be novel


def non_redundancy(story: Told) -> float:
    """RoViST-NR (Wang et al. 2022): 1 less the mean of the overlaps between sentences and within them."""
    sentences = [split(sentence)[:-1] for sentence in story]  # its published figures tell "The" from "the"
    between = [_overlap(*pair) for pair in combinations(sentences, 2)]
    blocks = ([words[start : start + BLOCK] for start in range(0, len(words), BLOCK)] for words in sentences)
    within = [_overlap(*pair) for own in blocks for pair in pairwise(own)]
    return 1 - (fmean(between or [0]) + fmean(within or [0])) / 2


def novelty(stories: Sequence[Told], training: Iterable[str], order: int) -> Figure:
    """The paper's: the percentage of phrases that are in the training text, but not among its commonest."""
    ranked = [phrase for phrase, _ in Counter(phrases(training, order)).most_common()]
    rare = set(ranked[round(COMMON * len(ranked)) :])
    counts = [(sum(phrase in rare for phrase in own), len(own)) for own in (phrases(story, order) for story in stories)]
    return bootstrap(counts, lambda rows: 100 * rows[:, 0].sum() / max(rows[:, 1].sum(), 1))


def stock_phrase(stories: Sequence[Told]) -> tuple[str, Figure]:
    """The three words that most stories share, and the percentage of stories with them."""
    used = [dict.fromkeys(phrases(story, 3)) for story in stories]
    counts = Counter(phrase for own in used for phrase in own)
    phrase = max(counts, key=counts.__getitem__, default=())
    return " ".join(phrase), bootstrap([100 * (phrase in own) for own in used])


def phrases(sentences: Iterable[str], order: int) -> list[Phrase]:
    return [tuple(words[i : i + order]) for words in map(tokens, sentences) for i in range(len(words) - order + 1)]


def _overlap(first: list[str], second: list[str]) -> float:
    return sum(map(second.count, first)) / max(len({*first, *second}), 1)
