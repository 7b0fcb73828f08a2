"""A learned check on what the rules read: is it true and whole, and does it last?"""

from collections.abc import Iterable, Iterator
from datetime import datetime

from graphmem.extraction.findings import Reading
from graphmem.extraction.passing import due_of, end_of_pregnancy, lapse_of, next_midnight
from graphmem.extraction.records import USER, Claim, Utterance
from graphmem.inference.classifier import change_in, classifier, labels_of
from graphmem.text.counts import versioned
from graphmem.text.dates import find_dates
from graphmem.text.inflection import is_past
from graphmem.text.predicates import HABITS, PERSONAL, RELATIVES, SINGLE_VALUED, is_among

DOUBTFUL = 0.1
"""A wrong fact is worse than none, and the sentence is kept as a statement anyway."""
_DOUBTFUL_IF_IT_REPLACES = 0.25
"""To drop a new home or an ending would leave the stale fact standing."""
_DOUBTFUL_IF_TERSE = 0.6
_DOUBTFUL_IF_UNUSUAL = 0.035
"""Where the predicate is just the sentence's verb, four times as many facts are false."""
_DOUBTFUL_IF_CUT = 0.01
"""Most false facts are true words that were parted from the rest of their phrase."""
MID_PHRASE, GOES_ON, POINTS_BACK = "fragment:mid-phrase", "fragment:goes on", "fragment:points back"
COMPLETED = "fragment:completed"
_TURN_ON_A_QUALIFIER = ("dislikes", "avoids", "prefers", "afraid_of")
""" "I avoid sports that involve running" does not say that I avoid sports."""
_DOUBTFUL_IN_A_NOTE = 0.9
_TERSE_SENTENCE, _TERSE_MESSAGE = 12, 20
"""In words. Who says no more than this usually means to state a fact, and in a note nearly always."""
_BESIDE = 10
_PASSING = 0.55
_LIKELY = 0.5


def checked(readings: Iterable[Reading], message: Utterance) -> Iterator[Claim]:
    for reading in readings:
        claim, sentence, _ = reading
        likely = classifier("claims").by_cues(cues_in(message.text, reading))
        if _is_a_fragment(reading) or likely["false"] > _most_doubt(reading, message):
            continue
        if _is_an_appointment(claim, sentence, message.at):
            continue
        end = None
        if claim.stance == "assert" and not claim.valid_to:
            end = _end_of(claim, sentence, message.at, passes=likely["passing"] > _PASSING)
        yield _with_certainty(claim.model_copy(update={"valid_to": end}) if end else claim, sentence)


def cues_in(message: str, reading: Reading) -> set[str]:
    if not _is_terse(message, reading):
        return reading.cues
    general = ("usual ", "past ", "other ", "measure:", "digits:", "doer:", "noun:")
    return reading.cues | {f"terse {cue}" for cue in reading.cues if cue.startswith(general)}


def _is_terse(message: str, reading: Reading) -> bool:
    return reading.sentence.count(" ") < _TERSE_SENTENCE and message.count(" ") < _TERSE_MESSAGE


def _is_a_fragment(reading: Reading) -> bool:
    """However little doubt there is about its words."""
    claim, cues = reading.claim, reading.cues
    if claim.object.count('"') % 2:
        return True
    if claim.measure or is_among(claim.predicate, SINGLE_VALUED | RELATIVES | {"is", "diet", "allergic_to"}):
        return False
    is_an_activity = claim.object.endswith("ing") and " " not in claim.object and claim.predicate == "likes"
    needs_its_rest = claim.stance == "deny" or claim.predicate in _TURN_ON_A_QUALIFIER or is_an_activity
    is_compared = claim.predicate == "prefers" and f"{claim.object} to " in reading.sentence
    return (
        MID_PHRASE in cues
        or (GOES_ON in cues and needs_its_rest and not is_compared)
        or (COMPLETED in cues and claim.predicate == "has")
    )


def _most_doubt(reading: Reading, message: Utterance) -> float:
    claim, cues = reading.claim, reading.cues
    replaces = claim.stance == "end" or claim.measure or is_among(claim.predicate, SINGLE_VALUED)
    is_usual = replaces or is_among(claim.predicate, PERSONAL | HABITS | {"has"})
    if _is_terse(message.text, reading):
        if not message.session:
            return _DOUBTFUL_IN_A_NOTE
        # Between two people, "we" is often in an idiom or a suggestion.
        if POINTS_BACK not in cues and (replaces or message.speaker == USER or "doer:we" not in cues):
            return _DOUBTFUL_IF_TERSE if is_usual or claim.predicate == "is" else _DOUBTFUL_IF_IT_REPLACES
    if replaces and not (POINTS_BACK in cues and claim.stance == "end"):
        return _DOUBTFUL_IF_IT_REPLACES
    is_an_activity = claim.object.partition(" ")[0].endswith("ing")
    if cues & {MID_PHRASE, POINTS_BACK, GOES_ON} and (is_an_activity or replaces or not is_usual):
        return _DOUBTFUL_IF_CUT
    return DOUBTFUL if is_usual else _DOUBTFUL_IF_UNUSUAL


def _with_certainty(claim: Claim, sentence: str) -> Claim:
    """A second owner or version replaces the first only if the sentence tells of a change."""
    if claim.stance != "assert" or not (
        claim.tentative or (claim.predicate == "uses" and versioned(claim.object))
    ):
        return claim
    likely = change_in(sentence)
    adds = claim.additive or likely["adds"] > _LIKELY
    return claim.model_copy(update={"tentative": not adds and likely["replaces"] < _LIKELY, "additive": adds})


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
    if claim.object == "pregnant":
        return end_of_pregnancy(sentence, now)
    if _is_a_dated_plan(claim, sentence, now):
        return lapse_of(sentence, now, passes=False)
    return lapse_of(sentence, now, passes=True) if passes else None


def _is_an_appointment(claim: Claim, sentence: str, now: datetime) -> bool:
    """Its statement follows when it is moved or called off, and a fact would not."""
    is_had = (claim.predicate, claim.stance) == ("has", "assert")
    return is_had and _is_a_dated_plan(claim, sentence, now) and due_of(sentence, now) is not None


def _is_a_dated_plan(claim: Claim, sentence: str, now: datetime) -> bool:
    if labels_of(sentence)["plan"] <= 0.5 or is_among(claim.predicate, PERSONAL):
        return False
    start = sentence.find(claim.object)
    return any(
        start < date.last and date.first <= start + len(claim.object) + _BESIDE
        for date in find_dates(sentence, now)
    )
