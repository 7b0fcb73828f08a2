"""Kiwi's morphemes, and a cursor to read them with."""

from typing import Any, NamedTuple

NOUN_TAGS = frozenset(
    {"NNG", "NNP", "NNB", "NR", "NP", "SN", "SL", "SH", "XSN", "XPN", "XR", "W_EMAIL", "W_SERIAL"}
)
_FEELINGS = {"좋": "좋아하", "싫": "싫어하", "무섭": "무서워하"}
_NAME_ENDINGS = frozenset("아윤희영준현훈연린")
_HONORIFIC_VERBS = {"드세": "먹", "드시": "먹", "잡수": "먹", "계시": "있"}


class Morpheme(NamedTuple):
    """`tag` is a Sejong tag, without Kiwi's mark for irregular stems."""

    form: str
    tag: str
    start: int
    end: int


_NOTHING = Morpheme("", "", -1, -1)


class Analyser:
    def __init__(self) -> None:
        from kiwipiepy import Kiwi

        # The dictionary of many-word titles doubles the loading time, and its titles hide ordinary sentences.
        self._kiwi = Kiwi(num_workers=1, load_multi_dict=False)

    def morphemes(self, text: str) -> list[Morpheme]:
        mended: list[Morpheme] = []
        for token in self._kiwi.tokenize(text):
            _append(
                mended,
                Morpheme(_HONORIFIC_VERBS.get(token.form, token.form), _tag(token), token.start, token.end),
            )
        return mended


def _tag(token: Any) -> str:
    """A noun that Kiwi has never seen is most likely a name."""
    return "NNP" if token.oov and token.tag == "NNG" else str(token.tag).partition("-")[0]


def _append(morphemes: list[Morpheme], new: Morpheme) -> None:
    """Corrects the readings that Kiwi often gets wrong in chat."""
    earlier, last = [_NOTHING, _NOTHING, *morphemes[-2:]][-2:]
    is_one_word = earlier.end == last.start and last.end == new.start
    if is_one_word and earlier.tag == "MM" and last.tag == new.tag == "NNG":
        # The 한 of 한빛연구소 counts nothing.
        morphemes[-2] = earlier._replace(tag="XPN")
    elif _is_split_name(earlier, last) and new.tag.startswith(("J", "VCP")):
        morphemes[-2:] = [last := Morpheme(earlier.form + last.form, "NNP", earlier.start, last.end)]
    if new[:2] == ("하", "XSA") and last.end < new.start:
        new = new._replace(tag="VV")
    elif last.form == "개" and last.end == new.start and new.tag in ("VA", "XR"):  # Slang for "very".
        morphemes.pop()
    if last.tag in NOUN_TAGS and earlier.tag and new.tag == "JKV" and new.form in ("야", "이야"):
        new = new._replace(form="야", tag="EF")
    if last.tag in NOUN_TAGS and new.tag == "EF":  # "초코야" hides 이다.
        morphemes.append(Morpheme("이", "VCP", new.start, new.start))
    elif earlier.form in _FEELINGS and last.tag == "EC" and new.form == "하":
        new = Morpheme(_FEELINGS[earlier.form], "VV", earlier.start, new.end)
        del morphemes[-2:]
    elif last.form == "그만" and new.form == "두":
        new = Morpheme("그만두", "VV", morphemes.pop().start, new.end)
    elif (
        last[:2] == ("사", "VV")
        and new.form[0] in "는ᆫᆸ세시"
        and (earlier.form == "에" or earlier.tag == "NNP")
    ):
        # 살다 drops its ㄹ before these endings and looks like 사다, but one does not buy a place.
        morphemes[-1] = last._replace(form="살")
    morphemes.append(new)


def _is_split_name(first: Morpheme, second: Morpheme) -> bool:
    """A given name that Kiwi does not know comes back as two syllables."""
    is_start = first.tag in ("NNG", "NNP") and len(first.form) == 1 and first.end == second.start
    return is_start and second.form in _NAME_ENDINGS and second.tag in ("NNG", "JKV")


class Cursor:
    def __init__(self, morphemes: list[Morpheme]) -> None:
        self._morphemes = morphemes
        self._i = 0

    def __bool__(self) -> bool:
        return self._i < len(self._morphemes)

    def peek(self, offset: int = 0) -> Morpheme:
        """An empty morpheme beyond either end."""
        i = self._i + offset
        return self._morphemes[i] if 0 <= i < len(self._morphemes) else _NOTHING

    def pop(self) -> Morpheme:
        self._i += 1
        return self.peek(-1)

    def take(self, *patterns: str) -> bool:
        """Steps over the first pattern that comes next. "고|어 있" is 고 or 어, and then 있."""
        for pattern in patterns:
            forms = pattern.split()
            if all(self.peek(n).form in form.split("|") for n, form in enumerate(forms)):
                self._i += len(forms)
                return True
        return False

    def skip_particles(self) -> None:
        while self.peek().tag.startswith("J") or self.peek().form == "쯤":
            self._i += 1

    @property
    def starts_word(self) -> bool:
        return self.peek(-1).end < self.peek().start
