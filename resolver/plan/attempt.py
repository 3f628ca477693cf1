"""What the search asks of a solver, and gets from it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from packaging.version import Version

from resolver.compat.choice import Option
from resolver.findings import Conflict, Finding
from resolver.lock.conda import CondaPin
from resolver.lock.pip import PipPin

if TYPE_CHECKING:
    from datetime import datetime

    from packaging.requirements import Requirement

    from resolver.bounds import Bound, Bounds
    from resolver.solvers.named import NamedPackage, Obstacles


class MissingWheel(Conflict):
    """The index has no wheel of a build that the matrix lists."""


class NeedsOtherTorch(Conflict):
    """An extension is known to need another release of torch, or one for another CUDA."""

    needs_other_torch = True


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
    #: The public version of each package, by the name that `list_named` gives it.
    versions: Mapping[str, Version] = field(default_factory=dict)
    #: It is known that this build serves no newer release of a named package, unless one before it gave way.
    is_best_for_build: bool = False
    #: Returns further findings, which are worth their cost only for the solution that is chosen.
    review: Callable[[], list[Finding]] = field(default=list)
    #: The named packages that ruled out the better builds, each with its release.
    deciders: tuple[str, ...] = ()
    #: When each release came out, where its index tells.
    uploaded: Mapping[str, datetime] = field(default_factory=dict)
    #: Returns what torch and these of the spec's requirements bring: each package's manager, and its name.
    list_reached: Callable[[Sequence[Requirement]], set[tuple[str, str]]] = field(default=lambda _: set())


class BuildSolver(Protocol):
    def list_named(self, option: Option) -> list[NamedPackage]:
        """Return the packages that the spec names, in the order in which they get their way."""

    def solve(self, option: Option, bounds: Bounds) -> Solution:
        """Return a solution for this build. Raise Conflict where another build may do."""

    def has_release(self, solution: Solution, name: str, bound: Bound) -> bool:
        """Return whether one of a solution's packages has a release for its target within the bound."""

    def find_conflict_without_torch(self, option: Option, bounds: Bounds) -> Conflict | None:
        """After `solve` has failed, return the packages' own conflict, which no build for that target could mend."""

    def list_obstacles(self, failure: Conflict, name: str, version: Version, chosen: Solution) -> Obstacles:
        """Return what keeps a named package from a release, given the failure of a search for that release."""
