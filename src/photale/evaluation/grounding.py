"""Whether a sentence is about its own photo, as SigLIP sees it. That model never rewards or ranks a story."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn.functional import normalize
from transformers import SiglipModel

from photale.engine.hub import BaseModel
from photale.engine.vision import squeezed
from photale.photos.reading import read_photo

SIGLIP = BaseModel("google/siglip-base-patch16-224", "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed", "0.8 GB")
TOP = 5
BATCH = 16


class Grounding:
    def __init__(self, photos: Sequence[Path]) -> None:
        folder = SIGLIP.folder()
        self._model = SiglipModel.from_pretrained(folder).requires_grad_(False)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        # It was trained on texts padded to full length with the end token, and reads the last position.
        length = self._model.config.text_config.max_position_embeddings
        self._tokenizer.enable_truncation(length)
        self._tokenizer.enable_padding(length=length, pad_id=1)
        self._rows = {photo: row for row, photo in enumerate(dict.fromkeys(photos))}
        self._photos = torch.cat([self._see(photo) for photo in self._rows])

    def found(self, sentences: Sequence[str], photos: Sequence[Path]) -> list[bool]:
        """For each sentence, whether its photo is among the five of the set that fit it best."""
        tokens = torch.tensor([encoding.ids for encoding in self._tokenizer.encode_batch(list(sentences))])
        texts = torch.cat([self._model.text_model(batch).pooler_output for batch in tokens.split(BATCH)])
        best = (texts @ self._photos.T).argsort(descending=True)[:, :TOP].tolist()
        return [self._rows[photo] in rows for photo, rows in zip(photos, best, strict=True)]

    def _see(self, photo: Path) -> torch.Tensor:
        size = self._model.config.vision_config.image_size
        pixels = torch.from_numpy(np.array(squeezed(read_photo(photo, size), size))).permute(2, 0, 1)[None] / 127.5 - 1
        return normalize(self._model.vision_model(pixels).pooler_output)
