"""Captions already made, kept by the photo's content and the model, so that no photo is looked at twice."""

import json
import logging
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

from photale.captioning.captioner import Captioner, Sight
from photale.errors import InputError
from photale.files import digest
from photale.photos.reading import opened, reading

log = logging.getLogger(__name__)

BATCH = 5
MAX_WAITING = 1000  # photos held back so that a batch can fill
SETTLED_SECONDS = 2  # until then a file can change again and keep its times


class CachedCaptioner:
    """`load` gives the captioner that `model` names. It is called only when a caption is missing."""

    def __init__(self, file: Path, model: str, load: Callable[[], Captioner]) -> None:
        self._store, self._model, self._load = _Store(file), model, load

    def captions(self, photos: Iterable[Path]) -> Iterator[tuple[Path, Sight | InputError]]:
        """Each photo in turn, with its caption or why it cannot be read. New ones are made a few at a time."""
        waiting: list[tuple[Path, str]] = []
        known: dict[str, Sight | InputError] = {}
        missing: dict[str, Path] = {}
        for photo in chain(photos, [None]):
            if photo:
                key, caption = self._look_up(photo)
                waiting.append((photo, key))
                if caption is None:
                    missing.setdefault(key, photo)
                else:
                    known[key] = caption
            if not photo or len(missing) in (0, BATCH) or len(waiting) == MAX_WAITING:
                known |= self._made(missing) if missing else {}
                yield from ((path, known[key]) for path, key in waiting)
                waiting, known, missing = [], {}, {}

    def _look_up(self, photo: Path) -> tuple[str, Sight | InputError | None]:
        try:
            key = f"{self._model} {self.content(photo)}"
        except InputError as error:
            return str(photo), error
        kept = self._store.get(key)
        return key, Sight(*json.loads(kept)) if kept else None

    def _made(self, missing: dict[str, Path]) -> dict[str, Sight | InputError]:
        made = dict(zip(missing, self._load().captions(list(missing.values())), strict=True))
        for key, caption in made.items():
            if (
                isinstance(caption, Sight) and self._look_up(missing[key])[0] == key
            ):  # it may have been edited meanwhile
                self._store.put(key, json.dumps(caption))
        return made

    def content(self, photo: Path) -> str:
        """The photo's digest. A file that has not changed is not read again."""
        with reading(photo):
            file = photo.stat()
        state = f"{file.st_dev} {file.st_ino} {file.st_size} {file.st_mtime_ns} {file.st_ctime_ns}"
        content = self._store.get(state)
        if content is None:
            settled = file.st_ino and time.time() - file.st_ctime > SETTLED_SECONDS
            with opened(photo):  # which refuses any other kind of file before it is read through
                content = digest(photo)
            if settled:
                self._store.put(state, content)
        return content


class _Store:
    """Text by key, in a file that processes can share. Where that file fails, nothing is kept."""

    def __init__(self, file: Path) -> None:
        self._file, self._warned = file, False

    def get(self, key: str) -> str | None:
        row = self._execute("SELECT value FROM entries WHERE key = ?", key)
        return row[0] if row else None

    def put(self, key: str, value: str) -> None:
        self._execute("REPLACE INTO entries VALUES (?, ?)", key, value)

    def _execute(self, statement: str, *values: str) -> tuple[str] | None:
        try:
            if not self._file.exists():
                self._file.parent.mkdir(parents=True, exist_ok=True)
                self._file.touch(0o600)  # captions are as private as their photos
            with closing(sqlite3.connect(self._file, timeout=30, isolation_level=None)) as database:
                database.execute("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID")
                return database.execute(statement, values).fetchone()
        except (sqlite3.Error, OSError) as error:
            if not self._warned:
                cause = getattr(error, "strerror", error)
                log.warning("cannot keep captions in %s (%s): delete it, or set PHOTALE_CACHE", self._file, cause)
            self._warned = True
            return None
