"""Telling a provider's "slow down" from a real failure."""

from contextlib import suppress

_TOO_MANY_REQUESTS = 429
_LONGEST_WAIT = 3600.0


def retry_after(error: BaseException | None) -> float | None:
    """The seconds that a rate limit asks for, 0 if it names none, and None if this is no rate limit."""
    while error is not None:
        response = getattr(error, "response", None)
        statuses = [
            getattr(each, name, None) for each in (error, response) for name in ("status_code", "code")
        ]
        if _TOO_MANY_REQUESTS in statuses or "RateLimit" in type(error).__name__:
            headers = getattr(response, "headers", None) or {}
            asked = (
                getattr(error, "retry_after", None)
                or headers.get("retry-after")
                or headers.get("Retry-After")
            )
            with suppress(TypeError, ValueError):
                return min(max(float(asked or 0), 0.0), _LONGEST_WAIT)
            return 0.0
        error = error.__cause__
    return None
