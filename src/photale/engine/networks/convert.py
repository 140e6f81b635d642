"""From a base model's files to the engine's."""

import json
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy the checkpoint's bfloat16)
import numpy as np
from safetensors import SafetensorError, safe_open
from tqdm import tqdm

from photale.engine.networks.decoder import build_decoder
from photale.engine.networks.encoder import build_encoder
from photale.engine.networks.graph import Graph
from photale.engine.networks.vision import build_vision
from photale.errors import ModelError
from photale.parts import Tensors

NETWORKS: dict[str, dict[str, Callable[[Graph, dict[str, Any]], None]]] = {
    "idefics3": {"vision": build_vision, "decoder": build_decoder},
    "bert": {"encoder": build_encoder},
}


def convert(source: Path, target: Path, label: str, vision: Tensors | None = None, exact: bool = False) -> None:
    """With the part `vision` to merge into it, or `exact` to keep it in float32, only the vision tower is written."""
    try:
        config = json.loads((source / "config.json").read_bytes())
        networks = NETWORKS[config["model_type"]]
        if vision or exact:
            networks = {"vision": partial(build_vision, int8=not exact)}
        with (
            safe_open(source / "model.safetensors", "numpy") as checkpoint,
            tqdm(desc=label, total=len(checkpoint.keys()), unit=" tensors") as progress,
        ):

            def weight(name: str) -> np.ndarray:
                progress.update()
                return _merged(name, checkpoint.get_tensor(name).astype(np.float32), vision or {})

            for name, build in networks.items():
                graph = Graph(weight)
                build(graph, config)
                graph.save(target / f"{name}.onnx")
            if "decoder" in networks:
                np.save(
                    target / "embeddings.npy",
                    weight("model.text_model.embed_tokens.weight").astype(np.float16),
                )
            progress.total = progress.n  # a checkpoint may hold tensors that no network uses
    except (SafetensorError, KeyError, ValueError) as error:
        raise ModelError(f"the model in {source} is damaged ({error}): delete it and download it again") from error
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def _merged(name: str, weight: np.ndarray, part: Tensors) -> np.ndarray:
    site = name.removesuffix(".weight")
    if f"{site}.down" not in part:
        return part.get(name, weight)
    change = (part[f"{site}.down"] @ part[f"{site}.up"]).T
    if change.shape != weight.shape:
        raise ModelError(f"the vision part was trained for another base model: {site} does not fit")
    return weight + change
