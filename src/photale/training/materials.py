"""What a task is given to learn from."""

from dataclasses import dataclass
from pathlib import Path

from photale.errors import InputError
from photale.training.corpus import CorpusStory, read_corpus, split
from photale.training.recipe import Recipe, read_recipe


@dataclass(frozen=True)
class Materials:
    recipe: Recipe
    stories: list[CorpusStory]
    held_out: list[CorpusStory]
    data: Path  # the public data sets
    trained: Path | None  # parts trained earlier, which take the place of the shipped ones


def gather_materials(recipe_file: Path, data: Path, trained: Path | None = None) -> Materials:
    recipe, folder = read_recipe(recipe_file), recipe_file.parent
    corpus = read_corpus([folder / file for file in (recipe.stories, recipe.arcs) if file], data)
    corpus = [story for story in corpus if story.manner in recipe.manners]
    usable = [story for story in corpus if (story.arc == "natural" if recipe.part == "generator" else story.sentences)]
    if not usable:
        raise InputError(f"{folder / recipe.stories} has no story that the {recipe.part} can learn from")
    return Materials(recipe, *split(usable, recipe.held_out), data, trained)
