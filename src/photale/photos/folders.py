"""Finding the photos behind the paths that a user names."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from natsort import natsorted, ns

from photale.errors import InputError
from photale.photos.reading import SUFFIXES

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]
OnError = Callable[[Path, InputError], object]

NATURAL_ORDER = ns.PATH | ns.IGNORECASE

# Thumbnails and deleted files that Synology, QNAP and Windows keep beside the photos.
_SYSTEM_FOLDERS = frozenset({"@eaDir", "#recycle", "@Recycle", "$RECYCLE.BIN", "__MACOSX"})


def given_paths(paths: Paths) -> list[Path]:
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not given or "" in given:
        raise InputError("name at least one photo or folder, and no empty path")
    return [Path(os.path.expanduser(path)) for path in given]  # noqa: PTH111 (never raises)


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (never raises)


def photo_files(folder: Path, on_error: OnError) -> Iterator[Path]:
    """A folder's photos in the natural order of their names, then those of each subfolder. Links to folders are
    not followed, and `on_error` hears of each folder that cannot be read.
    """
    waiting = [folder]
    while waiting:
        parent, names, folders = waiting.pop(), [], []
        try:
            with os.scandir(parent) as entries:
                for entry in entries:
                    if entry.name.startswith(".") or entry.name in _SYSTEM_FOLDERS:
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.name)
                    elif Path(entry.name).suffix.lower() in SUFFIXES:
                        names.append(entry.name)
        except OSError as error:
            on_error(parent, InputError(f"cannot read {parent}: {error.strerror}"))
        yield from (parent / name for name in natsorted(sorted(names), alg=NATURAL_ORDER))
        waiting += [parent / name for name in reversed(natsorted(sorted(folders), alg=NATURAL_ORDER))]
