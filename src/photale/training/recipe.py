"""A recipe: the TOML file that says what to train, on what, and how."""

import tomllib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveFloat, PositiveInt, ValidationError

from photale.errors import InputError
from photale.parts import Part
from photale.training.records import faults, read_text


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    part: Part
    stories: str
    arcs: str | None = None
    manners: list[Literal["plain", "vivid"]] = ["plain"]
    seed: NonNegativeInt = 0
    epochs: PositiveFloat
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    held_out: float = Field(0.1, gt=0, lt=1)
    rank: PositiveInt = 16
    first_layer: NonNegativeInt = 0


def read_recipe(path: Path) -> Recipe:
    try:
        return Recipe.model_validate(tomllib.loads(read_text(path)))
    except ValidationError as error:
        raise InputError(f"{path}: {faults(error)}") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not TOML: {error}") from error
