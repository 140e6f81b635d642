"""The cache of prepared models. A model's folder appears whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from photale.engine.hub import BaseModel
from photale.errors import ModelError
from photale.files import digest
from photale.parts import load_part

LAYOUT = 3  # raise it whenever `networks` changes what it writes


def cache_folder() -> Path:
    return Path(os.environ.get("PHOTALE_CACHE") or user_cache_path("photale")).expanduser()


def prepared(model: BaseModel, vision: Path | None = None, exact: bool = False) -> Path:
    """The folder of the engine's files for `model`, made on first use.

    With a `vision` part, or `exact` for float32, it holds that variant of the vision tower alone.
    """
    variant = (f"-{digest(vision)[:12]}" if vision else "") + ("-exact" if exact else "")
    folder = cache_folder() / f"{model.name}-{model.revision[:12]}-{LAYOUT}{variant}"
    if not folder.exists():
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{folder}.lock"):
                if not folder.exists():
                    _prepare(model, folder, vision, exact)
        except OSError as error:
            raise ModelError(
                f"cannot prepare {model.name} in {folder.parent} ({error.strerror}): "
                "set PHOTALE_CACHE to a folder with 1 GB free"
            ) from error
    return folder


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    """Turn any failure to load a prepared file into advice."""
    try:
        yield
    except Exception as error:  # the runtime's and the tokenizer's errors have no closer base
        raise ModelError(f"cannot load the model in {folder}: delete that folder to have it prepared again") from error


def _prepare(model: BaseModel, folder: Path, vision: Path | None, exact: bool) -> None:
    from photale.engine.networks.convert import convert

    source, draft = model.folder(), Path(f"{folder}.part")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    convert(source, draft, f"Preparing {model.name}", load_part("vision", vision.parent) if vision else None, exact)
    draft.rename(folder)
