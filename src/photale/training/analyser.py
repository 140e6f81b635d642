"""Training the analyser: an adapter on the text encoder, and a linear head."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from photale.emotion.emotions import EMOTIONS, blend
from photale.parts import Tensors
from photale.training.classifier import TextClassifier
from photale.training.corpus import CorpusStory
from photale.training.goemotions import read_goemotions
from photale.training.loop import DEVICE, Objective, trainable
from photale.training.materials import Materials, gather_stories
from photale.training.recipe import StoryRecipe

Example = tuple[list[int], np.ndarray]  # tokens, distribution


class AnalyserTask:
    def __init__(self, materials: Materials[StoryRecipe]) -> None:
        stories, held_out = gather_stories(materials)
        self._classifier = TextClassifier(materials.recipe, len(EMOTIONS))
        self.model: torch.nn.Module = self._classifier
        self.examples: Sequence[Example] = self._examples(stories, read_goemotions(materials.data, "train"))
        self._held_out = {
            "story_accuracy": self._examples(held_out, []),
            "goemotions_dev_accuracy": self._examples([], read_goemotions(materials.data, "dev")),
        }
        self.objectives = [Objective("loss", list(trainable(self.model).values()), self._loss)]

    def length(self, example: Example) -> int:
        return len(example[0])

    def validate(self) -> dict[str, float]:
        return {name: self._accuracy(examples) for name, examples in self._held_out.items()}

    def export(self) -> Tensors:
        return self._classifier.export()

    def _examples(self, stories: list[CorpusStory], comments: list[tuple[str, list[str]]]) -> list[Example]:
        told = [(s, e.split("+")) for story in stories for s, e in zip(story.sentences, story.emotions, strict=True)]
        return [(self._classifier.spell(text), blend(*emotions)) for text, emotions in told + comments if emotions]

    def _loss(self, batch: list[Example]) -> torch.Tensor:
        targets = torch.from_numpy(np.stack([target for _, target in batch])).to(DEVICE)
        return cross_entropy(self.model([tokens for tokens, _ in batch]), targets)

    def _accuracy(self, examples: list[Example]) -> float:
        examples = sorted(examples, key=self.length)
        read = self.model([tokens for tokens, _ in examples]).argmax(1)
        return float(np.mean([target[i] > 0 for i, (_, target) in zip(read.tolist(), examples, strict=True)]))
