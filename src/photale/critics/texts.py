"""What each discriminator reads, the same in training and in use. Stored critics depend on this wording.

The sentence comes first, so that a long context is what gets cut.
"""

from collections.abc import Sequence

from photale.narration.prompt import Brief

RELEVANCE, STORY_LIKENESS = 0, 1  # the outputs of their shared head
CONTEXT = 2  # sentences


def with_photo(sentence: str, brief: Brief, index: int) -> str:
    return f"{sentence} [SEP] photo: {brief.scene(index)}"


def with_story(sentence: str, brief: Brief, told: Sequence[str]) -> str:
    before = " ".join(told[-CONTEXT:][::-1]) if told else brief.occasion or ""
    return f"{sentence} [SEP] {brief.place(len(told))}: {before}"
