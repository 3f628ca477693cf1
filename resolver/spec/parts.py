"""A pyproject.toml's lists of requirements: its dependencies, and its parts, which are extras and dependency groups."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from pathlib import Path
from typing import NamedTuple

from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from resolver.files import read_text
from resolver.findings import BadValue, Finding, error, suggest_spelling
from resolver.matrix.loading import Knowledge
from resolver.spec.requirements import parse_requirement
from resolver.toml_text import TomlValue

#: An extra or a group, and its name. One of each may have the same name.
Part = tuple[str, str]
DEPENDENCIES: Part = ("dependencies", "")


class Listed(NamedTuple):
    requirement: Requirement
    line: int


class Parts:
    def __init__(self, root: TomlValue, project: str, folder: Path, known: Knowledge) -> None:
        self._project, self._folder, self._known = project, folder, known
        self.faults: list[Finding] = []
        self._own: dict[Part, list[Listed]] = {}
        #: The parts that each one names, with the marker and the line of that.
        self._includes: dict[Part, list[tuple[Part, Marker | None, int]]] = {}
        dynamic = root.get("tool", "setuptools", "dynamic")
        for table in (root.get("project"), dynamic):
            self._read(DEPENDENCIES, table.get("dependencies"))
            for name, value in table.get("optional-dependencies").entries():
                self._read(("extra", canonicalize_name(name)), value)
        for name, value in root.get("dependency-groups").entries():
            self._read(("group", canonicalize_name(name)), value)
        if older := root.get("tool", "uv", "dev-dependencies"):
            self._read(("group", "dev"), older)
        for part, _, line in (each for includes in self._includes.values() for each in includes):
            self.require(part, line)

    def list_parts(self) -> list[Part]:
        return [part for part in self._own if part != DEPENDENCIES]

    def require(self, part: Part, line: int | None) -> None:
        """Add a fault if the project has no such part."""
        if part not in self._own:
            names = [name for kind, name in self._own if kind == part[0]]
            hint = suggest_spelling(part[1], names) if names else ""
            self.faults.append(error("bad-value", f"the project has no {part[0]} `{part[1]}`", hint).at(None, line))

    def list_reached(self, part: Part) -> dict[tuple[Part, str], Marker | None]:
        """Return the part and all that it includes, each with the marker under which it does."""
        reached: dict[tuple[Part, str], Marker | None] = {}
        pending: list[tuple[Part, tuple[str, ...]]] = [(part, ())]
        for each, conditions in pending:
            text = " and ".join(f"({condition})" for condition in conditions)
            if (each, text) not in reached:
                reached[each, text] = Marker(text) if text else None
                for other, marker, _ in self._includes.get(each, ()):
                    pending.append((other, tuple(sorted({*conditions, str(marker)})) if marker else conditions))
        return reached

    def list_requirements(self, part: Part) -> Iterator[Listed]:
        for (each, _), marker in self.list_reached(part).items():
            for requirement, line in self._own.get(each, ()):
                limited = copy(requirement)
                if marker:
                    limited.marker = Marker(f"({marker}) and ({limited.marker})") if limited.marker else marker
                yield Listed(limited, line)

    def _read(self, part: Part, value: TomlValue) -> None:
        own, includes = self._own.setdefault(part, []), self._includes.setdefault(part, [])
        for item in self._list_items(value):
            line = item.place.line
            if group := item.get("include-group").text:
                includes.append((("group", canonicalize_name(group)), None, line))
                continue
            try:
                requirement = parse_requirement(str(item.value).strip(), self._known)
            except BadValue as fault:
                self.faults.append(fault.finding.at(None, line))
                continue
            if requirement.name == self._project:
                includes += [(("extra", extra), requirement.marker, line) for extra in sorted(requirement.extras)]
            else:
                own.append(Listed(requirement, line))

    def _list_items(self, value: TomlValue) -> Iterator[TomlValue]:
        """Yield a list's items, or the lines of the files that setuptools reads in its place."""
        if files := value.get("file"):
            for name in [files] if files.text else files.items():
                lines = (line.partition(" #")[0].strip() for line in read_text(self._folder / name.text).split("\n"))
                yield from (name.with_value(line) for line in lines if line and not line.startswith("#"))
        elif isinstance(value.value, list):
            yield from value.items()
        elif value.value is not None:
            self.faults.append(error("bad-value", "the requirements are not a list").at(None, value.place.line))
