"""The text encoder in PyTorch with an adapter and a linear head: the twin of the engine's Classifier."""

from collections.abc import Sequence

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import BertModel

from photale.engine.encoder import encoder_tokenizer
from photale.engine.hub import TEXT_ENCODER
from photale.parts import Tensors
from photale.training.loop import DEVICE
from photale.training.lora import adapter_tensors, add_adapter, as_arrays
from photale.training.recipe import Recipe

BATCH = 64


class TextClassifier(torch.nn.Module):
    def __init__(self, recipe: Recipe, outputs: int) -> None:
        super().__init__()
        folder = TEXT_ENCODER.folder()
        self._tokenizer = encoder_tokenizer(folder)
        self.encoder = BertModel.from_pretrained(
            folder,
            add_pooling_layer=False,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
            attn_implementation="eager",
        )
        add_adapter(self.encoder, "encoder.layer", recipe)
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, outputs)

    def spell(self, text: str) -> list[int]:
        return self._tokenizer.encode(text).ids

    def forward(self, texts: Sequence[list[int]]) -> torch.Tensor:
        return torch.cat([self._logits(texts[start : start + BATCH]) for start in range(0, len(texts), BATCH)])

    def export(self) -> Tensors:
        return adapter_tensors(self.encoder) | as_arrays(self.head.state_dict(prefix="head."))

    def _logits(self, texts: Sequence[list[int]]) -> torch.Tensor:
        tokens = pad_sequence([torch.tensor(ids) for ids in texts], True, -1).to(DEVICE)
        mask = tokens >= 0
        states = self.encoder(tokens.clamp(0), attention_mask=mask).last_hidden_state
        return self.head((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)).float()
