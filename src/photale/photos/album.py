"""From the paths that a user names to photos in the order of telling."""

import logging
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from pathlib import Path

from natsort import natsorted

from photale.errors import InputError
from photale.photos.capture import capture_time
from photale.photos.folders import NATURAL_ORDER, Paths, given_paths, is_folder, photo_files
from photale.photos.reading import check_photo, opened

log = logging.getLogger(__name__)

MAX_PHOTOS = 1000


@dataclass
class Album:
    photos: list[Path] = field(default_factory=list)
    named: set[Path] = field(default_factory=set)  # named one by one, so each must be used
    skipped: list[Path] = field(default_factory=list)

    def skip(self, photo: Path, error: InputError) -> None:
        """Leave out an unreadable photo of a folder. One that was named stops the story instead."""
        if photo in self.named:
            raise error
        log.warning("%s; left out", error)
        self.skipped.append(photo)


def gather(paths: Paths, max_photos: int | None = None) -> Album:
    if max_photos is not None and max_photos < 1:
        raise InputError(f"a story needs at least one photo, not {max_photos}")
    album = Album()
    for path in given_paths(paths):
        if is_folder(path):
            files = list(islice(photo_files(path, album.skip), None if max_photos else MAX_PHOTOS + 1))
            if not max_photos:
                _check_count(len(files))  # before any of them is opened
            if not (ordered := _in_capture_order(files, album)):
                raise InputError(f"there are no readable photos in {path}")
            album.photos += ordered
        else:
            check_photo(path)
            album.photos.append(path)
            album.named.add(path)
    if max_photos is not None and len(album.photos) > max_photos:
        _thin(album, max_photos)
    _check_count(len(album.photos))
    return album


def _check_count(photos: int) -> None:
    if photos > MAX_PHOTOS:
        raise InputError(f"the photos are past the limit of {MAX_PHOTOS} a story: use --max-photos to take fewer")


def _in_capture_order(files: list[Path], album: Album) -> list[Path]:
    """Dated photos by time, then the others by name."""
    times: dict[Path, datetime] = {}
    undated = []
    for path in natsorted(files, alg=NATURAL_ORDER):
        try:
            with opened(path) as photo:
                time = capture_time(photo)
        except InputError as error:
            album.skip(path, error)
            continue
        if time:
            times[path] = time
        else:
            undated.append(path)
    if not all(time.tzinfo for time in times.values()):  # then only the clocks' faces can be compared
        times = {path: time.replace(tzinfo=None) for path, time in times.items()}
    return sorted(times, key=times.__getitem__) + undated


def _thin(album: Album, count: int) -> None:
    """Keep every named photo, and folder photos spread evenly from the first to the last."""
    spare = [index for index, photo in enumerate(album.photos) if photo not in album.named]
    wanted = count - (len(album.photos) - len(spare))
    if wanted < 0:
        raise InputError(f"photos named one by one are all used, and there are more than the maximum of {count}")
    kept = {spare[round(k * (len(spare) - 1) / max(wanted - 1, 1))] for k in range(wanted)}
    log.info("Using %d of %d photos; %d left out", count, len(album.photos), len(album.photos) - count)
    album.photos = [photo for index, photo in enumerate(album.photos) if photo in album.named or index in kept]
