"""Tuning the narrator by policy gradient on the critics' reward, with a baseline and a leash."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np
import torch

from photale.critics.scores import WEIGHTS, reward
from photale.narration.clutter import decluttered
from photale.narration.prompt import Brief
from photale.narration.ranker import Candidate
from photale.parts import Tensors
from photale.training.loop import DEVICE, Objective
from photale.training.materials import Materials, gather_stories
from photale.training.narrator_model import NarratorModel, Tree
from photale.training.recipe import NarratorRecipe

Choices = list[list[Candidate]]  # each photo's candidates, best first


class ReinforcementTask:
    """The engine draws the samples under the adapter as it stands, so they are what users would get."""

    def __init__(self, materials: Materials[NarratorRecipe]) -> None:
        self._recipe = materials.recipe
        self.examples: Sequence[Brief]
        self.examples, self._held_out = (
            [decluttered(story.brief()) for story in side] for side in gather_stories(materials)
        )
        self._narrator = NarratorModel(materials)
        self._sampler = materials.models().narrator_of(self.export())
        self.model: torch.nn.Module = self._narrator.model
        self._notes: dict[str, float] = {}
        self.objectives = [Objective("loss", self._narrator.parameters, self._loss, notes=self._notes)]

    def length(self, example: Brief) -> int:
        return len(example.captions)

    def validate(self) -> dict[str, float]:
        """What the critics think, which is no measure of quality."""
        return _means(self._sample(self._held_out)) | {"stories": len(self._held_out)}

    def export(self) -> Tensors:
        return self._narrator.export()

    def _sample(self, briefs: Sequence[Brief]) -> list[Choices]:
        self._sampler.adapt(self.export())
        rng = np.random.default_rng(int(torch.randint(2**31, ())))
        return [list(self._sampler.narrate(brief, rng, self._recipe.candidates)) for brief in briefs]

    def _loss(self, batch: list[Brief]) -> torch.Tensor:
        stories = self._sample(batch)
        trees = list(map(self._tree, batch, stories))
        reference, forecast = self._narrator.reference(trees), self._narrator.forecast(trees)
        gain = (self._advantages(stories) * forecast.per_span()).sum() / sum(forecast.lengths)
        divergence = forecast.divergence(reference)
        self._notes |= _means(stories) | {"divergence": divergence.item()}
        return self._recipe.leash * divergence - gain

    def _tree(self, brief: Brief, story: Choices) -> Tree:
        texts = [[candidate.text for candidate in choice] for choice in story]
        return self._narrator.choices(brief, texts, [own[0] for own in texts])

    def _advantages(self, stories: list[Choices]) -> torch.Tensor:
        """The baseline is the mean of a photo's candidates. The scale is the batch's, so one leash fits any critics."""
        rewards = [[reward(c.scores, self._recipe.critics) for c in choice] for story in stories for choice in story]
        advantages = torch.tensor([value - fmean(own) for own in rewards for value in own], device=DEVICE)
        return advantages / (advantages.square().mean().sqrt() + 1e-6)


def _means(stories: list[Choices]) -> dict[str, float]:
    scores = [candidate.scores for story in stories for choice in story for candidate in choice]
    means: dict[str, float] = {critic: fmean(own[critic] for own in scores) for critic in WEIGHTS}
    return {"reward": fmean(map(reward, scores))} | means
