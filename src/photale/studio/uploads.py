"""Photos that a browser sends. They wait in the story's folder until they are added, and only the chosen stay."""

import hashlib
import re
import shutil
from dataclasses import replace
from pathlib import Path

from photale.editing import sketch
from photale.errors import InputError
from photale.files import digest, replacing
from photale.photos.album import MAX_PHOTOS, gather
from photale.photos.chapters import UNDATED
from photale.photos.reading import SUFFIXES, check_photo
from photale.story import Story

MAX_MEGABYTES = 120
MAX_WAITING = 3000
SPARE_GIGABYTES = 1


def receive(folder: Path, name: str, content: bytes) -> None:
    given = Path(re.sub(r'[\x00-\x1f<>:"|?*]', "_", re.split(r"[/\\]", name)[-1]).lstrip(". "))
    if given.suffix.lower() not in SUFFIXES:
        raise InputError(f"{name[:100]} is not named like a photo")
    if len(list(folder.glob("waiting/*"))) >= MAX_WAITING:
        raise InputError(f"the photos are past the limit of {MAX_WAITING} at a time")
    if shutil.disk_usage(folder).free < len(content) + SPARE_GIGABYTES * 1e9:
        raise InputError(f"the disk has under {SPARE_GIGABYTES} GB free")
    stem = given.stem.encode()[:150].decode(errors="ignore")
    # A folder for each, since two cameras may use one name. It begins with the name, to keep the order.
    photo = folder / "waiting" / f"{stem} {hashlib.sha256(content).hexdigest()[:16]}" / f"{stem}{given.suffix}"
    photo.parent.mkdir(parents=True, exist_ok=True)
    with replacing(photo) as draft:
        draft.write_bytes(content)
    try:
        check_photo(photo)
    except InputError as error:
        shutil.rmtree(photo.parent)
        raise InputError(str(error).replace(str(photo), name)) from error


def discard_waiting(folder: Path) -> None:
    shutil.rmtree(folder / "waiting", ignore_errors=True)


def with_waiting(story: Story, folder: Path, max_photos: int | None) -> Story:
    """The story, with photos chosen from those that wait as `tell` chooses from a folder."""
    if not any(folder.glob("waiting/*")):
        raise InputError("no photos have been uploaded")
    album = gather(folder / "waiting", max_photos)
    new, scenes = sketch(album), list(story.scenes)
    heading = (new.dateline or UNDATED) if scenes and scenes[-1].chapter else None  # or they would join that chapter
    (folder / "photos").mkdir(exist_ok=True)
    for scene in new.scenes:
        photo, sha256 = Path(scene.photo), digest(Path(scene.photo))
        if all(sha256 != other.sha256 for other in story.scenes):
            home = shutil.copytree(photo.parent, folder / "photos" / photo.parent.name, dirs_exist_ok=True)
            scenes.append(replace(scene, photo=str(home / photo.name), sha256=sha256, chapter=scene.chapter or heading))
    discard_waiting(folder)
    if len(scenes) > MAX_PHOTOS:
        raise InputError(f"the photos are past the limit of {MAX_PHOTOS} a story")
    return replace(
        story,
        scenes=tuple(scenes),
        dateline=story.dateline if story.scenes else new.dateline,
        left_out=story.left_out + new.left_out,
        skipped=(*story.skipped, *(photo.name for photo in album.skipped)),
    )
