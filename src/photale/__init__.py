"""Photale turns photos into a story told in the emotions that you choose."""

from typing import TYPE_CHECKING, Any

from photale.errors import InputError, ModelError, PhotaleError
from photale.story import Scene, Story

if TYPE_CHECKING:
    from photale.storyteller import Storyteller

__version__ = "0.1.0"
__all__ = ["InputError", "ModelError", "PhotaleError", "Scene", "Story", "Storyteller"]


def __getattr__(name: str) -> Any:
    """Import the model libraries only when they are wanted, so that `photale --help` is instant."""
    if name == "Storyteller":
        from photale.storyteller import Storyteller

        return Storyteller
    raise AttributeError(f"module 'photale' has no attribute {name!r}")
