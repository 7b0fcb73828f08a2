"""What an LLM may propose, and the check that a message really says it."""

import unicodedata
from datetime import datetime
from typing import Literal

import regex
from pydantic import BaseModel, ConfigDict, Field

from graphmem.extraction.records import USER, Claim, Extraction, Mention, Stance, Utterance
from graphmem.text.dates import find_dates
from graphmem.text.names import name_key
from graphmem.text.predicates import normalise_predicate

_SPEAKER = frozenset({USER, "i", "me", "speaker", "나", "저", "사용자"})
_PRONOUNS = frozenset("i me you he him she her it we us they them this that".split())
_PREDICATE = regex.compile(r"\p{L}[\p{L}\d]*(?:_[\p{L}\d]+){0,5}")
# Korean joins particles to a word and CJK has no spaces, so only these scripts show where a word ends.
_SPACED = r"[\p{Latin}\p{Cyrillic}\p{Greek}\d]"


class _Proposal(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True, str_max_length=500)

    message: int


class ProposedClaim(_Proposal):
    subject: str
    predicate: str
    object: str
    object_type: Literal["person", "place", "organization", "thing", "value"] = "value"
    stance: Stance = "assert"
    when: str = ""


class ProposedDecision(_Proposal):
    text: str
    because: str = ""
    alternatives: list[str] = Field(default_factory=list)
    constraints: list[str] = Field(default_factory=list)


class Answer(BaseModel):
    """What is worth remembering from the messages."""

    claims: list[ProposedClaim]
    decisions: list[ProposedDecision]


def stands_in(words: str, text: str) -> bool:
    """Whole words and whole numbers only: "500" is not in "1,500"."""
    words = _plain(words).strip(" .")
    whole = rf"(?<!{_SPACED}|\d[.,]){regex.escape(words)}(?!{_SPACED}|[.,]\d)"
    return any(map(str.isalnum, words)) and bool(regex.search(whole, _plain(text)))


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


class Grounding:
    """Collects the proposals that one message bears out, less those that the tier below has made."""

    def __init__(self, message: Utterance, found: Extraction) -> None:
        self._message, self._found = message, found
        self.entities: list[Mention] = []
        self.claims: list[Claim] = []
        self.decisions: list[ProposedDecision] = []

    def take(self, proposal: ProposedClaim | ProposedDecision) -> bool:
        """False if it is dropped."""
        return self._claim(proposal) if isinstance(proposal, ProposedClaim) else self._decision(proposal)

    def _says(self, words: str) -> bool:
        return _plain(words) not in _PRONOUNS and stands_in(words, self._message.text)

    def _claim(self, proposal: ProposedClaim) -> bool:
        speaker, predicate = self._message.speaker, normalise_predicate(proposal.predicate)
        if name_key(proposal.subject) in (*_SPEAKER, name_key(speaker or USER)):
            subject = speaker
        else:
            subject = proposal.subject if self._says(proposal.subject) else None
        if not (subject and _PREDICATE.fullmatch(predicate) and self._says(proposal.object)):
            return False
        start, end = self._validity(proposal)
        claim = Claim(
            subject=subject,
            predicate=predicate,
            object=proposal.object,
            stance=proposal.stance,
            valid_from=start,
            valid_to=end,
        )
        if not any(_repeats(claim, other) for other in (*self._found.claims, *self.claims)):
            self.claims.append(claim)
            if proposal.object_type != "value":
                self.entities.append(Mention(name=proposal.object, type=proposal.object_type))
        return True

    def _validity(self, proposal: ProposedClaim) -> tuple[datetime | None, datetime | None]:
        """The model only points at the words, and the calendar reads them."""
        for date in find_dates(proposal.when, self._message.at) if self._says(proposal.when) else ():
            if date.role in ("until", "before") and proposal.stance != "end":
                return None, date.moment
            return date.moment, date.closing
        return None, None

    def _decision(self, proposal: ProposedDecision) -> bool:
        if not self._says(proposal.text):
            return False
        said = {
            "because": proposal.because if self._says(proposal.because) else "",
            "alternatives": [*dict.fromkeys(filter(self._says, proposal.alternatives))],
            "constraints": [*dict.fromkeys(filter(self._says, proposal.constraints))],
        }
        self.decisions.append(proposal.model_copy(update=said))
        return True


def _repeats(claim: Claim, other: Claim) -> bool:
    """Another stance, or "in Ghent" beside "Ghent", would only fight with the claim that is there."""
    return (
        name_key(claim.subject) == name_key(other.subject)
        and claim.predicate == normalise_predicate(other.predicate)
        and (stands_in(claim.object, other.object) or stands_in(other.object, claim.object))
    )
