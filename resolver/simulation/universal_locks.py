"""The part of a lock for all platforms that is installed on one of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from resolver.readers.declared import InstallStep, Need
from resolver.simulation.markers import evaluate_marker
from resolver.target import Platform


def narrow_lock(step: InstallStep, platform: Platform, pythons: Sequence[str]) -> list[tuple[InstallStep, list[str]]]:
    """Return each set of packages that the lock installs on this platform, with the Pythons that get it."""
    if not step.needs:
        # Each package has its own marker.
        roots = tuple(Need(at, line.marker) for at, line in enumerate(step.requirements))
        lines = tuple(line._replace(marker=None) for line in step.requirements)
        step = step._replace(requirements=lines, roots=roots, needs=((),) * len(roots))
    groups: dict[frozenset[int], list[str]] = {}
    answers: dict[str, bool] = {}
    reached: set[int] = set()
    for series in pythons:

        def holds(marker: str, series: str = series) -> bool:
            # What a marker does not ask about stays the same, so that its answer is worked out once.
            asked = series if "python" in marker or "implementation_version" in marker else pythons[0]
            return bool(evaluate_marker(marker, platform, asked, step.extra if "extra" in marker else ""))

        if not groups or any(holds(marker) != answer for marker, answer in answers.items()):
            reached, answers = _follow_needs(step, holds)
        groups.setdefault(frozenset(reached), []).append(series)
    bare = step._replace(roots=(), needs=(), extra="")
    return [
        (bare._replace(requirements=tuple(map(step.requirements.__getitem__, sorted(positions)))), group)
        for positions, group in groups.items()
    ]


def _follow_needs(step: InstallStep, holds: Callable[[str], bool]) -> tuple[set[int], dict[str, bool]]:
    """Return the packages that the project reaches, and the answer to each marker that decided that."""
    reached: set[int] = set()
    answers: dict[str, bool] = {}
    pending = list(step.roots)
    for position, marker in pending:
        if position not in reached and (marker is None or answers.setdefault(marker, holds(marker))):
            reached.add(position)
            pending += step.needs[position]
    return reached, answers
