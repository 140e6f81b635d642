"""From a recipe to a stored part."""

import importlib
from pathlib import Path

import torch

from photale.parts import save_part
from photale.training.corpus import read_corpus, split
from photale.training.loop import Task, fit
from photale.training.recipe import read_recipe


def train(recipe_file: Path, data: Path, output: Path) -> dict[str, float]:
    """Train the recipe's part into the folder `output`, resuming if it can. Returns held-out measures."""
    recipe = read_recipe(recipe_file)
    corpus = read_corpus(recipe_file.parent / recipe.stories, data)
    stories, held_out = split([story for story in corpus if story.manner in recipe.manners], recipe.held_out)
    output.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(recipe.seed)
    task: Task = getattr(importlib.import_module(f"photale.training.{recipe.part}"), recipe.part.title()+"Task")(recipe, stories, held_out, data)
    checkpoint = output / f"{recipe.part}.checkpoint"
    fit(task, recipe, checkpoint)
    save_part(recipe.part, output, task.export(), recipe.model_dump_json())
    checkpoint.unlink()
    with torch.no_grad():
        return task.validate()
