"""A recipe: the TOML file that says what to train, on what, and how."""

import tomllib
from pathlib import Path
from typing import Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)

from photale.critics.scores import WEIGHTS, Critic
from photale.errors import InputError
from photale.parts import Part
from photale.records import faults, read_text

Manner = Literal["plain", "gentle", "vivid"]


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    part: Part
    seed: NonNegativeInt = 0
    epochs: PositiveFloat
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    held_out: float = Field(0.1, gt=0, lt=1)
    rank: PositiveInt = 16
    first_layer: NonNegativeInt = 0


class StoryRecipe(Recipe):
    stories: str | list[str]
    arcs: str | None = None
    manners: list[Manner] = ["plain", "gentle"]

    def story_files(self) -> list[str]:
        return [self.stories] if isinstance(self.stories, str) else self.stories


class NarratorRecipe(StoryRecipe):
    tune: bool = False
    objective: Literal["likelihood", "preference", "reward"] = "likelihood"
    readings: float = Field(0.5, ge=0, le=1)
    critics: list[Critic] = Field(list(WEIGHTS), min_length=1)
    candidates: int = Field(4, ge=2)
    leash: NonNegativeFloat = 0.1


class CriticsRecipe(StoryRecipe):
    generated: NonNegativeInt = 0


class PhotoRecipe(Recipe):
    coco_photos: NonNegativeInt = 0
    flickr8k_photos: NonNegativeInt = 0


class CaptionerRecipe(PhotoRecipe):
    tune: bool = False
    objective: Literal["likelihood", "self-critical"] = "likelihood"
    coco_repeats: PositiveInt = 1
    own_captions: NonNegativeInt = 0


class VisionRecipe(PhotoRecipe):
    photo_size: PositiveInt


_KINDS: dict[str, type[Recipe]] = {
    "narrator": NarratorRecipe,
    "captioner": CaptionerRecipe,
    "vision": VisionRecipe,
    "critics": CriticsRecipe,
}


def read_recipe(path: Path) -> Recipe:
    try:
        keys = tomllib.loads(read_text(path))
        return _KINDS.get(str(keys.get("part")), StoryRecipe).model_validate(keys)
    except ValidationError as error:
        raise InputError(f"{path}: {faults(error.errors())}") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not TOML: {error}") from error
