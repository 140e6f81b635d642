"""The narrator writes one sentence a photo: it samples candidates, drops the faulty ones and keeps the best."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Protocol

import numpy as np

from photale.critics.panel import Critics
from photale.engine.context import Chooser, Context
from photale.engine.decoder import Decoder
from photale.errors import ModelError
from photale.narration.about import mentions
from photale.narration.clutter import decluttered
from photale.narration.lexicon import Lexicon
from photale.narration.occasion import likeliest_occasion
from photale.narration.prompt import EMOTION_SLOT, NAMES_OCCASIONS, Brief, PromptWriter, slots
from photale.narration.ranker import Candidate, ranked
from photale.narration.rules import Rules
from photale.narration.steering import Steering
from photale.parts import Tensors

CANDIDATES = 4
MAX_TOKENS = 40
TEMPERATURES = (0.45, 0.6, 0.7, 0.8, 1.0, 1.1, 1.2, 1.4)  # one for each attempt at a sentence
NAME_ATTEMPTS = 3
MEMORY = 4  # the narrator sees between this many earlier scenes and twice as many
ECHO = 24  # no phrase comes again within this many sentences

Drafts = dict[str, float]  # sentences, with their fluency


class Narrator(Protocol):
    def occasion(self, brief: Brief) -> str | None:
        """What the album is of, in a few words. It does not look at the arc."""

    def narrate(
        self, brief: Brief, rng: np.random.Generator, candidates: int, kept: Mapping[int, str], unwanted: Sequence[str]
    ) -> Iterator[list[Candidate]]:
        """The candidates, best first, for each photo that has no `kept` sentence. The story goes on from the best."""


class AdapterNarrator:
    def __init__(self, decoder: Decoder, adapter: Tensors, critics: Critics) -> None:
        self._decoder, self._critics = decoder, critics
        self._prompt = PromptWriter(decoder.tokenizer)
        self._lexicon = Lexicon(decoder.pieces)
        self.adapt(adapter)

    def adapt(self, adapter: Tensors) -> None:
        self._factors, self._names_occasions = self._decoder.factors(adapter), NAMES_OCCASIONS in adapter
        # People try one album in many emotions.
        self._occasion = lru_cache(16)(partial(likeliest_occasion, self._decoder, self._factors))

    def occasion(self, brief: Brief) -> str | None:
        if not self._names_occasions:
            return None
        question, given = self._prompt.ask_occasion(decluttered(brief)), " ".join(brief.captions)
        return self._occasion(tuple(question), given, bool(brief.about or any(brief.descriptions)))

    def narrate(
        self,
        brief: Brief,
        rng: np.random.Generator,
        candidates: int = CANDIDATES,
        kept: Mapping[int, str] = {},
        unwanted: Sequence[str] = (),
    ) -> Iterator[list[Candidate]]:
        brief = decluttered(brief if self._names_occasions else replace(brief, occasion=None))
        context = Context(self._decoder, self._factors, candidates)
        common = Steering(Rules(brief, self._lexicon), self._lexicon, self._prompt.spell)
        header = self._prompt.header(brief)
        told: list[str] = []
        for index in range(len(brief.captions)):
            if index in kept:
                told.append(" ".join(kept[index].split()))  # a line's end would end it early
                continue
            later = [kept[place] for place in sorted(kept) if place > index]
            steering, whole = self._for_description(brief, index) or common, " ".join(told + later)
            wanted = [name for name in steering.rules.names if not mentions(whole, name)]
            owed = [name for name in wanted if name in common.rules.names]
            due = _names_due(len(owed), len(brief.captions) - index - len(later))
            # The window moves in strides, so that most prompts only add to the one before.
            start = max(0, index // MEMORY - 1) * MEMORY
            prompt = self._embedded(header, brief, told, start)
            near = [self._prompt.spell(sentence) for sentence in (*told[-ECHO:], *later[:MEMORY], *unwanted)]
            choosers = (
                steering.chooser(near, wanted, 1.0 + 2.0 * min(attempt, NAME_ATTEMPTS) * bool(due), temperature, rng)
                for attempt, temperature in enumerate(TEMPERATURES, 1)
            )
            batches = math.ceil(CANDIDATES / candidates)  # fewer rows get more tries, and so fail no more often
            fault = partial(steering.rules.fault, told=told, taken=[*later, *unwanted])
            # Ending at the full stop saves a step, where no name has one.
            ends = {self._prompt.end} | (set() if "." in "".join(steering.rules.names) else {self._prompt.stop})
            attempts = (self._sound(context, prompt, choose, ends, batches, fault) for choose in choosers)
            if not (drafts := _enough(attempts, owed, due)):
                raise ModelError(f"the narrator found no sound sentence for photo {index + 1}: try another seed")
            scores = self._critics.score(list(drafts), brief, told)
            choice = ranked(list(map(Candidate, drafts, drafts.values(), scores)), brief, told, wanted)
            told.append(choice[0].text)
            yield choice

    def _for_description(self, brief: Brief, index: int) -> Steering | None:
        """The names and relations in a photo's description are true of that photo alone."""
        if not (description := brief.description(index)):
            return None
        rules = Rules(replace(brief, about=". ".join(filter(None, [brief.about, description]))), self._lexicon)
        return Steering(rules, self._lexicon, self._prompt.spell)

    def _sound(
        self,
        context: Context,
        prompt: np.ndarray,
        choose: Chooser,
        ends: set[int],
        batches: int,
        fault: Callable[[str], object],
    ) -> Drafts:
        """The sentences that break no rule, from the first batch that has any."""
        for _ in range(batches):
            rows = [row for row in context.generate(prompt, choose, ends, MAX_TOKENS) if row.ended]
            texts = (self._decoder.tokenizer.decode(row.tokens).strip() for row in rows)
            drafts = {t if t.endswith((".", "!")) else f"{t}.": row.fluency for t, row in zip(texts, rows, strict=True)}
            if sound := {text: fluency for text, fluency in drafts.items() if not fault(text)}:
                return sound
        return {}

    def _embedded(self, header: list[int], brief: Brief, told: Sequence[str], start: int) -> np.ndarray:
        tokens = list(header)
        for index in range(start, len(told)):
            tokens += self._prompt.cue(brief, index) + self._prompt.sentence(told[index])
        tokens += self._prompt.cue(brief, len(told))
        embeddings, emotions = self._decoder.embed(tokens), self._decoder.embed(self._prompt.emotion_tokens)
        # One by one, since a product's last bits vary with its size, and a changed row would be read again.
        embeddings[np.equal(tokens, EMOTION_SLOT)] = [row @ emotions for row in slots(brief.arc[start : len(told) + 1])]
        return embeddings


def _enough(attempts: Iterator[Drafts], owed: Sequence[str], due: int) -> Drafts:
    """Attempt until a sentence has the names that are due, or, after a few attempts, until there is any."""
    drafts: Drafts = {}
    for attempt, batch in enumerate(attempts, 1):
        drafts |= batch
        naming = {text: drafts[text] for text in drafts if sum(mentions(text, name) for name in owed) >= due}
        if naming or (drafts and attempt >= NAME_ATTEMPTS):
            return naming or drafts
    return {}


def _names_due(names: int, scenes_left: int) -> int:
    """How many names this sentence must bring in, if all are to fit with one scene to spare."""
    if scenes_left == 1:
        return names
    return int(names >= scenes_left - 1 and names > 0)
