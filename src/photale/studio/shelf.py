"""The studio's stories on disk. Each has a folder with its uploaded photos and one story file for each change."""

import re
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from photale.errors import InputError
from photale.files import replacing
from photale.story import Story
from photale.story_file import parse_story

UNDO_STEPS = 200
UNDONE = ".undone"


class NotFoundError(InputError):
    pass


class Shelf:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(0o700, parents=True, exist_ok=True)

    def names(self) -> list[str]:
        """The latest changed first."""
        versions = sorted(self._folder.glob("*/versions"), key=lambda folder: -folder.stat().st_mtime_ns)
        return [folder.parent.name for folder in versions if _versions(folder.parent)]

    def create(self, story: Story, name: str | None = None) -> str:
        name = name or secrets.token_hex(8)
        (self._folder / name / "versions").mkdir(parents=True, exist_ok=True)
        _save(story, self._folder / name)
        return name

    def folder(self, name: str) -> Path:
        if not re.fullmatch(r"[0-9a-f]{16}", name) or not _versions(self._folder / name):
            raise NotFoundError("there is no such story")
        return self._folder / name

    def read(self, name: str) -> Story:
        return parse_story(_versions(self.folder(name))[-1])

    def steps(self, name: str) -> dict[str, bool]:
        folder = self.folder(name)
        return {"can_undo": len(_versions(folder)) > 1, "can_redo": bool(_versions(folder, UNDONE))}

    def change(self, name: str, change: Callable[[Story], Story], amend: bool = False) -> Story:
        with self.turn(name) as folder:
            before = self.read(name)
            if (story := change(before)) != before:
                _save(story, folder, amend)
            return story

    def undo(self, name: str) -> Story:
        with self.turn(name) as folder:
            if len(versions := _versions(folder)) < 2:
                raise InputError("there is nothing to undo")
            versions[-1].replace(versions[-1].with_suffix(UNDONE))
            return self.read(name)

    def redo(self, name: str) -> Story:
        with self.turn(name) as folder:
            if not (undone := _versions(folder, UNDONE)):
                raise InputError("there is nothing to redo")
            undone[0].replace(undone[0].with_suffix(".json"))
            return self.read(name)

    def relink(self, name: str, photos: dict[str | None, str]) -> None:
        """Point every version at the photos' present paths, which are given by digest."""
        with self.turn(name) as folder:
            for file in _versions(folder) + _versions(folder, UNDONE):
                story = parse_story(file)
                scenes = tuple(replace(s, photo=photos.get(s.sha256, s.photo)) for s in story.scenes)
                if scenes != story.scenes:
                    _write(replace(story, scenes=scenes), file)

    def delete(self, name: str) -> None:
        """With its uploaded copies. Photos that were opened where they lie are not in its folder."""
        with self.turn(name) as folder:
            shutil.rmtree(folder)

    @contextmanager
    def turn(self, name: str) -> Iterator[Path]:
        """The story's folder, once no other request is changing it."""
        with FileLock(self.folder(name).with_suffix(".lock")):
            yield self.folder(name)


def _versions(folder: Path, suffix: str = ".json") -> list[Path]:
    return sorted(folder.glob(f"versions/[0-9]*{suffix}"))


def _save(story: Story, folder: Path, amend: bool = False) -> None:
    versions = _versions(folder)
    _write(story, folder / f"versions/{int(versions[-1].stem) + (not amend) if versions else 0:09}.json")
    for old in versions[:-UNDO_STEPS] + _versions(folder, UNDONE):
        old.unlink()


def _write(story: Story, file: Path) -> None:
    with replacing(file) as draft:
        draft.write_text(story.to_json(), "utf-8")
