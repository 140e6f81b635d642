"""Training the analyser: an adapter on the text encoder, and a linear head."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence
from transformers import BertModel

from photale.emotion.emotions import EMOTIONS, blend
from photale.engine.encoder import encoder_tokenizer
from photale.engine.hub import TEXT_ENCODER
from photale.parts import Tensors
from photale.training.corpus import CorpusStory
from photale.training.goemotions import read_goemotions
from photale.training.loop import DEVICE, Objective, trainable
from photale.training.lora import adapter_tensors, add_adapter, as_arrays
from photale.training.materials import Materials, gather_stories
from photale.training.recipe import StoryRecipe

Example = tuple[list[int], np.ndarray]  # tokens, distribution


class AnalyserTask:
    def __init__(self, materials: Materials[StoryRecipe]) -> None:
        stories, held_out = gather_stories(materials)
        folder = TEXT_ENCODER.folder()
        self._tokenizer = encoder_tokenizer(folder)
        self._encoder = BertModel.from_pretrained(
            folder, add_pooling_layer=False, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
        )
        add_adapter(self._encoder, "encoder.layer", materials.recipe)
        self._head = torch.nn.Linear(self._encoder.config.hidden_size, len(EMOTIONS))
        self.model: torch.nn.Module = torch.nn.ModuleList([self._encoder, self._head])
        self.examples: Sequence[Example] = self._examples(stories, read_goemotions(materials.data, "train"))
        self._held_out = {
            "story_accuracy": self._examples(held_out, []),
            "goemotions_dev_accuracy": self._examples([], read_goemotions(materials.data, "dev")),
        }
        self.objectives = [Objective("loss", list(trainable(self.model).values()), self._loss)]

    def length(self, example: Example) -> int:
        return len(example[0])

    def validate(self) -> dict[str, float]:
        return {name: self._accuracy(examples) for name, examples in self._held_out.items()}

    def export(self) -> Tensors:
        return adapter_tensors(self._encoder) | as_arrays(self._head.state_dict(prefix="head."))

    def _examples(self, stories: list[CorpusStory], comments: list[tuple[str, list[str]]]) -> list[Example]:
        told = [(s, [e]) for story in stories for s, e in zip(story.sentences, story.emotions, strict=True)]
        return [(self._tokenizer.encode(text).ids, blend(*emotions)) for text, emotions in told + comments if emotions]

    def _logits(self, batch: list[Example]) -> torch.Tensor:
        tokens = pad_sequence([torch.tensor(ids) for ids, _ in batch], True, -1).to(DEVICE)
        mask = tokens >= 0
        states = self._encoder(tokens.clamp(0), attention_mask=mask).last_hidden_state
        return self._head((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))

    def _loss(self, batch: list[Example]) -> torch.Tensor:
        targets = torch.from_numpy(np.stack([target for _, target in batch])).to(DEVICE)
        return cross_entropy(self._logits(batch), targets)

    def _accuracy(self, examples: list[Example]) -> float:
        examples = sorted(examples, key=self.length)
        read = torch.cat([self._logits(examples[i : i + 64]) for i in range(0, len(examples), 64)]).argmax(1)
        return float(np.mean([target[i] > 0 for i, (_, target) in zip(read.tolist(), examples, strict=True)]))
