"""The shape of extensions.yaml."""

from __future__ import annotations

from typing import Annotated, Literal, NotRequired

from pydantic import Field

from resolver.matrix.schema.rows import Format, Number, Range, Regex, Row, Sourced
from resolver.matrix.schema.validation import RequirementText

AcceleratorName = Literal["cuda", "cpu", "mps", "rocm", "xpu"]
Template = Annotated[
    str, Field(pattern=r"^([\w./+-]|\{(name|version|torch|series|variant|cuda_major|abi|python|machine)\})+$")
]


class HostRow(Row):
    url: Annotated[str, Field(pattern=r"^https://[!-~]*[^/]$")]
    setting: Annotated[str, Field(pattern=r"^ENVRESOLVE_[A-Z_]+$")]


class ReleaseRow(Sourced):
    #: A range for all of `version`, or one for each release.
    torch: NotRequired[Range | dict[Number | Annotated[str, Field(pattern=r"^[0-9.]+\.post[0-9]+$")], Range]]
    version: NotRequired[Range]
    #: Whether the metadata of these releases holds installers to that torch.
    declared: NotRequired[bool]
    cuda: NotRequired[list[Number]]
    cudnn: NotRequired[Number]
    accelerators: NotRequired[list[AcceleratorName]]


class GpuFloorRow(Sourced):
    version: Range
    capability: Number


class WheelsRow(Sourced):
    host: str
    pages: NotRequired[list[Template]]
    files: NotRequired[list[Template]]
    version: NotRequired[Range]
    torch: NotRequired[Range]
    cuda: NotRequired[Range]
    accelerator: NotRequired[AcceleratorName]


class CompileRow(Sourced):
    #: False where the build only reads torch's version, and kernels are compiled at first use.
    nvcc: bool
    requires: NotRequired[list[RequirementText]]
    env: NotRequired[dict[str, str]]
    cuda_env: NotRequired[dict[str, str]]


class ExtensionRow(Row):
    modules: list[str]
    needs_driver: NotRequired[bool]
    accelerators: NotRequired[list[AcceleratorName]]
    by_cuda: NotRequired[dict[Number, str]]
    releases: NotRequired[list[ReleaseRow]]
    floors: NotRequired[list[GpuFloorRow]]
    wheels: NotRequired[list[WheelsRow]]
    compile: NotRequired[CompileRow]


class NvidiaNamesRow(Sourced):
    name: Regex
    plain_cuda: Number


class TorchRangeRow(Sourced):
    torch: Range


class ExtensionsFile(Row):
    format: Format
    sources: dict[str, str]
    hosts: dict[str, HostRow]
    nvidia: NvidiaNamesRow
    cxx11_abi: TorchRangeRow
    extensions: dict[str, ExtensionRow]


SHAPE = ExtensionsFile
