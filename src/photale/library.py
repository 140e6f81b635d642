"""Captioning a whole library, a few photos at a time."""

import logging
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from photale.captioning.cache import CachedCaptioner
from photale.captioning.formats import Caption
from photale.errors import InputError
from photale.models import Models
from photale.photos.folders import OnError, PathLike, Paths, given_paths, is_folder, photo_files
from photale.photos.reading import check_photo

log = logging.getLogger(__name__)


def caption(
    paths: Paths, model: PathLike | None = None, *, on_error: OnError | None = None, progress: bool = False
) -> Iterator[Caption]:
    """Each photo's caption, as soon as it is made. `model` is a folder that `photale train` wrote.

    What cannot be read is logged, passed to `on_error` and left out. If that leaves nothing, raises InputError.
    """
    given = given_paths(paths)
    if len(given) == 1 and not is_folder(given[0]):
        check_photo(given[0])
    return _captions(given, Models(model).captioner, on_error, progress)


def _captions(
    given: list[Path], captioner: CachedCaptioner, on_error: OnError | None, progress: bool
) -> Iterator[Caption]:
    def leave_out(path: Path, error: InputError) -> None:
        log.warning("%s; left out", error)
        if on_error:
            on_error(path, error)

    total = sum(1 for _ in _photos(given, lambda *_: None)) if progress else None
    captioned = captioner.captions(_photos(given, leave_out))
    found = False
    for photo, sight in tqdm(captioned, "Looking", total, unit="photo", leave=False, disable=not progress):
        if isinstance(sight, InputError):
            leave_out(photo, sight)
        else:
            found = True
            yield Caption(str(photo), sight.caption)
    if not found:
        raise InputError(f"there are no readable photos in {given[0] if len(given) == 1 else 'the paths given'}")


def _photos(given: list[Path], on_error: OnError) -> Iterator[Path]:
    for path in given:
        yield from photo_files(path, on_error) if is_folder(path) else [path]
