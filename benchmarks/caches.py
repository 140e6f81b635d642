"""Timing without the captions that earlier runs have cached."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from photale.engine.store import cache_folder


@contextmanager
def empty_cache():
    """A cache with the prepared models and no captions, for this process and those that it starts."""
    with tempfile.TemporaryDirectory() as folder:
        for prepared in filter(Path.is_dir, cache_folder().iterdir()):
            Path(folder, prepared.name).symlink_to(prepared)
        with mock.patch.dict(os.environ, PHOTALE_CACHE=folder):
            yield Path(folder, "captions.sqlite")
