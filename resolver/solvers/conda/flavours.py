"""Which of the channels' records are which build of torch, and which may stand beside it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version
from rattler import MatchSpec, VersionSpec
from rattler import Version as CondaVersion
from rattler.exceptions import InvalidMatchSpecError

from resolver.build import Build, Source
from resolver.findings import Finding, join_words, warning
from resolver.matrix.build_strings import parse_python, parse_variant
from resolver.matrix.builds import Matrix
from resolver.matrix.conda import identify_channel
from resolver.matrix.rows import compress_pythons, expand_pythons
from resolver.solvers.conda.repository import Record, Repository, parse_needed_name
from resolver.target import Platform
from resolver.versions import Cuda, Glibc


class ChannelBuilds:
    """The channels' builds of torch. The first channel that has pytorch supplies it, and its companions."""

    def __init__(self, repository: Repository, matrix: Matrix) -> None:
        self._repository, self._matrix = repository, matrix
        self.family = [*matrix.conda.facts["torch_packages"], *matrix.companions.names]
        self._supplier = next(map(repository.get_channel, repository.list_records("pytorch")), None)
        self._groups: dict[tuple[Source, Version, str], list[Record]] = {}
        self._unread: list[Record] = []
        for record in self._list_supplied("pytorch"):
            release = parse_version(record)
            if release is None or release < matrix.releases[0]:
                continue
            source = self._identify_source() or matrix.conda.identify_build_string(str(record.build))
            variant = self._get_variant(record)
            cuda = Cuda.of_variant(variant or "")
            if source and variant and _get_series(record) and (cuda is None or cuda in matrix.hardware.toolkits):
                self._groups.setdefault((source, release, variant), []).append(record)
            elif cuda is None or cuda > matrix.hardware.toolkits[-1]:
                self._unread.append(record)

    def list_builds(self) -> Iterator[Build]:
        platform = self._repository.platform
        for (source, release, variant), records in self._groups.items():
            built_for = set(filter(None, map(_get_series, records)))
            pythons = expand_pythons(compress_pythons(list(built_for)))
            build = self._matrix.conda.make_build(source, release, variant, platform, pythons)
            floors = [_get_glibc(record) for record in records]
            build = replace(build, glibc=min(filter(None, floors)) if all(floors) else None)
            if build.cuda and self._identify_source() is None:
                # Another channel may name its builds alike, and compile them for other GPUs.
                build = replace(build, archs=None, facts={"exists": "documented"})
            yield build
            if platform is Platform.MACOS and self._has_mps(build):
                yield replace(build, variant="mps")

    def report_unjudged(self, allowed: SpecifierSet) -> Iterator[Finding]:
        """Yield the builds of these releases that were passed over, because the matrix cannot judge them."""
        names = [f"{record.version} {record.build}" for record in self._unread if allowed.contains(str(record.version))]
        if names:
            message = (
                f"the matrix of {self._matrix.date} cannot judge pytorch {join_words(names[:3])}, so it was passed over"
            )
            yield warning("unknown-build", message, "Upgrade envresolve.")

    def list_compatible(self, name: str, build: Build) -> list[Record]:
        """Return the records of a package of the family that may be in a lock of this build."""
        if name == "pytorch":
            return self._groups.get((build.source, build.torch, build.wheel_variant), [])
        return [record for record in self._list_supplied(name) if self._agrees(name, record, build)]

    def _agrees(self, name: str, record: Record, build: Build) -> bool:
        variant, version = self._get_variant(record), parse_version(record)
        companions = self._matrix.companions
        if version is None:
            return False
        if variant != build.wheel_variant and not (
            variant is None and (build.cuda is None or companions.cpu_wheel_fits(name, version))
        ):
            return False
        # conda-forge pairs releases in its own way, so a record that bounds pytorch has the last word.
        try:
            needs = [MatchSpec(spec) for spec in record.depends if parse_needed_name(spec) == "pytorch"]
        except InvalidMatchSpecError:
            return False
        ranges = [VersionSpec(str(need.version)) for need in needs if need.version]
        if not all(each.matches(CondaVersion(str(build.torch))) for each in ranges):
            return False
        bounded = not all(each.matches(CondaVersion(f"{build.torch.major + 1}.0")) for each in ranges)
        paired = companions.find_for_torch(build.torch).get(name)
        return bounded or not paired or any(release.release[:2] == version.release[:2] for release in paired)

    def _get_variant(self, record: Record) -> str | None:
        """Return a record's variant. macOS has one flavour, which the pytorch channel does not name."""
        return parse_variant(str(record.build)) or ("cpu" if self._repository.platform is Platform.MACOS else None)

    def _list_supplied(self, name: str) -> list[Record]:
        return [
            record
            for record in self._repository.list_records(name)
            if self._repository.get_channel(record) is self._supplier
        ]

    def _identify_source(self) -> Source | None:
        return identify_channel(self._supplier.name) if self._supplier else None

    def _has_mps(self, build: Build) -> bool:
        listed_builds = self._matrix.conda.list_builds(build.platform, build.source)
        return any(other_build.variant == "mps" and other_build.torch <= build.torch for other_build in listed_builds)


def parse_version(record: Record) -> Version | None:
    try:
        return Version(str(record.version))
    except InvalidVersion:
        return None


def _get_series(record: Record) -> str | None:
    series = parse_python(str(record.build))
    is_free = any(re.match(r"python_abi .*_cp3\d+t$", spec) for spec in record.depends)
    return f"{series}t" if series and is_free else series


def _get_glibc(record: Record) -> Glibc | None:
    specs = (spec for spec in record.depends if parse_needed_name(spec) == "__glibc")
    return max((Glibc.parse(floor) for spec in specs for floor in re.findall(r">=(2\.\d+)", spec)), default=None)
