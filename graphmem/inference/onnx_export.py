"""Turning a sentence-transformers model into an int8 ONNX file, once."""

import json
import logging
import warnings
from pathlib import Path
from typing import Any

from graphmem.inference.embedding import PROBE
from graphmem.inference.hub import load_from_hub
from graphmem.inference.sentence_model import prefix_of


def export_embedder(name: str, folder: Path) -> None:
    from sentence_transformers import SentenceTransformer

    model = load_from_hub(
        lambda name, **options: SentenceTransformer(
            name, device="cpu", model_kwargs={"attn_implementation": "eager"}, **options
        ),
        name,
    )
    prefixes = {role: prefix_of(model, name, role) for role in ("query", "document")}
    # The probe is the original model's, so that a store knows the two as one embedder.
    probe = model.encode(prefixes["document"] + PROBE, normalize_embeddings=True).tolist()
    settings = {"prefixes": prefixes, "limit": model.max_seq_length, "probe": probe}
    (folder / "settings.json").write_text(json.dumps(settings))
    export(model, lambda features: model(features)["sentence_embedding"], model.tokenizer, folder)


def export_cross_encoder(name: str, folder: Path) -> None:
    from sentence_transformers import CrossEncoder

    encoder = load_from_hub(
        lambda name, **options: CrossEncoder(
            name, device="cpu", model_kwargs={"attn_implementation": "eager"}, **options
        ),
        name,
    )
    (folder / "settings.json").write_text(json.dumps({"limit": encoder.max_seq_length}))
    export(encoder.model, lambda features: encoder.model(**features).logits, encoder.tokenizer, folder)


def export(model: Any, forward: Any, tokenizer: Any, folder: Path) -> None:
    import torch
    from onnxruntime.quantization import quantize_dynamic

    from graphmem.inference.onnx_layers import OneText, tame_outliers

    ids = tokenizer([PROBE], return_tensors="pt")["input_ids"]
    one_text = OneText(model, forward).eval()
    tame_outliers(one_text, ids)
    full = folder / "full.onnx"
    quiet = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            names = ["ids", "types"]
            torch.onnx.export(
                one_text,
                (ids, torch.zeros_like(ids)),
                str(full),
                input_names=names,
                dynamic_axes={name: {1: "tokens"} for name in names},
                opset_version=17,
                dynamo=False,
            )
            # Per-channel weights of 7 bits stay nearest the original, and cannot overflow on AVX2.
            quantize_dynamic(full, folder / "model.onnx", ["MatMul"], per_channel=True, reduce_range=True)
    finally:
        logging.disable(quiet)
    full.unlink()
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
