import re

import pytest

from graphmem.core.errors import InvalidInput, SetupError
from graphmem.extraction.choice import GlinerExtractor
from graphmem.extraction.gliner_tier import import_gliner


@pytest.fixture(scope="module")
def tiny_model(tmp_path_factory):
    """The real library with untrained weights, so its spans are arbitrary."""
    import torch

    gliner = import_gliner()
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("gliner")
    config = gliner.GLiNERConfig(
        model_name="sentence-transformers/all-MiniLM-L6-v2", hidden_size=64, max_width=2
    )
    gliner.GLiNER.from_config(config.to_dict()).save_pretrained(folder)
    return folder


def test_the_real_library_reaches_the_end_of_a_long_text(tiny_model, extractor, utter):
    gliner = GlinerExtractor(["Drug", "symptom"], model=tiny_model, threshold=0, base=extractor)
    text = "I live in Graz. " + " ".join(f"w{n}" for n in range(500))
    found, blank = gliner.extract([utter(text), utter(" ")])
    words = [word for mention in found.entities for word in re.findall(r"w\d+", mention.name)]
    assert set(words) == {f"w{n}" for n in range(500)}
    (below,) = extractor.extract([utter(text)])
    assert {mention.type for mention in set(found.entities) - set(below.entities)} <= {"drug", "symptom"}
    assert found.claims == below.claims != ()
    assert blank.entities == ()


class Lookup:
    """Stands in for trained weights: marks the given words wherever a window holds them whole or in part."""

    def __init__(self, pattern):
        self.pattern = pattern

    def inference(self, texts, labels, threshold):
        return [
            [
                {"text": hit[0], "start": hit.start(), "label": labels[0]}
                for hit in re.finditer(self.pattern, text)
            ]
            for text in texts
        ]


def marking(pattern, base):
    gliner = GlinerExtractor(["drug"], base=base)
    gliner._model = Lookup(pattern)
    return gliner


@pytest.mark.parametrize("words_before", [175, 191, 192, 207])
def test_a_name_at_a_windows_edge_is_found_whole(extractor, utter, words_before):
    text = "rain " * words_before + "folic acid " + "rain " * 30
    (found,) = marking("folic acid|folic|acid", extractor).extract([utter(text)])
    assert [(mention.name, mention.type) for mention in found.entities] == [("folic acid", "drug")]


def test_types_are_added_to_the_lower_tiers_entities(extractor, utter):
    gliner = marking("She|Zorvex|타이레놀을", extractor)
    english, korean = gliner.extract([utter("She takes Zorvex in Graz."), utter("타이레놀을 샀어요")])
    assert {mention.name: mention.type == "drug" for mention in english.entities} == {
        "Zorvex": True,
        "Graz": False,
    }
    assert [(mention.name, mention.type) for mention in korean.entities] == [("타이레놀", "drug")]


def test_a_folder_without_a_model_is_a_setup_error(tmp_path, extractor, utter):
    with pytest.raises(SetupError, match="model="):
        GlinerExtractor(model=tmp_path, base=extractor).extract([utter("Hello")])


@pytest.mark.parametrize("arguments", [{"types": []}, {"types": [" "]}, {"threshold": 2}])
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(InvalidInput):
        GlinerExtractor(**arguments)


def test_declared_types_are_asked_for_first(extractor, utter):
    class Recording:
        def inference(self, texts, labels, **_):
            self.labels = labels
            return [[{"text": "Falcon", "label": labels[0], "start": 0}] for _ in texts]

    gliner = GlinerExtractor(base=extractor)
    gliner._model = Recording()
    said = utter("Falcon is stuck.").model_copy(update={"entity_types": ("support_ticket",)})
    (found,) = gliner.extract([said])
    assert gliner._model.labels[0] == "support ticket"
    assert [(mention.name, mention.type) for mention in found.entities] == [("Falcon", "support_ticket")]
