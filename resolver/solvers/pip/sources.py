"""Where each project comes from: a link, a page that it is bound to, torch's variant, or the main index."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache, partial
from urllib.parse import urlsplit

from packaging.version import Version

from resolver.build import WHEEL_VARIANT, Build, Source
from resolver.index.client import ABSENT_FROM_BUCKET
from resolver.index.pages import File, Page
from resolver.matrix.builds import Matrix
from resolver.net.workers import Once
from resolver.solvers.pip.prebuilt import Prebuilt
from resolver.solvers.pip.provided import Provided
from resolver.solvers.pip.reading import Reader
from resolver.solvers.pip.releases import Indexes, Offer


class Sources:
    """With `any_build`, nothing is ruled out for being made for another torch."""

    def __init__(
        self,
        main: Indexes,
        reader: Reader,
        linked: Mapping[str, Offer],
        build: Build,
        matrix: Matrix,
        provided: Provided,
        any_build: bool = False,
    ) -> None:
        self.main, self.reader, self.linked = main, reader, linked
        self.build, self.matrix, self.provided = build, matrix, provided
        family = {"torch": (build.torch,), **build.companions}
        self.family = {name: versions for name, versions in family.items() if not main.spec.only_from_pip(name)}
        #: A conda build lists no companions, since its channel pairs them.
        self.whole_family = {"torch", *matrix.companions.names}
        self._prebuilt = Prebuilt(main, None if any_build else build, matrix)
        self._once = Once()

    def offers(self, name: str) -> list[Offer] | None:
        """Newest first; None where its index lacks the project."""
        return self._once.run(name, lambda: self._offers(name))

    def _offers(self, name: str) -> list[Offer] | None:
        if name in self.linked:
            return self._prebuilt.judged([self.linked[name]])
        if page := self.main.spec.bound_page(name):
            found = self.main.on_page(name, page)
            return found and self._prebuilt.judged(found)
        if name in self.family or (name in self.matrix.index_only and self.build.folder):
            return self._routed(name)
        return self._prebuilt.offers(name)

    def torch_page(self, name: str) -> str:
        return self.main.client.addresses.torch_page(self.build.folder or "", name)

    def _routed(self, name: str) -> list[Offer]:
        build = self.build
        if build.source is not Source.PYTORCH:
            return self._from_main(name, self.family[name])
        found = self._from_folder(name)
        if name in build.companions and self.main.spec.wheels == "auto":
            has = {offer.version.public for offer in found if isinstance(offer.wheel(), File)}
            missing = tuple(
                version
                for version in build.companions[name]
                if str(version) not in has
                and self.matrix.companions.pypi_serves(name, version, build.platform, build.wheel_variant)
            )
            found += self._from_main(name, missing)
        return found

    def _from_main(self, name: str, versions: tuple[Version, ...]) -> list[Offer]:
        # `==2.4.0` would accept 2.4.0+cpu, so versions are compared whole.
        return [offer for offer in (self.main.offers(name) if versions else None) or () if offer.version in versions]

    def _from_folder(self, name: str) -> list[Offer]:
        url = self.torch_page(name)
        page = self.main.client.page(url, absent=ABSENT_FROM_BUCKET)
        if page is None:
            return []
        found = []
        for version in page.versions:
            public = Version(version.public)
            if name in self.family and public not in self.family[name]:
                continue
            files = [file for file in page.files(version) if self._is_ours(name, version, page, file)]
            if files:
                pick = partial(self.main.pick, name, page, files, partial(self._is_late, name, public))
                found.append(Offer(name, version, cache(pick), url))
        return found

    def _is_ours(self, name: str, version: Version, page: Page, file: File) -> bool:
        variant = self.build.wheel_variant
        if name not in self.family:
            return True
        folder = urlsplit(page.located(file).url).path.rpartition("/")[0]
        last = folder.rpartition("/")[2]
        # Another variant's folder holds other bytes, even under the same file name, as cu126_full does.
        if last != variant and re.match(WHEEL_VARIANT, last):
            return False
        if version.local:
            return version.local == variant
        # With no local tag, the folder names the build. Files at the index's root are on every build's page.
        at_root = folder == urlsplit(self.main.client.addresses.torch).path or last == "whl"
        return not at_root or variant == "cpu" or self.matrix.companions.cpu_wheel_fits(name, version)

    def _is_late(self, name: str, version: Version, file: File) -> bool:
        """This index's upload times move when a file is copied again, so the release's own day must agree."""
        cutoff, released = self.main.cutoff, self.matrix.released(name, version)
        if cutoff is None or released is None:
            return self.main.is_late(file)
        if released <= cutoff.date().isoformat():
            return False
        # With no time on the file, the day only chooses among several releases; a sole match comes with torch.
        several = any(
            (self.matrix.released(name, each) or "") <= cutoff.date().isoformat() for each in self.family[name]
        )
        return several or self.main.is_late(file)
