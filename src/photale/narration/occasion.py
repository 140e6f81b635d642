"""The occasion that the narrator reads in an album's captions. A general one is better than a wrong one."""

import math
from itertools import zip_longest

import numpy as np

from photale.engine.context import Context
from photale.engine.decoder import Decoder
from photale.narration.lexicon import word_set
from photale.narration.prompt import PromptWriter
from photale.parts import Tensors

MAX_TOKENS = 10
SURE = 0.3
GENERAL = ("a day out", "a get-together", "a trip", "an event")

_NO_CLAIM = word_set(" ".join(GENERAL)) | word_set("the at in on to of by around visit walk outdoors outing")


def likeliest_occasion(decoder: Decoder, factors: Tensors, question: tuple[int, ...], given: str, noted: bool) -> str:
    """Its guess stands if it has a note to go by, is fairly sure, or rests on one of the words `given`."""
    context, prompt = Context(decoder, factors, len(GENERAL)), decoder.embed(question)
    writer = PromptWriter(decoder.tokenizer)
    row, *_ = context.generate(prompt, lambda _, logits: int(logits.argmax()), {writer.end}, MAX_TOKENS)
    guess = decoder.tokenizer.decode(row.tokens).strip()
    if row.ended and (noted or row.log_probability >= math.log(SURE) or word_set(guess) & word_set(given) - _NO_CLAIM):
        return guess
    steps = list(zip_longest(*map(writer.sentence, GENERAL)))
    script = (token for step in steps for token in step if token is not None)  # each row is made to write one
    rows = context.generate(prompt, lambda *_: next(script), {writer.end}, len(steps))
    return GENERAL[int(np.argmax([row.log_probability for row in rows]))]
