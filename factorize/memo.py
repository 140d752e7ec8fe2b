"""A bounded cache whose hits cost one dictionary lookup, for work done once per word type."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(dict[Key, Value]):
    """`map(memo.__getitem__, words)` runs at C speed, about twice that of `lru_cache`."""

    def __init__(self, compute: Callable[[Key], Value], limit: int = 200_000) -> None:
        self._compute = compute
        self._limit = limit

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._limit:
            self.clear()
        value = self[key] = self._compute(key)
        return value
