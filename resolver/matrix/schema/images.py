"""The shape of images.yaml."""

from __future__ import annotations

from typing import Literal, NotRequired

from resolver.matrix.schema.rows import Format, Number, Regex, Row, Sourced, Variant


class SystemRow(Sourced):
    family: str
    also: NotRequired[list[str]]
    packages: Literal["apt", "rpm", "apk"]
    musl: NotRequired[bool]
    glibc: dict[str, Number]
    codenames: NotRequired[dict[str, Number]]


class RepositoryRow(Sourced):
    name: Regex
    tag: NotRequired[Regex]
    system: NotRequired[str]
    release: NotRequired[Number]
    python: NotRequired[Number]
    cuda: NotRequired[Number]
    nvcc: NotRequired[bool]
    demands: NotRequired[bool]
    torch: NotRequired[str]
    brings_torch: NotRequired[bool]


class OlderDriversRow(Sourced):
    cuda: Number
    branches: list[Number]
    geforce: bool


class SlimRow(Sourced):
    plain: str
    with_python: str
    pythons: list[Number]


class ToolRow(Sourced):
    image: str
    path: str


class DevelRow(Sourced):
    image: str
    toolkits: dict[Variant, Number]


class AcceleratorRow(Sourced):
    run: str
    jetson_run: NotRequired[str]
    apptainer: NotRequired[str]
    toolkit_env: NotRequired[dict[str, str]]
    env: NotRequired[dict[str, str]]
    base: NotRequired[str]
    ppa: NotRequired[str]
    packages: NotRequired[list[str]]
    caveat: NotRequired[str]


class SharedMemoryRow(Sourced):
    size: str


class IgnoredRow(Row):
    always: list[str]
    unless_built: list[str]


class ImageFile(Row):
    format: Format
    sources: dict[str, str]
    systems: list[SystemRow]
    repositories: list[RepositoryRow]
    older_drivers: list[OlderDriversRow]
    geforce: Regex
    slim: list[SlimRow]
    tools: dict[str, ToolRow]
    devel: list[DevelRow]
    accelerators: dict[str, AcceleratorRow]
    shared_memory: SharedMemoryRow
    dockerignore: IgnoredRow


SHAPE = ImageFile
