import pytest

from graphmem.text.secrets import masked, masked_json

# Put together here, so that no scanner takes this file for a leak.
RANDOM = "q7Vx2LpZ9mKd4RtY8bNc3HwJ6sFg1AeU"


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("Use {} for staging.", f"sk-proj-{RANDOM}"),
        ("ANTHROPIC_KEY={}", f"sk-ant-api03-{RANDOM}"),
        ("it is {}, keep it safe", "AKIA" + "Q7VX2LPZ9MKD4RTY"),
        ("push with {}", f"ghp_{RANDOM}Zx81"),
        ("here: {}", RANDOM),
        ("Authorization: Bearer {}", "0123456789abcdef0123"),
        ("Connect to postgres://app:{}@db.internal:5432/shop", "p@ss-w0rd"),
        ("redis://:{}@cache", "hunter"),
        ("My password is {}.", "hunter2"),
        ("the wifi password is {}", "marzipan"),
        ("I changed my password for the bank to {} yesterday", "Tr0ub4dor&3"),
        ('db_password = "{}"', "correct horse"),
        ('{{"api_key": "{}"}}', "abc123"),
        ("My API key is {}", "9f8e7d6c5b4a39281706"),
        ("My PIN is {}.", "4821"),
        ("Pay with {}, expiry 04/29", "4111 1111 1111 1111"),
        ("내 비번은 {}이야", "qwer1234!"),
        (
            "Here:\n{}\nThanks",
            "-----BEGIN RSA PRIVATE" + " KEY-----\nabc\ndef\n-----END RSA PRIVATE KEY-----",
        ),
    ],
)
def test_a_secret_is_masked_and_the_rest_is_kept(text, secret):
    assert masked(text.format(secret)) == text.format("[secret]")
    assert masked(text.format("[secret]")) == text.format("[secret]")


@pytest.mark.parametrize(
    "text",
    [
        "The password is hashed with bcrypt, and the token is stored in a cookie.",
        "I forgot my password yesterday. My password is wrong.",
        "password = request.form['password']; token = os.environ.get(NAME)",
        "The secret is patience. The token limit is 4096. The PIN is on pin 13.",
        "Commit 9fceb02d0ae598e95dc970b74767f19372d61af8, id 123e4567-e89b-12d3-a456-426614174000",
        "See https://example.org/2024/HowToConfigureTheReverseProxy?page=2 and src/Components/NavBar2/index",
        "Order 4111 1111 1111 1112 at 1718712000000, call +32 470 12 34 56",
        "test_a_Secret_is_masked_and_the_rest_is_kept_v2, AbstractSingletonProxyFactoryBean2",
        "비밀번호를 잊어버렸어요",
    ],
)
def test_ordinary_text_stays(text):
    assert masked(text) == text


def test_json_is_read_with_its_keys():
    call = {"id": f"call_{RANDOM}", "args": {"password": "hunter2", "tries": [3, "x"]}}
    assert masked_json(call, masked) == call | {"args": {"password": "[secret]", "tries": [3, "x"]}}
