"""Tuning the narrator on ratings of its own sentences, by direct preference optimisation (Rafailov et al. 2023)."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch.nn.functional import softplus

from photale.errors import InputError
from photale.parts import Tensors
from photale.training.corpus import CorpusStory
from photale.training.loop import DEVICE, Objective
from photale.training.materials import Materials, gather_stories
from photale.training.narrator_model import NarratorModel, Tree
from photale.training.recipe import NarratorRecipe

GOOD = 4  # sentences rated this high are also learnt outright, or both sides of a pair would grow less likely
SHARPNESS = 0.3  # the paper's beta


@dataclass(frozen=True)
class Example:
    tree: Tree
    ratings: torch.Tensor  # one for each of the tree's spans
    leads: torch.Tensor  # [spans, spans]: by how much one is rated above another for the same photo


class PreferenceTask:
    def __init__(self, materials: Materials[NarratorRecipe]) -> None:
        sides = [[story for story in side if story.rated] for side in gather_stories(materials)]
        if not all(sides):
            raise InputError("the objective preference needs stories with `rated` sentences, some of them held out")
        self._narrator = NarratorModel(materials)
        self.model: torch.nn.Module = self._narrator.model
        self.examples: Sequence[Example] = list(map(self._example, sides[0]))
        self._held_out = list(map(self._example, sides[1]))
        self._notes: dict[str, float] = {}
        self.objectives = [Objective("loss", self._narrator.parameters, self._loss, notes=self._notes)]

    def length(self, example: Example) -> int:
        return len(example.tree.tokens)

    def validate(self) -> dict[str, float]:
        """The share of pairs in which the better sentence has the likelier tokens, before and after."""
        measures = {}
        for name, read in ("agreement_before", self._narrator.reference), ("agreement", self._narrator.forecast):
            agreed = []
            for example in self._held_out:
                forecast = read([example.tree])
                fluency = forecast.per_span().cpu() / torch.tensor(forecast.lengths)
                agreed += (fluency[:, None] > fluency)[example.leads > 0].tolist()
            measures[name] = sum(agreed) / max(len(agreed), 1)
        return measures | {"pairs": len(agreed)}

    def export(self) -> Tensors:
        return self._narrator.export()

    def _example(self, story: CorpusStory) -> Example:
        tree = self._narrator.choices(story.brief(), [[s.text for s in own] for own in story.rated], story.sentences)
        ratings = [torch.tensor([float(sentence.rating) for sentence in own]) for own in story.rated]
        return Example(tree, torch.cat(ratings), torch.block_diag(*((own[:, None] - own).relu() for own in ratings)))

    def _loss(self, batch: list[Example]) -> torch.Tensor:
        trees = [example.tree for example in batch]
        before, forecast = self._narrator.reference(trees).per_span(), self._narrator.forecast(trees)
        now, lengths = forecast.per_span(), torch.tensor(forecast.lengths, device=DEVICE)
        leads = torch.block_diag(*(example.leads for example in batch)).to(DEVICE)
        good = torch.cat([example.ratings for example in batch]).to(DEVICE) >= GOOD
        margins = SHARPNESS * ((now - before)[:, None] - (now - before))
        preference = (leads * softplus(-margins)).sum() / leads.sum().clamp(1)
        self._notes["preference"] = preference.item()
        return preference - now[good].sum() / lengths[good].sum().clamp(1)
