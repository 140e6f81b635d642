"""The files that hold trained parts."""

from pathlib import Path
from typing import Literal, get_args

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from photale.errors import ModelError
from photale.files import replacing

FORMAT = 1
SHIPPED = Path(__file__).parent / "weights"

Part = Literal["captioner", "vision", "narrator", "analyser", "generator", "critics"]
Tensors = dict[str, np.ndarray]


def part_file(part: Part, folder: Path) -> Path:
    return folder / f"{part}.safetensors"


def has_parts(folder: Path) -> bool:
    return any(part_file(part, folder).is_file() for part in get_args(Part))


def find_part(part: Part, folder: Path | None) -> Path | None:
    """The part in `folder`, or else the shipped one, if there is one."""
    files = (part_file(part, place) for place in (folder, SHIPPED) if place)
    return next((file for file in files if file.exists()), None)


def save_part(part: Part, folder: Path, tensors: Tensors, recipe: str) -> Path:
    path = part_file(part, folder)
    halves = {name: tensor.astype(np.float16) for name, tensor in tensors.items()}
    with replacing(path) as draft:
        draft.write_bytes(save(halves, {"format": str(FORMAT), "part": part, "recipe": recipe}))
    return path


def load_part(part: Part, folder: Path | None = None) -> Tensors:
    """Read a part from `folder`, or the shipped one if the folder has none."""
    path = find_part(part, folder) or part_file(part, SHIPPED)
    try:
        with safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
            if metadata.get("part") != part:
                raise ModelError(f"{path} is not a Photale {part}")
            if metadata.get("format") != str(FORMAT):
                raise ModelError(f"{path} has format {metadata.get('format')}: upgrade Photale to use it")
            return {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118
    except (SafetensorError, OSError) as error:
        raise ModelError(f"cannot read {path}: {error}") from error
