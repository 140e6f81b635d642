"""Opening a story file, and finding its photos wherever they have moved."""

import logging
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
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
    story, near = parse_story(path), Path(photos or path.parent).expanduser().absolute()

    @cache
    def by_name() -> dict[str, list[Path]]:
        files = defaultdict(list)
        for photo in photo_files(near, lambda *_: None):
            files[photo.name].append(photo)
        return files

    return replace(story, scenes=tuple(_found(story, scene, near, by_name) for scene in story.scenes))


def parse_story(path: Path) -> Story:
    if os.path.isfile(path) and path.stat().st_size > MAX_MEGABYTES * 1e6:  # noqa: PTH113 (never raises)
        raise InputError(f"{path} is past the limit of {MAX_MEGABYTES} MB for a story file")
    fields = read_json(path)
    if not isinstance(fields, dict) or not isinstance(fields.get("format"), int):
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


def _found(story: Story, scene: Scene, near: Path, by_name: Callable[[], dict[str, list[Path]]]) -> Scene:
    """Cameras reuse names, so a file in another place counts only if its content is the same."""
    was, parts = story.path(scene), PureWindowsPath(scene.photo).parts  # which splits at either kind of slash

    def places() -> Iterator[Path]:
        for folder in (near, *near.parents) if scene.sha256 else [near]:
            yield from (folder.joinpath(*parts[start:]) for start in range(len(parts)))
        yield from by_name().get(parts[-1], []) if scene.sha256 and parts else []

    def fits(place: Path) -> bool:
        return os.path.isfile(place) and os.access(place, os.R_OK) and scene.sha256 in (None, digest(place))  # noqa: PTH113

    if fits(was):
        return scene
    if place := next(filter(fits, places()), None):
        return replace(scene, photo=str(place))
    if os.path.isfile(was):  # noqa: PTH113
        log.warning("%s has changed since the story was told; using it as it is now", was)
    return scene
