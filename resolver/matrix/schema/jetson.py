"""The shape of jetson.yaml."""

from __future__ import annotations

from typing import NotRequired

from resolver.matrix.schema.rows import Format, Minor, Row, Sourced


class JetPackRow(Sourced):
    release: str
    capabilities: list[Minor]
    cuda: Minor
    wheels: NotRequired[list[str]]
    example: NotRequired[str]


class OlderRow(Sourced):
    where: str


class UndeclaredRow(Sourced):
    libraries: list[str]


class JetsonFile(Row):
    format: Format
    sources: dict[str, str]
    jetpacks: list[JetPackRow]
    older: OlderRow
    undeclared: UndeclaredRow


SHAPE = JetsonFile
