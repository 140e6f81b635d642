"""Training the narrator: an adapter on the language model, by maximum likelihood on the sentences."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from photale.emotion.analyser import EncoderAnalyser
from photale.models import Models
from photale.narration.prompt import EMOTION_SLOT, Brief, PromptWriter
from photale.parts import Tensors, load_part
from photale.training.base import load_vision_language
from photale.training.corpus import CorpusStory
from photale.training.loop import DEVICE, Objective, trainable
from photale.training.lora import adapter_tensors, add_adapter, restore_adapter
from photale.training.materials import Materials, gather_stories
from photale.training.recipe import NarratorRecipe

UNSCORED = -100


@dataclass(frozen=True)
class Example:
    tokens: list[int]
    targets: list[int]  # the token itself inside a sentence, UNSCORED elsewhere
    arc: np.ndarray


class NarratorTask:
    def __init__(self, materials: Materials[NarratorRecipe]) -> None:
        stories, held_out = gather_stories(materials)
        self.model, tokenizer = load_vision_language()
        self._prompt = PromptWriter(tokenizer)
        self.examples: Sequence[Example] = list(map(self._example, stories, _read_arcs(stories, materials)))
        self._held_out = [self._example(story, story.labels()) for story in held_out]
        del self.model.model.vision_model, self.model.model.connector
        add_adapter(self.model, "model.text_model.layers", materials.recipe)
        if materials.recipe.tune:
            restore_adapter(self.model, load_part("narrator", materials.output))
        self.objectives = [Objective("loss", list(trainable(self.model).values()), self._loss)]

    def length(self, example: Example) -> int:
        return len(example.tokens)

    def validate(self) -> dict[str, float]:
        losses = torch.cat([self._token_losses([example]) for example in self._held_out])
        return {"loss_per_token": losses.mean().item(), "stories": len(self._held_out)}

    def export(self) -> Tensors:
        return adapter_tensors(self.model)

    def _example(self, story: CorpusStory, arc: np.ndarray) -> Example:
        brief = Brief(story.captions, arc, story.about, story.voice, story.descriptions)
        tokens = self._prompt.header(brief)
        targets = [UNSCORED] * len(tokens)
        for index, text in enumerate(story.sentences):
            cue, sentence = self._prompt.cue(brief, index), self._prompt.sentence(text)
            tokens += cue + sentence
            targets += [UNSCORED] * len(cue) + sentence
        return Example(tokens, targets, arc)

    def _token_losses(self, batch: list[Example]) -> torch.Tensor:
        # Padding comes last and attention is causal, so no mask is needed.
        tokens = pad_sequence([torch.tensor(e.tokens[:-1]) for e in batch], True).to(DEVICE)
        targets = pad_sequence([torch.tensor(e.targets[1:]) for e in batch], True, UNSCORED).to(DEVICE)
        arcs = torch.from_numpy(np.concatenate([e.arc for e in batch])).to(DEVICE)
        decoder = self.model.model.text_model
        table = decoder.embed_tokens.weight
        embeddings = table[tokens]
        embeddings[tokens == EMOTION_SLOT] = (arcs @ table[self._prompt.emotion_tokens]).float()
        states = decoder(inputs_embeds=embeddings, use_cache=False).last_hidden_state
        scored = targets != UNSCORED
        return cross_entropy(self.model.lm_head(states[scored]).float(), targets[scored], reduction="none")

    def _loss(self, batch: list[Example]) -> torch.Tensor:
        return self._token_losses(batch).mean()


def _read_arcs(stories: list[CorpusStory], materials: Materials[NarratorRecipe]) -> list[np.ndarray]:
    """Each story's labels, in every other story mixed evenly with the analyser's reading of its sentences.

    The labels teach control; the readings are what teaches blends.
    """
    analyser = EncoderAnalyser(Models().encoder, load_part("analyser", materials.output))
    rng = random.Random(materials.recipe.seed)
    arcs = [story.labels() for story in stories]
    mixed = rng.sample(range(len(stories)), (len(stories) + 1) // 2)
    readings = iter(analyser.read([sentence for index in mixed for sentence in stories[index].sentences]))
    for index in mixed:
        arcs[index] = np.stack([(label + next(readings)) / 2 for label in arcs[index]])
    return arcs
