"""The narrator in PyTorch. It reads a story and every alternative to its sentences in one pass."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from photale.narration.prompt import EMOTION_SLOT, NAMES_OCCASIONS, Brief, PromptWriter, slots
from photale.parts import Tensors, load_part
from photale.training.base import load_vision_language
from photale.training.loop import DEVICE, fast_bfloat16, mixed_precision, trainable
from photale.training.lora import adapter_tensors, add_adapter, restore_adapter
from photale.training.materials import Materials
from photale.training.recipe import NarratorRecipe


class Tree:
    """Tokens that each follow a parent. A story is the trunk, and the alternatives to a sentence branch off it."""

    def __init__(self, arc: np.ndarray) -> None:
        self.slots = slots(arc)
        self.tokens: list[int] = []
        self.parents: list[int] = []
        self.spans: list[range] = []  # what is scored

    def grow(self, parent: int, tokens: list[int], scored: bool = False) -> int:
        """Returns the last new token's index."""
        span = range(len(self.tokens), len(self.tokens) + len(tokens))
        self.tokens += tokens
        self.parents += [parent, *span[:-1]]
        self.spans += [span] if scored else []
        return span[-1]

    def sight(self, size: int) -> torch.Tensor:
        """[size, size]: a token sees itself and its ancestors."""
        seen = np.eye(size, dtype=bool)
        for index, parent in enumerate(self.parents[1:], 1):
            seen[index] |= seen[parent]
        return torch.from_numpy(seen)


@dataclass(frozen=True)
class Forecast:
    """The scored tokens of some trees, span after span."""

    distributions: torch.Tensor  # log-probabilities, [tokens, vocabulary]
    tokens: torch.Tensor
    lengths: list[int]

    def per_token(self) -> torch.Tensor:
        return self.distributions.gather(1, self.tokens[:, None])[:, 0]

    def per_span(self) -> torch.Tensor:
        return torch.stack([span.sum() for span in self.per_token().split(self.lengths)])

    def divergence(self, reference: "Forecast") -> torch.Tensor:
        """The mean Kullback-Leibler divergence of a token from the reference."""
        return (self.distributions.exp() * (self.distributions - reference.distributions)).sum(1).mean()


class NarratorModel:
    def __init__(self, materials: Materials[NarratorRecipe]) -> None:
        self.model, tokenizer = load_vision_language()
        self._prompt = PromptWriter(tokenizer)
        del self.model.model.vision_model, self.model.model.connector
        self.model.model.text_model.set_attn_implementation("eager")  # on a CPU, the fused kernel is the slower
        frozen = [module for module in self.model.modules() if isinstance(module, torch.nn.Linear)]
        add_adapter(self.model, "model.text_model.layers", materials.recipe)
        for module in frozen if fast_bfloat16() else ():  # or every step would cast them again
            module.bfloat16()
        self.names_occasions = False
        if materials.recipe.tune:
            stored = load_part("narrator", materials.output)
            self.names_occasions = stored.pop(NAMES_OCCASIONS, None) is not None
            restore_adapter(self.model, stored)
        self.parameters = list(trainable(self.model).values())
        self._first = [parameter.detach().to(DEVICE, copy=True) for parameter in self.parameters]

    def export(self) -> Tensors:
        return adapter_tensors(self.model) | ({NAMES_OCCASIONS: np.ones(1)} if self.names_occasions else {})

    def story(self, brief: Brief, sentences: Sequence[str]) -> Tree:
        """A tree without branches, in which the occasion is scored too."""
        tree = self.choices(brief, [[sentence] for sentence in sentences], sentences)
        if brief.occasion:
            tree.spans.append(range(len(self._prompt.ask_occasion(brief)), len(self._prompt.header(brief))))
        return tree

    def choices(self, brief: Brief, candidates: Sequence[Sequence[str]], told: Sequence[str]) -> Tree:
        """Each photo's candidates, scored as they would follow the sentences `told` before."""
        tree = Tree(brief.arc[: len(told)])
        tip = tree.grow(-1, self._prompt.header(brief))
        for index, (texts, chosen) in enumerate(zip(candidates, told, strict=True)):
            cue = tree.grow(tip, self._prompt.cue(brief, index))
            ends = {text: tree.grow(cue, self._prompt.sentence(text), scored=True) for text in texts}
            tip = ends.get(chosen) or tree.grow(cue, self._prompt.sentence(chosen))
        return tree

    def forecast(self, trees: Sequence[Tree]) -> Forecast:
        tokens = pad_sequence([torch.tensor(tree.tokens) for tree in trees], True).to(DEVICE)
        sight = torch.stack([tree.sight(tokens.shape[1]) for tree in trees]).to(DEVICE)
        scored = [(row, i, tree.parents[i]) for row, tree in enumerate(trees) for span in tree.spans for i in span]
        rows, places, parents = torch.tensor(scored, device=DEVICE).T
        decoder = self.model.model.text_model
        table = decoder.embed_tokens.weight
        feelings = torch.from_numpy(np.concatenate([tree.slots for tree in trees])).to(DEVICE)
        embeddings = table[tokens]
        with mixed_precision():
            embeddings[tokens == EMOTION_SLOT] = (feelings @ table[self._prompt.emotion_tokens]).float()
            mask = sight[:, None].float().log()
            states = decoder(None, mask, sight.sum(2) - 1, inputs_embeds=embeddings, use_cache=False).last_hidden_state
            logits = self.model.lm_head(states[rows, parents])
        lengths = [len(span) for tree in trees for span in tree.spans]
        return Forecast(logits.log_softmax(1, torch.float32), tokens[rows, places], lengths)

    def reference(self, trees: Sequence[Tree]) -> Forecast:
        """The forecast of the narrator as it was before this run."""
        with torch.no_grad(), self._as_at_first():
            return self.forecast(trees)

    @contextmanager
    def _as_at_first(self) -> Iterator[None]:
        now = [parameter.data for parameter in self.parameters]
        try:
            self._hold(self._first)
            yield
        finally:
            self._hold(now)

    def _hold(self, values: list[torch.Tensor]) -> None:
        for parameter, value in zip(self.parameters, values, strict=True):
            parameter.data = value
        torch.clear_autocast_cache()  # it keeps each parameter's bfloat16 copy
