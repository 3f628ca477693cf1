"""The releases of torch's companions that the matrix lacks, each with the torch that its metadata asks for."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from packaging.version import Version

from resolver.discovery import listing
from resolver.discovery.rows import torch_range
from resolver.discovery.wheel_reader import Reader
from resolver.matrix.builds import Matrix
from resolver.target import Platform


def from_pypi(name: str, platforms: Collection[Platform], matrix: Matrix, reader: Reader) -> list[dict[str, Any]]:
    companions = matrix.companions
    new = []
    for upload in listing.on_main_index(reader.client, name, _is_surveyed(name, matrix)):
        row = companions.on_pypi(name, upload.version)
        is_known = row is not None and upload.platform in row["variants"]
        if upload.platform in platforms and not is_known:
            new.append(upload)
    reader.soon(each.files[0] for each in new)
    rows: dict[Version, dict[str, Any]] = {}
    for each in new:
        if (wheel := reader.needed(each.files[0])) is None:
            continue
        if each.version not in rows:
            needed = torch_range(wheel)
            needs = {"torch": needed} if needed else {}
            fresh = {"version": str(each.version), **each.dated, **needs, "variants": {}, "evidence": "wheel"}
            rows[each.version] = dict(companions.on_pypi(name, each.version) or fresh)
        # A companion that names no CUDA and bundles none has no code for it.
        row_of = rows[each.version]
        row_of["variants"] = {**row_of["variants"], each.platform.value: wheel.variant or "cpu"}
    return list(rows.values())


def from_index(
    name: str, variants: Collection[str], platforms: Collection[Platform], matrix: Matrix, reader: Reader
) -> list[dict[str, Any]]:
    paired = {version for version, *_ in matrix.companions.releases(name)}
    new = {
        each.version: each.files[0]
        for each in listing.in_folders(reader.client, name, variants, _is_surveyed(name, matrix))
        if each.platform in platforms and each.version not in paired
    }
    reader.soon(new.values())
    needs = {}
    for version, file in new.items():
        wheel = reader.needed(file)
        needs[version] = torch_range(wheel) if wheel else None
    return [{"version": str(version), "torch": torch, "evidence": "wheel"} for version, torch in needs.items() if torch]


def _is_surveyed(project: str, matrix: Matrix) -> Callable[[Version], bool]:
    oldest = Version(matrix.document["pypi_since"].get(project, "0"))
    return lambda version: version >= oldest
