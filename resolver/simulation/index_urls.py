"""What an index serves, from the shape of its address."""

from __future__ import annotations

import os
import re
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from resolver.build import WHEEL_VARIANT
from resolver.matrix import extensions
from resolver.matrix.check_data import load_check_data
from resolver.readers.declared import UNKNOWN, DeclaredIndex, DeclaredRequirement, IndexRole, InstallStep

TORCH_INDEX = "https://download.pytorch.org/whl"

_OFFICIAL = r"https?://download(-r2)?\.pytorch\.org/whl(?=/|$)"
_TAIL = (
    rf"(?P<lts>/lts/1\.8)?(?:/(?P<variant>{WHEEL_VARIANT}))?(?:/(?P<page>torch_\w+\.html)|/(?P<project>[a-z][\w-]*))?"
)
_FOR_EXTENSIONS = r"torch[-_]?[0-9]|_pyt[0-9]"
_VENDOR = r"torch|jetson|/jp[0-9/]|/sbsa|rocm|radeon|amd\.com|intel|habana|\+simple|piwheels"


class IndexKind(Enum):
    PYPI = auto()
    TORCH = auto()
    NIGHTLY = auto()
    #: It may have any torch.
    UNKNOWN = auto()
    #: It is there for other packages.
    OTHER = auto()


class IndexContents(NamedTuple):
    """What one index or page of links serves."""

    kind: IndexKind
    #: None for PyPI, where the file names no index.
    given: DeclaredIndex | None = None
    #: None stands for all variants, and all projects.
    variant: str | None = None
    project: str | None = None
    is_lts: bool = False
    #: False for a page of files given as an index, and the reverse.
    works: bool = True
    #: The releases of torch that it has, where it is no longer kept up.
    releases: str = ""


@cache
def classify_index(index: DeclaredIndex) -> IndexContents:
    url = re.sub(r"(?<=://)[^/]*@|[?#].*", "", index.url).rstrip("/")
    if not url:
        return IndexContents(IndexKind.OTHER, index)
    if UNKNOWN in url or "${" in url:
        return IndexContents(IndexKind.UNKNOWN, index)
    official = re.match(_OFFICIAL, url)
    if not official and re.search(_FOR_EXTENSIONS, url):
        return IndexContents(IndexKind.OTHER, index)
    if (tail := url[official.end() :] if official else _strip_mirror(url)) is not None:
        if re.match(r"/(nightly|test)\b", tail):
            return IndexContents(IndexKind.NIGHTLY, index)
        match = re.fullmatch(_TAIL, tail)
        if match is None or re.match(r"cu[0-9]|cpu|rocm|variant", match["project"] or ""):
            return IndexContents(IndexKind.UNKNOWN, index)
        # Mirrors are often plain folders, which work either way.
        works = not official or bool(match["page"] or match["project"]) == (index.role is IndexRole.LINKS)
        page = load_check_data()["stable_page"]
        releases = page["torch"] if official and tail == f"/{page['name']}" else ""
        return IndexContents(
            IndexKind.TORCH, index, match["variant"], match["project"], bool(match["lts"]), works, releases
        )
    if re.search(_VENDOR, url.lower()) or (index.role is IndexRole.LINKS and "://" not in url):
        return IndexContents(IndexKind.UNKNOWN, index)
    if index.role is IndexRole.EXTRA and re.search(r"cuda-?[0-9]", url):
        # It has some package's builds for one CUDA.
        return IndexContents(IndexKind.OTHER, index)
    if url.endswith(("/simple", "/pypi")) and index.role is not IndexRole.LINKS:
        return IndexContents(IndexKind.PYPI, index)
    return IndexContents(
        IndexKind.UNKNOWN if index.role is IndexRole.MAIN and not re.search("/cu[0-9]", url) else IndexKind.OTHER, index
    )


def list_searched_indexes(step: InstallStep, requirement: DeclaredRequirement) -> list[IndexContents]:
    """Return where the installer looks for one package, in uv's order: the main index comes last."""
    if requirement.routes:
        return [classify_index(requirement.routes[0][1])]
    main = [classify_index(index) for index in step.indexes if index.role is IndexRole.MAIN][-1:] or [
        IndexContents(IndexKind.PYPI)
    ]
    roles = [IndexRole.EXTRA, IndexRole.LINKS]
    if requirement.label:
        roles.append(IndexRole.FALLBACK)
    found = [*(classify_index(index) for index in step.indexes if index.role in roles), *main]
    return [contents for contents in found if contents.project in (None, requirement.name)]


def correct_variant(text: str) -> str | None:
    """Return the variant that `cu12.1` or `cuda121` is a slip for."""
    match = re.fullmatch(r"cu(?:da)?[-_.]?([0-9]{1,2})[._]?([0-9])", text)
    return f"cu{match[1]}{match[2]}" if match and not re.fullmatch(WHEEL_VARIANT, text) else None


def correct_index(url: str) -> str | None:
    """Return the folder of PyTorch's index that an address on its host is a slip for."""
    match = re.fullmatch(r"https?://download\.pytorch\.org(/whl|/wheels?)?/([\w.-]+)/?", url)
    if match is None or (match[1] == "/whl" and not correct_variant(match[2])):
        return None
    variant = correct_variant(match[2]) or match[2]
    return f"{TORCH_INDEX}/{variant}" if re.fullmatch(WHEEL_VARIANT, variant) else None


def parse_folder_variant(location: str) -> str | None:
    """Return the variant of a file on PyTorch's index, which is not always in its name."""
    match = re.search(rf"/({WHEEL_VARIANT})/[^/]+$", location)
    return match[1] if match else None


def _strip_mirror(url: str) -> str | None:
    """Return the rest of an address that lies on a copy of PyTorch's index."""
    configured = os.environ.get("ENVRESOLVE_TORCH_INDEX_URL", "").rstrip("/")
    if configured and f"{url}/".startswith(f"{configured}/"):
        return url.removeprefix(configured)
    tail = rf"((?:/nightly|/test)?/(?:{WHEEL_VARIANT})(?:/torch\w*(?:\.html)?)?|/torch_stable\.html)"
    match = re.fullmatch(rf".*?torch[\w-]*(?:/whl)?{tail}", url) or re.fullmatch(
        rf".*(/(?:{WHEEL_VARIANT})/torch[a-z]*)", url
    )
    return match[1] if match else None


def list_own_pages(step: InstallStep, name: str) -> list[str]:
    """Return the step's pages of links that lie on the host of this extension's wheels, or whose address names it."""
    links = (index.url for index in step.indexes if index.role is IndexRole.LINKS)
    own_name = re.compile(rf"[/.-]{re.escape(name)}[/.]")
    return [url for url in links if name in extensions.load_extensions().list_served_by(url) or own_name.search(url)]


def comes_from_pypi(step: InstallStep, requirement: DeclaredRequirement) -> bool:
    """Return whether PyPI is the only one of the step's indexes that can have this package."""
    kinds = {
        contents.kind for contents in list_searched_indexes(step, requirement) if _may_carry(contents, requirement.name)
    }
    return kinds == {IndexKind.PYPI}


def is_on_torch_index(name: str) -> bool:
    return bool(re.fullmatch(load_check_data()["on_torch_index"]["names"], name)) or is_copied_to_torch_index(name)


def is_copied_to_torch_index(name: str) -> bool:
    return bool(re.fullmatch(load_check_data()["copied_to_torch_index"]["names"], name))


def _may_carry(contents: IndexContents, name: str) -> bool:
    if contents.kind in (IndexKind.TORCH, IndexKind.NIGHTLY):
        return is_on_torch_index(name)
    if contents.kind is IndexKind.OTHER and contents.given:
        served = extensions.load_extensions().list_served_by(contents.given.url)
        return not served or name in served
    return True
