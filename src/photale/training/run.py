"""From a recipe to a stored part."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import transformers

from photale.files import replacing
from photale.parts import Part, save_part
from photale.training.analyser import AnalyserTask
from photale.training.captioner import CaptionerTask
from photale.training.critics import CriticsTask
from photale.training.generator import GeneratorTask
from photale.training.loop import Task, fit
from photale.training.materials import Materials
from photale.training.narrator import NarratorTask
from photale.training.preference import PreferenceTask
from photale.training.recipe import read_recipe
from photale.training.reinforcement import ReinforcementTask
from photale.training.vision import VisionTask

NARRATOR_TASKS: dict[str, Callable[[Materials[Any]], Task]] = {
    "likelihood": NarratorTask,
    "preference": PreferenceTask,
    "reward": ReinforcementTask,
}
TASKS: dict[Part, Callable[[Materials[Any]], Task]] = {
    "analyser": AnalyserTask,
    "captioner": CaptionerTask,
    "critics": CriticsTask,
    "generator": GeneratorTask,
    "narrator": lambda materials: NARRATOR_TASKS[materials.recipe.objective](materials),
    "vision": VisionTask,
}


def train(recipe_file: Path, data: Path, output: Path) -> dict[str, float]:
    """Train the recipe's part into the folder `output`, resuming if it can. Returns held-out measures."""
    recipe = read_recipe(recipe_file)
    output.mkdir(parents=True, exist_ok=True)
    transformers.logging.set_verbosity_error()
    torch.manual_seed(recipe.seed)
    task = TASKS[recipe.part](Materials(recipe, recipe_file.parent, data, output))
    checkpoint = output / f"{recipe.part}.checkpoint"
    curves = fit(task, recipe, checkpoint)
    with replacing(output / f"{recipe_file.stem}.curves.jsonl") as draft:
        draft.write_text("".join(f"{json.dumps(step)}\n" for step in curves), "utf-8")
    save_part(recipe.part, output, task.export(), recipe.model_dump_json())
    checkpoint.unlink()
    with torch.no_grad():
        return task.validate()
