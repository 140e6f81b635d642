"""The captioner in PyTorch. A photo's captions lie in one row, where each sees the photo and itself."""

from dataclasses import dataclass

import torch
from tokenizers import Tokenizer
from torch.nn.utils.rnn import pad_sequence
from transformers import DynamicCache

from photale.captioning.prompt import MAX_TOKENS, around_photo, end_tokens, spell
from photale.training.loop import DEVICE
from photale.training.lora import switched_off

Tokens = list[int]
PADDING = -1


@dataclass(frozen=True)
class Forecast:
    """What the model expects at each token of some captions, all in one run."""

    log_probabilities: torch.Tensor  # [tokens, vocabulary]
    tokens: torch.Tensor
    lengths: list[int]  # of each caption

    def losses(self) -> torch.Tensor:
        return -self.log_probabilities.gather(1, self.tokens[:, None])[:, 0]


class CaptionModel:
    def __init__(self, model: torch.nn.Module, tokenizer: Tokenizer) -> None:
        self._decoder: torch.nn.Module = model.get_submodule("model.text_model")
        self._embed, self._head = self._decoder.get_submodule("embed_tokens"), model.get_submodule("lm_head")
        self._tokenizer = tokenizer
        self._before, (*self._after, self._cue) = around_photo(tokenizer)
        self._ends = end_tokens(tokenizer.decode_batch([[token] for token in range(tokenizer.get_vocab_size())]))

    def spell(self, caption: str) -> Tokens:
        return spell(self._tokenizer, f" {caption}")

    def text(self, tokens: Tokens) -> tuple[str, bool]:
        """A written caption, and whether it came to its end."""
        whole = tokens[-1] in self._ends
        return self._tokenizer.decode(tokens[: len(tokens) - whole]).strip(), whole

    def read(self, views: torch.Tensor) -> torch.Tensor:
        """The base model's memory of each photo: [photos, layers, keys and values, heads, positions, size]."""
        before, after = (
            self._embed(torch.tensor([tokens] * len(views), device=DEVICE)) for tokens in (self._before, self._after)
        )
        cache = DynamicCache()
        with switched_off(self._decoder):
            self._decoder(None, None, None, cache, inputs_embeds=torch.cat([before, views, after], 1))
        return torch.stack([torch.stack([layer.keys, layer.values], 1) for layer in cache.layers], 1)

    def forecast(self, memories: torch.Tensor, captions: list[list[Tokens]]) -> Forecast:
        """`captions` holds several for each photo."""

        def rows(columns: list[list[Tokens]], padding: int) -> torch.Tensor:
            return pad_sequence([torch.tensor(sum(row, [])) for row in columns], True, padding).to(DEVICE)  # noqa: RUF017

        tokens = rows([[[self._cue, *caption[:-1]] for caption in own] for own in captions], 0)
        owners = rows([[[index] * len(caption) for index, caption in enumerate(own)] for own in captions], PADDING)
        steps = rows([[list(range(len(caption))) for caption in own] for own in captions], 0)
        states = self._run(_cache(memories), tokens, owners, steps)[owners != PADDING]
        lengths = [len(caption) for own in captions for caption in own]
        return Forecast(self._head(states).float().log_softmax(-1), rows(captions, 0)[owners != PADDING], lengths)

    @torch.no_grad()
    def write(self, memories: torch.Tensor, count: int, temperature: float, opening: str = "") -> list[list[Tokens]]:
        """`count` captions for each photo, each with its end token. Temperature 0 takes the likeliest tokens."""
        cache, forced = _cache(memories), self.spell(opening) if opening else []
        captions: list[list[Tokens]] = [[[] for _ in range(count)] for _ in memories]
        owners = torch.zeros(len(memories), 0, dtype=torch.long, device=DEVICE)
        going = [list(range(count)) for _ in memories]  # each photo's unfinished captions
        for step in range(MAX_TOKENS):
            new = pad_sequence([torch.tensor(row, dtype=torch.long) for row in going], True, PADDING).to(DEVICE)
            latest = [
                [own[i][-1] if step else self._cue for i in row] for own, row in zip(captions, going, strict=True)
            ]
            tokens = pad_sequence([torch.tensor(row, dtype=torch.long) for row in latest], True).to(DEVICE)
            owners = torch.cat([owners, new], 1)
            logits = self._head(self._run(cache, tokens, owners, torch.full_like(new, step))[new != PADDING]).float()
            chosen = (logits / temperature).softmax(-1).multinomial(1)[:, 0] if temperature else logits.argmax(-1)
            unfinished = [own[i] for own, row in zip(captions, going, strict=True) for i in row]
            for caption, token in zip(unfinished, chosen.tolist(), strict=True):
                caption.append(forced[step] if step < len(forced) else token)
            going = [[i for i, caption in enumerate(own) if caption[-1] not in self._ends] for own in captions]
            if not any(going):
                break
        return captions

    def _run(
        self, cache: DynamicCache, tokens: torch.Tensor, owners: torch.Tensor, steps: torch.Tensor
    ) -> torch.Tensor:
        """`owners` says which caption each token is of, for those in the cache too; `steps` is its place there."""
        new, written = tokens.shape[1], owners.shape[1]
        prompt = cache.get_seq_length() + new - written
        own = (owners[:, -new:, None] == owners[:, None]).tril(written - new)
        mask = torch.cat([own.new_ones(len(own), new, prompt), own], 2)[:, None]
        return self._decoder(tokens, mask, prompt + steps, cache).last_hidden_state


def _cache(memories: torch.Tensor) -> DynamicCache:
    cache = DynamicCache()
    for index, layer in enumerate(memories.unbind(1)):
        cache.update(*layer.unbind(1), index)
    return cache
