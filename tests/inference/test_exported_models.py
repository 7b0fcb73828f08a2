import numpy as np
import pytest

from graphmem.inference.embedding import DEFAULT_MODELS, TOPIC_MODELS, same_model
from graphmem.inference.onnx_model import OnnxModel
from graphmem.inference.reranking import RERANKERS, relevance
from graphmem.inference.sentence_model import SentenceModel
from tests.support import in_children

TEXTS = {
    "en": [
        "Thanks!",
        "We adopted a greyhound last spring, and she still hides from the vacuum cleaner.",
        "My sister's wedding is on 14 June, so I booked the night train to Porto.",
        "The deploy failed twice because the migration locked the orders table.",
    ],
    "ko": [
        "고마워요!",
        "지난봄에 강아지를 입양했는데 아직도 청소기를 무서워해요.",
        "동생 결혼식이 6월 14일이라 부산 가는 기차를 예매했어요.",
        "마이그레이션이 주문 테이블을 잠가서 배포가 두 번 실패했다.",
    ],
}


@pytest.mark.parametrize(
    ("name", "language", "least"),
    [
        (DEFAULT_MODELS["en"], "en", 0.9984),
        # int8 costs it most on a text of one word.
        (TOPIC_MODELS[DEFAULT_MODELS["en"]], "en", 0.985),
        (DEFAULT_MODELS["ko"], "ko", 0.997),
    ],
)
def test_an_int8_embedder_stays_near_its_original_and_opens_its_stores(name, language, least):
    exported, original = OnnxModel(name), SentenceModel(name)
    cosines = np.multiply(exported.documents(TEXTS[language]), original.documents(TEXTS[language])).sum(
        axis=1
    )
    assert cosines.mean() > least
    assert same_model(exported.probe(), original.probe())


@pytest.mark.parametrize(
    ("language", "question", "most"),
    [("en", "What is the dog afraid of?", 0.3), ("ko", "강아지가 뭘 무서워해?", 0.5)],
)
def test_an_int8_reranker_stays_near_its_original(language, question, most):
    from sentence_transformers import CrossEncoder

    pairs = [(question, text) for text in TEXTS[language]]
    original = CrossEncoder(RERANKERS[language]).predict(pairs, activation_fn=lambda logits: logits)
    assert relevance(language, question, TEXTS[language]) == pytest.approx(original.tolist(), abs=most)


def test_torch_works_in_a_child_after_the_parent_has_used_it():
    model, text = SentenceModel("sentence-transformers/all-MiniLM-L6-v2"), "The kiln is hot. " * 40
    vector = model.query(text)

    def work():
        assert model.query(text) == pytest.approx(vector, abs=1e-4)

    assert in_children(work) == [0]
