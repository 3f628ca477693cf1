"""The wheels that an index's pages list for the torch family, by release, variant and platform."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from urllib.parse import urlsplit

from packaging.utils import InvalidWheelFilename, parse_wheel_filename
from packaging.version import Version

from resolver.build import WHEEL_VARIANT
from resolver.index.client import ABSENT_FROM_BUCKET, IndexClient
from resolver.index.pages import IndexFile, Page
from resolver.target import Platform

_PLATFORM_TAGS = {
    Platform.LINUX: r"(many)?linux.*_x86_64",
    Platform.LINUX_ARM: r"(many)?linux.*_aarch64",
    Platform.WINDOWS: r"win_amd64",
    Platform.MACOS: r"macosx_.*_arm64",
}


@dataclass(frozen=True)
class ListedBuild:
    """One build's wheels, which differ by Python alone."""

    version: Version
    platform: Platform
    #: The one to read comes first.
    files: tuple[IndexFile, ...]
    #: Its folder on PyTorch's index. On the main index only the wheel itself tells.
    variant: str | None = None
    #: The day of the release's first upload, on the main index.
    released: str | None = None

    @property
    def dated(self) -> dict[str, str]:
        """The part of its row that gives the day, if that is known."""
        return {"released": self.released} if self.released else {}

    @property
    def pythons(self) -> list[str]:
        return sorted({python for file in self.files for python in list_pythons(file)})

    @property
    def glibc(self) -> str | None:
        tags = (tag for file in self.files for tag in parse_wheel_filename(file.filename)[3])
        minors = (self.platform.glibc_minor(tag.platform) for tag in tags)
        needs = [minor for minor in minors if minor]
        return f"2.{min(needs)}" if needs else None


def list_pythons(file: IndexFile) -> Iterator[str]:
    for tag in parse_wheel_filename(file.filename)[3]:
        # One 1.7.0 wheel claims the `m` ABI for Python 3.8, which has none, so it installs nowhere.
        if (match := re.fullmatch(r"cp3([0-9]{1,2})", tag.interpreter)) and not (
            tag.abi.endswith("m") and int(match[1]) > 7
        ):
            yield f"3.{match[1]}t" if tag.abi.endswith("t") else f"3.{match[1]}"


def find_platform(filename: str) -> Platform | None:
    tag = filename.removesuffix(".whl").rpartition("-")[2]
    return next((platform for platform, pattern in _PLATFORM_TAGS.items() if re.fullmatch(pattern, tag)), None)


def list_main_index(client: IndexClient, project: str, wanted: Callable[[Version], bool]) -> Iterator[ListedBuild]:
    page = client.fetch_page(client.addresses.locate_main_page(project))
    for version, files in _list_releases(page, wanted):
        if not version.local:
            days = [file.upload_time.date().isoformat() for file in files if file.upload_time]
            # Yanked companions stay, as PyTorch's index still serves them.
            usable = (file for file in files if file.yanked is None or project != "torch")
            for platform, found in _group_by_platform(usable):
                yield ListedBuild(version, platform, found, released=min(days, default=None))


def list_whole_index(client: IndexClient, wanted: Callable[[Version], bool]) -> list[ListedBuild] | None:
    """Return the builds on the page that lists all variants, or None if the index has no such page, as a mirror may
    not.
    """
    page = client.fetch_page(f"{client.addresses.torch}/torch/", ABSENT_FROM_BUCKET)
    return None if page is None else list(_group_by_variant(page, wanted, "cpu"))


def list_folders(
    client: IndexClient, project: str, variants: Collection[str], wanted: Callable[[Version], bool]
) -> Iterator[ListedBuild]:
    def page_of(variant: str) -> Page | None:
        return client.fetch_page(client.addresses.locate_torch_page(variant, project), ABSENT_FROM_BUCKET)

    for variant in variants:
        client.workers.submit(partial(page_of, variant))
    for variant in sorted(variants):
        if page := page_of(variant):
            yield from (listed for listed in _group_by_variant(page, wanted, variant) if listed.variant == variant)


def _group_by_variant(page: Page, wanted: Callable[[Version], bool], unlabelled: str) -> Iterator[ListedBuild]:
    groups: dict[tuple[Version, str], list[IndexFile]] = {}
    for version, files in _list_releases(page, wanted):
        for file in files:
            folder = urlsplit(file.url).path.rpartition("/")[0].rpartition("/")[2]
            # A file with no local tag is of its folder's variant, and at the index's root a CPU build.
            in_variant = re.match(WHEEL_VARIANT, folder)
            variant = version.local
            if not variant and in_variant:
                variant = folder
            elif not variant:
                variant = "cpu" if folder == "whl" else unlabelled
            # A folder such as cu126_full holds other bytes under the same name.
            if re.fullmatch(WHEEL_VARIANT, variant) and (folder == variant or not in_variant) and file.yanked is None:
                groups.setdefault((Version(version.public), variant), []).append(file)
    for (version, variant), files in groups.items():
        for platform, found in _group_by_platform(files):
            yield ListedBuild(version, platform, found, variant)


def _list_releases(page: Page | None, wanted: Callable[[Version], bool]) -> Iterator[tuple[Version, list[IndexFile]]]:
    """Yield the final releases with their files, oldest first."""
    for version in reversed(page.versions) if page else ():
        is_final = version.public == version.base_version and not version.epoch and len(version.release) <= 3
        if page and is_final and wanted(Version(version.public)):
            yield version, [page.resolve_url(file) for file in page.list_files(version)]


def _group_by_platform(files: Iterable[IndexFile]) -> Iterator[tuple[Platform, tuple[IndexFile, ...]]]:
    wheels = [file for file in files if _is_wheel(file)]
    wheels.sort(key=lambda file: (parse_wheel_filename(file.filename)[2], file.filename), reverse=True)
    for platform in _PLATFORM_TAGS:
        if found := tuple(file for file in wheels if find_platform(file.filename) is platform):
            yield platform, found


def _is_wheel(file: IndexFile) -> bool:
    try:
        parse_wheel_filename(file.filename)
    except InvalidWheelFilename:
        return False
    return file.url.startswith(("http://", "https://"))
