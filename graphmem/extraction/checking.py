"""A learned check on what the rules read: is it true and whole, and does it last?"""

from collections.abc import Iterable, Iterator
from datetime import datetime

from graphmem.extraction.findings import Reading
from graphmem.extraction.passing import lapse_of, next_midnight
from graphmem.extraction.records import Claim, Utterance
from graphmem.inference.classifier import classifier, labels_of
from graphmem.text.dates import find_dates
from graphmem.text.inflection import is_past
from graphmem.text.predicates import PERSONAL, SINGLE_VALUED, is_among

DOUBTFUL = 0.1
"""A wrong fact is worse than none, and the sentence is kept as a statement anyway."""
_DOUBTFUL_IF_IT_REPLACES = 0.25
"""To drop a new home or an ending would leave the stale fact standing."""
_DOUBTFUL_IF_TERSE = 0.6
_DOUBTFUL_IN_A_NOTE = 0.9
_TERSE_SENTENCE, _TERSE_MESSAGE = 12, 20
"""In words. Who says no more than this usually means to state a fact, and in a note nearly always."""
_BESIDE = 10
_PASSING = 0.55


def checked(readings: Iterable[Reading], message: Utterance) -> Iterator[Claim]:
    for reading in readings:
        claim, sentence, _ = reading
        likely = classifier("claims").by_cues(cues_in(message.text, reading))
        if likely["false"] > _most_doubt(reading, message):
            continue
        end = None
        if claim.stance == "assert" and not claim.valid_to:
            end = _end_of(claim, sentence, message.at, passes=likely["passing"] > _PASSING)
        yield claim.model_copy(update={"valid_to": end}) if end else claim


def cues_in(message: str, reading: Reading) -> set[str]:
    if not _is_terse(message, reading):
        return reading.cues
    general = ("usual ", "past ", "other ", "measure:", "digits:", "doer:", "noun:")
    return reading.cues | {f"terse {cue}" for cue in reading.cues if cue.startswith(general)}


def _is_terse(message: str, reading: Reading) -> bool:
    return reading.sentence.count(" ") < _TERSE_SENTENCE and message.count(" ") < _TERSE_MESSAGE


def _most_doubt(reading: Reading, message: Utterance) -> float:
    if _is_terse(message.text, reading):
        return _DOUBTFUL_IF_TERSE if message.session else _DOUBTFUL_IN_A_NOTE
    replaces = reading.claim.stance == "end" or is_among(reading.claim.predicate, SINGLE_VALUED)
    return _DOUBTFUL_IF_IT_REPLACES if replaces else DOUBTFUL


def common_cues(claim: Claim, sentence: str, speaker: str | None) -> set[str]:
    """Those that need no parse."""
    predicate, words = claim.predicate, claim.object.lower().split() or [""]
    subject = "speaker" if claim.subject == speaker else "common" if claim.subject.islower() else "named"
    sort = (
        "usual"
        if is_among(predicate, PERSONAL | SINGLE_VALUED)
        else "past"
        if is_past(predicate)
        else "other"
    )
    likely = labels_of(sentence)
    return {
        f"predicate:{predicate}",
        f"{predicate} of {subject}",
        f"{predicate} {words[-1]}",
        f"{sort} {subject}",
        f"{sort} words:{min(len(words), 5)}",
        f"{predicate} words:{min(len(words), 3)}",
        f"{sort} {claim.stance}",
        f"dated:{bool(claim.valid_from)}",
        f"measure:{claim.measure}",
        f"subject:{claim.subject.lower().split()[-1]}",
        f"last:{words[-1]}",
        f"ending:{words[-1][-3:]}",
        f"digits:{any(map(str.isdigit, claim.object))}",
        f"length:{sentence.count(' ').bit_length()}",
        f"mark:{sentence[-1] if sentence[-1] in '.!?:' else ''}",
        *(f"word:{word}" for word in words),
        *(
            f"{name} over {level}"
            for name in ("none", "preference", "plan", "personal", "passing")
            for level in (0.2, 0.5, 0.8)
            if likely[name] > level
        ),
    }


def _end_of(claim: Claim, sentence: str, now: datetime, *, passes: bool) -> datetime | None:
    if is_past(claim.predicate):
        return next_midnight(now) if passes else None
    start = sentence.find(claim.object)
    is_dated = any(
        start < date.last and date.first <= start + len(claim.object) + _BESIDE
        for date in find_dates(sentence, now)
    )
    if is_dated and labels_of(sentence)["plan"] > 0.5 and not is_among(claim.predicate, PERSONAL):
        return lapse_of(sentence, now, passes=False)
    return lapse_of(sentence, now, passes=True) if passes else None
