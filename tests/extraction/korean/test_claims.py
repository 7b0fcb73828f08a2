from unicodedata import normalize

import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("저는 서울에 살아요", "user|lives_in|서울"),
        ("부산으로 이사했어요", "user|lives_in|부산"),
        ("서울에 살다가 부산으로 이사했다", "user|lives_in|서울|end; user|lives_in|부산"),
        ("서울이 아니라 부산에 삽니다", "user|lives_in|서울|deny; user|lives_in|부산"),
        ("더 이상 한빛랩스에서 일하지 않아요", "user|works_at|한빛랩스|deny"),
        ("저는 서울에 살고 한빛연구소에서 일해요", "user|lives_in|서울; user|works_at|한빛연구소"),
        ("제 동생 민아는 누리은행에서 일해요", "user|sibling|민아; 민아|works_at|누리은행"),
        ("제 동생은 민아예요", "user|sibling|민아"),
        ("회사 그만뒀어", "user|works_at||end"),
        ("저는 서른두 살이에요", "user|age|32"),
        ("동생은 대구에 살고 저는 광주에 살아요", "동생|lives_in|대구; user|lives_in|광주"),
        ("Python이랑 Next.js를 써요", "user|uses|Python; user|uses|Next.js"),
        ("저는 서울에 살아요. I play chess.", "user|lives_in|서울; user|plays|chess"),
    ],
)
def test_statements(claims, text, expected):
    assert claims(text) == set(expected.split("; "))


@pytest.mark.parametrize(
    "text",
    [
        "서울에 살아요?",
        "서울에 살고 싶어요",
        "서울에 살면 좋겠어요",
        "서울에 사는 것 같아요",
        "민수가 서울에 산대요",
        "부산에 살고 카카오에서 일하고 싶어요",
        "커피 한 잔 주세요",
    ],
)
def test_what_is_not_asserted_gives_no_claim(claims, text):
    assert claims(text) == set()


def test_particles_come_off_names(entities):
    assert entities("도윤이는 강릉에서 일한다.") == {"도윤": "person", "강릉": "place"}
    assert entities("강릉은 바다가 가깝다.") == {"강릉": "place"}


def test_decomposed_hangul_reads_the_same(claims):
    assert claims(normalize("NFD", "저는 서울에 살아요")) == {"user|lives_in|서울"}


def test_yesterday_is_the_speakers(read):
    (claim,) = read("어제 자전거를 샀어요", at="2024-03-01T00:30+09:00").claims
    assert (claim.predicate, claim.valid_from.isoformat()) == ("bought", "2024-02-29T00:00:00+09:00")


def test_an_assistant_gives_entities_only(read):
    found = read("저는 서울에 살아요", speaker=None)
    assert ([mention.name for mention in found.entities], found.claims) == (["서울"], ())
