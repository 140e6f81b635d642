"""Opening a story file, and finding its photos wherever they have moved."""

import logging
import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain
from pathlib import Path, PureWindowsPath

from pydantic import TypeAdapter, ValidationError

from photale.errors import InputError
from photale.files import digest
from photale.photos.album import MAX_PHOTOS
from photale.photos.folders import PathLike, photo_files
from photale.records import faults, read_json
from photale.story import FORMAT, Scene, Story

log = logging.getLogger(__name__)

MAX_MEGABYTES = 20

_STORY = TypeAdapter(Story)


def read_story(file: PathLike, photos: PathLike | None = None) -> Story:
    """The story in a JSON file. Photos that have moved are sought around the file, or in the folder `photos`."""
    path = Path(file).expanduser()
    story, search = parse_story(path), _Search(Path(photos or path.parent), pointed=bool(photos))
    return replace(story, scenes=tuple(search.found(scene, story.path(scene)) for scene in story.scenes))


def parse_story(path: Path) -> Story:
    if _is_file(path) and path.stat().st_size > MAX_MEGABYTES * 1e6:
        raise InputError(f"{path} is past the limit of {MAX_MEGABYTES} MB for a story file")
    fields = read_json(path)
    if not isinstance(fields, dict) or not isinstance(fields.get("format"), int | float):
        raise InputError(f"{path} is not a story file: `photale tell -o story.json` writes one")
    if fields["format"] != FORMAT:
        raise InputError(f"{path} has format {fields['format']}: upgrade Photale to open it")
    try:
        story = _STORY.validate_python(fields)
    except ValidationError as error:
        raise InputError(f"{path}: {faults(error.errors())}") from error
    if len(story.scenes) > MAX_PHOTOS:
        raise InputError(f"{path} is past the limit of {MAX_PHOTOS} photos a story")
    return story


def present(story: Story, scene: Scene) -> Path:
    if not _is_file(path := story.path(scene)):
        raise InputError(f"cannot find {path}: if the photos have moved, name their folder with --photos")
    return path


class _Search:
    """Cameras reuse names, so a file in another place counts only if its content is the same.

    Where the user has `pointed` to the folder, the name or the content is enough.
    """

    def __init__(self, folder: Path, pointed: bool) -> None:
        self._folder, self._pointed, self._digest = folder.expanduser().absolute(), pointed, cache(digest)

    def found(self, scene: Scene, was: Path) -> Scene:
        def fits(place: Path) -> bool:
            return _is_file(place) and scene.sha256 in (None, self._digest(place))

        parts = PureWindowsPath(scene.photo).parts  # which splits at either kind of slash
        if not parts or fits(was):
            return scene
        if place := next(filter(fits, self._places(parts, bool(scene.sha256))), None):
            return replace(scene, photo=str(place))
        namesakes = self._by_name.get(parts[-1], []) if self._pointed else []
        if changed := was if _is_file(was) else namesakes[0] if len(namesakes) == 1 else None:
            log.warning("%s may have changed since the story was told; using it as it is now", changed)
            return replace(scene, photo=str(changed))
        return scene

    def _places(self, parts: tuple[str, ...], checked: bool) -> Iterator[Path]:
        for folder in (self._folder, *self._folder.parents) if checked else [self._folder]:
            yield from (folder.joinpath(*parts[start:]) for start in range(len(parts)))
        if checked:
            yield from self._by_name.get(parts[-1], [])
            yield from chain(*self._by_name.values()) if self._pointed else ()

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        files = defaultdict(list)
        for photo in photo_files(self._folder, lambda *_: None):
            files[photo.name].append(photo)
        return files


def _is_file(path: Path) -> bool:
    return os.path.isfile(path) and os.access(path, os.R_OK)  # noqa: PTH113 (never raises)
