"""Whether the models are on this machine. None is loaded."""

from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from graphmem.cli.doctor.findings import Finding
from graphmem.inference.embedding import ALIASES, DEFAULT_MODELS, TOPIC_MODELS
from graphmem.inference.onnx_model import export_folder
from graphmem.local.pipelines import pipeline_folder

_PIPELINE = "en_core_web_sm"
_LIBRARIES = ("onnxruntime", "tokenizers", "onnx", "spacy", "kiwipiepy", "kiwipiepy_model")
_FETCH_NOW = "It is fetched on first use; `memory.warm_up()` does that now"


def check_models(settings: Mapping[str, Any], given: Mapping[str, Any]) -> Iterator[Finding]:
    if missing := [name for name in _LIBRARIES if not find_spec(name)]:
        fix = "In a clone of graphmem, run `pip install .`"
        yield Finding("Packages", "problem", f"{', '.join(missing)} cannot be imported", fix)
        return
    default = DEFAULT_MODELS[given.get("language") or settings.get("language", "en")]
    name = given.get("embedder") or settings.get("embedder", default)
    name = ALIASES.get(name, name)
    if "embedder" in given or settings.get("embedder_is_loadable", True):
        found = _embedder(name)
        topics = _exported(TOPIC_MODELS[name]) if name in TOPIC_MODELS else found
        yield topics if found.status == "ok" != topics.status else found
    else:
        yield Finding("Embedder", "note", f"{name}, from LangChain", "Pass it as embedder= on every open")
    yield _fetched("Extractor", _PIPELINE, *pipeline_folder(_PIPELINE), ["config.cfg", "parser/model"])
    if given.get("extractor") == "gliner" and not find_spec("gliner"):
        fix = 'In a clone of graphmem, run `pip install ".[gliner]"`'
        yield Finding("Extractor", "problem", "GLiNER is not installed", fix)


def _embedder(name: str) -> Finding:
    if name in DEFAULT_MODELS.values():
        return _exported(name)
    if Path(name).is_dir():
        return Finding("Embedder", "ok", name)
    from huggingface_hub import try_to_load_from_cache

    try:
        is_cached = isinstance(try_to_load_from_cache(name, "config.json"), str)
    except ValueError:
        fix = "Put the model back there, or name its new folder with --embedder"
        return Finding("Embedder", "problem", f"The folder {name} does not exist", fix)
    if is_cached:
        return Finding("Embedder", "ok", name)
    return Finding("Embedder", "note", f"{name} is not fetched yet", _FETCH_NOW)


def _exported(name: str) -> Finding:
    folder = export_folder(name)
    return _fetched("Embedder", name, folder, folder, ["model.onnx", "tokenizer.json", "settings.json"])


def _fetched(check: str, name: str, fetched: Path, model: Path, files: list[str]) -> Finding:
    if not fetched.exists():
        return Finding(check, "note", f"{name} is not fetched yet", _FETCH_NOW)
    if missing := [file for file in files if not (model / file).is_file()]:
        return Finding(check, "problem", f"{name} lacks {missing[0]}", f"Delete {fetched}. {_FETCH_NOW}")
    return Finding(check, "ok", name)
