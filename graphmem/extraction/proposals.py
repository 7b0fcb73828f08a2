"""What an LLM may propose, and the check that a message really says it."""

import unicodedata
from collections.abc import Mapping
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal

import regex
from pydantic import BaseModel, ConfigDict, Field, create_model

from graphmem.extraction.own_words import parts_of
from graphmem.extraction.passages import last_question
from graphmem.extraction.records import USER, Action, Claim, Extraction, Mention, Stance, Utterance
from graphmem.text.dates import find_dates
from graphmem.text.names import name_key
from graphmem.text.predicates import normalise_predicate
from graphmem.text.terms import terms

_USUAL_TYPES = ("person", "place", "organization", "thing", "value")
_CLAIMS_A_MESSAGE = 2
_CLAIMS_IN_ANY_CALL = 12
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
    object_type: str = "value"
    subject_type: str = ""
    stance: Stance = "assert"
    when: str = ""


class ProposedDecision(_Proposal):
    text: str
    because: str = ""
    alternatives: list[str] = Field(default_factory=list)
    constraints: list[str] = Field(default_factory=list)


class Verdict(_Proposal):
    found: int
    verdict: Literal["confirm", "reject", "reword"]
    predicate: str = ""
    object: str = ""


class Superseded(_Proposal):
    fact: str


@lru_cache(maxsize=64)
def answer_with(declared: tuple[str, ...], *, messages: int, found: int, known: int) -> type[BaseModel]:
    """The schema that constrains the model. Unbounded, a small model repeats itself for ever."""
    types: Any = Literal[(*dict.fromkeys((*declared, *_USUAL_TYPES)),)]
    own: dict[str, Any] = {
        name: (field.annotation, field) for name, field in ProposedClaim.model_fields.items()
    }
    own |= {"object_type": (types, "value"), "subject_type": (types, "thing")}
    claim: Any = create_model(
        "ProposedClaim", **{n: each for n, each in own.items() if declared or n != "subject_type"}
    )
    return create_model(
        "Answer",
        __doc__="What is worth remembering from the messages.",
        verdicts=(list[Verdict], Field(min_length=1, max_length=found)),
        claims=(list[claim], Field(max_length=max(_CLAIMS_A_MESSAGE * messages, _CLAIMS_IN_ANY_CALL))),
        superseded=(list[Superseded], Field(max_length=known)),
        decisions=(list[ProposedDecision], Field(max_length=messages + 1)),
    )


def stands_in(words: str, text: str) -> bool:
    """Whole words and whole numbers only: "500" is not in "1,500"."""
    words = _plain(words).strip(" .")
    whole = rf"(?<!{_SPACED}|\d[.,]){regex.escape(words)}(?!{_SPACED}|[.,]\d)"
    return any(map(str.isalnum, words)) and bool(regex.search(whole, _plain(text)))


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


class Grounding:
    """Collects the proposals that one message bears out.

    A model that is not `trusted` may only add, and only word for word.
    """

    def __init__(
        self, message: Utterance, found: Extraction, known: Mapping[str, Claim], *, trusted: bool
    ) -> None:
        self._message, self._found, self._known, self._trusted = message, found, known, trusted
        # Pasted or played words are not the speaker's, whatever a model makes of them.
        self._own_words = "\n".join(part.text for part in parts_of(message.text) if part.is_own)
        self.entities: list[Mention] = []
        self.rulings: dict[Claim, Action] = {}
        self.decisions: list[ProposedDecision] = []

    def take(self, proposal: ProposedClaim | ProposedDecision | Verdict | Superseded) -> bool:
        """False if it is dropped."""
        if isinstance(proposal, ProposedDecision):
            return self._decision(proposal)
        if isinstance(proposal, ProposedClaim):
            return self._claim(proposal)
        return self._trusted and (
            self._verdict(proposal) if isinstance(proposal, Verdict) else self._end(proposal)
        )

    def _says(self, words: str) -> bool:
        return _plain(words) not in _PRONOUNS and stands_in(words, self._message.text)

    def _bears_out(self, words: str) -> bool:
        """A rewording keeps every name and number, and half of the other words."""
        if not self._trusted:
            return self._says(words) and stands_in(words, self._own_words)
        text = f"{self._own_words}\n{last_question(self._message) or ''}"
        own = set(terms(words))
        exact = [word for word in words.split() if word[0].isupper() or any(map(str.isdigit, word))]
        return 2 * len(own.intersection(terms(text))) >= len(own) > 0 and all(
            stands_in(word, text) for word in exact
        )

    def _verdict(self, verdict: Verdict) -> bool:
        if not 0 < verdict.found <= len(self._found.claims):
            return False
        claim = self._found.claims[verdict.found - 1]
        if verdict.verdict == "reword":
            predicate, value = (
                normalise_predicate(verdict.predicate) or claim.predicate,
                verdict.object or claim.object,
            )
            if not (_PREDICATE.fullmatch(predicate) and self._bears_out(value)):
                return False
            self.rulings[claim] = "rejected"
            reworded = claim.model_copy(update={"predicate": predicate, "object": value})
            self.rulings[reworded] = "confirmed" if reworded == claim else "reworded"
        else:
            self.rulings[claim] = "confirmed" if verdict.verdict == "confirm" else "rejected"
        return True

    def _end(self, superseded: Superseded) -> bool:
        ending = self._known.get(superseded.fact)
        if ending and self._message.speaker and self._own_words.strip():
            self.rulings[ending] = "superseded"
        return ending in self.rulings

    def _claim(self, proposal: ProposedClaim) -> bool:
        speaker, predicate = self._message.speaker, normalise_predicate(proposal.predicate)
        if name_key(proposal.subject) in (*_SPEAKER, name_key(speaker or USER)):
            subject = speaker
        else:
            subject = (
                proposal.subject
                if self._says(proposal.subject) and (speaker or self._message.role != "user")
                else None
            )
        declared = self._message.entity_types
        is_well_formed = _PREDICATE.fullmatch(predicate) and proposal.object_type in (
            *_USUAL_TYPES,
            *declared,
        )
        if not (subject and is_well_formed and self._bears_out(proposal.object)):
            return False
        if proposal.subject_type in declared and subject != speaker:
            self.entities.append(Mention(name=subject, type=proposal.subject_type))
        start, end = self._validity(proposal)
        claim = Claim(
            subject=subject,
            predicate=predicate,
            object=proposal.object,
            stance=proposal.stance,
            valid_from=start,
            valid_to=end,
        )
        standing = [
            each for each in (*self._found.claims, *self.rulings) if self.rulings.get(each) != "rejected"
        ]
        if not any(_repeats(claim, other) for other in standing):
            self.rulings.setdefault(claim, "added")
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
