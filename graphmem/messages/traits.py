"""What ranking wants to know of a message's wording. It is worked out once, when the message is read."""

import regex

from graphmem.messages.records import Message
from graphmem.text.dates import find_dates

_LONGEST_READ = 4000
_NUMBER = regex.compile(r"\d")
_NAME = regex.compile(r'(?<=\p{Ll} )\p{Lu}\p{Ll}+|(?<!\S)["“]\w')
_OF_ONESELF = regex.compile(r"\b(?:i|my|me|we|our)\b", regex.IGNORECASE)
_OF_THE_OTHER = regex.compile(r"\b(?:you|your)\b", regex.IGNORECASE)


def traits_of(message: Message, previous: Message | None) -> list[str]:
    text = message.text[:_LONGEST_READ]
    traits = {"asks": "?" in text, "ends_asking": message.text.rstrip().endswith("?")}
    if message.role == "user":
        addressed = (previous and previous.name) or ""
        traits |= {
            "dated": bool(find_dates(text, message.at)),
            "counts": bool(_NUMBER.search(text)),
            "names": any(name not in addressed for name in _NAME.findall(text)),
            "personal": len(_OF_ONESELF.findall(text)) > len(_OF_THE_OTHER.findall(text)),
        }
    return [trait for trait, present in traits.items() if present]
