"""The one training loop. It is seeded step by step, so a resumed run ends where an unbroken one does."""

import logging
import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any, Protocol

import torch
from tqdm import tqdm

from photale.errors import InputError
from photale.files import replacing
from photale.parts import Tensors
from photale.training.recipe import Recipe

log = logging.getLogger(__name__)

CHECKPOINT_SECONDS = 120
WARMUP = 0.04
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")

Curves = list[dict[str, float]]  # each step's losses and notes


@dataclass(frozen=True)
class Objective:
    """A loss on a batch of examples, and the parameters that it moves."""

    name: str
    parameters: list[torch.nn.Parameter]
    loss: Callable[[list[Any]], torch.Tensor]
    betas: tuple[float, float] = (0.9, 0.98)
    notes: dict[str, float] = field(default_factory=dict)  # what else `loss` measured on the last batch


class Task(Protocol):
    model: torch.nn.Module
    examples: Sequence[Any]
    objectives: list[Objective]

    def length(self, example: Any) -> int:
        """Examples of like length share a batch."""

    def validate(self) -> dict[str, float]:
        """Measures on the held-out albums."""

    def export(self) -> Tensors:
        """The tensors to store."""


def trainable(model: torch.nn.Module) -> dict[str, torch.nn.Parameter]:
    return {name: parameter for name, parameter in model.named_parameters() if parameter.requires_grad}


def plan_batches(lengths: list[int], recipe: Recipe) -> list[list[int]]:
    """Every step's example indices: shuffled, yet of like length so that little is padding."""
    rng, size = random.Random(recipe.seed), recipe.batch_size
    batches: list[list[int]] = []
    for _ in range(math.ceil(recipe.epochs)):
        order = sorted(range(len(lengths)), key=lambda i: lengths[i] + rng.random())
        epoch = [order[start : start + size] for start in range(0, len(order), size)]
        batches += rng.sample(epoch, len(epoch))
    return batches[: math.ceil(recipe.epochs * math.ceil(len(lengths) / size))]


def fit(task: Task, recipe: Recipe, checkpoint: Path) -> Curves:
    batches = plan_batches([task.length(example) for example in task.examples], recipe)
    task.model.to(DEVICE).train()
    optimisers = [torch.optim.AdamW(o.parameters, betas=o.betas, fused=True) for o in task.objectives]
    curves = _resume(checkpoint, task, optimisers, recipe, len(batches)) if checkpoint.exists() else []
    done, saved = len(curves), time.monotonic()
    progress = tqdm(range(done, len(batches)), recipe.part, len(batches), initial=done, mininterval=5)
    for step in progress:
        torch.manual_seed(recipe.seed * len(batches) + step)
        batch = [task.examples[i] for i in batches[step]]
        rate = recipe.learning_rate * min((step + 1) / (WARMUP * len(batches)), 1 - step / len(batches))
        curves.append({})
        for objective, optimiser in zip(task.objectives, optimisers, strict=True):
            loss = _descend(objective, optimiser, batch, rate)
            curves[-1] |= {objective.name: loss} | objective.notes
        progress.set_postfix({name: fmean(past[name] for past in curves[-20:]) for name in curves[-1]}, refresh=False)
        if time.monotonic() - saved >= CHECKPOINT_SECONDS or step + 1 == len(batches):
            state = {
                "run": (recipe.model_dump_json(), len(batches)),
                "curves": curves,
                "parameters": trainable(task.model),
                "optimisers": [optimiser.state_dict() for optimiser in optimisers],
            }
            with replacing(checkpoint) as draft:
                torch.save(state, draft)
            saved = time.monotonic()
    task.model.eval()
    return curves


def _descend(objective: Objective, optimiser: torch.optim.Optimizer, batch: list[Any], rate: float) -> float:
    with mixed_precision():
        loss = objective.loss(batch)
    optimiser.zero_grad()
    loss.backward(inputs=objective.parameters)
    torch.nn.utils.clip_grad_norm_(objective.parameters, 1.0)
    optimiser.param_groups[0]["lr"] = rate
    optimiser.step()
    return loss.item()


def mixed_precision() -> torch.autocast:
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=fast_bfloat16())


def fast_bfloat16() -> bool:
    if DEVICE.type == "cuda":
        return torch.cuda.is_bf16_supported()
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _resume(path: Path, task: Task, optimisers: Sequence[torch.optim.Optimizer], recipe: Recipe, steps: int) -> Curves:
    state = torch.load(path, map_location=DEVICE, weights_only=True)
    if state["run"] != (recipe.model_dump_json(), steps) or "curves" not in state:
        raise InputError(f"{path} is from another recipe, release or set of data: delete it, or choose another folder")
    task.model.load_state_dict(state["parameters"], strict=False)
    for optimiser, saved in zip(optimisers, state["optimisers"], strict=True):
        optimiser.load_state_dict(saved)
    log.info("Resuming at step %d of %d", len(state["curves"]), steps)
    return list(state["curves"])
