"""Training the vision tower to see in a smaller photo what the base model sees at full size."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cosine_similarity, interpolate

from photale.engine.networks.vision import POSITIONS, TOWER
from photale.engine.vision import squeezed
from photale.errors import InputError
from photale.parts import Tensors
from photale.photos.reading import read_photo
from photale.training.base import load_vision_language
from photale.training.loop import DEVICE, Objective, trainable
from photale.training.lora import adapter_tensors, add_adapter, as_arrays
from photale.training.materials import Materials, gather_photos
from photale.training.recipe import VisionRecipe
from photale.training.views import Views


class VisionTask:
    """The smaller grid of patches is stretched to the full one, so the captioner reads either tower."""

    def __init__(self, materials: Materials[VisionRecipe]) -> None:
        self.model, _ = load_vision_language()
        del self.model.model.text_model, self.model.lm_head
        self._tower, self._size = self.model.model.vision_model, materials.recipe.photo_size
        full, patch = self._tower.config.image_size, self._tower.config.patch_size
        if self._size % patch or self._size > full:
            raise InputError(f"photo_size must be a multiple of {patch}, up to {full}")
        self._full_side = full // patch

        photos, self._held_out = ([photo.path for photo in side] for side in gather_photos(materials))
        self.examples: Sequence[Path] = photos
        self._teacher = Views(photos + self._held_out, materials.output)
        add_adapter(self.model, f"{TOWER}.encoder.layers", materials.recipe)
        table = self._tower.embeddings.position_embedding
        table.weight = torch.nn.Parameter(_regridded(table.weight.data[None], self._size // patch, "nearest-exact")[0])
        self.objectives = [Objective("loss", list(trainable(self.model).values()), self._loss)]

    def length(self, example: Path) -> int:
        return 0

    def validate(self) -> dict[str, float]:
        likeness = [cosine_similarity(self.views([p]), self._teacher.of([p]), -1).mean().item() for p in self._held_out]
        return {"likeness_to_teacher": float(np.mean(likeness)), "photos": len(likeness)}

    def export(self) -> Tensors:
        return adapter_tensors(self.model) | as_arrays({POSITIONS: self.model.get_parameter(POSITIONS)})

    def views(self, photos: Sequence[Path]) -> torch.Tensor:
        pixels = torch.from_numpy(np.stack([squeezed(read_photo(photo, self._size), self._size) for photo in photos]))
        patches = self._tower.embeddings.patch_embedding(pixels.to(DEVICE).permute(0, 3, 1, 2) / 127.5 - 1)
        states = patches.flatten(2).transpose(1, 2) + self.model.get_parameter(POSITIONS)
        states = self._tower.post_layernorm(self._tower.encoder(inputs_embeds=states).last_hidden_state)
        return self.model.model.connector(_regridded(states, self._full_side, "bilinear"))

    def _loss(self, batch: list[Path]) -> torch.Tensor:
        """The language model normalises what it reads, so each token's error counts against its own size."""
        wanted = self._teacher.of(batch)
        return ((self.views(batch).float() - wanted).square().sum(-1) / wanted.square().sum(-1)).mean()


def _regridded(states: torch.Tensor, side: int, mode: str) -> torch.Tensor:
    """[photos, patches, width] on a square grid of another side."""
    grid = states.transpose(1, 2).unflatten(2, (math.isqrt(states.shape[1]), -1))
    return interpolate(grid, side, mode=mode).flatten(2).transpose(1, 2).contiguous()
