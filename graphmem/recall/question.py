"""Reading the query's own words for hints."""

from datetime import datetime

import regex

from graphmem.core.times import microseconds
from graphmem.recall.ranking.candidates import Question
from graphmem.text.dates import find_periods
from graphmem.text.terms import search_terms

_ABOUT_ASSISTANT = regex.compile(
    r"\b(?:did|had|have) you\b|\byou(?:['’]ve|['’]d| have| had)?(?: \w+ly| just| once| also)? "
    r"(?:\w{2,}[^e\W]ed|said|told|gave|wrote|made|sent|showed|found|came)\b"
    r"|\byour (?:\w+ )?(?:answer|advice|recommendation|suggestion|list|idea|tip)s?\b|\bassistant\b"
    r"|\b(?:our|the) (?:previous|last|earlier) (?:chat|conversation|discussion)\b"
    r"|(?:네가|니가|너가|당신이)|(?:추천|제안|말|설명)해\s?(?:준|줬|주신|주셨)|알려\s?(?:준|줬|주신|주셨)",
    regex.IGNORECASE,
)
_ASKS_WHEN = regex.compile(
    r"^\W*when\b|\bhow long\b|\b(?:what|which) (?:year|month|date|day)\b"
    r"|\bhow many (?:day|week|month|year)s\b|\b(?:ago|first)\b|언제|며칠|얼마나 오래",
    regex.IGNORECASE,
)
_ASKS_FOR_EARLIER = regex.compile(
    r"\b(?:previous|before|former(?:ly)?|original(?:ly)?|initial(?:ly)?|first|used to)\b|예전|이전|원래|처음",
    regex.IGNORECASE,
)
# For these scripts, small embedders are weak and bigrams are strong.
_IN_BIGRAMS = regex.compile(r"[\p{Hangul}\p{Han}\p{Hiragana}\p{Katakana}]")
_TRUST_IN_BIGRAMS = 6.0
_LONGEST_READ = 2000
_MOST_TERMS = 300


def understand(query: str, moment: datetime, *, by_keywords: bool) -> Question:
    text = query[:_LONGEST_READ]
    periods = tuple((microseconds(start), microseconds(end)) for start, end in find_periods(text, moment))
    return Question(
        moment=microseconds(moment),
        text=text.casefold(),
        asks_when=bool(_ASKS_WHEN.search(text)),
        asks_for_earlier=bool(_ASKS_FOR_EARLIER.search(text)),
        keyword_trust=1 + (_TRUST_IN_BIGRAMS - 1) * _share_in_bigrams(text),
        terms=tuple(dict.fromkeys(search_terms(query)))[:_MOST_TERMS] if by_keywords else (),
        query=query,
        periods=periods,
        about_assistant=bool(_ABOUT_ASSISTANT.search(text)),
    )


def _share_in_bigrams(text: str) -> float:
    return len(_IN_BIGRAMS.findall(text)) / max(sum(map(str.isalpha, text)), 1)
