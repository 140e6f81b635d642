"""Telling the test sequences, and measuring the stories."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import transformers
from pydantic import BaseModel
from tqdm import tqdm

from photale.emotion.emotions import EMOTIONS
from photale.evaluation.control import control, even_arcs, plot_confusion
from photale.evaluation.grounding import Grounding
from photale.evaluation.intervals import Figure, bootstrap
from photale.evaluation.judge import Judge
from photale.evaluation.overlap import overlap
from photale.evaluation.sequences import PhotoSequence, read_sequences
from photale.evaluation.wording import Told, non_redundancy, novelty, stock_phrase
from photale.files import replacing
from photale.models import Models
from photale.photos.folders import PathLike
from photale.records import read_records
from photale.story import Story
from photale.storyteller import Storyteller

Pairs = list[tuple[Told, PhotoSequence]]


class _TrainingStory(BaseModel):
    text: list[str]


def evaluate(data: Path, output: Path, model: PathLike | None = None, seed: int = 0) -> dict[str, dict[str, Figure]]:
    """The figures of our stories, and of people's and published systems'. The stories and a plot go to `output`."""
    bench = Bench(data)
    ours, figures = bench.ours(output, model, seed)
    systems: dict[str, Pairs] = defaultdict(list)
    for sequence in bench.sequences:
        for name, story in sequence.published.items():
            systems[name].append((story, sequence))
    return {
        "photale": _overlap(ours) | figures,
        **{name: _overlap(pairs) | bench.measure(pairs) for name, pairs in systems.items()},
        "human": bench.measure([(sequence.human[0], sequence) for sequence in bench.sequences]),
        "judge": {"accuracy": bench.judge.accuracy},
    }


class Bench:
    """The test sequences and the outside models, loaded once for any number of systems."""

    def __init__(self, data: Path) -> None:
        transformers.logging.set_verbosity_error()
        self.sequences, self._shipped = read_sequences(data), Models()
        training = read_records(data / "vist/train_text.jsonl", _TrainingStory)
        self._training = [text for story in training for text in story.text]
        self.judge = Judge(data, self._shipped.encoder)
        self._grounding = Grounding([photo for sequence in self.sequences for photo in sequence.photos])

    def ours(self, output: Path, model: PathLike | None, seed: int) -> tuple[Pairs, dict[str, Figure]]:
        storyteller, sequences = Storyteller(model), self.sequences
        output.mkdir(parents=True, exist_ok=True)
        arcs = even_arcs([len(sequence.photos) for sequence in sequences], np.random.default_rng(seed))
        told = _tell(storyteller, sequences, [None] * len(sequences), seed, output / "stories.jsonl")
        steered = _tell(storyteller, sequences, arcs, seed, output / "steered.jsonl")
        asked, read = list(chain(*arcs)), self.judge.read(list(chain(*steered)))
        plot_confusion(asked, read, output / "confusion.png")
        pairs = list(zip(told, sequences, strict=True))
        return pairs, self.measure(pairs) | control(asked, read)

    def measure(self, pairs: Pairs) -> dict[str, Figure]:
        stories = [story for story, _ in pairs]
        readings = [self._shipped.analyser.read(story) for story in stories]  # the same analyser for every model
        aligned = [(story, sequence) for story, sequence in pairs if len(story) == len(sequence.photos)]
        found = [hit for story, sequence in aligned for hit in self._grounding.found(story, sequence.photos)]
        phrase, share = stock_phrase(stories)
        return ({"grounding": bootstrap(100 * np.array(found))} if found else {}) | {
            "emotiveness": bootstrap([100 * np.sort(story)[:, -5:].sum(1).mean() for story in readings]),
            "not_neutral": bootstrap([100 * (1 - story[:, EMOTIONS.index("neutral")].mean()) for story in readings]),
            "novelty2": novelty(stories, self._training, 2),
            "novelty3": novelty(stories, self._training, 3),
            "non_redundancy": bootstrap([100 * non_redundancy(story) for story in stories]),
            f'stories_with "{phrase}"': share,
        }


def _overlap(pairs: Pairs) -> dict[str, Figure]:
    references = [[" ".join(story) for story in sequence.human] for _, sequence in pairs]
    return overlap([" ".join(story) for story, _ in pairs], references, punctuation=True)


def _tell(
    storyteller: Storyteller, sequences: list[PhotoSequence], arcs: Sequence[list[str] | None], seed: int, file: Path
) -> list[Told]:
    stories: list[Story] = [
        storyteller.tell(sequence.photos, arc, seed=seed * len(sequences) + index)
        for index, (sequence, arc) in enumerate(zip(tqdm(sequences, file.stem, mininterval=5), arcs, strict=True))
    ]
    with replacing(file) as draft:
        draft.write_text("".join(f"{story.to_json(indent=None)}\n" for story in stories), "utf-8")
    return [[scene.sentence for scene in story.scenes] for story in stories]
