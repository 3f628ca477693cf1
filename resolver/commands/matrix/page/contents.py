"""All that the page knows, gathered as the `data` of its script."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from resolver.build import Build, rank_variant
from resolver.commands.matrix.grid import MEANINGS, RECENT_SERIES
from resolver.commands.matrix.page.kinds import list_kinds
from resolver.commands.matrix.page.packages import PackageTable
from resolver.commands.matrix.page.reading import tabulate_reading
from resolver.commands.matrix.page.storage import Storage
from resolver.commands.matrix.page.verdicts import BuildTable, ReleaseTables, tabulate_driver_faults
from resolver.compat.choice import BuildRequest
from resolver.compat.refusal import list_obstacles
from resolver.matrix.builds import Matrix
from resolver.matrix.loading import Knowledge
from resolver.matrix.rows import compress_pythons
from resolver.project.request import make_target
from resolver.target import Accelerator, Gpu, Platform, Target
from resolver.versions import to_optional_text

_FIRST_GPU = "H100"


def tabulate_contents(known: Knowledge, start: Target | None, progress: Callable[[str], None]) -> dict[str, Any]:
    matrix, storage, kinds = known.matrix, Storage(), list_kinds(known)
    platforms = {}
    for platform in Platform:
        releases = {}
        for accelerator, gpus in kinds.items():
            progress(f"Judging the {accelerator.label} builds for {platform}")
            releases[accelerator] = list(_tabulate_releases(platform, gpus, matrix, storage))
        platforms[platform] = {
            "glibc": to_optional_text(make_target((), None, platform, None, matrix).glibc),
            "drivers": _list_driver_offers(platform, matrix),
            "releases": releases,
            "gaps": {
                accelerator: _explain_gap(platform, gpus[0], matrix, storage) for accelerator, gpus in kinds.items()
            },
        }
    return {
        "date": matrix.date,
        "start": {
            "gpus": [gpu.name for gpu in start.gpus] if start else [_FIRST_GPU],
            "driver": str((start and start.driver) or ""),
            "platform": start.platform if start else "",
        },
        "newest": str(matrix.releases[-1]),
        "recentSeries": RECENT_SERIES,
        "variants": sorted(matrix.variants | {"mps"}, key=rank_variant, reverse=True),
        "meanings": MEANINGS,
        **tabulate_reading(known, kinds, storage),
        "driverFaults": [tabulate_driver_faults(gpu, matrix, storage) for gpu in kinds[Accelerator.CUDA]],
        "platforms": platforms,
        "stored": storage.list_values(),
    }


def _tabulate_releases(platform: Platform, kinds: list[Gpu], matrix: Matrix, storage: Storage) -> Iterator[object]:
    """Yield the releases that have a build for these kinds of GPU, newest first."""
    for release in reversed(matrix.releases):
        tables = ReleaseTables(matrix.list_release_builds(release, platform), kinds, matrix, storage)
        if tables.builds:
            builds = [_tabulate_build(table, kinds, matrix, storage) for table in tables.builds]
            yield {"builds": builds, "rankings": tables.rankings}


def _explain_gap(platform: Platform, gpu: Gpu, matrix: Matrix, storage: Storage) -> int:
    """Store what to say if the newest release has no build for this GPU's accelerator."""
    newest, request = matrix.releases[-1], BuildRequest(make_target((gpu,), None, platform, None, matrix))
    (gap,) = list_obstacles(newest, request, [])
    hint = "Without `torch` in the spec, `envresolve lock` asks PyTorch's index whether there is one."
    return storage.add_finding(gap._replace(hint=hint if newest > matrix.listed_to else ""), {})


def _tabulate_build(table: BuildTable, kinds: list[Gpu], matrix: Matrix, storage: Storage) -> dict[str, object]:
    served = {column: kinds[column] for column in table.list_served_columns()}
    packages = PackageTable(table.build, served, matrix, storage).tabulate() if served else None
    return {**_describe_build(table.build), **table.tabulate(), "packages": packages}


def _describe_build(build: Build) -> dict[str, str | None]:
    return {
        "name": str(build),
        "torch": str(build.torch),
        "variant": build.variant,
        "inSpec": str(build if build.toolkit else build.torch),
        "python": compress_pythons(build.pythons).replace(" ", ", "),
        "kernels": " ".join(build.archs or ["unknown"]) if build.toolkit else None,
        "cudnn": build.cudnn,
        "evidence": build.evidence,
    }


def _list_driver_offers(platform: Platform, matrix: Matrix) -> list[dict[str, str]]:
    """Return the drivers to offer, oldest first, each with the CUDA that it is the first to support in full."""
    hardware = matrix.hardware
    toolkits = {hardware.get_own_driver(cuda, platform): f"CUDA {cuda}" for cuda in hardware.toolkits}
    return [{"number": str(driver), "cuda": toolkits.get(driver, "")} for driver in hardware.list_drivers(platform)]
