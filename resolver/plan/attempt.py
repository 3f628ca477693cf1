"""What the search asks of a solver, and gets from it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from resolver.compat.choice import Option
from resolver.findings import Conflict, Finding
from resolver.lock.conda import CondaPin
from resolver.lock.pip import PipPin


class Absent(Conflict):
    """The index has no wheel of a build that the matrix lists."""


class OtherTorch(Conflict):
    """An extension is known to need another release of torch."""


@dataclass(frozen=True)
class Found:
    #: Its build has the source that served it, and what the solve settled.
    option: Option
    pins: tuple[PipPin, ...]
    findings: tuple[Finding, ...]
    conda: tuple[CondaPin, ...] = ()
    #: The extensions that are built from source for want of a wheel, and whether another option has one of those.
    compiled: tuple[str, ...] = ()
    spares: Callable[[Option], bool] = field(default=lambda _: False)


class Attempts(Protocol):
    def solve(self, option: Option) -> Found:
        """Raises Conflict where another build may do."""

    def conflict_without_torch(self, option: Option) -> Conflict | None:
        """After `solve` has failed: the packages' own conflict, which no build for that target could mend."""
