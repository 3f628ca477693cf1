"""The table of the common packages' releases that fit beside one build. `explain` judges a pinned release likewise."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from packaging.requirements import Requirement
from packaging.version import Version

from resolver.build import Build
from resolver.commands.matrix.page.storage import Storage, list_sample_drivers
from resolver.compat.choice import BuildRequest, judge_option
from resolver.compat.possible import list_releases_for_torch
from resolver.environment import Environment, Package, Provenance
from resolver.findings import Refusal
from resolver.matrix.builds import Matrix
from resolver.matrix.dependents import list_known_releases
from resolver.matrix.extensions import load_extensions
from resolver.matrix.neighbours import load_neighbours
from resolver.plan.precheck import Precheck
from resolver.project.request import make_target
from resolver.ranges import allows, format_stretch
from resolver.spec.model import Spec
from resolver.target import Gpu
from resolver.versions import Driver

if TYPE_CHECKING:
    from resolver.matrix.schema.neighbours import CommonRow

#: For each kind of GPU that a release does not always serve: its column, and a table of the drivers on which it does,
#: or None if there are none.
Limits = tuple[tuple[int, int | None], ...]
#: Releases of one package, as text, with their limits.
Entry = tuple[str, Limits]


class PackageTable:
    def __init__(self, build: Build, kinds: dict[int, Gpu], matrix: Matrix, storage: Storage) -> None:
        """`kinds` holds, by column, those that the build can serve."""
        self._build, self._kinds, self._matrix, self._storage = build, kinds, matrix, storage
        request = BuildRequest(make_target(tuple(kinds.values()), None, build.platform, None, matrix))
        self._option = judge_option(build, request, matrix)
        self._precheck = Precheck(Spec(request.target.gpus), request, matrix)

    def tabulate(self) -> int:
        """Store a row for each package: its name, its entries, newest first, and a remark."""
        rows: list[tuple[str, tuple[Entry, ...], str]] = [
            (name, tuple((str(version), ()) for version in versions), "")
            for name, versions in self._build.companions.items()
        ]
        common = filter(self._is_covered, load_neighbours()["common"])
        rows += [(row["name"], tuple(self._list_entries(row["name"])), row.get("remark", "")) for row in common]
        return self._storage.add(tuple(self._storage.add(row) for row in rows))

    def _is_covered(self, row: CommonRow) -> bool:
        build = self._build
        return (
            allows(row.get("torch", ""), build.torch)
            and build.platform in row.get("platforms", [build.platform])
            and build.accelerator in row.get("accelerators", [build.accelerator])
        )

    def _list_entries(self, name: str) -> Iterator[Entry]:
        if known := list_known_releases(self._matrix, name):
            for release in known:
                if release.fits(self._build.torch) and (limits := self._find_limits(name, release.version)) is not None:
                    yield str(release.version), limits
            return
        # With no list of its releases, samples stand for the stretches between them.
        above = None
        environment = Environment.from_build(self._build, self._option.target)
        samples = list_releases_for_torch(Package(name, provenance=Provenance.BEST_WHEEL), environment, self._matrix)
        for limits, alike in groupby(samples, lambda version: self._find_limits(name, version)):
            *_, lowest = alike
            if limits is not None:
                yield format_stretch(lowest, above) or "up to the newest", limits
            above = lowest

    def _find_limits(self, name: str, version: Version) -> Limits | None:
        """Return where the release does not fit, or None if that is everywhere."""
        extension = load_extensions().get(name)
        if extension and not extension.list_releases() and not extension.list_wheel_hosts(self._build, version):
            # It is only to be had as source, and whether that compiles beside this torch is unknown.
            return None
        fits, everyone = partial(self._fits, Requirement(f"{name}=={version}")), tuple(self._kinds.values())
        if fits(everyone, self._build.min_driver):
            return ()
        if not fits((), None):
            return None
        drivers = self._matrix.hardware.list_drivers(self._build.platform)
        limits: list[tuple[int, int | None]] = []
        for column, gpu in self._kinds.items():
            if fits((gpu,), self._build.min_driver):
                continue
            if fits((gpu,), None):
                needed = drivers[bisect(drivers, False, key=partial(fits, (gpu,)))]
                limits.append((column, self._tabulate_reach(needed)))
            else:
                limits.append((column, None))
        return tuple(limits)

    def _tabulate_reach(self, needed: Driver) -> int:
        return self._storage.add_by_driver(list_sample_drivers([needed]), lambda driver: driver.reaches(needed))

    def _fits(self, requirement: Requirement, gpus: tuple[Gpu, ...], driver: Driver | None) -> bool:
        option = replace(self._option, target=replace(self._option.target, gpus=gpus, driver=driver))
        try:
            doubts = self._precheck.run(option, [requirement])
        except Refusal:
            return False
        return not doubts
