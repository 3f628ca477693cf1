"""The part of a lock for all platforms that is installed on one of them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from resolver.readers.declared import InstallStep, Need
from resolver.simulation.markers import evaluate_marker
from resolver.target import Platform


def narrow_lock(step: InstallStep, platform: Platform, pythons: Sequence[str]) -> list[tuple[InstallStep, list[str]]]:
    """Return each set of packages that the lock installs on this platform, with the Pythons that get it."""
    needs: dict[int | None, list[Need]] = {}
    for need in step.needs or (Need(None, at, line.marker) for at, line in enumerate(step.requirements)):
        needs.setdefault(need.parent, []).append(need)
    groups: dict[frozenset[int], list[str]] = {}
    answers: dict[str, bool] = {}
    reached: set[int] = set()
    for series in pythons:

        def holds(marker: str, series: str = series) -> bool:
            # What a marker does not ask about stays the same, so that its answer is worked out once.
            asked = series if "python" in marker or "implementation_version" in marker else pythons[0]
            return bool(evaluate_marker(marker, platform, asked, step.extra if "extra" in marker else ""))

        if not groups or any(holds(marker) != answer for marker, answer in answers.items()):
            reached, answers = _follow_needs(needs, holds)
        groups.setdefault(frozenset(reached), []).append(series)
    narrowed = []
    for positions, group in groups.items():
        lines = (step.requirements[at] for at in sorted(positions))
        requirements = tuple(line._replace(marker=None) if line.marker else line for line in lines)
        narrowed.append((step._replace(requirements=requirements, needs=(), extra=""), group))
    return narrowed


def _follow_needs(
    needs: Mapping[int | None, Sequence[Need]], holds: Callable[[str], bool]
) -> tuple[set[int], dict[str, bool]]:
    """Return the packages that the project reaches, and the answer to each marker that decided that."""
    reached: set[int] = set()
    answers: dict[str, bool] = {}
    pending: list[int | None] = [None]
    for parent in pending:
        for _, child, marker in needs.get(parent, ()):
            if child not in reached and (marker is None or answers.setdefault(marker, holds(marker))):
                reached.add(child)
                pending.append(child)
    return reached, answers
