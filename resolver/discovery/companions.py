"""The releases of torch's companions that the matrix lacks, each with the torch that its metadata asks for."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from packaging.version import Version

from resolver.discovery import listing
from resolver.discovery.rows import read_torch_range
from resolver.discovery.wheel_reader import WheelReader
from resolver.matrix.builds import Matrix
from resolver.target import Platform


def find_on_pypi(
    name: str, platforms: Collection[Platform], matrix: Matrix, reader: WheelReader
) -> list[dict[str, Any]]:
    companions = matrix.companions
    new = []
    for upload in listing.list_main_index(reader.client, name, _is_surveyed(name, matrix)):
        row = companions.get_pypi_row(name, upload.version)
        is_known = row is not None and upload.platform in row["variants"]
        if upload.platform in platforms and not is_known:
            new.append(upload)
    reader.prefetch(listed.files[0] for listed in new)
    rows: dict[Version, dict[str, Any]] = {}
    for listed in new:
        if (wheel := reader.read_required(listed.files[0])) is None:
            continue
        if listed.version not in rows:
            needed = read_torch_range(wheel)
            needs = {"torch": needed} if needed else {}
            fresh = {"version": str(listed.version), **listed.dated, **needs, "variants": {}, "evidence": "wheel"}
            rows[listed.version] = dict(companions.get_pypi_row(name, listed.version) or fresh)
        # A companion that names no CUDA and bundles none has no code for it.
        row_of = rows[listed.version]
        row_of["variants"] = {**row_of["variants"], listed.platform.value: wheel.variant or "cpu"}
    return list(rows.values())


def find_on_index(
    name: str, variants: Collection[str], platforms: Collection[Platform], matrix: Matrix, reader: WheelReader
) -> list[dict[str, Any]]:
    paired = {version for version, *_ in matrix.companions.list_releases(name)}
    new = {
        listed.version: listed.files[0]
        for listed in listing.list_folders(reader.client, name, variants, _is_surveyed(name, matrix))
        if listed.platform in platforms and listed.version not in paired
    }
    reader.prefetch(new.values())
    needs = {}
    for version, file in new.items():
        wheel = reader.read_required(file)
        needs[version] = read_torch_range(wheel) if wheel else None
    return [{"version": str(version), "torch": torch, "evidence": "wheel"} for version, torch in needs.items() if torch]


def _is_surveyed(project: str, matrix: Matrix) -> Callable[[Version], bool]:
    oldest = Version(matrix.document["pypi_since"].get(project, "0"))
    return lambda version: version >= oldest
