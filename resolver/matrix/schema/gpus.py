"""The shape of gpus.yaml."""

from __future__ import annotations

from typing import Annotated, NotRequired

from pydantic import Field

from resolver.matrix.schema.rows import Format, GfxName, Minor, Name, Regex, Row, Sourced
from resolver.matrix.schema.validation import PlatformName


class Spelling(Row):
    count: Regex
    ignored: list[Regex]
    optional: list[str]
    misleading: dict[Regex, str]


class GpuNamesRow(Sourced):
    names: list[Name]
    aliases: NotRequired[dict[str, str]]
    platform: NotRequired[PlatformName]


class CardRow(GpuNamesRow):
    capability: Minor


class AmdRow(GpuNamesRow):
    gfx: GfxName


class InstanceRow(Row):
    pattern: Regex
    example: str
    gpu: NotRequired[str]
    problem: NotRequired[str]


class CloudRow(Sourced):
    cloud: str
    types: list[InstanceRow]


class GpuFile(Row):
    format: Format
    sources: dict[str, str]
    spelling: Spelling
    cards: list[CardRow]
    amd_cards: Annotated[list[AmdRow], Field(default_factory=list)]
    intel_cards: Annotated[list[GpuNamesRow], Field(default_factory=list)]
    instances: list[CloudRow]


SHAPE = GpuFile
