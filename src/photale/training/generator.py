"""Training the emotion generator on the arcs that were chosen to fit their photos."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn.functional import cross_entropy, softplus
from torch.nn.utils.rnn import pad_sequence

from photale.emotion.generator import NOISE, NOISE_SCALE, album_note, scene_features
from photale.engine.encoder import TextEncoder
from photale.models import Models
from photale.parts import Tensors
from photale.training.corpus import CorpusStory
from photale.training.gan import ArcDiscriminator, Generator, PhotoDiscriminator
from photale.training.loop import DEVICE, Objective
from photale.training.lora import as_arrays
from photale.training.materials import Materials, gather_stories
from photale.training.recipe import StoryRecipe


@dataclass(frozen=True)
class Example:
    scenes: np.ndarray  # [photos, features]
    arc: np.ndarray  # [photos, 13]


def arc_examples(stories: Sequence[CorpusStory], encoder: TextEncoder) -> list[Example]:
    notes = [album_note(story.about, story.occasion) for story in stories]
    texts = sorted({text for story in stories for text in story.captions} | set(filter(None, notes)))
    meaning = dict(zip(texts, encoder.meanings(texts), strict=True))
    return [
        Example(scene_features(np.stack([meaning[c] for c in s.captions]), meaning.get(note)), s.labels())
        for s, note in zip(stories, notes, strict=True)
    ]


class GeneratorTask:
    def __init__(self, materials: Materials[StoryRecipe]) -> None:
        stories, held_out = gather_stories(materials)
        encoder = Models().encoder
        self.examples: Sequence[Example] = arc_examples(stories, encoder)
        self._held_out = arc_examples(held_out, encoder)
        features = self.examples[0].scenes.shape[1]
        self._generator = Generator(features)
        self._photo, self._arc = PhotoDiscriminator(features), ArcDiscriminator(features)
        self.model: torch.nn.Module = torch.nn.ModuleList([self._generator, self._photo, self._arc])
        discriminators = [*self._photo.parameters(), *self._arc.parameters()]
        self.objectives = [
            Objective("discriminators", discriminators, self._discriminator_loss, (0.5, 0.99)),
            Objective("generator", list(self._generator.parameters()), self._generator_loss, (0.5, 0.99)),
        ]

    def length(self, example: Example) -> int:
        return 0  # albums of one length are much alike, so let batches mix them

    def validate(self) -> dict[str, float]:
        return {
            "loss_per_photo": self._surprise(*_padded(self._held_out)).item(),
            "stories": len(self._held_out),
        }

    def export(self) -> Tensors:
        return as_arrays(self._generator.state_dict())

    def _discriminator_loss(self, batch: list[Example]) -> torch.Tensor:
        scenes, arc, mask = _padded(batch)
        with torch.no_grad():
            _, drawn = self._generator(scenes, _noise(scenes))
        return self._judged(scenes, arc, mask, real=True) + self._judged(scenes, drawn, mask, real=False)

    def _generator_loss(self, batch: list[Example]) -> torch.Tensor:
        """The likelihood term is a guard against collapse on so few arcs."""
        scenes, arc, mask = _padded(batch)
        _, drawn = self._generator(scenes, _noise(scenes))
        return self._judged(scenes, drawn, mask, real=True) + self._surprise(scenes, arc, mask)

    def _judged(self, scenes: torch.Tensor, arc: torch.Tensor, mask: torch.Tensor, real: bool) -> torch.Tensor:
        """Both discriminators' cross-entropy, were the arc `real`."""
        logits = self._photo(scenes, arc)[mask], self._arc(scenes, arc, mask.sum(1))
        return torch.stack([softplus(-logit if real else logit).mean() for logit in logits]).sum()

    def _surprise(self, scenes: torch.Tensor, arc: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        logits, _ = self._generator(scenes, _noise(scenes), arc)
        return cross_entropy(logits[mask], arc[mask])


def _padded(batch: list[Example]) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    scenes = pad_sequence([torch.from_numpy(example.scenes) for example in batch], True).to(DEVICE)
    arc = pad_sequence([torch.from_numpy(example.arc) for example in batch], True).to(DEVICE)
    return scenes, arc, arc.sum(-1) > 0


def _noise(scenes: torch.Tensor) -> torch.Tensor:
    return NOISE_SCALE * torch.randn(*scenes.shape[:2], NOISE, device=DEVICE)
