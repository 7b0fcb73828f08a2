"""One message, from a table's row or a JSON object, under any of the names that its fields go by."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from graphmem.core.errors import InvalidInput
from graphmem.importers.items import Item, Skip, Turn
from graphmem.importers.timestamps import Timestamps

# Of two names for one field, the earlier wins.
FIELDS = {
    "content": "content text message messagetext messagecontent body utterance msg value memory note notes "
    "내용 메시지 본문 메모",
    "prompt": "prompt question input usermessage human 질문",
    "reply": "reply response answer completion output assistantmessage assistant bot 답변",
    "role": "role 역할",
    "speaker": "name speaker sender from author username user who 이름 화자 보낸사람 작성자",
    "at": "at timestamp datetime createdat createtime created sentat ts 일시",
    "date": "date day 날짜",
    "time": "time 시간 시각",
    "session": "session sessionid conversationid conversation threadid thread chatid chat 세션 대화",
    "id": "id messageid uuid",
    "user": "userid 사용자id",
    "project": "project 프로젝트",
    "metadata": "metadata",
    "tool_calls": "toolcalls functioncall",
    "tool_call_id": "toolcallid",
}
_ROLES = {
    word: role
    for role, words in {
        "user": "user human me customer prompter 사용자 나",
        "assistant": "assistant ai gpt chatgpt bot chatbot model agent bard bing claude 어시스턴트 챗봇",
        "system": "system developer 시스템",
        "tool": "tool function observation functionresponse toolresponse",
        "call": "functioncall toolcall",
    }.items()
    for word in words.split()
}
_NAMES = [(name, field) for field, names in FIELDS.items() for name in names.split()]


def folded(header: str) -> str:
    """Without case, spacing, punctuation or a remark in brackets."""
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", unicodedata.normalize("NFKC", header).casefold())


def keys_by_field(keys: list[str]) -> dict[str, str]:
    spelled = {folded(key): key for key in reversed(keys)}
    return {field: spelled[name] for name, field in reversed(_NAMES) if name in spelled}


def by_field(record: Mapping[str, Any]) -> dict[str, Any]:
    filled = [key for key, value in record.items() if value is not None]
    # An empty `content` must not hide a `text` beside it.
    filled = [key for key in filled if record[key] != []] if record.get("text") else filled
    return {field: record[key] for field, key in keys_by_field(filled).items()}


def label(value: object) -> str | None:
    if isinstance(value, dict | list):
        raise InvalidInput(f"{value!r:.60} stands where a name or an id belongs.")
    return None if value is None else unicodedata.normalize("NFC", str(value)).strip() or None


def time_of(where: str, given: Mapping[str, Any], times: Timestamps) -> datetime | None:
    in_parts = " ".join(str(given[part]) for part in ("date", "time") if given.get(part))
    return times.read(given.get("at") or in_parts, where, given.get("zone"))


def turns_of(where: str, given: Mapping[str, Any], times: Timestamps) -> Iterator[Item]:
    """`given` is by field. A prompt with its reply makes two turns."""
    sides = {field: given[field] for field in ("prompt", "content", "reply") if field in given}
    if sides.keys() - {"content"}:
        if "content" in sides and ("reply" not in sides or given.get("role")):
            turns = [{"content": sides.pop("content")}]
        else:
            asked = sides.pop("prompt" if "prompt" in sides else "content", "")
            turns = [
                {"role": role, "content": text, "speaker": None}
                for role, text in (("user", asked), ("assistant", sides.pop("reply", "")))
            ]
            sides |= {"speaker": given.get("speaker")}
        plain = {field: value for field, value in given.items() if field not in ("prompt", "reply")}
        rest = given.get("rest", {}) | {
            given.get("names", {}).get(field, field): v for field, v in sides.items() if v
        }
        for turn in turns:
            yield from turns_of(where, plain | turn | {"rest": rest}, times)
        return
    role, name = _role_and_name(label(given.get("role")), label(given.get("speaker")))
    content, calls = given.get("content"), _parsed(given.get("tool_calls")) or []
    if role == "call":
        role, call = "assistant", _parsed(content)
        content, calls = (content, []) if isinstance(call, str) else ("", call)
    if isinstance(content, dict | int | float):
        content = json.dumps(content, ensure_ascii=False)
    if content is None and not calls and role != "assistant":
        raise InvalidInput("It has no content.")
    # A tool's empty answer still closes its call.
    if not (calls or role == "tool" or (content.strip() if isinstance(content, str) else content)):
        yield Skip(where, "empty message")
        return
    metadata = _parsed(given.get("metadata")) or {}
    yield Turn(
        where,
        content or "",
        role or "user",
        name,
        at=time_of(where, given, times),
        is_note=not (role or name),
        metadata=(metadata if isinstance(metadata, dict) else {"metadata": metadata}) | given.get("rest", {}),
        tool_calls=calls if isinstance(calls, list) else [calls],
        id=label(given.get("id")),
        session=label(given.get("session")),
        user=label(given.get("user")),
        project=label(given.get("project")),
        tool_call_id=label(given.get("tool_call_id")),
    )


def _role_and_name(role: str | None, speaker: str | None) -> tuple[str | None, str | None]:
    if role is None:
        known = _ROLES.get(folded(speaker or ""))
        return (known, None) if known else (None, speaker)
    if folded(role) not in _ROLES:
        raise InvalidInput(
            f"The role {role!r:.40} is unknown. Use user, assistant, system or tool, and name for a speaker."
        )
    return _ROLES[folded(role)], speaker


def _parsed(value: Any) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return value
