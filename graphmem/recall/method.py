"""How one recall searches."""

from dataclasses import dataclass

CHANNELS = ("vector", "keywords")


@dataclass(frozen=True)
class Method:
    channels: tuple[str, ...] = CHANNELS
    hops: int = 2
    rerank: bool = False


DEFAULT_METHOD = Method()
