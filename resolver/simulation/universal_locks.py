"""The part of a lock for all platforms that is installed on one of them."""

from __future__ import annotations

from collections.abc import Sequence

from resolver.readers.declared import InstallStep, Need
from resolver.simulation.markers import evaluate_marker
from resolver.target import Platform


def narrow_lock(step: InstallStep, platform: Platform, pythons: Sequence[str]) -> dict[InstallStep, list[str]]:
    """Return each set of packages that the lock installs on this platform, with the Pythons that get it."""
    needs: dict[int | None, list[Need]] = {}
    for need in step.needs or (Need(None, at, line.marker) for at, line in enumerate(step.requirements)):
        needs.setdefault(need.parent, []).append(need)
    groups: dict[frozenset[int], list[str]] = {}
    for series in pythons:
        reached: set[int] = set()
        pending: list[int | None] = [None]
        for parent in pending:
            for _, child, marker in needs.get(parent, ()):
                if child not in reached and (marker is None or evaluate_marker(marker, platform, series, step.extra)):
                    reached.add(child)
                    pending.append(child)
        groups.setdefault(frozenset(reached), []).append(series)
    lines = [line._replace(marker=None) if line.marker else line for line in step.requirements]
    return {
        step._replace(requirements=tuple(lines[at] for at in sorted(reached)), needs=()): group
        for reached, group in groups.items()
    }
