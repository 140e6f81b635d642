"""Steering each token of a sentence toward the rules, so that few candidates are lost to them."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from photale.engine.sampling import sample
from photale.narration.feelings import FEELINGS
from photale.narration.lexicon import Lexicon
from photale.narration.rules import Rules

MIN_P = 0.12
OPENING_TEMPERATURE = 0.8
TAKEN = 2.5  # off the logit of a first word that another candidate has
PHRASE = 4  # a run of this many tokens is not used twice


class Steering:
    """The token chooser for one set of rules."""

    def __init__(self, rules: Rules, lexicon: Lexicon, spell: Callable[[str], list[int]]) -> None:
        self.rules, self._lexicon = rules, lexicon
        self._names = {name: spell(name.title() if name.islower() else name) for name in rules.names}
        self._name_tokens = {token for tokens in self._names.values() for token in tokens}
        self._first = lexicon.capitalised.copy()
        self._later = lexicon.prose & ~lexicon.capitalised & ~lexicon.inner_capital
        self._later[[token for word in rules.capitalised_words for token in spell(word)]] = True
        for allowed in self._first, self._later:
            allowed[lexicon.tokens_for(rules.banned_words)] = False
            allowed[[tokens[0] for tokens in self._names.values()]] = True
        feelings: dict[str, list[int]] = defaultdict(list)
        for word, emotion in FEELINGS.items():
            feelings[emotion] += [token for token in lexicon.tokens_for([word]) if token not in self._name_tokens]
        self._synonyms = {token: tokens for tokens in feelings.values() for token in tokens}

    def chooser(
        self,
        told: Sequence[list[int]],
        wanted: Sequence[str],
        urge: float,
        temperature: float,
        rng: np.random.Generator,
    ) -> Callable[[list[int], np.ndarray], int]:
        """`told` are the sentences before this one. `urge` is added to the logit that begins a `wanted` name."""
        followers = defaultdict(list)
        for sentence in told:
            for end in range(PHRASE - 1, len(sentence)):
                if sentence[end] not in self._name_tokens:
                    followers[tuple(sentence[end - PHRASE + 1 : end])].append(sentence[end])

        openings: list[int] = []

        def choose(tokens: list[int], logits: np.ndarray) -> int:
            if spelling := self._spelling(tokens):
                return max(spelling, key=lambda token: logits[token])
            logits[:] = np.where(self._later if tokens else self._first, logits, -np.inf)
            logits[followers.get(tuple(tokens[1 - PHRASE :]), [])] = -np.inf
            for token in self._synonyms.keys() & tokens:
                logits[self._synonyms[token]] = -np.inf
            for name in wanted:
                if self._names[name][0] not in tokens:
                    logits[self._names[name][0]] += urge
            if tokens:
                return sample(logits, temperature, MIN_P, rng)
            # Nonsense comes from bold choices within a sentence, so the candidates get their variety from its start.
            logits[openings] -= TAKEN
            openings.append(sample(logits, max(temperature, OPENING_TEMPERATURE), MIN_P, rng))
            return openings[-1]

        return choose

    def _spelling(self, tokens: list[int]) -> list[int]:
        """The tokens that go on with a name that the sentence has begun, so that it ends up as typed."""
        names = self._names.values()
        if not tokens or any(tokens[-len(name) :] == name for name in names):
            return []
        last = self._lexicon.pieces[tokens[-1]].strip()
        if last == "I" or (len(tokens) == 1 and self._lexicon.is_common(last)):
            return []  # "I" may begin "Ingrid" and "We" may begin "Wei", but mostly they are words
        begun = [(done, name[done]) for name in names for done in range(1, len(name)) if tokens[-done:] == name[:done]]
        return [token for done, token in begun if done == max(begun)[0]]
