"""The shape of check.yaml."""

from __future__ import annotations

from typing import Literal, NotRequired

from resolver.matrix.schema.rows import Format, Number, Range, Regex, Row, Sourced
from resolver.matrix.schema.validation import PlatformName

SeverityName = Literal["error", "warning", "note"]


class NamePatternRow(Sourced):
    names: Regex


class PackagesRow(Sourced):
    packages: list[str]


class UnavailableRow(NamePatternRow):
    platforms: list[PlatformName]
    only: Literal["Linux", "Windows"]


class ExportSignRow(Sourced):
    platform: str
    packages: list[str]


class SystemPythons(Sourced):
    system: str
    pythons: dict[Number, Number]


class Selector(Row):
    torch: Range
    package: str


class Selectors(Sourced):
    cuda: list[Selector]


class ConstrainedRow(Sourced):
    package: str
    pinned: SeverityName
    open: NotRequired[SeverityName]
    brought_by: NotRequired[list[str]]
    #: The oldest Python for which a release outside the constraint exists.
    first_python: NotRequired[Number]
    platforms: NotRequired[list[PlatformName]]


class SparedRow(Sourced):
    issue: str
    package: str
    versions: Range
    torch: Range


class StablePageRow(Sourced):
    name: str
    torch: Range


class SeededRow(Sourced):
    packages: dict[str, Number]


class CheckFile(Row):
    format: Format
    sources: dict[str, str]
    on_torch_index: NamePatternRow
    copied_to_torch_index: NamePatternRow
    unavailable: list[UnavailableRow]
    exported_on: list[ExportSignRow]
    system_pythons: list[SystemPythons]
    conda_selectors: Selectors
    other_suppliers: NamePatternRow
    constrained: list[ConstrainedRow]
    usual_companions: PackagesRow
    brought_by_torch: NamePatternRow
    seeded: SeededRow
    spared: list[SparedRow]
    stable_page: StablePageRow


SHAPE = CheckFile
