"""The shape of causes.yaml."""

from __future__ import annotations

from typing import Literal, NotRequired

from resolver.matrix.schema.rows import Format, Regex, Row, Sourced


class SignsRow(Row):
    pattern: NotRequired[Regex]
    stages: NotRequired[list[str]]
    codes: NotRequired[list[str]]


class IssueSignsRow(SignsRow):
    issue: str
    anywhere: NotRequired[bool]


class CauseRow(SignsRow, Sourced):
    cause: str
    fix: str


class LibraryPatternRow(Sourced):
    pattern: Regex


class GapRow(Sourced):
    accelerator: Literal["cuda", "cpu", "mps", "rocm", "xpu"]
    pattern: Regex


class CausesFile(Row):
    format: Format
    sources: dict[str, str]
    libraries: LibraryPatternRow
    gaps: list[GapRow]
    known_issues: list[IssueSignsRow]
    causes: list[CauseRow]


SHAPE = CausesFile
