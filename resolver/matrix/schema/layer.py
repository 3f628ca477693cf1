"""The shape of a file that is laid over the matrix: any of the tables of compat_matrix.yaml and gpus.yaml."""

from __future__ import annotations

from typing import Required

from resolver.matrix.schema import compat_matrix as matrix
from resolver.matrix.schema import gpus
from resolver.matrix.schema.rows import Day, Format, Number, Row


class Layer(Row, total=False):
    format: Required[Format]
    sources: dict[str, str]
    toolkits: list[matrix.ToolkitRow]
    driver_floors: list[matrix.DriverFloorRow]
    generations: list[matrix.GenerationRow]
    cudnn: list[matrix.CudnnRow]
    index_listed_to: Number
    index_builds: list[matrix.IndexBuildRow]
    index_archs: list[matrix.ArchRow]
    index_gfx: list[matrix.GfxRow]
    index_cudnn: list[matrix.IndexCudnnRow]
    index_pins: list[matrix.PinsRow]
    index_only: list[str]
    companions: dict[str, matrix.CompanionRules]
    issues: list[matrix.IssueRow]
    pypi_since: dict[str, Number]
    date: Day
    pypi_builds: list[matrix.PypiRelease]
    pypi_companions: dict[str, list[matrix.PypiCompanion]]
    index_wheels: list[matrix.IndexWheels]
    index_companions: dict[str, list[matrix.IndexCompanion]]
    cards: list[gpus.CardRow]
    amd_cards: list[gpus.AmdRow]
    intel_cards: list[gpus.GpuNamesRow]
    instances: list[gpus.CloudRow]


SHAPE = Layer
