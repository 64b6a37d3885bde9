"""Numbers for the rows of a table on the GPU."""

import heapq
from collections import Counter
from collections.abc import Hashable
from typing import TypeVar

import numpy as np

Key = TypeVar("Key", bound=Hashable)


class Slots(dict[Key, int]):
    """A key keeps its number until all who took it have released it. The lowest free numbers are used first."""

    def __init__(self) -> None:
        self._users: Counter[Key] = Counter()
        self._free: list[int] = []

    def take(self, key: Key) -> bool:
        """Says whether the key is new."""
        self._users[key] += 1
        if is_new := key not in self:
            self[key] = heapq.heappop(self._free) if self._free else len(self)
        return is_new

    def count_after(self, taken: list[Key], released: list[Key]) -> int:
        change = Counter(taken)
        change.subtract(released)
        return len(self) + sum((self._users[key] + more > 0) - (key in self) for key, more in change.items())

    def release(self, key: Key) -> bool:
        """Says whether the key has gone."""
        self._users[key] -= 1
        if has_gone := not self._users[key]:
            del self._users[key]
            heapq.heappush(self._free, self.pop(key))
        return has_gone


def holding(table: np.ndarray, slot: int) -> np.ndarray:
    """`table`, or a copy with more rows of zeros, so that it has this one."""
    if slot < len(table):
        return table
    grown = np.zeros_like(table, shape=(max(2 * len(table), slot + 1), *table.shape[1:]))
    grown[: len(table)] = table
    return grown


def ranked(slots: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """(N, 2) uint32: each slot beside the bits of its float32 key, which is not negative, least key first."""
    pairs = np.empty((len(slots), 2), np.uint32)
    pairs[:, 0], pairs[:, 1] = slots, keys.view(np.uint32)
    pairs.view("<u8").sort(axis=0)  # several times faster than an argsort
    return pairs
