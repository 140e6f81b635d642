"""The text encoder, a BERT: padded texts in, each token's state out."""

from typing import Any

import numpy as np

from photale.engine.networks.graph import Graph


def build_encoder(graph: Graph, config: dict[str, Any]) -> None:
    def norm(x: str, block: str) -> str:
        return graph.layer_norm(x, f"{block}.LayerNorm", config["layer_norm_eps"])

    def linear(x: str, *projections: str) -> str:
        return graph.linear(x, *projections, rounding="by token", adaptable=True)

    def residual(x: str, inner: str, block: str) -> str:
        return norm(graph.op("Add", x, linear(inner, f"{block}.dense")), block)

    tokens = graph.input("tokens", ["texts", "length"], np.int64)
    positions = graph.input("positions", ["length"], np.int64)
    lengths = graph.input("lengths", ["texts"], np.int32)
    table = graph.weight("embeddings.position_embeddings.weight")
    offsets = graph.op("Gather", table + graph.weight("embeddings.token_type_embeddings.weight")[0], positions)
    words = graph.op("Gather", graph.weight("embeddings.word_embeddings.weight"), tokens)
    x = norm(graph.op("Add", words, offsets), "embeddings")
    for index in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{index}"
        projections = [f"{layer}.attention.self.{name}" for name in ("query", "key", "value")]
        attended = graph.attention(linear(x, *projections), config["num_attention_heads"], lengths)
        x = residual(x, attended, f"{layer}.attention.output")
        inner = graph.op("Gelu", linear(x, f"{layer}.intermediate.dense"))
        x = residual(x, inner, f"{layer}.output")
    graph.output(x)
