"""A finding in its place, with the edit that mends it."""

from __future__ import annotations

import re
from typing import NamedTuple

from resolver.findings import Finding, Place, Severity
from resolver.readers.declared import DeclaredRequirement, hide_secrets


class Edit(NamedTuple):
    """A change to one line.

    It is made only where `pattern` matches exactly once, since a version may come from a variable.
    """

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

    def soften(self) -> Problem:
        """Return the problem as a warning at most."""
        return self._replace(finding=self.finding._replace(severity=Severity.WARNING)) if self.is_error else self


def make_problem_at(place: Place, finding: Finding, edit: Edit | None = None) -> Problem:
    return Problem(finding.at(*place), edit)


def mask_secrets(finding: Finding) -> Finding:
    return finding._replace(message=hide_secrets(finding.message), hint=hide_secrets(finding.hint))


def edit_version(requirement: DeclaredRequirement, old: str, new: str) -> Edit | None:
    """Return an edit that puts another version or label after the name.

    A file's address or a build string cannot follow it.
    """
    if requirement.wheels or requirement.build:
        return None
    return Edit(
        requirement.place,
        rf"{_make_name_pattern(requirement)}[^#;]{{0,24}}?(?<![\w.])(?P<old>{re.escape(old)})(?![\w.])",
        new,
    )


def edit_line_end(requirement: DeclaredRequirement, text: str) -> Edit | None:
    """Return an edit that adds text at the end of a requirement, if that has its line to itself."""
    pattern = rf"^\s*(?:-\s+)?{re.escape(requirement.text)}(?P<old>)(?=\s+#|\s*$)"
    return Edit(requirement.place, pattern, text) if requirement.own_line and not requirement.marker else None


def edit_bare_name(requirement: DeclaredRequirement, version: str) -> Edit | None:
    """Return an edit that gives a bare name a version."""
    if requirement.own_line:
        return edit_line_end(requirement, f"=={version}")
    return Edit(
        requirement.place,
        rf"{_make_name_pattern(requirement)}(?P<old>)(?=[\"']\s*(?:[,\]]|$)|\s+[^\s=]|\s*$)",
        f"=={version}",
    )


def insert_line_before(requirement: DeclaredRequirement, line: str) -> Edit | None:
    return (
        Edit(requirement.place, rf"^(?P<old>\s*(?:-\s+)?){_make_name_pattern(requirement)}", line, True)
        if requirement.own_line
        else None
    )


def _make_name_pattern(requirement: DeclaredRequirement) -> str:
    return r"(?<![\w./-])(?i:" + "[-_.]".join(map(re.escape, requirement.name.split("-"))) + r")(?![\w-])"
