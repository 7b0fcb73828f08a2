"""Finding what a correction, a request to forget or an ending refers to."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import regex

from graphmem.core.owners import Owner
from graphmem.db.values import fields
from graphmem.extraction import corrections, life_events
from graphmem.extraction.corrections import Correction
from graphmem.extraction.proposals import stands_in
from graphmem.extraction.records import Claim, Extraction, Mention, Utterance, triple_of
from graphmem.inference.classifier import labels_of
from graphmem.ingest.analysis import revised
from graphmem.ingest.hearing import utterance_of
from graphmem.knowledge.repairs import Repair
from graphmem.knowledge.updates import Analysis
from graphmem.messages import store as messages
from graphmem.store.backend import Backend
from graphmem.text.chunking import sentences
from graphmem.text.names import name_key
from graphmem.text.predicates import HABITS, is_among
from graphmem.text.terms import terms

Known = dict[str, Any]
"""A row of the statement repairs.claims."""
_SURE = 0.8
_BRIEF = 8
_STEM = 5
_MOST_READ = 50
_JUST_SAID = regex.compile(r"\b(?:that|this|just|last)\b|방금|그거|그건|아까", regex.IGNORECASE)
_EVERYTHING = regex.compile(r"\b(?:everything|all)\b|전부|모두|다 ", regex.IGNORECASE)
_ONESELF = regex.compile(r"\bI\b|^i |방금|농담|거짓말")


class Repairing:
    """One message. Everything before it must be written."""

    def __init__(self, backend: Backend, owner: Owner, analysis: Analysis, said: Utterance) -> None:
        self._backend, self._owner, self._analysis, self._said = backend, owner, analysis, said
        earlier = analysis.unread.earlier
        self._earlier = earlier if earlier and earlier.name == said.name else None
        self._scope = {"owner": owner.key, "message": said.id, "at": said.at, "project": said.project}

    def result(self) -> Analysis:
        text = self._said.text
        if request := corrections.request_to_forget(text):
            return replace(self._analysis, repair=self._forgetting(request))
        if ended := self._ended_by_events():
            own, gone = self._analysis.extraction, set(map(triple_of, ended))
            # "My dog Max died" reads as "my dog is Max" too.
            kept = [each for each in own.claims if triple_of(each) not in gone]
            return self._with([*kept, *ended], own.entities, None)
        if correction := corrections.correction_in(text):
            if self._analysis.extraction.claims:
                return self._restating(correction)
            if correction.right:
                return self._substituting(correction)
            return replace(self._analysis, repair=self._denying(correction))
        return self._ending(corrections.endings_in(text))

    def _forgetting(self, request: str) -> Repair | None:
        topic = corrections.topic_of(request)
        if topic:
            known = self._claims(topic)
            named = [each for each in known if stands_in(each["object"], request)]
            gone = [each for each in named if _stems(each["predicate"]) <= _stems(request)] or named
            gone = gone or [each for each in known if _stems(*topic) <= _stems(each["text"])]
            # A name or a number is the thing to forget wherever it stands. "Tea" is not.
            telling = [terms(each["object"]) for each in gone if not each["object"].islower()]
            held = [uid for some in (telling if gone else [list(topic)]) for uid, _ in self._holding(some)]
            words = [each["object"] for each in gone] or [" ".join(topic)]
            gone = gone or self._claims_beside(topic, held)
        elif self._earlier and _JUST_SAID.search(request) and not _EVERYTHING.search(request):
            gone, held, words = self._claims(), [self._earlier.id], [""]
        else:
            return None
        sources = dict.fromkeys([*(each["message"] for each in gone if each["message"]), *held])
        wrong = [(uid, each) for uid in sources for each in words]
        return (
            Repair([each["id"] for each in gone], wrong, [*sources, self._said.id]) if gone or held else None
        )

    def _claims_beside(self, topic: set[str], held: list[str]) -> list[Known]:
        """Those of the sentences that hold the topic, which a fact may put in other words."""
        return [
            claim
            for message in self._backend.read(lambda tx: messages.load(tx, self._owner, held[:_MOST_READ]))
            for claim in self._claims(earlier=message.id)
            if any(
                topic <= set(terms(each)) and stands_in(claim["object"], each)
                for each in sentences(message.text)
            )
        ]

    def _restating(self, correction: Correction) -> Analysis:
        """ "No, I'm allergic to walnuts, not peanuts"."""
        own = self._analysis.extraction.claims
        known = self._claims(predicates=[claim.predicate for claim in own])
        gone, kept = [], []
        for claim in own:
            rivals = [each for each in known if _is_rival(each, claim)]
            same = [each for each in rivals if name_key(each["object"]) == name_key(claim.object)]
            if claim.stance == "deny" and same:
                gone += same
                continue
            kept.append(claim)
            if claim.stance == "assert" and not claim.valid_from:
                gone += self._slips([each for each in rivals if each not in same], correction)
        if not gone:
            return self._substituting(correction) if correction.right and correction.wrong else self._analysis
        return self._with(kept, self._analysis.extraction.entities, _retracting(gone))

    def _slips(self, rivals: list[Known], correction: Correction) -> list[Known]:
        if named := [each for each in rivals if stands_in(correction.wrong, each["object"])]:
            return named
        holding = [each for each in rivals if each["holds"]]
        just_said = [each for each in holding if self._earlier and each["message"] == self._earlier.id]
        heard = [each for each in holding if self._is_echoed(each)]
        single = self._backend.policy.single_valued
        only = [each for each in holding if each["measure"] or is_among(each["predicate"], single)]
        likely = (some for some in (just_said, heard, only) if len({each["object"] for each in some}) == 1)
        return [] if correction.wrong else next(likely, [])

    def _substituting(self, correction: Correction) -> Analysis:
        """ "Sorry, I meant pistachios"."""
        ids = [uid for uid, role in self._holding(terms(correction.wrong)) if role == "user"][:1]
        if self._earlier and (not correction.wrong or stands_in(correction.wrong, self._earlier.text)):
            ids = [self._earlier.id]
        for message in self._backend.read(lambda tx: messages.load(tx, self._owner, ids)):
            earlier = utterance_of(self._owner, message, None, self._backend.policy.for_a_model)
            known = self._claims(earlier=message.id)
            slip = earlier and corrections.slip_in(earlier, correction, [each["object"] for each in known])
            if earlier and slip and earlier.speaker == self._said.speaker:
                gone = [
                    each for each in known if stands_in(slip.wrong, f"{each['subject']}; {each['object']}")
                ]
                meant = [_mended(each, slip) for each in gone]
                named = [
                    Mention(name=new.object, type=old["type"])
                    for old, new in zip(gone, meant, strict=True)
                    if old["type"]
                ]
                sentence = corrections.mended(slip.sentence, slip)
                return self._with(
                    meant,
                    named,
                    Repair([each["id"] for each in gone], [(message.id, slip.wrong)], (), sentence),
                )
        return self._analysis

    def _denying(self, correction: Correction) -> Repair | None:
        """ "That's wrong": what the assistant just said of the speaker, or else what they said themselves."""
        previous = self._said.previous
        if labels_of(correction.sentence)["corrects"] < _SURE:
            return None
        reply = previous.text if previous and previous.speaker is None else ""
        known = self._claims(terms(reply[:1000]))
        gone = [each for each in known if each["holds"] and self._is_echoed(each)]
        if (
            not gone
            and self._earlier
            and (len(reply.split()) <= _BRIEF or _ONESELF.search(correction.sentence))
        ):
            last = sentences(self._earlier.text)[-1:]
            said = [each for each in known if each["message"] == self._earlier.id]
            gone = [
                each
                for each in said
                if any("?" not in one and stands_in(each["object"], one) for one in last)
            ]
        return _retracting(gone) if len({each["object"] for each in gone}) == 1 else None

    def _ended_by_events(self) -> list[Claim]:
        if not life_events.events_in(self._said.text):
            return []
        known = self._claims(predicates=life_events.predicates())
        held = {
            (each["subject"], each["predicate"], each["object"]): life_events.Held(
                Claim(**each), each["said_at"]
            )
            for each in reversed(known)
            if each["holds"] and each["stance"] == "assert"
        }
        ended = life_events.ended_by_events(self._said, self._analysis.extraction, list(held.values()))
        return list(dict.fromkeys(ended))

    def _ending(self, said: Sequence[str]) -> Analysis:
        """However it is put, the end of a habit names the habit."""
        if not said:
            return self._analysis
        own = self._analysis.extraction
        goes_on = [each for each in own.claims if each.stance == "assert" and each.predicate != "gave_up_on"]
        asserted = {name_key(claim.object) for claim in goes_on}
        over = {name_key(claim.object) for claim in own.claims} - asserted
        habits = [
            each
            for each in self._claims(predicates=HABITS)
            if each["holds"]
            and each["stance"] == "assert"
            and each["predicate"] in HABITS
            and each["subject"] == self._said.speaker
            and any(stands_in(each["object"], sentence) for sentence in said)
            and name_key(each["object"]) not in asserted
            # To be rid of "the Postgres replica" is not to be rid of Postgres.
            and not any(stands_in(each["object"], claim.object) for claim in goes_on)
            and (not over or name_key(each["object"]) in over)
        ]
        ended = [
            Claim(**{name: each[name] for name in ("subject", "predicate", "object")}, stance="end")
            for each in habits
        ]
        # The rules may have guessed another predicate for the same ending.
        others = [c for c in own.claims if all(name_key(c.object) != name_key(each.object) for each in ended)]
        if not ended or any(
            c.predicate == each.predicate and c not in others for c in own.claims for each in ended
        ):
            return self._analysis
        return self._with([*others, *ended], own.entities, None)

    def _is_echoed(self, claim: Known) -> bool:
        """Whether the assistant's last turn put it forward, and did not merely name its object."""
        previous = self._said.previous
        return any(
            stands_in(claim["object"], each)
            and (_stems(claim["predicate"]) <= _stems(each) or not each.isascii())
            for each in sentences(previous.text if previous and previous.speaker is None else "")
        )

    def _with(self, claims: Sequence[Claim], entities: Sequence[Mention], repair: Repair | None) -> Analysis:
        extraction = Extraction(entities=tuple(entities), claims=tuple(claims))
        return revised(
            replace(self._analysis, repair=repair), self._owner, extraction, self._backend.embedder()
        )

    def _claims(
        self, words: Collection[str] = (), predicates: Collection[str] = (), earlier: str = ""
    ) -> list[Known]:
        cues = {
            "words": [word[: _STEM - 1] for word in set(words)],
            "predicates": list(predicates),
            "earlier": earlier or (self._earlier and self._earlier.id),
            "name": self._said.name or "",
        }
        rows = self._backend.read(lambda tx: tx.column("repairs.claims", **self._scope, **cues))
        return [fields(row) for row in rows]

    def _holding(self, wanted: list[str]) -> list[tuple[str, str]]:
        rows = (
            self._backend.read(lambda tx: tx.run("repairs.holding", **self._scope, terms=wanted))
            if wanted
            else []
        )
        return [(row["uid"], row["role"]) for row in rows]


def _stems(*texts: str) -> set[str]:
    """Shorter than terms, so that "allergy" meets "allergic"."""
    return {term[:_STEM] for term in terms(" ".join(texts).replace("_", " "))}


def _is_rival(known: Known, claim: Claim) -> bool:
    is_alike = (name_key(known["subject"]), known["predicate"]) == (name_key(claim.subject), claim.predicate)
    return is_alike and known["stance"] == "assert"


def _retracting(gone: Sequence[Known]) -> Repair:
    return Repair(
        [each["id"] for each in gone], [(each["message"], each["object"]) for each in gone if each["message"]]
    )


def _mended(known: Known, slip: Correction) -> Claim:
    return Claim(**known | {name: corrections.mended(known[name], slip) for name in ("subject", "object")})
