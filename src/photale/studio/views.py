"""A story as the API shows it. Scenes go by keys that survive reordering, and no local path is given."""

import hashlib
import os
from collections import Counter
from pathlib import Path

from pydantic import BaseModel

from photale.critics.scores import Scores
from photale.emotion.analyser import Analyser
from photale.emotion.emotions import shares
from photale.export.book import title
from photale.story import Own, Scene, Story
from photale.studio.shelf import NotFoundError


class SceneView(BaseModel):
    key: str
    name: str
    caption: str
    sentence: str
    emotion: str
    distribution: dict[str, float]
    achieved: dict[str, float]  # what the analyser reads in the sentence
    scores: Scores
    alternatives: tuple[str, ...]
    own: tuple[Own, ...]
    chapter: str | None


class StoryView(BaseModel):
    id: str
    title: str
    dateline: str | None
    about: str | None
    voice: str
    left_out: int
    skipped: list[str]
    can_undo: bool
    can_redo: bool
    scenes: list[SceneView]


class Listing(BaseModel):
    id: str
    title: str
    dateline: str | None
    keys: list[str]


def keys(story: Story) -> list[str]:
    seen: Counter[str] = Counter()
    found = []
    for scene in story.scenes:
        seen[scene.photo] += 1
        found.append(hashlib.sha256(os.fsencode(f"{seen[scene.photo]} {scene.photo}")).hexdigest()[:16])
    return found


def place_of(story: Story, key: str) -> int:
    if key not in (known := keys(story)):
        raise NotFoundError("the story has no such scene")
    return known.index(key)


def scene_view(key: str, scene: Scene, analyser: Analyser) -> SceneView:
    achieved = shares(analyser.read([scene.sentence])[0]) if scene.sentence else {}
    return SceneView(key=key, name=_name(scene.photo), achieved=achieved, **vars(scene))


def story_view(name: str, story: Story, steps: dict[str, bool], analyser: Analyser) -> StoryView:
    scenes = [scene_view(key, scene, analyser) for key, scene in zip(keys(story), story.scenes, strict=True)]
    shown = {"title": title(story), "scenes": scenes, "skipped": list(map(_name, story.skipped))}
    return StoryView.model_validate(vars(story) | shown | steps | {"id": name})


def _name(photo: str) -> str:
    return Path(photo).name.encode(errors="replace").decode()
