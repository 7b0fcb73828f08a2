"""Folding turns into a summary's points: by the LLM, or by picking sentences."""

import json
from collections.abc import Sequence

import regex
from pydantic import BaseModel, field_validator

from graphmem.inference.llm import ChatModel, ask, unusable
from graphmem.kinds.sessions.records import HEADINGS, POINTS_IN_A_SECTION, Point, capped
from graphmem.messages.records import Message
from graphmem.text.chunking import sentences
from graphmem.text.fencing import without_recalled
from graphmem.text.terms import terms
from graphmem.text.tokens import clip

_POINT_TOKENS = 60
_TURN_TOKENS = 1000
_SENTENCES_READ = 60
_WORDS_IN_AN_ANSWER = 8
_CUES = {
    "open_questions": r"\b(?:not sure|unsure|undecided|unclear|tbd|open question"
    r"|wonder(?:ing)? (?:if|whether)"
    r"|(?:n't|not|yet to|still (?:need|have) to) (?:yet )?(?:decided?|chosen?|figured? out))\b"
    r"|모르겠|미정|고민",
    "decisions": r"\b(?:decided?|decision|agreed|chose|chosen|settled on|opted|go(?:ing)? with"
    r"|went with|let's|(?:we|i)(?:'ll| will) (?:use|take|go|keep|switch|pick|book)"
    r"|(?:have|has|'ve)(?: been)?(?: \w+ly)? "
    r"(?:booked|cancell?ed|ordered|scheduled))\b|결정|기로 (?:했|하)|[하쓰가]자\W*$",
    "constraints": r"\b(?:must(?:n't)?|can't|cannot|never|ha(?:ve|s) to|needs to|no (?:more|later) than"
    r"|at (?:most|least)|budget|deadline|limit|allergic|require[sd]?|constraint|not allowed|avoid"
    r"|(?:do not|don't) (?:use|want))\b|\bunder \W?\d|반드시|[어아해여]야 |안 ?[돼된됩]|예산|마감|금지",
    "goals": r"\b(?:(?:i|we) (?:\w+ )?(?:want|need|hope|plan|aim)|(?:'d|would) like|goal|objective|help me"
    r"|(?:trying|planning|looking) (?:to|for|an?))\b|싶|목표|려고|계획",
}
_SECTIONS = {section: regex.compile(cue, regex.IGNORECASE) for section, cue in _CUES.items()}
_PARTICULAR = regex.compile(r"\d|(?<=\w,? )\p{Lu}\w")
_YES_OR_NO = regex.compile(r"\W*(?:yes|yeah|no|nope|sure|네|예|응|아니\w*)\b", regex.IGNORECASE)
_TASK = f"""You keep the running summary of a chat. Fold the new turns into the summary so far.
Keep what still matters, drop what was overturned, and remove a question once it is answered.
Write in the chat's language: at most {POINTS_IN_A_SECTION} short points a list, with exact names and numbers.
Answer with JSON alone. Its keys are {", ".join(HEADINGS)}; notes holds whatever else is worth keeping.
Each is a list of {{"text": "...", "evidence": [the numbers of the turns that say so]}}."""


class _Point(BaseModel):
    text: str
    evidence: list[int | str] = []


class _Answer(BaseModel):
    goals: list[_Point] = []
    constraints: list[_Point] = []
    decisions: list[_Point] = []
    open_questions: list[_Point] = []
    notes: list[_Point] = []

    @field_validator("*", mode="before")
    @classmethod
    def _allow_bare_texts(cls, points: object) -> object:
        return (
            [{"text": p} if isinstance(p, str) else p for p in points] if isinstance(points, list) else points
        )


def written(llm: ChatModel, earlier: Sequence[Point], turns: Sequence[Message]) -> list[Point]:
    # Models miscopy long ids, so messages go by number.
    ids = [*(uid for point in earlier for uid in point.evidence), *(turn.id for turn in turns)]
    numbers = {uid: number for number, uid in enumerate(dict.fromkeys(ids), 1)}
    by_number = {str(number): uid for uid, number in numbers.items()}
    so_far = {
        section: [
            {"text": point.text, "evidence": [numbers[uid] for uid in point.evidence]}
            for point in earlier
            if point.section == section
        ]
        for section in HEADINGS
    }
    data = {
        "Summary so far": json.dumps(so_far, ensure_ascii=False),
        "New turns": "\n".join(f"[{numbers[turn.id]}] {transcribed(turn)}" for turn in turns),
    }
    answer = ask(llm, _TASK, data, _Answer)
    points = [
        Point(
            section, _tidy(each.text), tuple(by_number[n] for n in map(str, each.evidence) if n in by_number)
        )
        for section, some in answer
        for each in some
        if each.text.strip()
    ]
    if not answer.model_fields_set or (earlier and not points):
        raise unusable("holds no summary")
    return capped(points)


def transcribed(turn: Message) -> str:
    calls = [
        f"calls {call['name']} {json.dumps(call['args'], ensure_ascii=False)}" for call in turn.tool_calls
    ]
    said = clip(" ".join([without_recalled(turn.text), *calls]), _TURN_TOKENS)
    return f"{turn.name or turn.role}: {' '.join(said.split())}"


def extracted(earlier: Sequence[Point], turns: Sequence[Message]) -> list[Point]:
    """Sorts people's sentences by their cue words. Of an assistant's, only decisions are kept."""
    points = list(earlier)
    asker: Message | None = None
    for turn in (turn for turn in turns if turn.role in ("user", "assistant") and turn.text.strip()):
        text = without_recalled(turn.text)
        replies = asker and (asker.role, asker.name) != (turn.role, turn.name)
        if asker and replies and (len(text.split()) >= _WORDS_IN_AN_ANSWER or _YES_OR_NO.match(text)):
            points = [
                point for point in points if not (_is_question(point.text) and asker.id in point.evidence)
            ]
        for sentence in sentences(text)[:_SENTENCES_READ]:
            section = _section_of(sentence)
            if section == "decisions" or (
                (replies or turn.role == "assistant") and section != "open_questions"
            ):
                points = [point for point in points if not _settles(sentence, point)]
            if turn.role == "user" and not section and not points and len(terms(sentence)) > 1:
                section = "notes"
            if section and (turn.role == "user" or section == "decisions"):
                points.append(
                    Point(section, _tidy(f"{turn.name}: {sentence}" if turn.name else sentence), (turn.id,))
                )
        points, asker = capped(points), turn
    return points


def _section_of(sentence: str) -> str | None:
    plain = sentence.replace("’", "'")
    section = next((section for section, cue in _SECTIONS.items() if cue.search(plain)), None)
    if _is_question(sentence):
        return "goals" if section == "goals" else "open_questions"
    is_particular = _PARTICULAR.search(sentence) or len(terms(sentence)) > 3
    return section or ("notes" if is_particular else None)


def _is_question(sentence: str) -> bool:
    return sentence.endswith(("?", "？"))


def _settles(sentence: str, point: Point) -> bool:
    if point.section != "open_questions":
        return False
    asked = set(terms(point.text))
    return 2 * len(asked.intersection(terms(sentence))) >= len(asked)


def _tidy(text: str) -> str:
    return clip(" ".join(text.split()), _POINT_TOKENS)
