"""The shape of conda_names.yaml."""

from __future__ import annotations

from resolver.matrix.schema.rows import Format, Row, Sourced


class NameTable(Sourced):
    names: dict[str, str]


class NamesFile(Row):
    format: Format
    sources: dict[str, str]
    cuda_only: list[str]
    cpu_only: list[str]
    tables: list[NameTable]


SHAPE = NamesFile
