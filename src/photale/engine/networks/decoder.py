"""SmolVLM's language model, a Llama: embedded tokens and a cache in, the next token's logits out."""

from typing import Any

import numpy as np

from photale.engine.networks.graph import FUSED, Graph


def build_decoder(graph: Graph, config: dict[str, Any]) -> None:
    text = config["text_config"]
    heads, shared_heads, head_size = (
        text["num_attention_heads"],
        text["num_key_value_heads"],
        text["head_dim"],
    )

    def norm(x: str, name: str) -> str:
        scale = graph.weight(f"{name}.weight")
        return graph.op("SimplifiedLayerNormalization", x, scale, epsilon=text["rms_norm_eps"], axis=-1)

    def linear(x: str, *projections: str) -> str:
        return graph.linear(x, *projections, bias=False, rounding="by token", adaptable=True)

    frequencies = text["rope_theta"] ** -(np.arange(0, head_size, 2) / head_size)
    angles = np.outer(np.arange(text["max_position_embeddings"]), frequencies)
    rotations = [graph.constant(wave(angles).astype(np.float32)) for wave in (np.cos, np.sin)]

    x = graph.input("embeddings", ["rows", "new", text["hidden_size"]])
    lengths = graph.input("last_positions", ["rows"], np.int32), graph.input("length", [1], np.int32)
    for index in range(text["num_hidden_layers"]):
        layer = f"model.text_model.layers.{index}"
        slots = 2 * index, 2 * index + 1  # keys, values
        past = [graph.input(f"past.{slot}", ["rows", shared_heads, "capacity", head_size]) for slot in slots]
        present = [f"present.{slot}" for slot in slots]
        packed = linear(norm(x, f"{layer}.input_layernorm"), *(f"{layer}.self_attn.{p}_proj" for p in "qkv"))
        attended = graph.op(
            "GroupQueryAttention", packed, "", "", *past, *lengths, *rotations,
            outputs=[f"attended.{index}", *present],
            num_heads=heads, kv_num_heads=shared_heads, do_rotary=1, domain=FUSED,
        )  # fmt: skip
        for name in present:
            graph.output(name)
        x = graph.op("Add", x, linear(attended, f"{layer}.self_attn.o_proj"))
        normed = norm(x, f"{layer}.post_attention_layernorm")
        gate, up = graph.split(linear(normed, f"{layer}.mlp.gate_proj", f"{layer}.mlp.up_proj"), 2)
        gated = graph.op("Mul", graph.op("QuickGelu", gate, alpha=1.0, domain=FUSED), up)  # alpha 1 is SiLU
        x = graph.op("Add", x, linear(gated, f"{layer}.mlp.down_proj"))
    last = norm(graph.op("Gather", x, np.array([-1]), axis=1), "model.text_model.norm")
    logits = graph.linear(last, "lm_head", bias=False, rounding="by token")
    graph.output(graph.op("Squeeze", logits, np.array([1]), outputs=["logits"]))
