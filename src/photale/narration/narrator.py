"""The narrator writes one sentence a photo: it samples candidates, drops the faulty ones and keeps the best."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from photale.emotion.emotions import second_emotion
from photale.engine.decoder import Chooser, Context, Decoder
from photale.errors import ModelError
from photale.narration.about import mentions
from photale.narration.clutter import declutter
from photale.narration.lexicon import Lexicon
from photale.narration.prompt import EMOTION_SLOT, Brief, PromptWriter
from photale.narration.ranker import Candidate, Ranker
from photale.narration.rules import Rules
from photale.narration.steering import Steering
from photale.parts import Tensors

CANDIDATES = 4
MAX_TOKENS = 40
TEMPERATURES = (0.7, 0.7, 0.8, 0.9, 1.0, 1.1, 1.2, 1.4)  # one for each attempt at a sentence
NAME_ATTEMPTS = 3
MEMORY = 4  # the narrator sees between this many earlier scenes and twice as many


class Narrator(Protocol):
    def narrate(self, brief: Brief, rng: np.random.Generator) -> Iterator[str]:
        """One sentence for each caption, each as soon as it is written."""


class AdapterNarrator:
    def __init__(self, decoder: Decoder, adapter: Tensors, ranker: Ranker) -> None:
        self._decoder, self._factors, self._ranker = decoder, decoder.factors(adapter), ranker
        self._prompt = PromptWriter(decoder.tokenizer)
        self._lexicon = Lexicon(decoder.pieces)

    def narrate(self, brief: Brief, rng: np.random.Generator) -> Iterator[str]:
        brief = replace(brief, captions=[declutter(caption) for caption in brief.captions])
        context = Context(self._decoder, self._factors, CANDIDATES)
        common = Rules(brief, self._lexicon)
        header = self._prompt.header(brief)
        told: list[str] = []
        named: set[str] = set()
        for index in range(len(brief.captions)):
            rules = common
            if description := brief.description(index):  # its names and relations are true of this photo alone
                rules = Rules(replace(brief, about=". ".join(filter(None, [brief.about, description]))), self._lexicon)
            wanted = [name for name in rules.names if name not in named]
            owed = [name for name in common.names if name not in named]
            # The window moves in strides, so that most prompts only add to the one before.
            start = max(0, index // MEMORY - 1) * MEMORY
            prompt = self._embedded(header, brief, told, start)
            recent = [self._prompt.spell(sentence) for sentence in told[start:]]
            steering = Steering(rules, self._lexicon, self._prompt.spell)
            due = _names_due(len(owed), len(brief.captions) - index)
            choosers = (
                steering.chooser(recent, wanted, 1.0 + 2.0 * min(attempt, NAME_ATTEMPTS) * bool(due), temperature, rng)
                for attempt, temperature in enumerate(TEMPERATURES, 1)
            )
            attempts = (self._sound(context, prompt, choose, rules, told) for choose in choosers)
            if not (candidates := _enough(attempts, owed, due)):
                raise ModelError(f"the narrator found no sound sentence for photo {index + 1}: try another seed")
            told.append(self._ranker.best(candidates, brief, told, wanted))
            named |= {name for name in wanted if mentions(told[-1], name)}
            yield told[-1]

    def _sound(
        self, context: Context, prompt: np.ndarray, choose: Chooser, rules: Rules, told: Sequence[str]
    ) -> list[Candidate]:
        """One batch of candidates, without those that break a rule."""
        rows = [row for row in context.generate(prompt, choose, {self._prompt.end}, MAX_TOKENS) if row.ended]
        candidates = [Candidate(self._decoder.tokenizer.decode(row.tokens).strip(), row.fluency) for row in rows]
        return [candidate for candidate in candidates if not rules.fault(candidate.text, told)]

    def _embedded(self, header: list[int], brief: Brief, told: Sequence[str], start: int) -> np.ndarray:
        tokens = list(header)
        for index in range(start, len(told)):
            tokens += self._prompt.cue(brief, index) + self._prompt.sentence(told[index])
        tokens += self._prompt.cue(brief, len(told))
        arc, embed = iter(brief.arc[start:]), self._decoder.embed
        return np.vstack([self._feeling(next(arc)) if token == EMOTION_SLOT else embed([token]) for token in tokens])

    def _feeling(self, distribution: np.ndarray) -> np.ndarray:
        """What fills an emotion slot. Given the mean of two emotions the narrator picks one, so name both."""
        emotions = self._decoder.embed(self._prompt.emotion_tokens)
        if (second := second_emotion(distribution)) is None:
            return distribution @ emotions
        rest = np.where(np.arange(len(distribution)) == second, 0, distribution)
        both, also = (self._decoder.embed(self._prompt.spell(word)) for word in ("both", "and"))
        return np.vstack([both, rest / rest.sum() @ emotions, also, emotions[second]])


def _enough(attempts: Iterator[list[Candidate]], owed: Sequence[str], due: int) -> list[Candidate]:
    """Attempt until a candidate has the names that are due, or, after a few attempts, until there is any."""
    candidates: list[Candidate] = []
    for attempt, batch in enumerate(attempts, 1):
        candidates += batch
        naming = [c for c in candidates if sum(mentions(c.text, name) for name in owed) >= due]
        if naming or (candidates and attempt >= NAME_ATTEMPTS):
            return naming or candidates
    return []


def _names_due(names: int, scenes_left: int) -> int:
    """How many names this sentence must bring in, if all are to fit with one scene to spare."""
    if scenes_left == 1:
        return names
    return int(names >= scenes_left - 1 and names > 0)
