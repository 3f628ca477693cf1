"""Reading the matrix's rows: their short notations, and which row speaks of a build."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from resolver.build import Build
from resolver.ranges import is_within
from resolver.versions import Python

if TYPE_CHECKING:
    from resolver.matrix.schema.compat_matrix import ArchRow, IndexFact, WheelRow, When

_Fact = TypeVar("_Fact", bound="IndexFact")


def expand_pythons(text: str) -> tuple[str, ...]:
    """Expand a row's short notation: `3.9-3.11 3.13t` is 3.9, 3.10, 3.11 and 3.13t."""
    found: list[str] = []
    for word in text.split():
        first, _, last = word.partition("-")
        found += [f"3.{n}" for n in range(int(first[2:]), int(last[2:]) + 1)] if last else [word]
    return tuple(found)


def compress_pythons(pythons: Sequence[str]) -> str:
    runs: list[list[Python]] = []
    for python in sorted(map(Python.parse, pythons), key=lambda python: (python.free_threaded, python.minor)):
        if runs and not python.free_threaded and runs[-1][-1].minor == python.minor - 1:
            runs[-1].append(python)
        else:
            runs.append([python])
    return " ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def list_archs(row: ArchRow | WheelRow) -> tuple[str, ...]:
    return (*(f"sm_{n}" for n in row.get("sm", "").split()), *(f"compute_{n}" for n in row.get("ptx", "").split()))


class NamePatterns:
    """Package names, of which one that ends in * stands for all that start so."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._whole = frozenset(patterns)
        self._starts = tuple(pattern[:-1] for pattern in patterns if pattern.endswith("*"))

    def __contains__(self, name: str) -> bool:
        return name in self._whole or name.startswith(self._starts)


def concerns_build(when: When, build: Build) -> bool:
    """Return whether all that an issue's `when` says of the build holds. The rest of it is about the target."""
    for key, own in (("variants", build.variant), ("sources", build.source), ("platforms", build.platform)):
        allowed = when.get(key)
        if isinstance(allowed, list) and own not in allowed:
            return False
    # A vendor's 2.5.0a0 has the issues of 2.5.0.
    for key, value in (("torch", build.torch.base_version), ("cuda", build.cuda), ("rocm", build.rocm)):
        allowed = when.get(key)
        if isinstance(allowed, str) and (value is None or not is_within(str(value), allowed)):
            return False
    return True


def find_first_row(rows: Sequence[_Fact], build: Build) -> _Fact | None:
    for row in rows:
        if (
            build.variant in row["variants"]
            and row.get("platform", build.platform) == build.platform
            and is_within(str(build.torch), row.get("torch", ""))
        ):
            return row
    return None
