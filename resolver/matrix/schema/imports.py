"""The shape of imports.yaml, which scripts/survey_imports.py writes."""

from __future__ import annotations

from typing import NotRequired

from resolver.matrix.schema.rows import Day, Format, Need, PackageName, Range, Ranges, Row, VersionText


class FoundNeedRow(Row):
    #: The releases of the package that have this need.
    version: Range
    requires: Need
    #: Whether the needed package must be installed although no metadata asks for it.
    adds: NotRequired[bool]
    #: The releases of torch beside which it has this need. Without the key, all.
    torch: NotRequired[Ranges]
    #: The error that one of these releases gave without it. There is none where the need is inferred for all.
    failure: NotRequired[str]


class RunRow(Row):
    version: VersionText
    torch: VersionText
    #: What it ran with beyond its metadata, each with the error that this mended.
    remedies: NotRequired[dict[Need, str]]
    #: The error that nothing mended.
    failure: NotRequired[str]
    #: The dependency that the error points at, such as torchaudio==2.9.1.
    culprit: NotRequired[Need]


class ImportedRow(Row):
    oldest: VersionText
    newest: VersionText
    #: For each series of Python, the first release that no longer installs on it.
    drops: NotRequired[dict[str, VersionText]]
    needs: list[FoundNeedRow]
    #: What was run. The needs of every other release from `oldest` to `newest` are inferred.
    runs: list[RunRow]


class ImportsFile(Row):
    format: Format
    date: Day
    torch: list[VersionText]
    packages: dict[PackageName, ImportedRow]


SHAPE = ImportsFile
