"""Finding the wheels of compiled packages for one build of torch, and ruling out the files that break a rule."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from packaging.requirements import InvalidRequirement, Requirement
from packaging.version import Version

from resolver.build import Build
from resolver.compat.packages import judge_release
from resolver.compat.violations import OTHER_BUILD, Fault, Violation
from resolver.environment import Environment, Package, Provenance
from resolver.findings import Outage
from resolver.index.client import ABSENT_FROM_BUCKET
from resolver.index.pages import IndexFile
from resolver.matrix import extensions
from resolver.matrix.builds import Matrix
from resolver.matrix.extensions import Extension
from resolver.solvers.pip.releases import IndexRelease, Lazy, TargetIndexes
from resolver.solvers.pip.wheels import Unusable

if TYPE_CHECKING:
    from resolver.matrix.schema.extensions import WheelsRow


class PrebuiltWheels:
    """With no `build`, only what holds for every build is judged."""

    def __init__(self, indexes: TargetIndexes, build: Build | None, matrix: Matrix) -> None:
        self._indexes, self._known, self._matrix = indexes, extensions.load_extensions(), matrix
        self._build = build and self._known.with_abi(build)
        torch, builds = (build.torch, (build,)) if build else (None, ())
        spec = indexes.spec
        self.environment = Environment(
            indexes.target, torch, builds, allow=frozenset(spec.allow), is_solved=True, overridden=spec.overridden
        )

    def list_releases(self, name: str) -> list[IndexRelease] | None:
        """Return the main index's releases, with an extension's own wheels in place of those that it has."""
        found, extension, build = self._indexes.list_releases(name), self._known.get(name), self._build
        if not (extension and build and "wheels" in extension.row) or name in self._indexes.spec.compile:
            return found and self.apply_rules(found)
        hosted = {
            release.version.public: release
            for release in self.apply_rules(list(self._list_from_pages(extension, build))[::-1])
            if isinstance(release.wheel(), IndexFile)
        }
        rest = [
            replace(release, wheel=cache(partial(self._find_release_file, extension, build, release)))
            for release in self.apply_rules(found or [])
            if release.version.public not in hosted
        ]
        return sorted([*hosted.values(), *rest], key=lambda release: release.version, reverse=True)

    def apply_rules(self, releases: list[IndexRelease]) -> list[IndexRelease]:
        """Return the releases with each file that breaks a rule made unusable."""
        return [
            IndexRelease(release.name, release.version, Lazy(self._judge, release), release.page)
            for release in releases
        ]

    def _judge(self, release: IndexRelease) -> IndexFile | Unusable:
        picked = release.wheel()
        if isinstance(picked, Unusable) and picked.expected:
            return picked
        is_forced = release.name in self._indexes.spec.compile
        if is_forced or (isinstance(picked, IndexFile) and not picked.is_wheel):
            package = Package(release.name, provenance=Provenance.SOURCE)
        elif isinstance(picked, IndexFile):
            package = Package.from_wheel(release.name, picked.url, picked.origin, release.page)
        else:
            package = Package(release.name)
        package = package._replace(ranges=self._indexes.spec.list_ranges(release.name))
        violations = self._list_violations(package, release.version)
        if violations:
            faults = {violation.fault for violation in violations}
            nearest = picked if isinstance(picked, IndexFile) else picked.nearest
            return Unusable(
                violations[0].reason,
                too_new=Fault.GPU in faults,
                other_build=not faults.isdisjoint(OTHER_BUILD),
                nearest=nearest,
                hint=violations[0].full_hint if violations[0].id else "",
            )
        extension = self._known.get(release.name)
        is_asked_for = is_forced or release.name in self.environment.overridden
        if isinstance(picked, Unusable) and picked.source and extension and not (extension.compile or is_asked_for):
            why = f"{picked.why}, and is built only if `compile` names it"
            return Unusable(why, key=picked.key, nearest=picked.nearest)
        return picked

    def _list_violations(self, package: Package, version: Version) -> list[Violation]:
        return [
            violation
            for violation in judge_release(package, version, self.environment, self._matrix)
            if violation.is_binding
        ]

    def _list_from_pages(self, extension: Extension, build: Build) -> Iterator[IndexRelease]:
        name, indexes = extension.name, self._indexes
        for row in extension.list_wheel_hosts(build):
            for url in filter(None, (self._make_address(row, each, name, build) for each in row.get("pages", ()))):
                with self._explain_outage(row, name):
                    found = indexes.list_page_releases(name, url, ABSENT_FROM_BUCKET)
                if row["host"] == "pytorch":
                    yield from filter(None, (_keep_if_in_folder(release, url, build) for release in found or ()))
                elif found:
                    yield from found
                if found:
                    break

    def _find_release_file(self, extension: Extension, build: Build, release: IndexRelease) -> IndexFile | Unusable:
        """Return the picked file, or else a wheel that no page lists, asked for by the name that it would have."""
        name, indexes, picked = extension.name, self._indexes, release.wheel()
        if isinstance(picked, IndexFile) or picked.too_new or picked.expected:
            return picked
        if self._list_violations(Package(name), release.version):
            return picked
        rows = list(extension.list_wheel_hosts(build, release.version))
        if rows and picked.nearest and (needed := self._find_other_torch(picked.nearest, build)):
            return replace(picked, why=f"is built for {needed}, not {build.torch}", other_build=True, source=None)
        unfit = None
        for row in rows:
            templates = row.get("files", ())
            for url in filter(
                None, (self._make_address(row, each, name, build, release.version) for each in templates)
            ):
                guess = IndexFile(unquote(url.rpartition("/")[2]), url, None, None, None, None, None, False, url)
                fitting = indexes.pick(name, None, [indexes.with_locked_hash(name, guess)])
                with self._explain_outage(row, name):
                    if isinstance(fitting, IndexFile) and indexes.client.exists(url):
                        return fitting
                unfit = fitting if isinstance(fitting, Unusable) else unfit
        if unfit and picked.other_build:
            return replace(picked, why=f"{picked.why}; the wheel for that, if there is one, {unfit.why}")
        if picked.source_only:
            why = f"has no prebuilt wheel for torch {build} and {indexes.target.describe()}"
            return replace(picked, why=why, source_only=False)
        return picked

    def _find_other_torch(self, file: IndexFile, build: Build) -> str | None:
        """Return the torch that the main index's wheel needs, if this is not it. That spares asking the host."""
        indexes = self._indexes
        if not file.is_wheel or "torch" in indexes.spec.overridden:
            return None
        metadata = indexes.client.fetch_metadata_if_cheap(file)
        for line in metadata.requires if metadata else ():
            with suppress(InvalidRequirement):
                need = Requirement(line)
                if need.name == "torch" and not need.marker and not build.meets(need.specifier, build.torch):
                    return str(need)
        return None

    def _make_address(
        self, row: WheelsRow, template: str, name: str, build: Build, version: Version | None = None
    ) -> str | None:
        """Fill in an address's template, or return None if it needs a fact that is unknown."""
        target, addresses = self._indexes.target, self._indexes.client.addresses
        facts = {
            "name": name,
            "version": version,
            "torch": build.torch,
            "series": f"{build.torch.major}.{build.torch.minor}",
            "variant": build.wheel_variant,
            "cuda_major": build.cuda and build.cuda.major,
            "abi": None if build.cxx11_abi is None else str(build.cxx11_abi).upper(),
            "python": f"cp{target.interpreter.major}{target.interpreter.minor}",
            "machine": target.platform.markers["platform_machine"],
        }
        try:
            path = quote(template.format_map({key: value for key, value in facts.items() if value is not None}))
        except KeyError:
            return None
        if row["host"] == "pytorch":
            return f"{addresses.torch}/{build.folder}/{path}"
        host = self._known.hosts[row["host"]]
        return f"{addresses.get_host(host['setting'], host['url'])}/{path}"

    @contextmanager
    def _explain_outage(self, row: WheelsRow, name: str) -> Iterator[None]:
        """Add a hint to a host's failure.

        One that does not answer never leads to a build from source, or to another torch.
        """
        try:
            yield
        except Outage as failure:
            if row["host"] not in self._known.hosts or failure.findings[0].hint:
                raise
            setting = self._known.hosts[row["host"]]["setting"]
            hint = f"That host has {name}'s wheels. Set {setting} to a mirror, or build it with `compile: [{name}]`."
            raise Outage(failure.findings[0]._replace(hint=hint)) from failure


def _keep_if_in_folder(release: IndexRelease, page: str, build: Build) -> IndexRelease | None:
    """Return the release if its file is in the build's folder.

    The page also lists files at the root, which are for no one build.
    """
    file = release.wheel()
    if isinstance(file, Unusable) or file.url.split("/")[-2] != build.wheel_variant:
        return None
    return IndexRelease(release.name, release.version, lambda: file._replace(origin=None), page)
