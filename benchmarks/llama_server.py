"""A real chat model behind llama.cpp's OpenAI-compatible server, on loopback."""

import json
import os
import secrets
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import gguf
import httpx
from huggingface_hub import snapshot_download
from langchain_openai import ChatOpenAI
from pydantic import SecretStr
from safetensors.torch import load_file
from tenacity import retry, stop_after_delay, wait_fixed

from graphmem.core.ids import derived_id
from graphmem.local import conda, ports
from graphmem.local.fetch import Job, fetch_once

MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


@contextmanager
def served(model: str = MODEL, *options: str) -> Iterator[ChatOpenAI]:
    """`model` is a GGUF file, or the name of a SmolLM2 model, which is converted once."""
    programs = (
        fetch_once("llama.cpp", "llama.cpp", lambda job: conda.install(["llama.cpp * cpu*"], job)) / "bin"
    )

    def convert(job: Job) -> None:
        _write_gguf(Path(snapshot_download(model)), job.staging / "model.gguf")

    is_file = model.endswith(".gguf")
    file = model if is_file else fetch_once(f"gguf-{derived_id(model)[:8]}", model, convert) / "model.gguf"
    port, key = ports.free_port(), secrets.token_hex(24)
    command = [
        programs / "llama-server",
        "-m",
        file,
        "--host",
        "127.0.0.1",
        "--port",
        port,
        "-c",
        4096,
        "-np",
        1,
        *options,
    ]
    with subprocess.Popen(
        list(map(str, command)), env=os.environ | {"LLAMA_API_KEY": key}, stderr=subprocess.DEVNULL
    ) as server:
        try:
            address = f"http://127.0.0.1:{port}"
            patiently = retry(stop=stop_after_delay(120), wait=wait_fixed(0.5), reraise=True)
            patiently(lambda: httpx.get(f"{address}/health").raise_for_status())()
            yield ChatOpenAI(
                model=model,
                base_url=f"{address}/v1",
                api_key=SecretStr(key),
                temperature=0,
                max_completion_tokens=1500,
            )
        finally:
            server.terminate()


def _write_gguf(folder: Path, file: Path) -> None:
    """In 8 bits. conda-forge's llama.cpp comes without its converter."""
    config = json.loads((folder / "config.json").read_text())
    writer = gguf.GGUFWriter(file, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    _add_vocabulary(writer, folder)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, stored in load_file(folder / "model.safetensors").items():
        tensor: Any = stored.float().numpy()
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp rotates neighbouring dimensions, and transformers the two halves of a head.
            tensor = (
                tensor.reshape(-1, 2, head_size // 2, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
            )
        form = gguf.GGMLQuantizationType.Q8_0 if tensor.ndim > 1 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(str(names.get_name(name, [".weight"])), gguf.quantize(tensor, form), raw_dtype=form)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_text("utf-8"))
    ids, special = tokenizer["model"]["vocab"], {each["content"] for each in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in tokens]
    )
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)
