"""What ranking wants to know of a message's wording. It is worked out once, when the message is read."""

from graphmem.language.dates import find_dates
from graphmem.model.messages import Message

TRAITS = ("asks", "ends_asking", "dated")
_LONGEST_READ = 4000


def traits_of(message: Message) -> list[str]:
    text = message.text[:_LONGEST_READ]
    dated = message.role == "user" and bool(find_dates(text, message.at))
    found = ("?" in text, message.text.rstrip().endswith("?"), dated)
    return [trait for trait, present in zip(TRAITS, found, strict=True) if present]
