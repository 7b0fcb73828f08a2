"""The graph of a BERT, RoBERTa, XLM-R, DistilBERT or MPNet, from its weights."""

import re
from typing import Any

import numpy as np

from graphmem.inference.model_files import ModelFiles, Unsupported
from graphmem.inference.onnx_graph import RUNTIME, Graph
from graphmem.inference.weights import read_weights

_AFTER_PADDING = {"roberta", "xlm-roberta", "camembert", "mpnet"}
_ACTIVATIONS = {"gelu": "Gelu", "gelu_new": "FastGelu", "gelu_pytorch_tanh": "FastGelu"}
_AS_IN_BERT = {
    r"^(bert|roberta|distilbert|mpnet)\.": "",
    r"^transformer\.": "encoder.",
    r"\.(q_lin|attn\.q)\.": ".self.query.",
    r"\.(k_lin|attn\.k)\.": ".self.key.",
    r"\.(v_lin|attn\.v)\.": ".self.value.",
    r"\.(out_lin|attn\.o)\.": ".output.dense.",
    r"sa_layer_norm|attention\.LayerNorm": "attention.output.LayerNorm",
    r"ffn\.lin1": "intermediate.dense",
    r"ffn\.lin2": "output.dense",
    r"output_layer_norm": "output.LayerNorm",
    r"\.gamma$": ".weight",
    r"\.beta$": ".bias",
    r"^classifier\.dense": "pooler.dense",
    r"\.out_proj": "",
}


def first_position(config: dict[str, Any]) -> int:
    return config.get("pad_token_id", 1) + 1 if config.get("model_type") in _AFTER_PADDING else 0


class Bert:
    def __init__(self, files: ModelFiles, folder: str) -> None:
        self._config = config = files.json(f"{folder}/config.json")
        self._activation = _ACTIVATIONS.get(config.get("hidden_act") or config.get("activation", "gelu"), "")
        if (
            config.get("model_type") not in {"bert", "distilbert", *_AFTER_PADDING}
            or config.get("position_embedding_type", "absolute") != "absolute"
            or config.get("is_decoder")
            or not self._activation
        ):
            raise Unsupported(f"it is a {config.get('model_type')} model with no usable ONNX file")
        self._heads = config.get("num_attention_heads") or config["n_heads"]
        self._weights = {}
        for name, weight in read_weights(files, folder).items():
            for theirs, ours in _AS_IN_BERT.items():
                name = re.sub(theirs, ours, name)
            self._weights[name] = weight

    def tokens(self, graph: Graph) -> str:
        """A vector for each token."""
        places = graph("Gather", graph.places(), 0)
        positions = self._weights["embeddings.position_embeddings.weight"][first_position(self._config) :]
        words = graph("Gather", self._weights["embeddings.word_embeddings.weight"], graph("Gather", "ids", 0))
        if (types := self._weights.get("embeddings.token_type_embeddings.weight")) is not None:
            kinds = types[0] if len(types) == 1 else graph("Gather", types, graph("Gather", "types", 0))
            words = graph("Add", words, kinds)
        state = self._added(graph, "embeddings", words, graph("Gather", positions, places))
        bias = self._bias_by_distance(graph, places, len(positions))
        for number in range(self._config.get("num_hidden_layers") or self._config["n_layers"]):
            layer = f"encoder.layer.{number}"
            mixed = self._attention(graph, f"{layer}.attention", state, bias)
            state = self._added(graph, f"{layer}.attention.output", mixed, state)
            wide = self._linear(graph, f"{layer}.intermediate.dense", state)
            narrow = self._linear(
                graph, f"{layer}.output.dense", graph(self._activation, wide, domain=RUNTIME)
            )
            state = self._added(graph, f"{layer}.output", narrow, state)
        return state

    def logits(self, graph: Graph) -> str:
        """A cross-encoder's verdict."""

        def dense(name: str, value: str) -> str:
            return graph("Gemm", value, self._weights[f"{name}.weight"].T, self._weights[f"{name}.bias"])

        first = graph("Gather", self.tokens(graph), [0])
        return dense("classifier", graph("Tanh", dense("pooler.dense", first)))

    def _attention(self, graph: Graph, name: str, state: str, bias: str | None) -> str:
        """One matrix product in place of three, and no mask."""
        size = len(self._weights[f"{name}.self.query.bias"]) // self._heads
        parts = {"query": float(size**-0.5), "key": 1.0, "value": 1.0}
        weight, offset = (
            np.concatenate([self._weights[f"{name}.self.{part}.{kind}"] * by for part, by in parts.items()])
            for kind in ("weight", "bias")
        )
        joined = graph("Reshape", graph.linear(name, state, weight, offset), [-1, 3 * self._heads, size])
        query, key, value = graph.split(graph("Transpose", joined, perm=[1, 0, 2]), 3)
        scores = graph("MatMul", query, graph("Transpose", key, perm=[0, 2, 1]))
        mixed = graph("MatMul", graph("Softmax", graph("Add", scores, bias) if bias else scores), value)
        by_token = graph("Reshape", graph("Transpose", mixed, perm=[1, 0, 2]), [-1, self._heads * size])
        return self._linear(graph, f"{name}.output.dense", by_token)

    def _bias_by_distance(self, graph: Graph, places: str, longest: int) -> str | None:
        """MPNet's: a bucket for each distance below 8, and wider ones up to 128, in either direction."""
        if (table := self._weights.get("encoder.relative_attention_bias.weight")) is None:
            return None
        ahead = np.arange(-longest, longest)
        far = 8 + (2 * np.log2(np.abs(ahead).clip(min=8) / 8)).astype(int)
        buckets = np.where(np.abs(ahead) < 8, np.abs(ahead), far.clip(max=15)) + 16 * (ahead > 0)
        distances = graph("Sub", graph("Add", places, longest), graph("Unsqueeze", places, [1]))
        return graph("Gather", table[buckets].T, distances, axis=1)

    def _linear(self, graph: Graph, name: str, value: str) -> str:
        return graph.linear(name, value, self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])

    def _added(self, graph: Graph, name: str, value: str, other: str) -> str:
        scale, shift = (self._weights[f"{name}.LayerNorm.{kind}"] for kind in ("weight", "bias"))
        epsilon = float(self._config.get("layer_norm_eps", 1e-12))
        return graph("LayerNormalization", graph("Add", value, other), scale, shift, epsilon=epsilon)
