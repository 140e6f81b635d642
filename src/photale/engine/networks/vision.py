"""SmolVLM's vision tower and connector: one square photo in, the embeddings that stand for it out."""

import math
from typing import Any

import numpy as np
from onnx import TensorProto

from photale.engine.networks.graph import FUSED, Graph

TOWER = "model.vision_model"
POSITIONS = f"{TOWER}.embeddings.position_embedding.weight"  # one for each patch, which sets the size of the photo


def build_vision(graph: Graph, config: dict[str, Any], int8: bool = True) -> None:
    vision, merged = config["vision_config"], config["scale_factor"]
    patch, width, epsilon = vision["patch_size"], vision["hidden_size"], vision["layer_norm_eps"]
    positions = graph.weight(POSITIONS)
    side, full_side = math.isqrt(len(positions)), vision["image_size"] // patch
    size = side * patch

    def tiles(x: str, side: int, tile: int, depth: int) -> str:
        """[side, side, depth] -> [1, tiles, tile * tile * depth]"""
        grid = graph.op("Reshape", x, np.array([side // tile, tile, side // tile, tile * depth]))
        grid = graph.op("Transpose", grid, perm=[0, 2, 1, 3])
        return graph.op("Reshape", grid, np.array([1, -1, tile * tile * depth]))

    def linear(x: str, *projections: str) -> str:
        return graph.linear(x, *projections, rounding="together" if int8 else None)

    pixels = graph.op("Cast", graph.input("pixels", [size, size, 3], np.uint8), to=TensorProto.FLOAT)
    pixels = graph.op("Sub", graph.op("Div", pixels, np.array(127.5, np.float32)), np.array(1, np.float32))
    kernel = graph.weight(f"{TOWER}.embeddings.patch_embedding.weight").transpose(2, 3, 1, 0).reshape(-1, width)
    offsets = positions + graph.weight(f"{TOWER}.embeddings.patch_embedding.bias")
    x = graph.op("Add", graph.op("MatMul", tiles(pixels, size, patch, 3), kernel), offsets)
    for index in range(vision["num_hidden_layers"]):
        layer = f"{TOWER}.encoder.layers.{index}"
        normed = graph.layer_norm(x, f"{layer}.layer_norm1", epsilon)
        packed = linear(normed, *(f"{layer}.self_attn.{p}_proj" for p in "qkv"))
        attended = graph.attention(packed, vision["num_attention_heads"])
        x = graph.op("Add", x, linear(attended, f"{layer}.self_attn.out_proj"))
        inner = linear(graph.layer_norm(x, f"{layer}.layer_norm2", epsilon), f"{layer}.mlp.fc1")
        x = graph.op("Add", x, linear(graph.op("FastGelu", inner, domain=FUSED), f"{layer}.mlp.fc2"))
    x = graph.layer_norm(x, f"{TOWER}.post_layernorm", epsilon)
    if side != full_side:
        x = graph.op("Reshape", x, np.array([1, side, side, width]))
        x = graph.op("Resize", x, "", "", np.array([1, full_side, full_side, width]), mode="linear")
    graph.output(
        graph.linear(tiles(x, full_side, merged, width), "model.connector.modality_projection.proj", bias=False)
    )
