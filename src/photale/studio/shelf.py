"""The studio's stories on disk. Each has a folder with its uploaded photos and one story file for each change."""

import re
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from photale.errors import InputError
from photale.files import replacing
from photale.story import Story
from photale.story_file import parse_story

UNDO_STEPS = 200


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

    def can_undo(self, name: str) -> bool:
        return len(_versions(self.folder(name))) > 1

    def change(self, name: str, change: Callable[[Story], Story]) -> Story:
        with self.turn(name) as folder:
            before = self.read(name)
            if (story := change(before)) != before:
                _save(story, folder)
            return story

    def undo(self, name: str) -> Story:
        with self.turn(name) as folder:
            if not self.can_undo(name):
                raise InputError("there is nothing to undo")
            _versions(folder)[-1].unlink()
            return self.read(name)

    def delete(self, name: str) -> None:
        """With its uploaded copies. Photos that were opened where they lie are not in its folder."""
        with self.turn(name) as folder:
            shutil.rmtree(folder)

    @contextmanager
    def turn(self, name: str) -> Iterator[Path]:
        """The story's folder, once no other request is changing it."""
        with FileLock(self.folder(name).with_suffix(".lock")):
            yield self.folder(name)


def _versions(folder: Path) -> list[Path]:
    return sorted(folder.glob("versions/[0-9]*.json"))


def _save(story: Story, folder: Path) -> None:
    versions = _versions(folder)
    with replacing(folder / f"versions/{int(versions[-1].stem) + 1 if versions else 0:09}.json") as draft:
        draft.write_text(story.to_json(), "utf-8")
    for old in versions[:-UNDO_STEPS]:
        old.unlink()
