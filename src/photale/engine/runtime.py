"""ONNX Runtime sessions, and the adapters that they take as inputs."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from photale.engine.store import loading
from photale.errors import ModelError
from photale.parts import Tensors

# ONNX Runtime reports usage over the network unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

onnxruntime.disable_telemetry_events()

GPUS = ("CUDAExecutionProvider", "DmlExecutionProvider")


def gpu_providers() -> list[str]:
    """Those of an `onnxruntime-gpu` or `onnxruntime-directml` that the user has installed."""
    return [name for name in onnxruntime.get_available_providers() if name in GPUS]


def open_session(path: Path, gpus: Sequence[str] = ()) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    if (threads := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():  # as job schedulers and Ray set it
        options.intra_op_num_threads = int(threads)
    # Sessions take turns on the same cores, so an idle one must not spin.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    with loading(path.parent):
        return onnxruntime.InferenceSession(path, options, providers=[*gpus, "CPUExecutionProvider"])


def adapter_inputs(session: onnxruntime.InferenceSession, adapter: Tensors) -> Tensors:
    """An adapter's factors as the session's inputs. A product that it leaves alone gets rank 0."""
    shapes = {port.name: port.shape for port in session.get_inputs()}
    inputs: Tensors = {}
    for site in (name.removesuffix(".down") for name in shapes if name.endswith(".down")):
        width_in, width_out = shapes[f"{site}.down"][0], shapes[f"{site}.up"][1]
        down, up = np.zeros((width_in, 0), np.float32), np.zeros((0, width_out), np.float32)
        if names := [name for name in site.split("+") if f"{name}.down" in adapter]:
            down = np.hstack([adapter[f"{name}.down"] for name in names])
            up = _block_diagonal([adapter[f"{name}.up"] for name in names])
        if (down.shape[0], up.shape[1]) != (width_in, width_out):
            raise ModelError(f"the adapter was trained for another base model: {site} does not fit")
        inputs |= {f"{site}.down": down, f"{site}.up": up}
    return inputs


def _block_diagonal(blocks: list[np.ndarray]) -> np.ndarray:
    return np.block([[a if a is b else np.zeros((len(a), b.shape[1]), np.float32) for b in blocks] for a in blocks])
