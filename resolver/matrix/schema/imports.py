"""The shape of imports.yaml, which scripts/survey_imports.py writes."""

from __future__ import annotations

from typing import NotRequired

from typing_extensions import TypedDict

from resolver.matrix.schema.rows import Day, Format, Need, PackageName, Range, Row, VersionText


class FoundNeedRow(Row):
    #: The releases of the package that have this need.
    version: Range
    requires: Need
    #: Whether the needed package must be installed although no metadata asks for it.
    adds: NotRequired[bool]
    #: The error that the package gave without it.
    failure: str


# `with` is a keyword, so this part of the row cannot be a class.
_RunSettings = TypedDict("_RunSettings", {"with": NotRequired[list[str]]})


class RunRow(Row, _RunSettings):
    version: VersionText
    torch: VersionText
    failure: NotRequired[str]
    #: Whether its dependencies were those of the day of its release.
    dated: NotRequired[bool]


class ImportedRow(Row):
    newest: VersionText
    needs: list[FoundNeedRow]
    runs: list[RunRow]


class ImportsFile(Row):
    format: Format
    date: Day
    torch: list[VersionText]
    packages: dict[PackageName, ImportedRow]


SHAPE = ImportsFile
