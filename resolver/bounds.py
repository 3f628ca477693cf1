"""The limits that a search puts on versions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from operator import eq, ge, gt, le, lt
from typing import Literal

from packaging.version import Version

_COMPARISONS = {">": gt, ">=": ge, "==": eq, "<=": le, "<": lt}


@dataclass(frozen=True)
class Bound:
    """A limit that the search puts on a package. It only takes candidates away, and lets in none.

    It compares public versions by their order alone, so `> 1.0` admits 1.0.post1, which a specifier would not.
    """

    operator: Literal[">", ">=", "==", "<=", "<"]
    version: Version
    #: A further bound that holds too.
    also: Bound | None = None

    def accepts(self, version: Version) -> bool:
        holds: bool = _COMPARISONS[self.operator](to_public(version), self.version)
        return holds and (self.also is None or self.also.accepts(version))

    def accepts_none_below(self, version: Version) -> bool:
        holds = self.operator in (">", ">=", "==") and version < self.version
        return holds or (self.also is not None and self.also.accepts_none_below(version))

    def accepts_none_above(self, version: Version) -> bool:
        holds = self.operator in ("<", "<=", "==") and version >= self.version
        return holds or (self.also is not None and self.also.accepts_none_above(version))


Bounds = Mapping[str, Bound]


def join_bounds(earlier: Bounds, added: Bounds) -> Bounds:
    """Return the bounds that hold where both do. Each of `added` is a single one."""
    return {**earlier, **{name: replace(bound, also=earlier.get(name)) for name, bound in added.items()}}


def to_public(version: Version) -> Version:
    return Version(version.public) if version.local else version
