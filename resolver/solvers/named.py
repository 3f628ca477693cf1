"""The packages that the spec names, as both solvers describe them to the search."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from packaging.version import Version

#: What to do where one of the spec's keys is the cause.
KEY_HINTS = {
    "glibc": "If the target's glibc is that new, set `glibc`.",
    "python": "Another `python` lifts this.",
    "platform": "Another `platform` lifts this.",
    "exclude-newer": "A later `exclude-newer` lifts this.",
}


@dataclass(frozen=True)
class NamedPackage:
    name: str
    #: The earlier lock's release, else the newest that the target can install. None where that depends on the build.
    goal: Version | None = None
    #: The earlier lock's release, where the spec still allows it.
    kept: Version | None = None
    #: The names that the goal needs, and how many of those needs have an upper bound.
    needs: frozenset[str] = frozenset()
    upper_bounds: int = 0
    #: The newest release in the spec's range for the target's Python, for any Python, and past `exclude-newer`.
    newest: Version | None = None
    newest_for_any_python: Version | None = None
    newest_late: Version | None = None


@dataclass(frozen=True)
class Obstacles:
    """All that keeps a named package from a newer release."""

    #: Whole clauses. The first starts with the package's name where it is about that release.
    causes: tuple[str, ...]
    #: Which of the spec's keys would lift them.
    hint: str = ""
    #: The first cause is that another package limits this one, or that it has no code for the GPU.
    is_cap: bool = False
    is_gpu_rule: bool = False
    involves_torch: bool = False


def sort_named(packages: Iterable[NamedPackage], upgraded: Collection[str]) -> list[NamedPackage]:
    """Return the packages in the order in which they get their way, where not all can.

    Those to upgrade come first, and then those that the earlier lock has. A package comes before those that it needs,
    and one that limits many others before one that limits few: an older release that lacks a limit seldom works
    without it. The name breaks ties, so the order of the spec never matters.
    """
    by_name = {package.name: package for package in packages}

    def count_dependents(name: str) -> int:
        found = [name]
        for needed in found:
            found += [other for other, package in by_name.items() if needed in package.needs and other not in found]
        return len(found) - 1

    return sorted(
        by_name.values(),
        key=lambda package: (
            package.name not in upgraded,
            package.kept is None,
            count_dependents(package.name),
            -package.upper_bounds,
            -len(package.needs),
            package.name,
        ),
    )
