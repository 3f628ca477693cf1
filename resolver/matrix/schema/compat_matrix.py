"""The shape of compat_matrix.yaml."""

from __future__ import annotations

from typing import Annotated, Literal, NotRequired

from pydantic import Field

from resolver.matrix.schema.rows import (
    Day,
    Digits,
    Evidence,
    Format,
    GfxName,
    Major,
    Minor,
    Number,
    PackageName,
    Pins,
    Pythons,
    Range,
    ReleaseText,
    Row,
    Sourced,
    Targets,
    Variant,
)
from resolver.matrix.schema.validation import PlatformName, RequirementText


class ToolkitRow(Sourced):
    cuda: Minor
    linux: Number
    windows: Number


class DriverFloorRow(Sourced):
    cuda: Range
    linux: Number
    windows: Number


class GenerationRow(Sourced):
    name: str
    capabilities: list[Minor]
    first_cuda: Minor
    first_driver: NotRequired[Number]
    last_cuda: NotRequired[Major]
    last_driver: NotRequired[Number]
    platform: NotRequired[PlatformName]
    jetson: NotRequired[bool]
    exact_until: NotRequired[Number]
    formerly: NotRequired[Minor]


class CudnnRow(Sourced):
    version: Range
    lowest: Minor
    highest: NotRequired[Minor]


class IndexBuildRow(Sourced):
    torch: list[ReleaseText]
    platforms: list[PlatformName]
    variants: list[Variant]
    python: Pythons
    glibc: NotRequired[Number]
    cxx11_abi: NotRequired[bool]
    under: NotRequired[Annotated[str, Field(pattern=r"^\w[\w.-]*(/\w[\w.-]*)*$")]]


class IndexFact(Sourced):
    variants: list[Variant]
    torch: NotRequired[Range]
    platform: NotRequired[PlatformName]


class ArchRow(IndexFact):
    sm: Digits
    ptx: NotRequired[Digits]


class GfxRow(IndexFact):
    gfx: Targets


class IndexCudnnRow(IndexFact):
    version: Number


class PinsRow(IndexFact):
    pins: Pins


class PairRow(Sourced):
    version: Range
    torch: Range


class CompanionRules(Row):
    pairs: list[PairRow]
    cpu_wheel_fits: NotRequired[Range]
    checks_major: NotRequired[Range]
    checks_minor: NotRequired[Range]


class When(Row, total=False):
    torch: Range
    cuda: Range
    rocm: Range
    glibc: Range
    variants: list[Variant]
    sources: list[Literal["pypi", "pytorch", "conda-forge", "conda-pytorch", "link"]]
    platforms: list[PlatformName]
    capabilities: list[Minor]
    gfx: list[GfxName]
    driver_below: Number
    package: PackageName


class IssueRow(Row):
    id: Annotated[str, Field(pattern=r"^[a-z0-9-]+$")]
    effect: Literal["exclude", "warn", "constrain", "solver"]
    when: When
    symptom: str
    way_out: str
    references: Annotated[list[str], Field(min_length=1)]
    evidence: Evidence
    way_out_on_dropped_gpu: NotRequired[str]
    only_if: NotRequired[str]
    constraints: NotRequired[list[RequirementText]]
    one_of: NotRequired[list[PackageName]]


class WheelRow(Row):
    variant: Variant
    python: Pythons
    glibc: NotRequired[Number]
    cxx11_abi: NotRequired[bool]
    mps: NotRequired[bool]
    sm: NotRequired[Digits]
    ptx: NotRequired[Digits]
    gfx: NotRequired[Targets]
    cudnn: NotRequired[Number]
    pins: NotRequired[str]


class PypiRelease(Row):
    torch: Number
    released: NotRequired[Day]
    evidence: Literal["wheel"]
    wheels: dict[PlatformName, WheelRow]


class IndexWheels(Row):
    torch: Number
    variant: Variant
    evidence: Literal["wheel"]
    wheels: dict[PlatformName, WheelRow]


class PypiCompanion(Row):
    version: Number
    released: NotRequired[Day]
    torch: NotRequired[Range]
    variants: dict[PlatformName, Variant]
    evidence: Literal["wheel"]


class IndexCompanion(Row):
    version: Number
    torch: Range
    evidence: Literal["wheel"]


class MatrixFile(Row):
    format: Format
    sources: dict[str, str]
    toolkits: list[ToolkitRow]
    driver_floors: list[DriverFloorRow]
    generations: list[GenerationRow]
    cudnn: list[CudnnRow]
    # The first files of this format lack the tables that have a default.
    index_listed_to: Annotated[Number, Field(default="0")]
    index_builds: list[IndexBuildRow]
    index_archs: list[ArchRow]
    index_gfx: Annotated[list[GfxRow], Field(default_factory=list)]
    index_cudnn: list[IndexCudnnRow]
    index_pins: list[PinsRow]
    index_only: list[str]
    companions: dict[str, CompanionRules]
    issues: list[IssueRow]
    pypi_since: dict[str, Number]
    date: Day
    pypi_builds: list[PypiRelease]
    pypi_companions: dict[str, list[PypiCompanion]]
    index_wheels: Annotated[list[IndexWheels], Field(default_factory=list)]
    index_companions: Annotated[dict[str, list[IndexCompanion]], Field(default_factory=dict)]


SHAPE = MatrixFile
