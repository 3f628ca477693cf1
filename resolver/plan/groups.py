"""Marking each pin that only groups need."""

from __future__ import annotations

from dataclasses import replace

from resolver.plan.attempt import Solution
from resolver.spec.model import Spec


def mark_groups(solution: Solution, spec: Spec) -> Solution:
    if not spec.groups:
        return solution
    always = solution.list_reached([*spec.always_installed, *spec.pip])
    reached = {group: solution.list_reached(spec.groups[group]) - always for group in sorted(spec.groups)}

    def list_groups(manager: str, name: str) -> tuple[str, ...]:
        return tuple(group for group, own in reached.items() if (manager, name) in own)

    return replace(
        solution,
        pins=tuple(replace(pin, groups=list_groups("pip", pin.name)) for pin in solution.pins),
        conda=tuple(replace(pin, groups=list_groups("conda", pin.name)) for pin in solution.conda),
    )
