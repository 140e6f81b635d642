"""The base model in PyTorch."""

from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import Idefics3ForConditionalGeneration

from photale.engine.hub import VISION_LANGUAGE


def load_vision_language() -> tuple[Any, Tokenizer]:
    folder = VISION_LANGUAGE.folder()
    model = Idefics3ForConditionalGeneration.from_pretrained(folder, dtype=torch.float32)
    return model, Tokenizer.from_file(str(folder / "tokenizer.json"))
