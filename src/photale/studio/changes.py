"""The changes that the API accepts. A field that is left out stays as it is."""

from bisect import bisect_left
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import groupby

from pydantic import BaseModel, ConfigDict

from photale.editing import checked, wished, with_caption, with_sentence
from photale.emotion.wishes import read_wishes, stretch
from photale.errors import InputError
from photale.narration.about import tidy_about
from photale.narration.voice import choose_voice
from photale.story import Story
from photale.studio.views import keys, place_of


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Choosing(Body):
    max_photos: int | None = None


class Telling(Body):
    seed: int | None = None
    candidates: int | None = None
    amend: bool = False  # it follows from the last change, so one undo takes back both


class StoryChange(Body):
    title: str | None = None
    dateline: str | None = None
    about: str | None = None
    voice: str | None = None
    mood: str | None = None  # as `--emotions`
    order: list[str] | None = None  # every scene's key

    def applied(self, story: Story) -> Story:
        given = self.model_fields_set
        if "title" in given:
            story = replace(story, title=checked(self.title, "title"))
        if "dateline" in given:
            story = replace(story, dateline=checked(self.dateline, "dateline"))
        if "about" in given:
            story = replace(story, about=self.about if tidy_about(self.about) else None)
        if "voice" in given:
            story = replace(story, voice=choose_voice(self.voice, story.about))
        if self.order is not None:
            story = _reordered(story, self.order)
        if "mood" in given:
            wishes = stretch(read_wishes(self.mood), len(story.scenes))
            story = replace(story, scenes=tuple(map(wished, story.scenes, wishes)))
        return story


class SceneChange(Body):
    sentence: str | None = None
    caption: str | None = None
    emotion: str | None = None
    chapter: str | None = None  # renames the chapter that the scene is in

    def applied(self, story: Story, key: str) -> Story:
        scenes, index, given = list(story.scenes), place_of(story, key), self.model_fields_set
        if "sentence" in given:
            scenes[index] = with_sentence(scenes[index], self.sentence)
        if "caption" in given:
            scenes[index] = with_caption(scenes[index], self.caption)
        if "emotion" in given:
            scenes[index] = wished(scenes[index], *stretch(read_wishes(self.emotion), 1))
        if "chapter" in given:
            runs = (list(run) for _, run in groupby(range(len(scenes)), lambda place: story.scenes[place].chapter))
            for place in next(run for run in runs if index in run):
                scenes[place] = replace(scenes[place], chapter=checked(self.chapter, "chapter"))
        return replace(story, scenes=tuple(scenes))


def without(story: Story, key: str) -> Story:
    index = place_of(story, key)
    return replace(story, scenes=story.scenes[:index] + story.scenes[index + 1 :])


def _reordered(story: Story, order: list[str]) -> Story:
    """A photo that is moved out of its chapter joins the one that it lands in."""
    known = keys(story)
    if sorted(order) != sorted(known):
        raise InputError("the order must name each of the story's scenes once: reload, since they may have changed")
    scenes = [story.scenes[known.index(key)] for key in order]
    runs = SequenceMatcher(None, known, order, autojunk=False).get_matching_blocks()
    unmoved = [index for run in runs for index in range(run.b, run.b + run.size)]
    for index, scene in enumerate(scenes):
        after = bisect_left(unmoved, index)
        around = [scenes[place].chapter for place in unmoved[max(after - 1, 0) : after + 1]]
        scenes[index] = scene if scene.chapter in around else replace(scene, chapter=around[0])
    return replace(story, scenes=tuple(scenes))
