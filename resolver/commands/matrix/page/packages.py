"""The table of the common packages' releases that fit beside one build. `explain` judges a pinned release likewise."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from packaging.requirements import Requirement
from packaging.version import Version

from resolver.build import Build
from resolver.commands.matrix.page.storage import Storage, list_sample_drivers
from resolver.compat import known_issues
from resolver.compat.choice import BuildRequest, judge_option
from resolver.compat.libraries import judge_issue_limit
from resolver.compat.possible import list_releases_for_torch
from resolver.compat.rules import list_deciding_drivers
from resolver.environment import Environment, Package, Provenance
from resolver.findings import Finding, Refusal, Severity, select_errors
from resolver.matrix.builds import Matrix
from resolver.matrix.dependents import list_known_releases
from resolver.matrix.extensions import load_extensions
from resolver.matrix.neighbours import load_neighbours
from resolver.plan.precheck import Precheck
from resolver.project.request import make_target
from resolver.ranges import allows, format_stretch
from resolver.spec.model import Spec
from resolver.target import Gpu, Target
from resolver.versions import Driver

if TYPE_CHECKING:
    from resolver.matrix.schema.neighbours import CommonRow


class _Limit(NamedTuple):
    """A kind of GPU that a release does not always serve."""

    column: int
    #: A stored table of the drivers on which it does. None if there are none.
    drivers: int | None


class _Entry(NamedTuple):
    #: A release, or a range of them.
    text: str
    limits: tuple[_Limit, ...]


class PackageTable:
    def __init__(self, build: Build, kinds: dict[int, Gpu], matrix: Matrix, storage: Storage) -> None:
        """`kinds` holds, by column, those that the build can serve."""
        self._build, self._kinds, self._matrix, self._storage = build, kinds, matrix, storage
        request = BuildRequest(make_target(tuple(kinds.values()), None, build.platform, None, matrix))
        self._option = judge_option(build, request, matrix)
        self._precheck = Precheck(Spec(request.target.gpus), request, matrix)

    def tabulate(self) -> int:
        """Store a row for each package: its name, its entries, newest first, a remark, and its warnings."""
        remarks = dict.fromkeys(self._build.companions, "")
        remarks |= {row["name"]: row.get("remark", "") for row in load_neighbours()["common"] if self._is_covered(row)}
        rows = []
        for name, remark in remarks.items():
            issues = self._list_issues(Package(name), replace(self._option.target, gpus=()))
            warnings = tuple(
                self._storage.add_finding(each, {}) for each in issues if each.severity is Severity.WARNING
            )
            rows.append(self._storage.add((name, tuple(self._list_entries(name)), remark, warnings)))
        return self._storage.add(tuple(rows))

    def _is_covered(self, row: CommonRow) -> bool:
        build = self._build
        return (
            allows(row.get("torch", ""), build.torch)
            and build.platform in row.get("platforms", [build.platform])
            and build.accelerator in row.get("accelerators", [build.accelerator])
        )

    def _list_entries(self, name: str) -> Iterator[_Entry]:
        if known := list_known_releases(self._matrix, name):
            for version in (release.version for release in known if release.fits(self._build.torch)):
                if (limits := self._find_limits(name, version)) is not None:
                    yield _Entry(str(version), limits)
            return
        # With no list of its releases, samples stand for the stretches between them.
        above = None
        environment = Environment.from_build(self._build, self._option.target)
        samples = list_releases_for_torch(Package(name, provenance=Provenance.BEST_WHEEL), environment, self._matrix)
        for limits, alike in groupby(samples, partial(self._find_limits, name)):
            *_, lowest = alike
            if limits is not None:
                yield _Entry(format_stretch(lowest, above) or "up to the newest", limits)
            above = lowest

    def _may_have_wheel(self, name: str, version: Version) -> bool:
        """Without a wheel a release is compiled, and no table says whether that works beside this torch."""
        build = self._build
        if name in build.companions:
            on_pypi = self._matrix.companions.get_pypi_row(name, version)
            return version in build.companions[name] and (on_pypi is None or build.platform in on_pypi["variants"])
        extension = load_extensions().get(name)
        return extension is None or bool(extension.list_releases() or extension.list_wheel_hosts(build, version))

    def _find_limits(self, name: str, version: Version) -> tuple[_Limit, ...] | None:
        """Return the limits on where a release fits, or None if it fits nowhere."""
        if not self._may_have_wheel(name, version):
            return None
        fits, floor = partial(self._fits, name, version), self._build.min_driver
        if fits(tuple(self._kinds.values()), floor):
            return ()
        if not fits((), None):
            return None
        return tuple(
            _Limit(column, self._tabulate_drivers(partial(fits, (gpu,))))
            for column, gpu in self._kinds.items()
            if not fits((gpu,), floor)
        )

    def _tabulate_drivers(self, fits: Callable[[Driver | None], bool]) -> int | None:
        """Store the drivers on which something fits, or return None if it needs more than a new driver."""
        if not fits(None):
            return None
        hardware, build = self._matrix.hardware, self._build
        steps = sorted({*hardware.list_drivers(build.platform), *list_deciding_drivers(build, self._matrix)})
        needed = steps[bisect(steps, False, key=fits)]
        return self._storage.add_by_driver(list_sample_drivers([needed]), lambda driver: driver.reaches(needed))

    def _fits(self, name: str, version: Version, gpus: tuple[Gpu, ...], driver: Driver | None) -> bool:
        # A bare branch would count as its newest driver, and here it stands for its oldest.
        oldest = driver and Driver((*driver.parts, 0, 0), driver.text)
        target, package = replace(self._option.target, gpus=gpus, driver=oldest), Package(name, (version,))
        if select_errors(self._list_issues(package, target)):
            return False
        if name in self._build.companions:
            return not judge_issue_limit(package, version, Environment.from_build(self._build, target), self._matrix)
        try:
            doubts = self._precheck.run(replace(self._option, target=target), [Requirement(f"{name}=={version}")])
        except Refusal:
            return False
        return not doubts

    def _list_issues(self, package: Package, target: Target) -> list[Finding]:
        """Return the known issues that the build has only beside this package."""
        issues = known_issues.list_applying(self._build, target, self._matrix, [package.name])
        own = [issue for issue in issues if "package" in issue["when"]]
        return known_issues.report(own, self._build, (), [package])
