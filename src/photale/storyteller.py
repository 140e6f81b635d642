"""Photos in, a story out."""

import secrets
from collections.abc import Callable
from numbers import Integral
from pathlib import Path

import numpy as np
from tqdm import tqdm

from photale.emotion.emotions import shares
from photale.emotion.wishes import Emotions, read_wishes, stretch
from photale.errors import InputError
from photale.metadata.sidecars import description
from photale.models import Models
from photale.narration.about import gist, tidy_about
from photale.narration.prompt import Brief, described
from photale.narration.voice import choose_voice
from photale.photos.album import Album, gather
from photale.photos.folders import PathLike, Paths
from photale.story import Scene, Story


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
        on_scene: Callable[[Scene], object] | None = None,
        progress: bool = False,
    ) -> Story:
        """Tell one sentence a photo. `on_scene` gets each scene as soon as it is written."""
        wishes, note = read_wishes(emotions), tidy_about(about)
        voice, seed = choose_voice(voice, note), _choose_seed(seed)
        album = gather(paths, max_photos)
        stretch(wishes, len(album.photos))  # refuses too long an arc before any slow work

        narrator = self.models.narrator
        photos, captions, descriptions = zip(*self._look(album, progress), strict=True)
        gists = list(map(gist, descriptions))
        arc_rng, sentence_rng = np.random.default_rng(seed).spawn(2)
        arc = self.models.generator.arc(
            list(map(described, captions, gists)), note, stretch(wishes, len(photos)), arc_rng
        )

        scenes = []
        for index, sentence in enumerate(narrator.narrate(Brief(captions, arc, note, voice, gists), sentence_rng)):
            emotion = shares(arc[index])
            scenes.append(
                Scene(str(photos[index]), captions[index], "+".join(emotion), sentence, emotion, descriptions[index])
            )
            if on_scene:
                on_scene(scenes[-1])
        return Story(tuple(scenes), seed, voice, about if note else None, tuple(map(str, album.skipped)))

    def _look(self, album: Album, progress: bool) -> list[tuple[Path, str, str | None]]:
        """Each readable photo, its caption, and a person's description of it."""
        seen = []
        for photo in tqdm(album.photos, "Looking", unit="photo", leave=False, disable=not progress):
            try:
                seen.append((photo, self.models.captioner.caption(photo), description(photo)))
            except InputError as error:
                album.skip(photo, error)
        if not seen:
            raise InputError("none of the photos could be read")
        return seen


def _choose_seed(seed: int | None) -> int:
    if seed is None:
        return secrets.randbelow(1_000_000)
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"the seed must be a whole number, 0 or more, not {seed!r}")
    return int(seed)
