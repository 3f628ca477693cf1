"""The shape of check.yaml."""

from __future__ import annotations

from typing import Literal, NotRequired

from resolver.matrix.schema.rows import Format, Number, Range, Regex, Row, Sourced
from resolver.validation import PlatformName

SeverityName = Literal["error", "warning", "note"]


class Names(Sourced):
    names: Regex


class PlatformNames(Names):
    platforms: list[PlatformName]
    only: Literal["Linux", "Windows"]


class Sign(Sourced):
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


class Constrained(Sourced):
    package: str
    pinned: SeverityName
    open: NotRequired[SeverityName]
    brought_by: NotRequired[list[str]]
    #: The oldest Python for which a release outside the constraint exists.
    first_python: NotRequired[Number]
    platforms: NotRequired[list[PlatformName]]


class Spared(Sourced):
    issue: str
    package: str
    versions: Range
    torch: Range


class Page(Sourced):
    name: str
    torch: Range


class CheckFile(Row):
    format: Format
    sources: dict[str, str]
    on_torch_index: Names
    unavailable: list[PlatformNames]
    exported_on: list[Sign]
    system_pythons: list[SystemPythons]
    conda_selectors: Selectors
    other_suppliers: Names
    constrained: list[Constrained]
    spared: list[Spared]
    stable_page: Page


SHAPE = CheckFile
