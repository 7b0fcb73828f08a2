"""Caches that hold users' words. Erasing or forgetting empties those of this process."""

from collections.abc import Callable
from functools import _lru_cache_wrapper, lru_cache
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
_caches: "list[_lru_cache_wrapper[Any]]" = []


def cache_of_words(size: int) -> Callable[[F], F]:
    def decorate(function: F) -> Any:
        _caches.append(lru_cache(size)(function))
        return _caches[-1]

    return decorate


def forget_cached_words() -> None:
    for cache in _caches:
        cache.cache_clear()
