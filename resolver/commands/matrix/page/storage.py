"""How the page's tables are stored: each value once, with marks in place of the visitor's own words."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace

from resolver.findings import Finding
from resolver.target import Gpu
from resolver.versions import Driver

#: Below every driver.
_LOWEST = Driver.parse("0")


def mark(name: str) -> str:
    """Return the text that `fillMarks` in web/tables.js replaces."""
    return f"⟦{name}⟧"


def rename_to_mark(gpu: Gpu, role: str) -> Gpu:
    return replace(gpu, name=mark(f"{role}Name"))


def mark_gpus(**gpus: Gpu) -> dict[str, str]:
    """Return a mark for each of these GPUs as sentences have it, which is with its architecture."""
    return {str(gpu): mark(role) for role, gpu in gpus.items() if gpu.arch}


def put_marks(text: str, marks: Mapping[str, str]) -> str:
    for words, their_mark in marks.items():
        text = text.replace(words, their_mark)
    return text


def list_sample_drivers(deciding: Iterable[Driver]) -> list[Driver]:
    """Return drivers, oldest first, of which each compares with `deciding` as do all up to the next."""
    points = {_LOWEST, *(point for driver in deciding for point in driver.list_turning_points())}
    return [Driver(driver.parts, mark("driver")) for driver in sorted(points)]


class Storage:
    """Gives each distinct value a number, which is its place in the page's `stored`."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}

    def add(self, value: tuple[Hashable, ...]) -> int:
        return self._numbers.setdefault(value, len(self._numbers))

    def add_finding(self, finding: Finding, marks: Mapping[str, str]) -> int:
        return self.add((finding.severity, put_marks(finding.message, marks), put_marks(finding.hint, marks)))

    def add_by_driver(self, drivers: Iterable[Driver], find: Callable[[Driver], Hashable]) -> int:
        """Store a table of each driver from which `find` has another value, with that value."""
        steps: list[tuple[str, Hashable]] = []
        for driver in drivers:
            value = find(driver)
            if not steps or steps[-1][1] != value:
                steps.append((".".join(map(str, driver.parts)), value))
        return self.add(tuple(steps))

    def list_values(self) -> list[Hashable]:
        return list(self._numbers)
