"""The shape of conda.yaml."""

from __future__ import annotations

from typing import Literal, NotRequired

from resolver.matrix.schema.compat_matrix import ArchRow, IndexCudnnRow
from resolver.matrix.schema.rows import Format, Number, Pythons, Regex, Row, Sourced, Variant
from resolver.matrix.schema.validation import PlatformName

ChannelName = Literal["conda-forge", "pytorch"]


class ChannelRow(Sourced):
    naming: Regex
    surveyed_to: Number
    frozen: NotRequired[bool]


class CondaBuildRow(Sourced):
    channel: ChannelName
    torch: list[Number]
    platforms: list[PlatformName]
    variants: list[Variant]
    python: Pythons


class CondaFile(Row):
    format: Format
    sources: dict[str, str]
    channels: dict[ChannelName, ChannelRow]
    public_channels: list[str]
    torch_packages: list[str]
    selectors: list[str]
    cuda_packages: list[str]
    cudnn_packages: list[str]
    cuda_wheels: Regex
    constraints: list[str]
    builds: list[CondaBuildRow]
    archs: dict[ChannelName, list[ArchRow]]
    cudnn: dict[ChannelName, list[IndexCudnnRow]]


SHAPE = CondaFile
