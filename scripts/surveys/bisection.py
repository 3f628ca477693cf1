"""Finding where a value changes along a run of releases, without measuring each."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import TypeVar

Value = TypeVar("Value")


def fill_by_bisection(known: Mapping[int, Value], measure: Callable[[int, Value, Value], Value]) -> dict[int, Value]:
    """Return a value for each index from the lowest known to the highest, in order.

    What lies between two equal values is taken to equal them. `measure` gets an index and its unequal neighbours.
    """
    values = dict(known)
    gaps = list(pairwise(sorted(values)))
    while gaps:
        low, high = gaps.pop()
        if values[low] == values[high]:
            values |= dict.fromkeys(range(low + 1, high), values[low])
        elif high - low > 1:
            middle = (low + high) // 2
            values[middle] = measure(middle, values[low], values[high])
            gaps += [(low, middle), (middle, high)]
    return dict(sorted(values.items()))
