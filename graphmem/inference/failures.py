"""What a provider's error means: wait, send less, give up on this text, or tell the user."""

import re
from collections.abc import Iterator
from contextlib import suppress

from graphmem.core.errors import ModelError

_TOO_MANY_REQUESTS = 429
_WORTH_REPEATING = (408, 409, _TOO_MANY_REQUESTS)
_LONGEST_WAIT = 3600.0
_NO_QUOTA = re.compile("insufficient_quota|exceeded your current quota|billing_hard_limit", re.IGNORECASE)
_TOO_LONG = re.compile("request too large|context.(?:length|size|window)|prompt is too long", re.IGNORECASE)
_FILTERED = re.compile("content.(?:filter|policy|management)|invalid_prompt", re.IGNORECASE)


class LastingFailure(ModelError):
    """Sending it again will not help until someone has changed the set-up."""


class TooLong(LastingFailure):
    """A shorter request may pass."""


def as_model_error(error: Exception, outcome: str = "") -> ModelError:
    from langchain_core import exceptions

    text = f"The LLM failed{outcome}: {type(error).__name__}: {' '.join(str(error).split()):.300}"
    status = _status(error)
    if isinstance(error, exceptions.ContextOverflowError) or status == 413 or _TOO_LONG.search(str(error)):
        return TooLong(text)
    is_final = isinstance(error, exceptions.ModelError) and not error.is_retryable
    is_refused = 400 <= status < 500 and status not in _WORTH_REPEATING
    return (LastingFailure if is_final or is_refused or _NO_QUOTA.search(_words(error)) else ModelError)(text)


def is_about_the_text(error: Exception) -> bool:
    """A content filter, or the model's own refusal. Other texts will pass."""
    names = " ".join(kind.__name__ for kind in type(error).__mro__)
    return "Refusal" in names or "ContentFilter" in names or bool(_FILTERED.search(_words(error)))


def may_be_the_format(error: Exception) -> bool:
    """Servers that lack a structured format say so in many words, and under several statuses."""
    is_refused = _status(error) in (400, 422, 501) or "InvalidRequest" in type(error).__name__
    return (
        is_refused or bool(re.search("json_schema|response_format|grammar", str(error)))
    ) and not isinstance(as_model_error(error), TooLong)


def retry_after(error: BaseException | None) -> float | None:
    """The seconds that a rate limit asks for, 0 if it names none, and None if this is no rate limit."""
    for each in _causes(error):
        if _NO_QUOTA.search(_words(each)) or _TOO_LONG.search(str(each)):
            return None
        if _status(each) == _TOO_MANY_REQUESTS or "RateLimit" in type(each).__name__:
            headers = getattr(getattr(each, "response", None), "headers", None) or {}
            asked = (
                getattr(each, "retry_after", None) or headers.get("retry-after") or headers.get("Retry-After")
            )
            with suppress(TypeError, ValueError):
                return min(max(float(asked or 0), 0.0), _LONGEST_WAIT)
            return 0.0
    return None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__


def _status(error: BaseException) -> int:
    holders = error, getattr(error, "response", None)
    given = (getattr(each, name, None) for each in holders for name in ("status_code", "code"))
    return next((each for each in given if isinstance(each, int)), 0)


def _words(error: BaseException) -> str:
    return f"{getattr(error, 'code', '')} {error}"
