"""Training the narrator: an adapter on the language model, by maximum likelihood on the sentences."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from photale.narration.prompt import Brief
from photale.parts import Tensors
from photale.training.corpus import CorpusStory
from photale.training.loop import Objective
from photale.training.materials import Materials, gather_stories
from photale.training.narrator_model import NarratorModel, Tree
from photale.training.recipe import NarratorRecipe


class NarratorTask:
    def __init__(self, materials: Materials[NarratorRecipe]) -> None:
        stories, held_out = gather_stories(materials)
        self._narrator = narrator = NarratorModel(materials)
        narrator.names_occasions |= any(story.occasion for story in stories)
        self.model: torch.nn.Module = narrator.model
        self.examples: Sequence[Tree] = list(
            map(narrator.story, _briefs(stories, materials), (story.sentences for story in stories))
        )
        self._held_out = [narrator.story(story.brief(), story.sentences) for story in held_out]
        self.objectives = [Objective("loss", narrator.parameters, self._loss)]

    def length(self, example: Tree) -> int:
        return len(example.tokens)

    def validate(self) -> dict[str, float]:
        losses = -torch.cat([self._narrator.forecast([tree]).per_token() for tree in self._held_out])
        return {"loss_per_token": losses.mean().item(), "stories": len(self._held_out)}

    def export(self) -> Tensors:
        return self._narrator.export()

    def _loss(self, batch: list[Tree]) -> torch.Tensor:
        return -self._narrator.forecast(batch).per_token().mean()


def _briefs(stories: list[CorpusStory], materials: Materials[NarratorRecipe]) -> list[Brief]:
    """In the recipe's share of them, the labels are mixed evenly with the analyser's reading of the sentences.

    The labels teach control; the readings teach blends, to a corpus that has none.
    """
    briefs, models = [story.brief() for story in stories], materials.models()
    rng = random.Random(materials.recipe.seed)
    for index in rng.sample(range(len(stories)), math.ceil(materials.recipe.readings * len(stories))):
        arc = np.mean([briefs[index].arc, models.analyser.read(stories[index].sentences)], 0)
        briefs[index] = replace(briefs[index], arc=arc)
    return briefs
