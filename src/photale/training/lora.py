"""Putting a LoRA adapter on a frozen model, and taking it off in the form that the engine reads."""

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer

from photale.errors import InputError
from photale.parts import Tensors
from photale.training.recipe import Recipe


def add_adapter(model: torch.nn.Module, layers: str, recipe: Recipe) -> None:
    """Adapt every projection in the module list `layers`, from the recipe's first layer up."""
    targets = [
        name
        for name, module in model.named_modules()
        if isinstance(module, torch.nn.Linear)
        and name.startswith(f"{layers}.")
        and int(name.removeprefix(f"{layers}.").split(".")[0]) >= recipe.first_layer
    ]
    if not targets:
        raise InputError(f"first_layer is too high: the model has no layer {recipe.first_layer}")
    inject_adapter_in_model(LoraConfig(r=recipe.rank, lora_alpha=2 * recipe.rank, target_modules=targets), model)


def adapter_tensors(model: torch.nn.Module) -> Tensors:
    """For each adapted projection, `down` [in, rank] and `up` [rank, out], with the scale folded in."""
    tensors = {}
    for name, module in model.named_modules():
        if isinstance(module, LoraLayer):
            tensors[f"{name}.down"] = module.lora_A["default"].weight.T
            tensors[f"{name}.up"] = module.lora_B["default"].weight.T * module.scaling["default"]
    return as_arrays(tensors)


def as_arrays(tensors: dict[str, torch.Tensor]) -> Tensors:
    return {name: tensor.detach().cpu().contiguous().numpy() for name, tensor in tensors.items()}
