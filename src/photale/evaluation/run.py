"""Telling the test sequences, and measuring the stories."""

from collections import defaultdict
from collections.abc import Sequence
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


class _TrainingStory(BaseModel):
    text: list[str]


def evaluate(data: Path, output: Path, model: PathLike | None = None, seed: int = 0) -> dict[str, dict[str, Figure]]:
    """The figures of our stories, and of people's and published systems'. The stories and a plot go to `output`."""
    transformers.logging.set_verbosity_error()
    sequences, storyteller, shipped = read_sequences(data), Storyteller(model), Models()
    training = [text for story in read_records(data / "vist/train_text.jsonl", _TrainingStory) for text in story.text]
    output.mkdir(parents=True, exist_ok=True)
    judge = Judge(data, shipped.encoder)
    grounding = Grounding([photo for sequence in sequences for photo in sequence.photos])

    def measure(pairs: list[tuple[Told, PhotoSequence]]) -> dict[str, Figure]:
        stories = [story for story, _ in pairs]
        readings = [shipped.analyser.read(story) for story in stories]  # the same analyser for every model
        aligned = [(story, sequence) for story, sequence in pairs if len(story) == len(sequence.photos)]
        found = [hit for story, sequence in aligned for hit in grounding.found(story, sequence.photos)]
        phrase, share = stock_phrase(stories)
        return ({"grounding": bootstrap(100 * np.array(found))} if found else {}) | {
            "emotiveness": bootstrap([100 * np.sort(story)[:, -5:].sum(1).mean() for story in readings]),
            "not_neutral": bootstrap([100 * (1 - story[:, EMOTIONS.index("neutral")].mean()) for story in readings]),
            "novelty2": novelty(stories, training, 2),
            "novelty3": novelty(stories, training, 3),
            "non_redundancy": bootstrap([100 * non_redundancy(story) for story in stories]),
            f'stories_with "{phrase}"': share,
        }

    arcs = even_arcs([len(sequence.photos) for sequence in sequences], np.random.default_rng(seed))
    ours = _tell(storyteller, sequences, [None] * len(sequences), seed, output / "stories.jsonl")
    steered = _tell(storyteller, sequences, arcs, seed, output / "steered.jsonl")
    asked, read = (
        [emotion for arc in arcs for emotion in arc],
        judge.read([text for story in steered for text in story]),
    )
    plot_confusion(asked, read, output / "confusion.png")

    systems: dict[str, list[tuple[Told, PhotoSequence]]] = defaultdict(
        list, photale=list(zip(ours, sequences, strict=True))
    )
    for sequence in sequences:
        for name, story in sequence.published.items():
            systems[name].append((story, sequence))
    report = {name: _overlap(pairs) | measure(pairs) for name, pairs in systems.items()}
    report["photale"] |= control(asked, read)
    return report | {"human": measure([(s.human[0], s) for s in sequences]), "judge": {"accuracy": judge.accuracy}}


def _overlap(pairs: list[tuple[Told, PhotoSequence]]) -> dict[str, Figure]:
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
