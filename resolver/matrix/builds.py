"""The compatibility matrix: its tables, joined into builds."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from packaging.version import Version

from resolver.build import Build, Source, rank_variant
from resolver.matrix import index_builds
from resolver.matrix.companions import Companions
from resolver.matrix.hardware import Hardware
from resolver.matrix.inspected_builds import apply_wheel_row, is_inspected
from resolver.matrix.layers import lay_over
from resolver.matrix.rows import NamePatterns, concerns_build, expand_pythons
from resolver.target import Platform
from resolver.versions import Python

if TYPE_CHECKING:
    from resolver.matrix.conda import CondaMatrix
    from resolver.matrix.schema.compat_matrix import IssueRow, MatrixFile, WheelRow

_Key = tuple[Version, Platform, str, Source]


class Matrix:
    """The tables of the matrix, joined into builds.

    `read` gives another data file's document by name, so that one is read only where it is needed.

    `team` holds the rows of a team's own files, which `document` has too. They count before a wheel's row.
    """

    def __init__(
        self,
        document: MatrixFile,
        read: Callable[[str], Any],
        team: Mapping[str, Any] | None = None,
        settled: Mapping[_Key, Build] | None = None,
    ) -> None:
        self.document, self._read, self._team, self._settled = document, read, team or {}, settled or {}
        self._builds: dict[tuple[Version, Platform], list[Build]] = {}
        self._issues: dict[_Key, list[IssueRow]] = {}
        self.on_pypi = {Version(row["torch"]): row for row in document["pypi_builds"]}
        self.date = document["date"]
        self.hardware = Hardware(document)
        self.companions = Companions(document)
        self.issues = document["issues"]
        self.index_only = NamePatterns(document["index_only"])
        #: A later release may have builds on PyTorch's index that the matrix lacks.
        self.listed_to = Version(document["index_listed_to"])
        on_index = {torch for row in document["index_builds"] for torch in row["torch"]}
        on_index.update(row["torch"] for row in document["index_wheels"])
        #: Every torch release, oldest first.
        self.releases = sorted({*self.on_pypi, *map(Version, on_index), *(key[0] for key in self._settled)})

    @property
    def variants(self) -> set[str]:
        read = {wheel["variant"] for row in self.on_pypi.values() for wheel in row["wheels"].values()}
        read.update(row["variant"] for row in self.document["index_wheels"])
        return read.union(*(row["variants"] for row in self.document["index_builds"]), self.conda.variants)

    @property
    def oldest_python(self) -> Python:
        firsts = (Python.parse(expand_pythons(row["python"])[0]) for row in self.document["index_builds"])
        return min(firsts, key=lambda python: python.minor)

    def get_release_day(self, name: str, version: Version) -> str | None:
        """Return the day on which PyPI got this release of torch or a companion, or None if it is unknown."""
        if name != "torch":
            return self.companions.get_release_day(name, version)
        return self.on_pypi[version].get("released") if version in self.on_pypi else None

    @cached_property
    def conda(self) -> CondaMatrix:
        from resolver.matrix.conda import CondaMatrix

        return CondaMatrix(self._read, self.hardware)

    def list_builds(self, platform: Platform) -> list[Build]:
        """Return every wheel build for the platform, from both sources, newest release first."""
        return [build for release in reversed(self.releases) for build in self.list_release_builds(release, platform)]

    def list_release_builds(self, release: Version, platform: Platform) -> list[Build]:
        """Return one release's wheel builds, by accelerator, and oldest toolkit first."""
        if (release, platform) not in self._builds:
            torch = next((version for version in self.releases if version == release), release)
            pypi = list(self._make_pypi_builds(torch, platform))
            found = {_make_key(build): build for build in (*self._make_index_builds(torch, platform, pypi), *pypi)}
            found |= {key: build for key, build in self._settled.items() if key[:2] == (torch, platform)}
            self._builds[release, platform] = sorted(
                map(self.complete, found.values()), key=lambda build: rank_variant(build.variant)
            )
        return self._builds[release, platform]

    def find_linked_build(self) -> Build | None:
        """Return the build of a wheel that a lock has by URL or path, if `with_build` has added one."""
        return next((self.complete(build) for build in self._settled.values() if build.source is Source.LINK), None)

    def get_pypi_variant(self, torch: Version) -> str | None:
        """Return the variant that PyPI carries on linux-64, for which extensions are compiled."""
        row = self.on_pypi.get(torch)
        return row["wheels"]["linux-64"]["variant"] if row and "linux-64" in row["wheels"] else None

    def list_issues(self, build: Build) -> list[IssueRow]:
        """Return the known issues that the build has on some target."""
        if (key := _make_key(build)) not in self._issues:
            self._issues[key] = [issue for issue in self.issues if concerns_build(issue["when"], build)]
        return self._issues[key]

    def with_layer(self, layer: Mapping[str, Any]) -> Matrix:
        """Return a matrix that also has these rows, which were read from wheels."""
        return Matrix(lay_over(self.document, layer), self._read, self._team, self._settled)

    def with_build(self, build: Build) -> Matrix:
        """Return a matrix that has this build in place of what the tables say of it."""
        return Matrix(self.document, self._read, self._team, {**self._settled, _make_key(build): build})

    def _make_pypi_builds(self, torch: Version, platform: Platform) -> Iterator[Build]:
        if (row := self.on_pypi.get(torch)) and (wheel := row["wheels"].get(platform.value)):
            for variant in _list_variants(wheel):
                yield apply_wheel_row(Build(torch, variant, platform, Source.PYPI, ()), wheel)

    def _make_index_builds(self, torch: Version, platform: Platform, pypi: list[Build]) -> Iterator[Build]:
        found: dict[str, Build] = {}
        for build in index_builds.list_index_builds(self.document, torch, platform):
            twin = next((other_build for other_build in pypi if other_build.variant == build.variant), None)
            found.setdefault(build.variant, index_builds.inherit_facts(build, twin, self.document) if twin else build)
        for row in self.document["index_wheels"]:
            if row["torch"] == str(torch) and (wheel := row["wheels"].get(platform.value)):
                for variant in _list_variants(wheel):
                    new = Build(torch, variant, platform, Source.PYTORCH, (), folder=wheel["variant"])
                    found[variant] = apply_wheel_row(found.get(variant, new), wheel)
        if not self._team:
            yield from found.values()
            return
        # A team's build is not the official one, so nothing that was read of that counts for it.
        found |= {
            build.variant: build for build in reversed([*index_builds.list_index_builds(self._team, torch, platform)])
        }
        for build in found.values():
            if own := index_builds.find_stated_facts(self._team, build):
                own_build = index_builds.apply_facts(build, own)
                yield (
                    replace(own_build, facts={**own_build.facts, "exists": "documented"})
                    if is_inspected(build)
                    else own_build
                )
            else:
                yield build

    def complete(self, build: Build) -> Build:
        """Fill in what the wheel did not say, and what follows from the CUDA and cuDNN versions."""
        if build.source is Source.LINK:
            # The companions on the indexes are built against the official torch.
            build = replace(build, companions=dict.fromkeys(self.companions.names, ()))
        else:
            build = replace(build, companions=self._pair_companions(build))
            stated = index_builds.find_stated_facts(self.document, build)
            build = index_builds.apply_facts(
                build, {fact: each for fact, each in stated.items() if getattr(build, fact) is None}
            )
        if build.cuda is None:
            return replace(build, archs=build.archs if build.rocm else (), pins=())
        floor = (
            self.hardware.get_driver_floor(build.cuda, build.platform)
            if self.hardware.knows_family(build.cuda)
            else None
        )
        build = replace(build, pins=build.pins if build.platform.is_linux else (), min_driver=floor)
        return (
            self.hardware.with_cudnn(build, build.cudnn, build.facts.get("cudnn", "reported")) if build.cudnn else build
        )

    def _pair_companions(self, build: Build) -> dict[str, tuple[Version, ...]]:
        """Return the companions that the tables pair with the build, and any that it is known to have already."""
        found = {}
        for name, versions in self.companions.find_for_torch(build.torch).items():
            served = [
                version
                for version in versions
                if build.source is not Source.PYPI
                or self.companions.pypi_serves(name, version, build.platform, build.wheel_variant)
            ]
            found[name] = tuple(sorted({*served, *build.companions.get(name, ())}, reverse=True))
        return found


def _make_key(build: Build) -> _Key:
    return build.torch, build.platform, build.variant, build.source


def _list_variants(wheel: WheelRow) -> list[str]:
    return [wheel["variant"], "mps"] if wheel.get("mps") else [wheel["variant"]]
