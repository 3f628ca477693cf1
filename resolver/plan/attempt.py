"""What the search asks of a solver, and gets from it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from resolver.compat.choice import Option
from resolver.findings import Conflict, Finding
from resolver.lock.conda import CondaPin
from resolver.lock.pip import PipPin


class MissingWheel(Conflict):
    """The index has no wheel of a build that the matrix lists."""


class NeedsOtherTorch(Conflict):
    """An extension is known to need another release of torch."""


@dataclass(frozen=True)
class Solution:
    """What a solver found for one build."""

    #: Its build has the source that served it, and what the solve settled.
    option: Option
    pins: tuple[PipPin, ...]
    findings: tuple[Finding, ...]
    conda: tuple[CondaPin, ...] = ()
    #: The extensions that are built from source for want of a wheel, and whether another option has one of those.
    compiled: tuple[str, ...] = ()
    has_wheels_for: Callable[[Option], bool] = field(default=lambda _: False)


class BuildSolver(Protocol):
    def solve(self, option: Option) -> Solution:
        """Return a solution for this build. Raise Conflict where another build may do."""

    def find_conflict_without_torch(self, option: Option) -> Conflict | None:
        """After `solve` has failed, return the packages' own conflict, which no build for that target could mend."""
