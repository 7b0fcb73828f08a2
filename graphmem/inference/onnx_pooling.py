"""From tokens' vectors to a text's, by the modules of sentence-transformers."""

from typing import Any

import numpy as np

from graphmem.inference.model_files import ModelFiles, Unsupported
from graphmem.inference.onnx_graph import Graph
from graphmem.inference.weights import read_weights

# In the order in which their results are joined.
_OLDER_FLAGS = {
    "cls_token": "cls",
    "max_tokens": "max",
    "mean_tokens": "mean",
    "mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "weightedmean_tokens": "weightedmean",
    "lasttoken": "lasttoken",
}
_ACTIVATIONS = {"Identity": "Identity", "Tanh": "Tanh", "ReLU": "Relu", "Sigmoid": "Sigmoid"}


def kind_of(module: dict[str, Any]) -> str:
    return str(module["type"].rpartition(".")[2])


def pooled(graph: Graph, value: str, files: ModelFiles, modules: list[dict[str, Any]]) -> str:
    """Only operators that are alike in every ONNX version are used, since the graph may be a publisher's."""
    for module in modules:
        kind, folder = kind_of(module), module["path"]
        if kind == "Pooling":
            config = files.json(f"{folder}/config.json", required=True)
            flagged = [mode for flag, mode in _OLDER_FLAGS.items() if config.get(f"pooling_mode_{flag}")]
            modes = np.atleast_1d(config.get("pooling_mode") or flagged or "mean")
            value = graph("Concat", *(_pool(graph, value, mode) for mode in modes), axis=1)
        elif kind == "Dense":
            value = _dense(graph, value, files, folder)
        elif kind == "Normalize":
            value = graph("LpNormalization", value)
        elif kind != "Dropout":
            raise Unsupported(f"it has a {kind} module")
    return value if modules else _pool(graph, value, "mean")


def _pool(graph: Graph, tokens: str, mode: str) -> str:
    if mode in ("cls", "lasttoken"):
        return graph("Gather", tokens, [0 if mode == "cls" else -1])
    if mode == "max":
        by_channel = graph("Reshape", graph("Transpose", tokens), [0, 1, -1])
        return graph("Reshape", graph("GlobalMaxPool", by_channel), [1, -1])
    shares = graph("CumSum", graph.ones(), 1) if mode == "weightedmean" else graph.ones()
    norm = {"mean": 1, "weightedmean": 1, "mean_sqrt_len_tokens": 2}[mode]
    return graph("MatMul", graph("LpNormalization", shares, p=norm), tokens)


def _dense(graph: Graph, value: str, files: ModelFiles, folder: str) -> str:
    config, weights = files.json(f"{folder}/config.json", required=True), read_weights(files, folder)
    activation = _ACTIVATIONS.get(config.get("activation_function", "Tanh").rpartition(".")[2])
    reads_tokens = config.get("module_input_name", "sentence_embedding") != "sentence_embedding"
    if not activation or reads_tokens or config.get("use_residual"):
        raise Unsupported("it has an unusual Dense module")
    product = graph("MatMul", value, weights["linear.weight"].T)
    return graph(activation, graph("Add", product, weights.get("linear.bias", np.float32(0))))
