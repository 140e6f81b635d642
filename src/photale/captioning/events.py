"""The event that a photo shows. A caption seldom says, but asked outright, the base model knows when it knows."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from tokenizers import Tokenizer

from photale.captioning.prompt import spell
from photale.engine.sampling import softmax

QUESTION = "What event is this?\nGive a very brief answer."
WORTH_KEEPING = 0.1
SHARE, LEAST = 0.3, 0.6  # of an album's photos, and in photos, that must show it

# The occasion, and the words that its answers begin with.
_ANSWERS = {
    "a wedding": "wedding",
    "a graduation": "graduation commencement",
    "a birthday party": "birthday",
    "a funeral": "funeral",
    "a memorial service": "memorial",
    "a protest": "protest",
    "a parade": "parade",
    "a concert": "concert",
    "a halloween party": "halloween",
    "a christmas celebration": "christmas",
    "a road race": "marathon running",
    "a conference": "conference",
    "a meeting": "meeting",
    "a picnic": "picnic",
    "a festival": "festival",
    "a fireworks show": "fireworks",
    "a baseball game": "baseball",
    "a basketball game": "basketball",
    "a football game": "football",
    "a soccer game": "soccer",
}


class Events:
    def __init__(self, tokenizer: Tokenizer) -> None:
        def openings(words: str) -> list[int]:
            tokens = {spell(tokenizer, f" {form}")[0] for word in words.split() for form in (word, word.title())}
            return [token for token in tokens if len(tokenizer.decode([token])) > 3]  # " M" may begin anything

        self._tokens = {occasion: openings(words) for occasion, words in _ANSWERS.items()}

    def read(self, logits: np.ndarray) -> dict[str, float]:
        """The likely occasions, from the logits of the answer's first token."""
        answer = softmax(logits)
        chances = {occasion: round(float(answer[tokens].sum()), 2) for occasion, tokens in self._tokens.items()}
        return {occasion: chance for occasion, chance in chances.items() if chance >= WORTH_KEEPING}


def shown_occasion(photos: Sequence[Mapping[str, float]]) -> str | None:
    """The occasion that enough of an album's photos show, if there is one."""
    votes: Counter[str] = Counter()
    for events in photos:
        votes.update(events)
    return next((name for name, vote in votes.most_common(1) if vote >= max(SHARE * len(photos), LEAST)), None)
