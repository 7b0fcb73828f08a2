"""Which sentences of a message are the speaker's own, and not code, quoted or pasted."""

import regex

from graphmem.inference.classifier import classifier
from graphmem.text.chunking import sentences

_CODE = regex.compile(r"(```|~~~).*?(?:\1|\Z)|<(\w+)[^<>]{0,200}>.*?</\2>", regex.DOTALL)
_QUOTED_LINE = regex.compile(r"^[ \t]*[>|].*", regex.MULTILINE)
_QUOTATION = regex.compile(
    r'"""(?s:.*?)"""|["“](?:[^\s"“”]+\s+){3,}[^"“”]*["”]|(?<!\w)\'(?:[^\s\']+ ){3,}[^\']*\'(?!\w)'
)
_LETTER_HEAD = regex.compile(r"(?:From|Subject|보낸 ?사람|제목) ?:|-+ ?(?:Forwarded|Original)|Dear \p{Lu}")
_COLON = regex.compile(r":\s")
_BULLET = regex.compile(r"^(?:[-*+•]|\d{1,2}[.)])\s+")
_PROSE = regex.compile(r"[\p{L}\s]")
_LEAST_PROSE = 0.7
_SURE = 0.7
_OMITTED = "\x00"


def own_sentences(text: str) -> list[str]:
    """Nothing counts after a sentence that introduces another's words, a draft or a game."""
    text = _QUOTATION.sub(_OMITTED, _QUOTED_LINE.sub("", _CODE.sub("\n", text)))
    own = []
    for sentence in sentences(text):
        if _LETTER_HEAD.match(sentence) or _introduces(_COLON.split(sentence)[0]):
            break
        if _OMITTED not in sentence and len(_PROSE.findall(sentence)) >= _LEAST_PROSE * len(sentence):
            own.append(_BULLET.sub("", sentence))
    return own


def _introduces(text: str) -> bool:
    return classifier("sentences")(text)["introduces"] > _SURE
