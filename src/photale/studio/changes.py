"""The changes that the API accepts. A field that is left out stays as it is."""

from dataclasses import replace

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
            old, new = scenes[index].chapter, checked(self.chapter, "chapter")
            scenes = [replace(scene, chapter=new) if scene.chapter == old else scene for scene in scenes]
        return replace(story, scenes=tuple(scenes))


def without(story: Story, key: str) -> Story:
    index = place_of(story, key)
    return replace(story, scenes=story.scenes[:index] + story.scenes[index + 1 :])


def _reordered(story: Story, order: list[str]) -> Story:
    """The chapters stay where they are, so a photo that is moved joins the one that it lands in."""
    scenes = dict(zip(keys(story), story.scenes, strict=True))
    if sorted(order) != sorted(scenes):
        raise InputError("the order must name each of the story's scenes once: reload, since they may have changed")
    moved = (replace(scenes[key], chapter=was.chapter) for key, was in zip(order, story.scenes, strict=True))
    return replace(story, scenes=tuple(moved))
