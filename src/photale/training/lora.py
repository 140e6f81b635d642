"""Putting a LoRA adapter on a frozen model, and taking it off in the form that the engine reads."""

from collections.abc import Iterator
from contextlib import contextmanager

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
    for name, layer in _adapted(model).items():
        tensors[f"{name}.down"] = layer.lora_A["default"].weight.T
        tensors[f"{name}.up"] = layer.lora_B["default"].weight.T * layer.scaling["default"]
    return as_arrays(tensors)


def restore_adapter(model: torch.nn.Module, tensors: Tensors) -> None:
    """The inverse of `adapter_tensors`."""
    shapes = [{name: tensor.shape for name, tensor in side.items()} for side in (adapter_tensors(model), tensors)]
    if shapes[0] != shapes[1]:
        raise InputError("to tune an adapter, the recipe needs the rank and first_layer that it was trained with")
    for name, layer in _adapted(model).items():
        layer.lora_A["default"].weight.data.copy_(torch.from_numpy(tensors[f"{name}.down"].T))
        layer.lora_B["default"].weight.data.copy_(torch.from_numpy(tensors[f"{name}.up"].T / layer.scaling["default"]))


@contextmanager
def switched_off(model: torch.nn.Module) -> Iterator[None]:
    """Inside the block, the model is the base model."""
    layers = _adapted(model).values()
    for layer in layers:
        layer.set_scale("default", 0)
    try:
        yield
    finally:
        for layer in layers:
            layer.set_scale("default", 1)


def _adapted(model: torch.nn.Module) -> dict[str, LoraLayer]:
    return {name: module for name, module in model.named_modules() if isinstance(module, LoraLayer)}


def as_arrays(tensors: dict[str, torch.Tensor]) -> Tensors:
    return {name: tensor.detach().cpu().contiguous().numpy() for name, tensor in tensors.items()}
