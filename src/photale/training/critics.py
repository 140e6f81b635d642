"""Training the two discriminators, which share one adapter on the text encoder."""

import random
from collections.abc import Sequence

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from torch.nn.functional import binary_cross_entropy_with_logits
from tqdm import tqdm

from photale.critics.texts import RELEVANCE, STORY_LIKENESS
from photale.parts import Tensors
from photale.training.classifier import TextClassifier
from photale.training.corpus import CorpusStory
from photale.training.loop import DEVICE, Objective, trainable
from photale.training.materials import Materials, gather_stories
from photale.training.negatives import Case, contrasts, generated_cases, rated_cases
from photale.training.recipe import CriticsRecipe

SENTENCES = 2  # of each story, since many stories teach more than many sentences of one

Example = tuple[list[int], Case]


class CriticsTask:
    def __init__(self, materials: Materials[CriticsRecipe]) -> None:
        self._classifier = TextClassifier(materials.recipe, 2)
        self.model: torch.nn.Module = self._classifier
        stories, held_out = gather_stories(materials)
        rng = random.Random(materials.recipe.seed)
        self.examples: Sequence[Example] = self._spelled(_cases(stories, rng) + _generated(stories, materials, rng))
        self._held_out = sorted(self._spelled(_cases(held_out, rng)), key=self.length)
        self.objectives = [Objective("loss", list(trainable(self.model).values()), self._loss)]

    def length(self, example: Example) -> int:
        return len(example[0]) // 8  # coarse, so that a batch has both discriminators' cases

    def validate(self) -> dict[str, float]:
        """For each kind of negative, the chance that a discriminator scores a positive above it."""
        scored = list(zip(self._logits(self._held_out).tolist(), (case for _, case in self._held_out), strict=True))
        measures = {}
        for name, output in ("relevance", RELEVANCE), ("story_likeness", STORY_LIKENESS):
            own = [(logit, case) for logit, case in scored if case.output == output and case.truth != 0.5]
            for kind in sorted({case.kind for _, case in own} - {"real"}):
                kinds = {kind} if kind == "own" else {kind, "real"}
                truths, logits = zip(*((c.truth > 0.5, logit) for logit, c in own if c.kind in kinds), strict=True)
                if len(set(truths)) == 2:
                    measures[f"{name}_auc_{kind}"] = float(roc_auc_score(truths, logits))
        return measures | {"cases": len(scored)}

    def export(self) -> Tensors:
        return self._classifier.export()

    def _spelled(self, cases: list[Case]) -> list[Example]:
        return [(self._classifier.spell(case.text), case) for case in cases]

    def _logits(self, batch: list[Example]) -> torch.Tensor:
        return self.model([tokens for tokens, _ in batch])[range(len(batch)), [case.output for _, case in batch]]

    def _loss(self, batch: list[Example]) -> torch.Tensor:
        truths = torch.tensor([float(case.truth) for _, case in batch], device=DEVICE)
        return binary_cross_entropy_with_logits(self._logits(batch), truths)


def _cases(stories: list[CorpusStory], rng: random.Random) -> list[Case]:
    written = [story for story in stories if not story.rated]
    return [*contrasts(written, SENTENCES, rng), *(case for story in stories for case in rated_cases(story))]


def _generated(stories: list[CorpusStory], materials: Materials[CriticsRecipe], rng: random.Random) -> list[Case]:
    written, models = [story for story in stories if not story.rated], materials.models()
    cases: list[Case] = []
    for story in tqdm(rng.sample(written, min(materials.recipe.generated, len(written))), "Sampling", mininterval=5):
        choices = models.narrator.narrate(story.brief(), np.random.default_rng(rng.getrandbits(32)), 1, {}, ())
        cases += generated_cases(story, [choice[0].text for choice in choices])
    return cases
