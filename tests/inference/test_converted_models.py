"""Models of every form that is run without torch, against sentence-transformers itself."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from graphmem import SetupError
from graphmem.inference.embedding import same_model
from graphmem.inference.model_files import ModelFiles, Unsupported
from graphmem.inference.named_model import NamedModel
from graphmem.inference.onnx_model import OnnxModel
from graphmem.inference.sentence_model import SentenceModel

MINI = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = ["Thanks!", " Søren met Zoë at the CAFÉ.\n", "부산 가는 기차", "The kiln is hot, so wait. " * 60]
SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 48}


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHMEM_CACHE", str(tmp_path / "cache"))


def tiny(folder, kind="bert", pooling="mean", *, dense=False, tokenizer=MINI, safe=True, **options):
    """Saves a model with random weights."""
    import torch
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer import modules
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    words = AutoTokenizer.from_pretrained(tokenizer)
    sizes = SIZES | {"vocab_size": len(words), "initializer_range": 0.3}
    AutoModel.from_config(AutoConfig.for_model(kind, **sizes)).save_pretrained(folder / "base")
    words.save_pretrained(folder / "base")
    layers = [modules.Transformer(str(folder / "base"), max_seq_length=200), modules.Pooling(32, pooling)]
    if dense:
        layers += [modules.Dense(32, 16), modules.Normalize()]
    model = SentenceTransformer(modules=layers, **options)
    model.save(str(folder / "model"), create_model_card=False, safe_serialization=safe)
    if not safe:
        (folder / "model" / "model.safetensors").unlink(missing_ok=True)
        torch.save(layers[0].auto_model.state_dict(), folder / "model" / "pytorch_model.bin")
    return folder / "model"


def assert_alike(converted, original):
    assert same_model(converted.probe(), original.probe())
    ours, theirs = (np.array([*m.documents(TEXTS), m.query(TEXTS[1])]) for m in (converted, original))
    assert ours == pytest.approx(theirs, abs=1e-4)


@pytest.mark.parametrize(
    "options",
    [
        {"pooling": "cls", "dense": True, "prompts": {"query": "Find: ", "document": "Keep: "}},
        {"pooling": ("max", "mean_sqrt_len_tokens", "weightedmean", "lasttoken", "mean")},
        {"dense": True, "safe": False},
        {"truncate_dim": 8},
        {"kind": "distilbert"},
        {"kind": "mpnet"},
        {"kind": "xlm-roberta", "tokenizer": "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"},
    ],
    ids=lambda options: "-".join(map(str, options.values())),
)
def test_a_folder_gives_the_vectors_of_sentence_transformers(tmp_path, options):
    folder = str(tiny(tmp_path, **options))
    assert_alike(OnnxModel(folder, int8=False), SentenceModel(folder))


def test_a_bare_transformer_with_only_a_vocabulary(tmp_path):
    folder = tiny(tmp_path).with_name("base")
    (folder / "tokenizer.json").unlink()
    shutil.copy(ModelFiles(MINI).find("vocab.txt"), folder)
    assert_alike(OnnxModel(str(folder), int8=False), SentenceModel(folder))


def test_a_publishers_onnx_file_is_taken():
    published = OnnxModel("Xenova/all-MiniLM-L6-v2", int8=False)  # It has no other weights.
    ours, theirs = (np.array(model.documents(TEXTS[:3])) for model in (published, SentenceModel(MINI)))
    assert ours == pytest.approx(theirs, abs=1e-4)


def test_a_folder_that_has_changed_is_converted_again(tmp_path):
    before = NamedModel(tiny(tmp_path)).probe()
    assert not same_model(before, NamedModel(tiny(tmp_path)).probe())


def test_a_checkpoint_runs_no_code(tmp_path):
    import torch

    folder = tiny(tmp_path, safe=False)
    torch.save({"weight": print}, folder / "pytorch_model.bin")
    with pytest.raises(Unsupported, match="print"):
        OnnxModel(str(folder), int8=False).probe()


def test_another_architecture_goes_to_sentence_transformers(tmp_path, monkeypatch):
    folder, reasons = tiny(tmp_path, "electra"), []
    monkeypatch.setattr("graphmem.inference.named_model.provide_sentence_transformers", reasons.append)
    assert_alike(NamedModel(folder), SentenceModel(folder))
    assert len(reasons) == 1 and "electra" in reasons[0]


def test_what_is_no_model_installs_nothing(tmp_path):
    with pytest.raises(SetupError, match="no such model"):
        NamedModel(tmp_path).probe()
    (tiny(tmp_path) / "model.safetensors").unlink()
    with pytest.raises(SetupError, match="no weights"):
        NamedModel(tmp_path / "model").probe()


def test_a_plain_install_needs_no_torch():
    script = """
import json, sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "sentence_transformers"]))
from graphmem.inference.reranking import relevance
from graphmem.store.backend import build_embedder
assert relevance("en", "Who barks?", ["The dog barks."])[0] > 0
print(json.dumps([build_embedder(name).probe() for name in sys.argv[1:]]))
"""
    names = ["intfloat/e5-small-v2", "all-MiniLM-L6-v2"]
    done = subprocess.run([sys.executable, "-c", script, *names], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for name, probe in zip(names, json.loads(done.stdout), strict=True):
        assert same_model(probe, SentenceModel(name).probe())
