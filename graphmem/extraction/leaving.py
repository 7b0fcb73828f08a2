"""Leaving a tool or a service ends what one did with it, whatever verb that was told in."""

from collections.abc import Iterator, Sequence

import regex

from graphmem.extraction.own_words import own_sentences
from graphmem.extraction.records import Claim, Extraction, Utterance, triple_of
from graphmem.text.names import name_key
from graphmem.text.predicates import PERSONAL, is_among

_RELIES_ON = regex.compile(r"uses|\w+s_(?:on|with|in|at|to|through|via)")
_NAME = r"\p{Lu}[\w+#]*(?:[. -][\p{Lu}\d][\w+#]*|\.\w+)*"
_LEAVES = regex.compile(
    r"(?i:(?:switched|moved|migrated|changed)(?: away| over| everything)? (?:from|off(?: of)?)|ditched)"
)
_LEFT = regex.compile(
    rf"(?i:(?:\w+, |so |and )?(?:(?:I|we)(?:['’]ve| have)? )?(?:just |finally |recently )?){_LEAVES.pattern}"
    rf" (?P<old>{_NAME})(?: (?:over to|to|for) (?P<new>{_NAME}))?(?=$|[.,!;]| (?:last|this|in|and|because)\b)"
)


def left_behind(message: Utterance, found: Extraction) -> dict[str, str | None]:
    """The names that its speaker has left, each with what took its place."""
    if not message.speaker or any(each.predicate == "lives_in" for each in found.claims):
        return {}
    said = own_sentences(message.text) if _LEAVES.search(message.text) else ()
    told = filter(None, (_LEFT.match(each) for each in said if not each.endswith("?")))
    ended = [
        each.object
        for each in found.claims
        if (each.subject, each.predicate) == (message.speaker, "uses") and each.stance != "assert"
    ]
    return dict.fromkeys(filter(None, ended)) | {each["old"]: each["new"] for each in told}


def with_endings(message: Utterance, found: Extraction, known: Sequence[Claim]) -> Extraction:
    """`known` are claims that held when it was said."""
    claims = list(found.claims)
    for claim in _endings(message, found, known):
        if not any(triple_of(each) == triple_of(claim) for each in claims):
            claims.append(claim)
    return found.model_copy(update={"claims": tuple(claims)})


def _endings(message: Utterance, found: Extraction, known: Sequence[Claim]) -> Iterator[Claim]:
    left = {name_key(old): new for old, new in left_behind(message, found).items()}
    for held in known:
        is_a_use = _RELIES_ON.fullmatch(held.predicate) and not is_among(held.predicate, PERSONAL)
        if is_a_use and held.subject == message.speaker and (key := name_key(held.object)) in left:
            yield Claim(subject=held.subject, predicate=held.predicate, object=held.object, stance="end")
            if new := left[key]:
                yield Claim(subject=held.subject, predicate=held.predicate, object=new)
