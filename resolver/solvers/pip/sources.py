"""Where each project comes from: a link, a page that it is bound to, torch's variant, or the main index."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache, partial
from urllib.parse import urlsplit

from packaging.version import Version

from resolver.build import WHEEL_VARIANT, Build, Source
from resolver.index.client import ABSENT_FROM_BUCKET
from resolver.index.mirrors import keep_on_mirror
from resolver.index.pages import IndexFile, Page
from resolver.matrix.builds import Matrix
from resolver.net.workers import Once
from resolver.solvers.pip.prebuilt import PrebuiltWheels
from resolver.solvers.pip.provided import ProvidedByConda
from resolver.solvers.pip.reading import MetadataReader
from resolver.solvers.pip.releases import IndexRelease, TargetIndexes
from resolver.solvers.pip.wheels import Unusable


class PackageSources:
    """Where each package comes from, for one build.

    With `any_build`, nothing is ruled out for being made for another torch.
    """

    def __init__(
        self,
        main: TargetIndexes,
        reader: MetadataReader,
        linked: Mapping[str, IndexRelease],
        build: Build,
        matrix: Matrix,
        provided: ProvidedByConda,
        any_build: bool = False,
    ) -> None:
        self.main, self.reader, self.linked = main, reader, linked
        self.build, self.matrix, self.provided = build, matrix, provided
        family = {"torch": (build.torch,), **build.companions}
        self.family = {name: versions for name, versions in family.items() if not main.spec.only_from_pip(name)}
        #: A conda build lists no companions, since its channel pairs them.
        self.whole_family = {"torch", *matrix.companions.names}
        self.is_for_any_build = any_build
        self._prebuilt = PrebuiltWheels(main, None if any_build else build, matrix)
        #: What the rules are told of the surroundings of each release.
        self.environment = self._prebuilt.environment
        self._once = Once()

    def for_any_build(self) -> PackageSources:
        return PackageSources(self.main, self.reader, self.linked, self.build, self.matrix, ProvidedByConda(), True)

    def list_releases(self, name: str) -> list[IndexRelease] | None:
        """Return a package's releases, newest first, or None if its index lacks the project."""
        return self._once.run(name, lambda: self._load_releases(name))

    def _load_releases(self, name: str) -> list[IndexRelease] | None:
        if name in self.linked:
            return self._prebuilt.apply_rules([self.linked[name]])
        if page := self.main.spec.bound_page(name):
            found = self.main.list_page_releases(name, page)
            return found and self._prebuilt.apply_rules(found)
        if name in self.family or (name in self.matrix.index_only and self.build.folder):
            return self._list_family_releases(name)
        return self._prebuilt.list_releases(name)

    def locate_torch_page(self, name: str) -> str:
        return self.main.client.addresses.locate_torch_page(self.build.folder or "", name)

    def _list_family_releases(self, name: str) -> list[IndexRelease]:
        build = self.build
        if build.source is not Source.PYTORCH:
            return self._list_from_main(name, self.family[name])
        found = self._list_from_folder(name)
        if name in build.companions and self.main.spec.wheels == "auto":
            has = {release.version.public for release in found if isinstance(release.wheel(), IndexFile)}
            missing = tuple(
                version
                for version in build.companions[name]
                if str(version) not in has
                and self.matrix.companions.pypi_serves(name, version, build.platform, build.wheel_variant)
            )
            found += self._list_from_main(name, missing)
        return found

    def _list_from_main(self, name: str, versions: tuple[Version, ...]) -> list[IndexRelease]:
        # `==2.4.0` would accept 2.4.0+cpu, so versions are compared whole.
        return [
            release
            for release in (self.main.list_releases(name) if versions else None) or ()
            if release.version in versions
        ]

    def _list_from_folder(self, name: str) -> list[IndexRelease]:
        url = self.locate_torch_page(name)
        page = self.main.client.fetch_page(url, absent=ABSENT_FROM_BUCKET)
        if page is None:
            return []
        found = []
        for version in page.versions:
            public = Version(version.public)
            if name in self.family and public not in self.family[name]:
                continue
            files = [file for file in page.list_files(version) if self._is_ours(name, version, page, file)]
            if files:
                pick = partial(self._pick_from_folder, name, public, page, files)
                found.append(IndexRelease(name, version, cache(pick), url))
        return found

    def _pick_from_folder(
        self, name: str, version: Version, page: Page, files: list[IndexFile]
    ) -> IndexFile | Unusable:
        file = self.main.pick(name, page, files, partial(self._is_late, name, version))
        return file._replace(url=keep_on_mirror(file.url, self.main.client)) if isinstance(file, IndexFile) else file

    def _is_ours(self, name: str, version: Version, page: Page, file: IndexFile) -> bool:
        variant = self.build.wheel_variant
        if name not in self.family:
            return True
        folder = urlsplit(page.resolve_url(file).url).path.rpartition("/")[0]
        last = folder.rpartition("/")[2]
        # Another variant's folder holds other bytes, even under the same file name, as cu126_full does.
        if last != variant and re.match(WHEEL_VARIANT, last):
            return False
        if version.local:
            return version.local == variant
        # With no local tag, the folder names the build. Files at the index's root are on every build's page.
        at_root = folder == urlsplit(self.main.client.addresses.torch).path or last == "whl"
        return not at_root or variant == "cpu" or self.matrix.companions.cpu_wheel_fits(name, version)

    def _is_late(self, name: str, version: Version, file: IndexFile) -> bool:
        """Return whether a file is past `exclude-newer`.

        This index's times move when a file is copied, so the release's day must agree.
        """
        if name not in self.family:
            # Such as ROCm's Triton. It has no day of its own, and comes with the torch that pins it.
            return False
        cutoff, released = self.main.cutoff, self.matrix.get_release_day(name, version)
        if cutoff is None or released is None:
            return self.main.is_late(file)
        if released <= cutoff.date().isoformat():
            return False
        # With no time on the file, the day only chooses among several releases; a sole match comes with torch.
        several = any(
            (self.matrix.get_release_day(name, version) or "") <= cutoff.date().isoformat()
            for version in self.family[name]
        )
        return several or self.main.is_late(file)
