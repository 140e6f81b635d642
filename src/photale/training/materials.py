"""What a task is given to learn from."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from photale.errors import InputError
from photale.models import Models
from photale.parts import has_parts
from photale.training.corpus import CorpusStory, read_corpus
from photale.training.photo_sets import CaptionedPhoto, rarest, read_coco, read_flickr8k
from photale.training.recipe import PhotoRecipe, Recipe, StoryRecipe

Kind = TypeVar("Kind", bound=Recipe, covariant=True)
Item = TypeVar("Item")


@dataclass(frozen=True)
class Materials(Generic[Kind]):
    recipe: Kind
    folder: Path  # the recipe's own
    data: Path  # the public data sets
    output: Path  # parts trained earlier lie here, and take the place of the shipped ones

    def models(self) -> Models:
        return Models(self.output if has_parts(self.output) else None)


def gather_stories(materials: Materials[StoryRecipe]) -> tuple[list[CorpusStory], list[CorpusStory]]:
    """Those to learn from, and those held out."""
    recipe, folder = materials.recipe, materials.folder
    corpus = read_corpus([folder / file for file in (*recipe.story_files(), recipe.arcs) if file], materials.data)
    corpus = [story for story in corpus if story.manner in recipe.manners]
    usable = [story for story in corpus if (story.arc == "natural" if recipe.part == "generator" else story.sentences)]
    if not usable:
        raise InputError(f"there is no story for the {recipe.part} to learn from in {', '.join(recipe.story_files())}")
    return split(usable, lambda story: story.album, recipe.held_out)


def gather_photos(materials: Materials[PhotoRecipe]) -> tuple[list[CaptionedPhoto], list[CaptionedPhoto]]:
    """Those to learn from, and those held out. All are of the sets' train splits."""
    recipe, photos = materials.recipe, []
    for read, count in (read_coco, recipe.coco_photos), (read_flickr8k, recipe.flickr8k_photos):
        photos += rarest(read(materials.data, "train"), count) if count else []
    if not photos:
        raise InputError("the recipe needs coco_photos or flickr8k_photos")
    return split(photos, lambda photo: photo.path.name, recipe.held_out)


def split(items: list[Item], group: Callable[[Item], str], held_out: float) -> tuple[list[Item], list[Item]]:
    """A group stays on one side, and a smaller share is a subset of a larger one."""
    sides: tuple[list[Item], list[Item]] = [], []
    for item in items:
        sides[zlib.crc32(group(item).encode()) / 2**32 < held_out].append(item)
    if not all(sides):
        raise InputError(f"{len(items)} examples are too few to hold {held_out:.0%} of them out")
    return sides
