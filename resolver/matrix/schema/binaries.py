"""The shape of binaries.yaml, which scripts/survey_binaries.py writes."""

from __future__ import annotations

from typing import Annotated, NotRequired

from pydantic import Field

from resolver.matrix.schema.rows import Day, Format, Number, PackageName, Ranges, Row, VersionText

Arch = Annotated[str, Field(pattern=r"^(sm|compute)_[0-9]{2,3}[af]?$")]


class KernelsRow(Row):
    #: The GPU code of the library's widest fatbin.
    archs: list[Arch]
    #: The version of its PTX's instruction set.
    ptx: NotRequired[Number]
    #: The package works in part without this library.
    secondary: NotRequired[bool]
    #: Where a wheel holds one library for each CUDA release, the releases whose library has this code.
    for_cuda: NotRequired[list[Number]]


class BinaryRow(Row):
    first: VersionText
    last: VersionText
    #: The releases whose wheels were read. The others from `first` to `last` are inferred.
    read: list[VersionText]
    #: Whether it links to torch, and so must share torch's CUDA.
    uses_torch: NotRequired[bool]
    #: The sonames of NVIDIA's libraries that it needs and does not bundle.
    links: NotRequired[list[str]]
    executable_stack: NotRequired[bool]
    #: The releases of torch that define every symbol that it needs, where its metadata pins none.
    torch: NotRequired[Ranges]
    cxx11_abi: NotRequired[bool]
    #: A symbol that the nearest other release of torch lacks.
    missing: NotRequired[str]
    kernels: NotRequired[list[KernelsRow]]


class CompiledRow(Row):
    #: Oldest first.
    rows: list[BinaryRow]


class BinariesFile(Row):
    format: Format
    date: Day
    torch: list[VersionText]
    packages: dict[PackageName, CompiledRow]


SHAPE = BinariesFile
