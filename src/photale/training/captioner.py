"""Training the captioner: an adapter on the language model, by likelihood or against its own samples."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import torch
from tqdm import tqdm

from photale.evaluation.cider import Cider
from photale.parts import Tensors, load_part
from photale.training.base import load_vision_language
from photale.training.caption_model import CaptionModel, Forecast
from photale.training.caption_targets import best_by_consensus, targets
from photale.training.loop import DEVICE, Objective, trainable
from photale.training.lora import adapter_tensors, add_adapter, restore_adapter, switched_off
from photale.training.materials import Materials, gather_photos
from photale.training.photo_sets import CaptionedPhoto
from photale.training.recipe import CaptionerRecipe
from photale.training.views import Views

SAMPLES = 5  # of each photo, in self-critical training
REMEMBERED = 512  # photos whose reading stays in memory, at 7 MB each
BATCH = 16  # photos, where nothing is learnt


class CaptionerTask:
    def __init__(self, materials: Materials[CaptionerRecipe]) -> None:
        recipe = materials.recipe
        photos, self._held_out = gather_photos(materials)
        self._views = Views([photo.path for photo in photos + self._held_out], materials.output)
        self.model, tokenizer = load_vision_language()
        del self.model.model.vision_model, self.model.model.connector
        add_adapter(self.model, "model.text_model.layers", recipe)
        if recipe.tune:
            restore_adapter(self.model, load_part("captioner", materials.output))
        self._captioner = CaptionModel(self.model.to(DEVICE), tokenizer)
        self._memory = lru_cache(REMEMBERED)(self._read)
        self._cider = Cider([photo.captions for photo in photos + self._held_out])

        self._targets = {photo: targets(photo.captions) for photo in photos + self._held_out}
        if recipe.own_captions:
            self._add_own_captions(photos, recipe.own_captions)
        photos = [photo for photo in photos if self._targets[photo]]
        coco = [photo for photo in photos if photo.source == "coco"]
        self.examples: Sequence[CaptionedPhoto] = photos + coco * (recipe.coco_repeats - 1)
        loss = self._likelihood if recipe.objective == "likelihood" else self._self_critical
        self.objectives = [Objective("loss", list(trainable(self.model).values()), loss)]

    def length(self, example: CaptionedPhoto) -> int:
        return sum(map(len, self._targets[example])) // 40  # coarse, or a photo's repeats would share a batch

    def validate(self) -> dict[str, float]:
        measures: dict[str, float] = {}
        for source in sorted({photo.source for photo in self._held_out}):
            photos = [photo for photo in self._held_out if photo.source == source and self._targets[photo]]
            losses = [self._forecast(batch).losses() for batch in _batches(photos)]
            written = [
                own for batch in _batches(photos) for (own,) in self._captioner.write(self._memories(batch), 1, 0)
            ]
            scores = self._cider.scores([self._captioner.text(own)[0] for own in written], [p.captions for p in photos])
            measures |= {
                f"{source}_loss_per_token": torch.cat(losses).mean().item(),
                f"{source}_cider": scores.mean(),
                f"{source}_photos": len(photos),
            }
        return measures

    def export(self) -> Tensors:
        return adapter_tensors(self.model)

    def _likelihood(self, batch: list[CaptionedPhoto]) -> torch.Tensor:
        return self._forecast(batch).losses().mean()

    def _self_critical(self, batch: list[CaptionedPhoto]) -> torch.Tensor:
        """Raise each sample by how far its CIDEr is above that of the photo's other samples."""
        memories = self._memories(batch)
        samples = self._captioner.write(memories, SAMPLES, 0.8)
        texts, whole = zip(*(self._captioner.text(sample) for own in samples for sample in own), strict=True)
        scores = self._cider.scores(texts, [photo.captions for photo in batch for _ in range(SAMPLES)]) * whole
        rewards = torch.tensor(scores / 100, dtype=torch.float32, device=DEVICE).view(-1, SAMPLES)
        advantages = (rewards - rewards.mean(1, keepdim=True)).flatten()
        forecast = self._captioner.forecast(memories, samples)
        return (advantages * torch.stack([losses.sum() for losses in forecast.losses().split(forecast.lengths)])).mean()

    def _add_own_captions(self, photos: list[CaptionedPhoto], samples: int) -> None:
        for batch in tqdm(list(_batches(photos)), "Sampling the base model", mininterval=5):
            memories = self._memories(batch)
            with switched_off(self.model):  # unless it begins with "A", it describes at length
                written = self._captioner.write(memories, samples, 0.5, opening="A")
            for photo, own in zip(batch, written, strict=True):
                texts = [text for text, whole in map(self._captioner.text, own) if whole]
                self._targets[photo] += best_by_consensus(texts, photo.captions, self._cider)

    def _forecast(self, batch: Sequence[CaptionedPhoto]) -> Forecast:
        captions = [list(map(self._captioner.spell, self._targets[photo])) for photo in batch]
        return self._captioner.forecast(self._memories(batch), captions)

    def _memories(self, batch: Sequence[CaptionedPhoto]) -> torch.Tensor:
        return torch.cat([self._memory(photo.path) for photo in batch])

    def _read(self, photo: Path) -> torch.Tensor:
        # In full precision wherever it is first asked for, so that a resumed run equals an unbroken one.
        with torch.no_grad(), torch.autocast(DEVICE.type, enabled=False):
            return self._captioner.read(self._views.of([photo]))


def _batches(photos: list[CaptionedPhoto]) -> Iterator[list[CaptionedPhoto]]:
    return (photos[start : start + BATCH] for start in range(0, len(photos), BATCH))
