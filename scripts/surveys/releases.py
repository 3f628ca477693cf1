"""The releases that a survey covers: those of a package, and those of torch."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from functools import cache
from typing import NamedTuple

from packaging.tags import Tag
from packaging.utils import InvalidWheelFilename, parse_wheel_filename
from packaging.version import Version

from resolver.build import Build, Source
from resolver.index.client import IndexClient
from resolver.index.pages import IndexFile
from resolver.matrix.builds import Matrix
from resolver.matrix.loading import DATA, load_knowledge
from resolver.net.cache import Cache
from resolver.net.settings import Addresses
from resolver.solvers.pip.wheels import python_floor_admits
from resolver.target import Platform

#: Every release of torch from 2.0 on has a wheel for it.
PYTHON = "3.11"
SINCE = date(2023, 1, 1)


class Release(NamedTuple):
    version: Version
    day: date
    #: For Linux x86_64, and for the survey's Python where there is a choice.
    wheel: IndexFile


@cache
def open_client() -> IndexClient:
    return IndexClient(Addresses.find(), Cache.locate())


@cache
def load_matrix() -> Matrix:
    return load_knowledge(DATA).matrix


@cache
def list_releases(name: str) -> list[Release]:
    """Return the final releases that have a wheel for Linux x86_64, oldest first."""
    client = open_client()
    page = client.fetch_page(client.addresses.locate_main_page(name))
    if page is None:
        return []
    releases = []
    for version in reversed(page.versions):
        wheels = [file for file in page.list_files(version) if file.yanked is None and _rank_wheel(file)]
        if wheels and not version.is_prerelease:
            wheel = max(wheels, key=_rank_wheel)
            day = wheel.upload_time.date() if wheel.upload_time else date.today()
            releases.append(Release(version, day, page.resolve_url(wheel)))
    return releases


def list_recent_releases(name: str) -> list[Release]:
    """Return the release that was current at the start of the surveyed years, and all later ones."""
    releases = list_releases(name)
    return releases[find_current(releases, SINCE) :]


def find_current(releases: Sequence[Release], day: date) -> int:
    """Return the index of the newest release on that day, or 0 if all came later."""
    return max((index for index, release in enumerate(releases) if release.day <= day), default=0)


@cache
def list_torch_builds() -> list[Build]:
    """Return PyPI's build of the last release of each series of torch from 2.0 on, oldest first."""
    matrix = load_matrix()
    last = {version.release[:2]: version for version in sorted(matrix.on_pypi) if version.major >= 2}
    return [
        build
        for version in last.values()
        for build in matrix.list_release_builds(version, Platform.LINUX)
        if build.source is Source.PYPI
    ]


def list_fixed_names() -> set[str]:
    """Return the packages whose release is decided by the release of torch."""
    return {"torch", "triton", *load_matrix().companions.names}


def find_python_drops(releases: Sequence[Release]) -> dict[str, str]:
    """Return, for each series of Python that the newest release has left behind, the first release that did."""
    drops = {}
    for series in (f"3.{minor}" for minor in range(7, 14)):
        for release in reversed(releases):
            if python_floor_admits(release.wheel.requires_python or "", f"{series}.99"):
                break
            drops[series] = str(release.version)
    return drops


def get_torch_day(build: Build) -> date:
    return date.fromisoformat(load_matrix().get_release_day("torch", build.torch) or date.today().isoformat())


def _rank_wheel(file: IndexFile) -> int:
    """Return 0 for a file that does not serve Linux x86_64, and more for one that serves the survey's Python."""
    try:
        return max(map(_rank_tag, parse_wheel_filename(file.filename)[3]))
    except InvalidWheelFilename:
        return 0


def _rank_tag(tag: Tag) -> int:
    is_linux = tag.platform.startswith(("manylinux", "linux")) and tag.platform.endswith("x86_64")
    if not is_linux and tag.platform != "any":
        return 0
    is_for_python = tag.abi in ("none", "abi3", f"cp{PYTHON.replace('.', '')}")
    return 1 + is_for_python + 2 * is_linux
