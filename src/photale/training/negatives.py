"""What the discriminators learn from: real sentences in their places, and hard negatives made from them."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from photale.critics.texts import RELEVANCE, STORY_LIKENESS, with_photo, with_story
from photale.narration.prompt import topic
from photale.training.corpus import CorpusStory


class Case(NamedTuple):
    text: str
    output: int
    truth: float  # the probability that the discriminator should give
    kind: str


def contrasts(stories: Sequence[CorpusStory], per_story: int, rng: random.Random) -> Iterator[Case]:
    """For a few sentences of each story and each discriminator: the real one, and one that does not belong."""
    for story in stories:
        brief, told = story.brief(), story.sentences
        for index in rng.sample(range(len(told)), min(per_story, len(told))):
            other = rng.choice(stories)
            foreign = [] if other.album == story.album else [("foreign", rng.choice(other.sentences))]
            subjects = set(topic([story.captions[index]]))
            # Where two photos are alike, a sentence for one is no negative for the other.
            unlike = [s for s, c in zip(told, story.captions, strict=True) if not subjects & set(topic([c]))]
            unpaired = [("unpaired", text) for text in unlike if text != told[index]]
            shuffled = [("shuffled", text) for text in told if text != told[index]]
            if unpaired + foreign:
                kind, text = rng.choice(unpaired + foreign)
                yield Case(with_photo(told[index], brief, index), RELEVANCE, 1, "real")
                yield Case(with_photo(text, brief, index), RELEVANCE, 0, kind)
            if shuffled + foreign:
                kind, text = rng.choice(shuffled + 3 * foreign)
                yield Case(with_story(told[index], brief, told[:index]), STORY_LIKENESS, 1, "real")
                yield Case(with_story(text, brief, told[:index]), STORY_LIKENESS, 0, kind)


def rated_cases(story: CorpusStory) -> Iterator[Case]:
    """The narrator's own sentences count as real as far as their ratings say."""
    brief = story.brief()
    for index, sentences in enumerate(story.rated):
        for sentence in sentences:
            yield Case(with_photo(sentence.text, brief, index), RELEVANCE, sentence.true, "own")
            text = with_story(sentence.text, brief, story.sentences[:index])
            yield Case(text, STORY_LIKENESS, (sentence.rating - 1) / 4, "own")


def generated_cases(story: CorpusStory, generated: Sequence[str]) -> Iterator[Case]:
    """Unrated, they are negatives against the story that was written for the same brief, as in the paper."""
    brief = story.brief()
    for told, truth, kind in (story.sentences, 1, "real"), (generated, 0, "generated"):
        for index, text in enumerate(told):
            yield Case(with_photo(text, brief, index), RELEVANCE, truth, kind)
            yield Case(with_story(text, brief, told[:index]), STORY_LIKENESS, truth, kind)
