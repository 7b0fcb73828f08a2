"""Turning a model's files into a folder that onnxruntime runs: a graph, a tokenizer and settings."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from graphmem.core.errors import SetupError
from graphmem.inference.embedding import PROBE
from graphmem.inference.model_files import ModelFiles, Unsupported
from graphmem.inference.onnx_bert import Bert, first_position
from graphmem.inference.onnx_graph import Graph
from graphmem.inference.onnx_pooling import kind_of, pooled
from graphmem.inference.onnx_session import open_session
from graphmem.inference.sentence_model import prefix_of
from graphmem.inference.tokenizing import read_tokenizer

# Common words at random. Other words would round a little differently from the vectors in existing stores.
_SAMPLES = (1000 + np.random.RandomState(0).randint(0, 2**32, (16, 30), np.uint32) % 5000).tolist()
_KNOWN_OPTIONS = {
    "max_seq_length",
    "do_lower_case",
    "transformer_task",
    "modality_config",
    "module_output_name",
}


def convert_embedder(name: str, folder: Path, *, int8: bool) -> None:
    files = ModelFiles(name)
    first, *modules = files.json("modules.json") or [{"type": "Transformer", "path": ""}]
    if kind_of(first) != "Transformer":
        raise Unsupported(f"it has a {kind_of(first)} module")
    base = first["path"] or "."
    options = files.json(f"{base}/sentence_bert_config.json")
    if unknown := {key for key, value in options.items() if value} - _KNOWN_OPTIONS:
        raise Unsupported(f"it sets {min(unknown)}")
    about = files.json("config_sentence_transformers.json") if modules else {}
    tokenizer = read_tokenizer(files, base, lower_case=options.get("do_lower_case", False))
    prefixes = {role: prefix_of(about.get("prompts", {}), name, role) for role in ("query", "document")}
    ids = tokenizer.encode(prefixes["document"] + PROBE).ids

    def write(tokens: Callable[[Graph], str]) -> Any:
        def build(graph: Graph) -> str:
            vector = pooled(graph, tokens(graph), files, modules)
            size = about.get("truncate_dim")
            return graph("Gather", vector, np.arange(size), axis=1) if size else vector

        return _write(build, ids, folder, int8=int8)[0]

    # The probe is from before int8, so that a store knows every form of the model as one embedder.
    probe = None
    # A publisher's graph is made for batches. For int8, ours is faster and keeps its accuracy.
    if not int8 and (published := _published(files, base)):
        # Whatever is wrong with it, the weights may still serve.
        with suppress(Exception):
            probe = write(lambda graph: graph.adopt(files, published))
    if probe is None:
        probe = write(Bert(files, base).tokens)
    limit = _limit(files, base, options.get("max_seq_length"))
    _finish(folder, tokenizer, prefixes=prefixes, limit=limit, probe=(probe / np.linalg.norm(probe)).tolist())


def convert_cross_encoder(name: str, folder: Path) -> None:
    files = ModelFiles(name)
    tokenizer = read_tokenizer(files, ".", lower_case=False)
    _write(Bert(files, ".").logits, tokenizer.encode(PROBE).ids, folder, int8=True)
    _finish(folder, tokenizer, limit=_limit(files, ".", None))


def _published(files: ModelFiles, base: str) -> str | None:
    # Offline, the weights may still be in the hub's cache.
    with suppress(SetupError):
        return next(filter(files.find, (f"{base}/onnx/model.onnx", f"{base}/model.onnx")), None)
    return None


def _limit(files: ModelFiles, base: str, declared: int | None) -> int:
    config = files.json(f"{base}/config.json")
    longest = declared or files.json(f"{base}/tokenizer_config.json").get("model_max_length") or 1 << 30
    return int(min(longest, config.get("max_position_embeddings", 1 << 30) - first_position(config)))


def _write(build: Callable[[Graph], str], ids: list[int], folder: Path, *, int8: bool) -> Any:
    """Returns the output for `ids` at full precision."""
    graph = Graph(folder)
    output = build(graph)
    watched = graph.uneven if int8 else {}
    session = open_session(graph.save(output, *watched.values()))
    result = _run(session, ids)[0]
    if int8:
        # The same few channels are large whatever the text, so random words are enough to find them.
        seen = zip(*(_run(session, [ids[0], *words, *ids[1:]])[1:] for words in _SAMPLES), strict=True)
        peaks = [np.abs(np.concatenate(inputs)).max(axis=0) for inputs in seen]
        del session  # It maps the file that is written next.
        graph = Graph(folder, dict(zip(watched, peaks, strict=True)))
        graph.save(build(graph))
    return result


def _run(session: Any, ids: list[int]) -> Any:
    return session.run(None, {"ids": np.array([ids], np.int64), "types": np.zeros((1, len(ids)), np.int64)})


def _finish(folder: Path, tokenizer: Any, **settings: Any) -> None:
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    (folder / "settings.json").write_text(json.dumps(settings))
