"""Photos in, a story out."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path

import numpy as np
from tqdm import tqdm

from photale.captioning.events import shown_occasion
from photale.editing import sketch, wish_of, wished
from photale.emotion.emotions import shares
from photale.emotion.generator import album_note
from photale.emotion.wishes import Emotions, read_wishes, stretch
from photale.errors import InputError
from photale.metadata.sidecars import description
from photale.models import Models
from photale.narration.about import gist, tidy_about
from photale.narration.narrator import CANDIDATES
from photale.narration.occasion import GENERAL
from photale.narration.prompt import Brief
from photale.narration.ranker import Candidate
from photale.narration.voice import choose_voice
from photale.photos.album import gather
from photale.photos.folders import OnError, PathLike, Paths
from photale.story import Scene, Story

MAX_CANDIDATES = 32

OnScene = Callable[[Scene], object]


class Storyteller:
    """Keeps the models loaded from one story to the next. `model` is a folder that `photale train` wrote."""

    def __init__(self, model: PathLike | None = None) -> None:
        self.models = Models(model)

    def tell(
        self,
        paths: Paths,
        emotions: Emotions = None,
        about: str | None = None,
        voice: str | None = None,
        seed: int | None = None,
        *,
        max_photos: int | None = None,
        candidates: int | None = None,
        on_scene: OnScene | None = None,
        progress: bool = False,
    ) -> Story:
        """Tell one sentence a photo. `on_scene` gets each scene as soon as it is written."""
        wishes, voice = read_wishes(emotions), choose_voice(voice, note := tidy_about(about))
        seed, candidates = _choose_seed(seed), _choose_candidates(candidates)
        album = gather(paths, max_photos, progress)
        stretch(wishes, len(album.photos))  # refuses too long an arc before any slow work
        story = self._looked(sketch(album), album.skip, progress)
        story = replace(
            story,
            scenes=tuple(map(wished, story.scenes, stretch(wishes, len(story.scenes)))),
            voice=voice,
            about=about if note else None,
            skipped=tuple(map(str, album.skipped)),
        )
        return self.retell(story, seed, candidates=candidates, on_scene=on_scene)

    def retell(
        self, story: Story, seed: int | None = None, *, candidates: int | None = None, on_scene: OnScene | None = None
    ) -> Story:
        """Tell a story anew, around what is a person's own in it. `on_scene` gets every scene in turn."""
        seed = _choose_seed(seed)
        scenes = [scene if {"emotion", "sentence"} & {*scene.own} else wished(scene, None) for scene in story.scenes]
        places = {index for index, scene in enumerate(scenes) if "sentence" not in scene.own}
        return self._told(replace(story, scenes=tuple(scenes), seed=seed), places, seed, candidates, (), on_scene)

    def rewrite(self, story: Story, index: int, seed: int | None = None, *, candidates: int | None = None) -> Story:
        """Another sentence for one scene. Where the sentence is a person's own, only its alternatives change."""
        if not isinstance(index, Integral) or not 0 <= index < len(story.scenes):
            raise InputError(f"there is no scene {index!r}: they run from 0 to {len(story.scenes) - 1}")
        untold = {place for place, scene in enumerate(story.scenes[:index]) if not scene.sentence}
        return self._told(story, {index, *untold}, _choose_seed(seed), candidates, [story.scenes[index].sentence])

    def _told(
        self,
        story: Story,
        places: set[int],
        seed: int,
        candidates: int | None,
        unwanted: Sequence[str],
        on_scene: OnScene | None = None,
    ) -> Story:
        if not story.scenes:
            raise InputError("the story has no photos")
        candidates, story = _choose_candidates(candidates), self._looked(story, _refuse, False)
        rngs = np.random.default_rng(seed).spawn(2)
        brief, scenes = self._plan(story, rngs[0]), list(story.scenes)
        kept = {index: scene.sentence for index, scene in enumerate(scenes) if index not in places}
        choices = self.models.narrator.narrate(brief, rngs[1], candidates, kept, unwanted)
        for index, scene in enumerate(scenes):
            if index in places:
                scenes[index] = _written(scene, next(choices), brief.arc[index])
            if on_scene:
                on_scene(scenes[index])
        return replace(story, scenes=tuple(scenes), occasion=brief.occasion)

    def _plan(self, story: Story, rng: np.random.Generator) -> Brief:
        """Work out the occasion, and then an arc that fits it."""
        # Names and relations are believed only from a person, so their caption is a description too.
        descriptions = [gist(s.caption if "caption" in s.own else s.description) for s in story.scenes]
        note = tidy_about(story.about)
        captions = [gist(scene.caption) or "A photo." for scene in story.scenes]
        brief = Brief(captions, np.empty(0), note, choose_voice(story.voice, note), descriptions)
        shown = None if note else shown_occasion([scene.events for scene in story.scenes])
        occasion, wishes = shown or self.models.narrator.occasion(brief), list(map(wish_of, story.scenes))
        scenes = [brief.scene(index) for index in range(len(wishes))]
        known = None if occasion in GENERAL else occasion  # or "a day out" would cheer up a graveyard
        arc = self.models.generator.arc(scenes, album_note(note, known), wishes, rng)
        return replace(brief, arc=arc, occasion=occasion)

    def _looked(self, story: Story, skip: OnError, progress: bool) -> Story:
        """With a caption and a person's description for each scene that had no caption, less the unreadable ones."""
        captioner, scenes = self.models.captioner, []
        captions = captioner.captions(story.path(scene) for scene in story.scenes if not scene.caption)
        for scene in tqdm(story.scenes, "Looking", unit="photo", leave=False, disable=not progress):
            try:
                if not scene.caption:
                    photo, sight = next(captions)
                    if isinstance(sight, InputError):
                        raise sight
                    scene = replace(scene, caption=sight.caption, events=sight.events)
                    scene = replace(scene, description=description(photo), sha256=captioner.content(photo))
                scenes.append(scene)
            except InputError as error:
                skip(Path(scene.photo), error)
        if not scenes:
            raise InputError("none of the photos could be read")
        return replace(story, scenes=tuple(scenes))


def _written(scene: Scene, choice: list[Candidate], emotion: np.ndarray) -> Scene:
    if "sentence" in scene.own:
        return replace(scene, alternatives=tuple(candidate.text for candidate in choice))
    best, *others = choice
    return replace(
        scene,
        emotion=scene.emotion or next(iter(shares(emotion))),
        distribution=shares(emotion),
        sentence=best.text,
        scores={critic: round(score, 3) for critic, score in best.scores.items()},
        alternatives=tuple(other.text for other in others),
    )


def _refuse(_: Path, error: InputError) -> None:
    raise error


def _choose_candidates(count: int | None) -> int:
    if count is None:
        return CANDIDATES
    if not isinstance(count, Integral) or not 1 <= count <= MAX_CANDIDATES:
        raise InputError(f"the candidates must be a whole number from 1 to {MAX_CANDIDATES}, not {count!r}")
    return int(count)


def _choose_seed(seed: int | None) -> int:
    if seed is None:
        return secrets.randbelow(1_000_000)
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"the seed must be a whole number, 0 or more, not {seed!r}")
    return int(seed)
