"""A finding in its place, with the edit that mends it."""

from __future__ import annotations

import re
from typing import NamedTuple

from resolver.findings import Finding, Place, Severity
from resolver.readers.declared import Wanted, shown


class Edit(NamedTuple):
    """It is made only where `pattern` matches its line exactly once: a version may come from a variable."""

    place: Place
    #: Its group `old` is what gets replaced.
    pattern: str
    new: str
    #: Put `new` on a line before this one instead, after the indent that `old` matched.
    inserts: bool = False


class Problem(NamedTuple):
    finding: Finding
    edit: Edit | None = None
    #: It comes from the target's GPU or driver, which another of the file's environments may serve.
    of_hardware: bool = False

    @property
    def is_error(self) -> bool:
        return self.finding.severity is Severity.ERROR

    def softened(self) -> Problem:
        return self._replace(finding=self.finding._replace(severity=Severity.WARNING)) if self.is_error else self


def at(place: Place, finding: Finding, edit: Edit | None = None) -> Problem:
    return Problem(finding.at(*place), edit)


def masked(finding: Finding) -> Finding:
    return finding._replace(message=shown(finding.message), hint=shown(finding.hint))


def repin(wanted: Wanted, old: str, new: str) -> Edit | None:
    """Another version or label after the package's name. A file's address or a build string would not follow."""
    if wanted.wheels or wanted.build:
        return None
    return Edit(wanted.place, rf"{_name(wanted)}[^#;]{{0,24}}?(?<![\w.])(?P<old>{re.escape(old)})(?![\w.])", new)


def append(wanted: Wanted, text: str) -> Edit | None:
    """More text at the end of a requirement that has its line to itself."""
    pattern = rf"^\s*(?:-\s+)?{re.escape(wanted.text)}(?P<old>)(?=\s+#|\s*$)"
    return Edit(wanted.place, pattern, text) if wanted.own_line and not wanted.marker else None


def pin(wanted: Wanted, version: str) -> Edit | None:
    """A version for a bare name."""
    if wanted.own_line:
        return append(wanted, f"=={version}")
    return Edit(wanted.place, rf"{_name(wanted)}(?P<old>)(?=[\"']\s*(?:[,\]]|$)|\s+[^\s=]|\s*$)", f"=={version}")


def line_before(wanted: Wanted, line: str) -> Edit | None:
    return Edit(wanted.place, rf"^(?P<old>\s*(?:-\s+)?){_name(wanted)}", line, True) if wanted.own_line else None


def _name(wanted: Wanted) -> str:
    return r"(?<![\w./-])(?i:" + "[-_.]".join(map(re.escape, wanted.name.split("-"))) + r")(?![\w-])"
