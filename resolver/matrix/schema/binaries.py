"""The shape of binaries.yaml, which scripts/survey_binaries.py writes."""

from __future__ import annotations

from typing import Annotated, NotRequired

from pydantic import Field

from resolver.matrix.schema.rows import Day, Format, Major, Number, PackageName, Ranges, Row, VersionText

Arch = Annotated[str, Field(pattern=r"^(sm|compute)_[0-9]{2,3}[af]?$")]


class KernelsRow(Row):
    library: str
    #: The GPU code of the library's widest fatbin.
    archs: list[Arch]
    #: The CUDA release whose driver can compile its PTX.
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
    cuda: NotRequired[Number]
    cudnn: NotRequired[Major]
    #: The sonames of NVIDIA's libraries that it needs and does not bundle.
    links: NotRequired[list[str]]
    executable_stack: NotRequired[bool]
    #: The releases of torch that define every symbol that it needs.
    torch: NotRequired[Ranges]
    cxx11_abi: NotRequired[bool]
    #: A symbol that the nearest other release of torch lacks.
    missing: NotRequired[str]
    kernels: NotRequired[list[KernelsRow]]


class CompiledRow(Row):
    newest: VersionText
    #: Oldest first.
    rows: list[BinaryRow]


class BinariesFile(Row):
    format: Format
    date: Day
    torch: list[VersionText]
    packages: dict[PackageName, CompiledRow]


SHAPE = BinariesFile
