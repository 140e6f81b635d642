"""The captioner's prompt, the same in training and in use. Stored captioners depend on this wording.

The base model reads the photo and the request. The adapter takes over at the prompt's last token, so training
never changes how a photo is seen, and can reuse what the base model made of it.
"""

from collections.abc import Sequence

from tokenizers import Tokenizer

MAX_TOKENS = 32
REQUEST = "Write a short caption."

_BEFORE = "<|im_start|>User:<fake_token_around_image><global-img>"
_AFTER = "<fake_token_around_image>{}<end_of_utterance>\nAssistant:"


def around_photo(tokenizer: Tokenizer, request: str = REQUEST) -> tuple[list[int], list[int]]:
    """The tokens before the photo's embeddings, and those after them."""
    return spell(tokenizer, _BEFORE), spell(tokenizer, _AFTER.format(request))


def spell(tokenizer: Tokenizer, text: str) -> list[int]:
    return tokenizer.encode(text, add_special_tokens=False).ids


def end_tokens(pieces: Sequence[str]) -> set[int]:
    """A caption ends at a full stop, a line's end or a special token."""
    return {token for token, piece in enumerate(pieces) if piece in ("", ".", "\n")}
