"""From a recipe to a stored part."""

from collections.abc import Callable
from pathlib import Path

import torch
import transformers

from photale.parts import Part, save_part
from photale.training.analyser import AnalyserTask
from photale.training.generator import GeneratorTask
from photale.training.loop import Task, fit
from photale.training.materials import Materials, gather_materials
from photale.training.narrator import NarratorTask

TASKS: dict[Part, Callable[[Materials], Task]] = {
    "analyser": AnalyserTask,
    "generator": GeneratorTask,
    "narrator": NarratorTask,
}


def train(recipe_file: Path, data: Path, output: Path) -> dict[str, float]:
    """Train the recipe's part into the folder `output`, resuming if it can. Returns held-out measures."""
    materials = gather_materials(recipe_file, data, output)
    recipe = materials.recipe
    output.mkdir(parents=True, exist_ok=True)
    transformers.logging.set_verbosity_error()
    torch.manual_seed(recipe.seed)
    task = TASKS[recipe.part](materials)
    checkpoint = output / f"{recipe.part}.checkpoint"
    fit(task, recipe, checkpoint)
    save_part(recipe.part, output, task.export(), recipe.model_dump_json())
    checkpoint.unlink()
    with torch.no_grad():
        return task.validate()
