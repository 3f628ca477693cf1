"""Which torchvision, torchaudio and torchcodec load beside which torch."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from packaging.version import Version

from resolver.ranges import is_within
from resolver.target import Platform
from resolver.versions import Cuda

if TYPE_CHECKING:
    from resolver.matrix.schema.compat_matrix import MatrixFile, PypiCompanion


class Companions:
    def __init__(self, document: MatrixFile) -> None:
        self._rules = document["companions"]
        self._on_pypi = {
            (name, Version(row["version"])): row for name, rows in document["pypi_companions"].items() for row in rows
        }
        self._on_index = document["index_companions"]
        self._needs = {name: self._list_torch_ranges(name) for name in self._rules}
        self._beside: dict[Version, dict[str, tuple[Version, ...]]] = {}

    @property
    def names(self) -> list[str]:
        return list(self._rules)

    def find_for_torch(self, torch: Version) -> dict[str, tuple[Version, ...]]:
        """Return each companion's releases for this torch, newest first, whatever the variant."""
        if torch not in self._beside:
            text = str(torch)
            beside = {}
            for name, needs in self._needs.items():
                beside[name] = tuple(version for version, needed in needs if is_within(text, needed))
            self._beside[torch] = beside
        return self._beside[torch]

    def list_releases(self, name: str) -> list[tuple[Version, str, bool]]:
        """Return each release, newest first, with its torch range and whether its metadata states that range."""
        return [
            (version, torch, "torch" in self._on_pypi.get((name, version), ())) for version, torch in self._needs[name]
        ]

    def cpu_wheel_fits(self, name: str, version: Version) -> bool:
        return self._is_in("cpu_wheel_fits", name, version)

    def checks_cuda_minor(self, name: str, version: Version) -> bool:
        return self._is_in("checks_minor", name, version)

    def serves(self, name: str, version: Version, built_for: str, variant: str) -> bool:
        """Return whether a wheel of this release that is built as one variant loads beside a torch of another."""
        if built_for == "cpu":
            return variant == "cpu" or self.cpu_wheel_fits(name, version)
        own, torchs = Cuda.of_variant(built_for), Cuda.of_variant(variant)
        if own and torchs and own.major == torchs.major and self._is_in("checks_major", name, version):
            return True
        return built_for == variant

    def pypi_serves(self, name: str, version: Version, platform: Platform, variant: str) -> bool:
        """Return whether PyPI's wheel of this release may stand beside a torch of this variant."""
        row = self._on_pypi.get((name, version))
        built_for = row["variants"].get(platform.value) if row else None
        return built_for is not None and self.serves(name, version, built_for, variant)

    def get_pypi_row(self, name: str, version: Version) -> PypiCompanion | None:
        return self._on_pypi.get((name, version))

    def get_release_day(self, name: str, version: Version) -> str | None:
        row = self._on_pypi.get((name, version))
        return row.get("released") if row else None

    def _is_in(
        self, key: Literal["cpu_wheel_fits", "checks_major", "checks_minor"], name: str, version: Version
    ) -> bool:
        allowed = self._rules[name].get(key) if name in self._rules else None
        return allowed is not None and is_within(version.public, allowed)

    def _list_torch_ranges(self, name: str) -> list[tuple[Version, str]]:
        pairs = self._rules[name]["pairs"]
        declared = {version: row.get("torch") for (project, version), row in self._on_pypi.items() if project == name}
        for row in self._on_index.get(name, ()):
            declared[Version(row["version"])] = declared.get(Version(row["version"])) or row["torch"]
        for pair in pairs:
            if pair["version"].startswith("==") and {*"*,"}.isdisjoint(pair["version"]):
                declared.setdefault(Version(pair["version"][2:]), None)
        found = []
        for version in sorted(declared, reverse=True):
            paired = (pair["torch"] for pair in pairs if is_within(str(version), pair["version"]))
            if needed := declared[version] or next(paired, None):
                found.append((version, needed))
        return found
