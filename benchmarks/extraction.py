"""Quality and speed of the default extractor: `python -m benchmarks.extraction --data DIR`."""

import hashlib
import json
import random
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from time import process_time
from typing import Any, NamedTuple

from benchmarks import harness
from graphmem.extraction.choice import build_extractor
from graphmem.extraction.english.pipeline import MODEL
from graphmem.extraction.records import USER, Claim, Extractor, Utterance
from graphmem.local.pipelines import spacy_pipeline
from graphmem.text.names import name_key

LABELS = Path(__file__).parent / "labels"
SAID_AT = datetime(2025, 6, 18, 12, tzinfo=UTC)
CHATS = {
    "recall/locomo": (slice(1, None), 0),
    "chat/beam": (slice(2, None), 0),
    "chat/noted-facts": (slice(100, None), 0),
    "chat/preferences": (slice(None), 0),
}
"""The part of each that the rules were not tuned on: its cases, and the first turn."""
SAMPLE = 200
Sampled = tuple[str, Utterance, Claim]


class Label(NamedTuple):
    wordings: list[set[str]]
    """The accepted subjects, predicates and objects."""
    stance: str
    start: str | None
    required: bool

    @classmethod
    def parse(cls, text: str) -> "Label":
        fields = text.removeprefix("?").split("|")
        start = next((field[1:] for field in fields[3:] if field.startswith("@")), None)
        stance = next((field for field in fields[3:] if not field.startswith("@")), "assert")
        wordings = [{name_key(wording) for wording in field.split("/")} for field in fields[:3]]
        return cls(wordings, stance, start, required=not text.startswith("?"))

    def matches(self, claim: Claim) -> bool:
        """Every part must agree, the stance and the start date included."""
        parts = map(name_key, (claim.subject, claim.predicate, claim.object))
        start = claim.valid_from.date().isoformat() if claim.valid_from else None
        is_same = all(part in accepted for part, accepted in zip(parts, self.wordings, strict=True))
        return is_same and (claim.stance, start) == (self.stance, self.start)


class Case(NamedTuple):
    utterance: Utterance
    labels: list[Label]

    @property
    def language(self) -> str:
        return "Korean" if re.search("[가-힣]", self.utterance.text) else "English"


class Score(NamedTuple):
    precision: float
    recall: float
    mistakes: list[str]


def read_cases(name: str) -> list[Case]:
    cases = []
    for line in (LABELS / f"extraction_{name}.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            said, _, claims = line.partition(" =>")
            question, _, text = said.rpartition(" >> ")
            previous = Utterance(id="", text=question, at=SAID_AT, role="assistant", speaker=None)
            utterance = Utterance(id="", text=text, at=SAID_AT, previous=previous if question else None)
            cases.append(Case(utterance, [Label.parse(c.strip()) for c in claims.split(";") if c.strip()]))
    return cases


def score(extractor: Extractor, cases: list[Case]) -> Score:
    found = extractor.extract([case.utterance for case in cases])
    return score_claims(cases, [each.claims for each in found])


def score_claims(cases: list[Case], found: Sequence[Sequence[Claim]]) -> Score:
    claimed = wanted = 0
    wrong, missed = [], []
    for case, claims in zip(cases, found, strict=True):
        required = [label for label in case.labels if label.required]
        claimed, wanted = claimed + len(claims), wanted + len(required)
        wrong += [
            f"wrong: {describe(claim)}  in  {case.utterance.text}"
            for claim in claims
            if not any(label.matches(claim) for label in case.labels)
        ]
        missed += [
            f"missed: {'/'.join(sorted(label.wordings[1]))}  in  {case.utterance.text}"
            for label in required
            if not any(map(label.matches, claims))
        ]
    return Score(1 - len(wrong) / claimed, 1 - len(missed) / wanted, wrong + missed)


def describe(claim: Claim) -> str:
    dates = [f"{moment:%Y-%m-%d}" for moment in (claim.valid_from, claim.valid_to) if moment]
    return "|".join([claim.subject, claim.predicate, claim.object, claim.stance, *dates])


def read_chat(data: Path, name: str) -> list[Utterance]:
    utterances: list[Utterance] = []
    cases, first = CHATS[name]
    for case in json.loads((data / f"{name}.json").read_bytes())[cases]:
        last: dict[str, Utterance] = {}
        for message in case["messages"]:
            speaker = None if message["role"] == "assistant" else message.get("name") or USER
            utterance = Utterance(
                id=message["id"],
                text=message["content"],
                role=message["role"],
                at=message["at"],
                session=message["session"],
                speaker=speaker,
            )
            utterances.append(utterance.model_copy(update={"previous": last.get(message["session"])}))
            last[message["session"]] = utterance
    return utterances[first:]


def read_other_chats(data: Path) -> list[Utterance]:
    """The users' turns of LongMemEval's updates and of tau-bench, and some model-written chats."""
    updates, runs = (
        map(json.loads, (data / name).read_text("utf-8").splitlines())
        for name in ("facts/updates.jsonl", "tool-calls/airline.jsonl")
    )
    turns = [turn for case in updates for session in case["evidence_sessions"] for turn in session["turns"]]
    turns += [turn for run in runs for turn in run["messages"]]
    texts = [turn["content"] for turn in turns if turn["role"] == "user"]
    texts += (LABELS / "extraction_chats.txt").read_text("utf-8").splitlines()[1:]
    return [Utterance(id="", text=text, at=SAID_AT, session="chat") for text in texts]


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def sample_facts(
    extractor: Extractor, chats: Iterable[list[Utterance]], read: Collection[str]
) -> list[Sampled]:
    """The facts with the highest hashes: a random sample that mostly survives a change to the rules."""
    spoken = [each for chat in chats for each in chat if each.speaker and digest_of(each.text) not in read]
    facts = {
        digest_of(f"{utterance.text}\n{describe(claim)}"): (utterance, claim)
        for utterance, found in zip(spoken, extractor.extract(spoken), strict=True)
        for claim in found.claims
        if claim.object
    }
    return [(digest, *facts[digest]) for digest in sorted(facts, reverse=True)[:SAMPLE]]


def report_sentences(extractor: Extractor, show: bool) -> None:
    for name in ("tuning", "held_out"):
        cases = read_cases(name)
        for language in ("English", "Korean", "both"):
            some = [case for case in cases if language in (case.language, "both")]
            precision, recall, mistakes = score(extractor, some)
            print(f"{name}, {language}: {len(some)} messages, precision {precision:.3f}, recall {recall:.3f}")
        if show:
            print("\n".join(mistakes))


def report_sampled_facts(extractor: Extractor, chats: dict[str, list[Utterance]], show: bool) -> None:
    verdicts = json.loads((LABELS / "extraction_verdicts.json").read_text(encoding="utf-8"))
    facts = sample_facts(extractor, chats.values(), set(verdicts["messages read in tuning"]))
    true, false = (sum(fact[0] in verdicts[verdict] for fact in facts) for verdict in ("true", "false"))
    print(f"Sampled facts: {true} true, {false} false, {len(facts) - true - false} not yet judged")
    for digest, utterance, claim in facts:
        if show and digest not in verdicts["true"]:
            print(f"{digest}  {describe(claim)}  in  [{utterance.at:%Y-%m-%d}] {utterance.text}")


def report_personas(extractor: Extractor, data: Path) -> None:
    lines = (data / "facts" / "persona-triples.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    extractions = extractor.extract([Utterance(id="", text=row["sentence"], at=SAID_AT) for row in rows])
    found = stated = 0
    for row, extraction in zip(rows, extractions, strict=True):
        # The labels put a count before some objects, as in "1 cat".
        wanted = [name_key(re.sub(r"^\d+ ", "", triple[2])) for triple in row["triples"]]
        found += any(value in name_key(claim.object) for value in wanted for claim in extraction.claims)
        stated += any(value in name_key(row["sentence"]) for value in wanted)
    print(f"persona-triples: the object is found in {found} of {len(rows)}; {stated} sentences hold it")


def report_time(extractor: Extractor, chats: dict[str, list[Utterance]]) -> None:
    import spacy

    nlp = spacy.load(spacy_pipeline(MODEL))
    for name, chat in chats.items():
        for role in sorted({utterance.role for utterance in chat}, reverse=True):
            some = random.Random(0).sample([utterance for utterance in chat if utterance.role == role], 200)
            ours = _milliseconds_each(extractor.extract, some)
            parse = _milliseconds_each(lambda batch: list(nlp.pipe(u.text for u in batch)), some)
            print(
                f"{name}, {role} turns: {ours:.1f} ms, spaCy alone {parse:.1f} ms, ratio {ours / parse:.2f}"
            )


def _milliseconds_each(run: Callable[[list[Utterance]], Any], batch: list[Utterance]) -> float:
    """Processor time, the best of three runs."""
    times = []
    for _ in range(3):
        start = process_time()
        run(batch)
        times.append(process_time() - start)
    return 1000 * min(times) / len(batch)


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--show", action="store_true", help="list mistakes, and facts that await a verdict")
    arguments = parser.parse_args()
    extractor = build_extractor()
    chats = {name: read_chat(arguments.data, name) for name in CHATS}
    report_sentences(extractor, arguments.show)
    report_sampled_facts(extractor, chats | {"others": read_other_chats(arguments.data)}, arguments.show)
    report_personas(extractor, arguments.data)
    report_time(extractor, {name: chats[name] for name in list(CHATS)[:2]})


if __name__ == "__main__":
    main()
