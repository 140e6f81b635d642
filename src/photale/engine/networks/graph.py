"""A builder of ONNX graphs over the tensors of a checkpoint."""

import shutil
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any, Literal

import numpy as np
import onnx
from onnx import helper, numpy_helper

BLOCK = 64  # channels that are rotated together
ROTATION = reduce(np.kron, [np.array([[1, 1], [1, -1]], np.float32)] * 6) / 8  # Hadamard's, which is orthogonal
FUSED = "com.microsoft"

Shape = list[int | str]
# How a product's input is brought to int8. Together is faster; by token, no row depends on the others in its batch.
Rounding = Literal["together", "by token"] | None


class Graph:
    def __init__(self, weight: Callable[[str], np.ndarray]) -> None:
        self.weight = weight
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid(FUSED, 1)]
        self._model = helper.make_model(helper.make_graph([], "photale", [], []), opset_imports=opsets, ir_version=10)
        self._graph = self._model.graph

    def input(self, name: str, shape: Shape, dtype: type = np.float32) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str) -> None:
        self._graph.output.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))

    def op(self, kind: str, *inputs: str | np.ndarray, outputs: list[str] | None = None, **attributes: Any) -> str:
        """Add a node, whose array inputs become constants. Returns the name of its first output."""
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        outputs = outputs or [f"{kind}{len(self._graph.node)}"]
        self._graph.node.append(helper.make_node(kind, names, outputs, **attributes))
        return outputs[0]

    def constant(self, array: np.ndarray) -> str:
        name = f"constant{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name

    def split(self, x: str, parts: int) -> list[str]:
        outputs = [f"{x}.{part}" for part in range(parts)]
        self.op("Split", x, outputs=outputs, axis=-1, num_outputs=parts)
        return outputs

    def linear(
        self, x: str, *projections: str, bias: bool = True, rounding: Rounding = None, adaptable: bool = False
    ) -> str:
        """Several projections of `x` [rows, tokens, width] as one product, their results side by side.

        An adaptable product takes its LoRA factors as inputs, so that all adapters share one copy of it.
        """
        weight = np.concatenate([self.weight(f"{name}.weight") for name in projections])
        n, k = weight.shape
        y = self._int8_product(x, weight, rounding) if rounding else self.op("MatMul", x, weight.T)
        if bias:
            y = self.op("Add", y, np.concatenate([self.weight(f"{name}.bias") for name in projections]))
        if not adaptable:
            return y
        site = "+".join(projections)
        down = self.input(f"{site}.down", [k, f"{site}.rank"])
        up = self.input(f"{site}.up", [f"{site}.rank", n])
        return self.op("Add", y, self.op("MatMul", self.op("MatMul", x, down), up))

    def _int8_product(self, x: str, weight: np.ndarray, rounding: Rounding) -> str:
        """A few huge channels would leave the rest no levels, so one rotation first spreads them, on both sides."""
        weight = (weight.reshape(-1, BLOCK) @ ROTATION).reshape(weight.shape)
        # AVX2 adds each two neighbouring products in 16 bits, so it is their sum that must stay within the levels.
        scales = np.maximum(np.abs(weight).reshape(len(weight), -1, 2).sum(2).max(1), 1e-12) / 127
        levels = np.rint(weight / scales[:, None]).astype(np.int8).T
        blocks = self.op("MatMul", self.op("Reshape", x, np.array([0, 0, -1, BLOCK])), ROTATION)
        x = self.op("Reshape", blocks, np.array([0, 0, -1]))
        if rounding == "together":
            return self.op("DynamicQuantizeMatMul", x, levels, scales, domain=FUSED)
        peaks = self.op("ReduceMax", self.op("Abs", x), np.array([-1]))
        step, zero = np.array(1 / 127, np.float32), np.array(128, np.uint8)
        rounded = self.op("QuantizeLinear", self.op("Div", x, peaks), step, zero)
        return self.op("Mul", self.op("MatMulIntegerToFloat", rounded, levels, step, scales, zero, domain=FUSED), peaks)

    def layer_norm(self, x: str, name: str, epsilon: float) -> str:
        scale, shift = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.op("LayerNormalization", x, scale, shift, epsilon=epsilon)

    def attention(self, packed: str, heads: int, lengths: str = "") -> str:
        """Self-attention over queries, keys and values that lie side by side, in each row as far as its length."""
        return self.op("MultiHeadAttention", *self.split(packed, 3), "", lengths, num_heads=heads, domain=FUSED)

    def save(self, path: Path) -> None:
        weights = path.with_suffix(".weights")
        onnx.save(self._model, path, save_as_external_data=True, location=weights.name)
        shutil.copymode(path, weights)  # ONNX makes it private, and a cache may be prepared for other users
