"""The shape of causes.yaml."""

from __future__ import annotations

from typing import Literal, NotRequired

from resolver.matrix.schema.rows import Format, Regex, Row, Sourced


class Signs(Row):
    pattern: NotRequired[Regex]
    stages: NotRequired[list[str]]
    codes: NotRequired[list[str]]


class IssueSigns(Signs):
    issue: str
    anywhere: NotRequired[bool]


class CauseRow(Signs, Sourced):
    cause: str
    fix: str


class Libraries(Sourced):
    pattern: Regex


class GapRow(Sourced):
    accelerator: Literal["cuda", "cpu", "mps", "rocm", "xpu"]
    pattern: Regex


class CausesFile(Row):
    format: Format
    sources: dict[str, str]
    libraries: Libraries
    gaps: list[GapRow]
    known_issues: list[IssueSigns]
    causes: list[CauseRow]


SHAPE = CausesFile
