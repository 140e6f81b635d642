"""What the base model's vision tower sees in the training photos, worked out once and kept on disk."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from photale.engine.vision import VisionTower, squeezed
from photale.files import digest, replacing
from photale.photos.reading import read_photo
from photale.training.loop import DEVICE


class Views:
    def __init__(self, photos: Sequence[Path], output: Path) -> None:
        folder = output / "views"
        folder.mkdir(exist_ok=True)
        self._files = {photo: folder / f"{digest(photo)}.npy" for photo in photos}
        if unseen := [photo for photo, file in self._files.items() if not file.exists()]:
            tower = VisionTower(exact=True)
            for photo in tqdm(unseen, "Looking", unit="photo", mininterval=5):
                view = tower.embed(squeezed(read_photo(photo, tower.size), tower.size))
                with replacing(self._files[photo]) as draft, draft.open("wb") as file:
                    np.save(file, view.astype(np.float16))

    def of(self, photos: Sequence[Path]) -> torch.Tensor:
        """[photos, tokens, width]"""
        return torch.from_numpy(np.stack([np.load(self._files[photo]) for photo in photos])).float().to(DEVICE)
