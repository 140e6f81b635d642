"""Photale turns photos into a story told in the emotions that you choose."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from photale.captioning.formats import Caption
from photale.errors import InputError, ModelError, PhotaleError
from photale.story import Scene, Story

if TYPE_CHECKING:
    from photale.export.formats import render
    from photale.library import caption
    from photale.metadata.sidecars import write_xmp
    from photale.story_file import read_story
    from photale.storyteller import Storyteller

__version__ = "0.3.0"
__all__ = [
    "Caption",
    "InputError",
    "ModelError",
    "PhotaleError",
    "Scene",
    "Story",
    "Storyteller",
    "caption",
    "read_story",
    "render",
    "write_xmp",
]

_HOMES = {
    "Storyteller": "storyteller",
    "caption": "library",
    "read_story": "story_file",
    "render": "export.formats",
    "write_xmp": "metadata.sidecars",
}


def __getattr__(name: str) -> Any:
    """Import the model libraries only when they are wanted, so that `photale --help` is instant."""
    if name in _HOMES:
        return getattr(import_module(f"photale.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'photale' has no attribute {name!r}")
