"""From the paths that a user names to photos in the order of telling."""

import logging
from dataclasses import dataclass, field, replace
from itertools import islice
from numbers import Integral
from pathlib import Path

import numpy as np
from natsort import natsorted
from tqdm import tqdm

from photale.errors import InputError
from photale.photos.chapters import chapters, dateline, heading
from photale.photos.choosing import covering, distinct
from photale.photos.folders import NATURAL_ORDER, Paths, given_paths, is_folder, photo_files
from photale.photos.shot import Look, Shot, look_of, shot_of

log = logging.getLogger(__name__)

DEFAULT_PHOTOS = 12
MAX_PHOTOS = 1000
MAX_FILES = 100_000
MAX_COMPARED = 3000  # a larger folder is first thinned evenly


@dataclass
class Album:
    photos: list[Path] = field(default_factory=list)
    named: set[Path] = field(default_factory=set)  # named one by one, so each must be used
    skipped: list[Path] = field(default_factory=list)
    left_out: int = 0
    chapters: dict[Path, str] = field(default_factory=dict)
    dateline: str | None = None

    def skip(self, photo: Path, error: InputError) -> None:
        """Leave out an unreadable photo of a folder. One that was named stops the story instead."""
        if photo in self.named:
            raise error
        log.warning("%s; left out", error)
        self.skipped.append(photo)


def gather(paths: Paths, max_photos: int | None = None, progress: bool = False) -> Album:
    given = given_paths(paths)
    named = sum(not is_folder(path) for path in given)
    room = _room(max_photos, named)
    album, shots = Album(), []
    for path in given:
        if is_folder(path):
            shots += _in_capture_order(path, album)
        else:
            shots.append(shot_of(path))
            album.named.add(path)
    shots = _comparable(shots)
    spare = [shot for shot in shots if shot.path not in album.named]
    unreadable = len(album.skipped)
    chosen = set(map(id, _choose(spare, room, album, progress))) if spare and room else set()
    used = [shot for shot in shots if shot.path in album.named or id(shot) in chosen]
    if not used:
        raise InputError("none of the photos could be read")
    album.photos, album.dateline = [shot.path for shot in used], dateline(used)
    if left_out := len(shots) - len(used) - (len(album.skipped) - unreadable):
        album.left_out = left_out
        log.info("Using %d of %d photos; %d left out", len(used), len(used) + left_out, left_out)
    return album


def _room(max_photos: int | None, named: int) -> int:
    """How many photos the folders may give."""
    if max_photos is not None and (not isinstance(max_photos, Integral) or max_photos < 1):
        raise InputError(f"a story needs at least one photo, not {max_photos!r}")
    if named > MAX_PHOTOS:
        raise InputError(f"the photos are past the limit of {MAX_PHOTOS} a story: name their folder instead")
    if max_photos is not None and named > max_photos:
        raise InputError(f"photos named one by one are all used, and there are more than the maximum of {max_photos}")
    return min(max_photos or DEFAULT_PHOTOS + named, MAX_PHOTOS) - named


def _in_capture_order(folder: Path, album: Album) -> list[Shot]:
    """Dated photos by time, then the others by name."""
    files = list(islice(photo_files(folder, album.skip), MAX_FILES + 1))
    if len(files) > MAX_FILES:
        raise InputError(f"{folder} is past the limit of {MAX_FILES} photos: name the folder of one occasion")
    shots = []
    for path in natsorted(files, alg=NATURAL_ORDER):
        try:
            shots.append(shot_of(path))
        except InputError as error:
            album.skip(path, error)
    if not shots:
        raise InputError(f"there are no readable photos in {folder}")
    dated = [shot for shot in _comparable(shots) if shot.time]
    return sorted(dated, key=lambda shot: shot.time or 0) + [shot for shot in shots if not shot.time]


def _comparable(shots: list[Shot]) -> list[Shot]:
    """Unless every photo has a time zone, only the clocks' faces can be compared."""
    if all(shot.time.tzinfo for shot in shots if shot.time):
        return shots
    return [replace(shot, time=shot.time.replace(tzinfo=None)) if shot.time else shot for shot in shots]


def _choose(spare: list[Shot], count: int, album: Album, progress: bool) -> list[Shot]:
    seen: list[tuple[Shot, Look]] = []
    places = np.linspace(0, len(spare) - 1, min(len(spare), MAX_COMPARED)).round().astype(int)
    for shot in tqdm([spare[place] for place in places], "Choosing", unit="photo", leave=False, disable=not progress):
        try:
            seen.append((shot, look_of(shot.path)))
        except InputError as error:
            album.skip(shot.path, error)
    if not seen:
        return []
    shots, looks = zip(*(seen[index] for index in distinct(*zip(*seen, strict=True))), strict=True)
    count = min(count, len(shots))
    parts = chapters(shots, count // 2)
    for part in parts if len(parts) > 1 else ():
        own = shots[part.start : part.stop]
        album.chapters |= dict.fromkeys((shot.path for shot in own), heading(own, shots))
    return [shots[index] for index in covering(shots, looks, parts, count)]
