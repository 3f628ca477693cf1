"""What an index serves, from the shape of its address."""

from __future__ import annotations

import os
import re
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from resolver.build import WHEEL_VARIANT
from resolver.matrix import extensions
from resolver.matrix.check_data import facts
from resolver.readers.declared import UNKNOWN, Index, Role, Step, Wanted

TORCH_INDEX = "https://download.pytorch.org/whl"

_OFFICIAL = r"https?://download(-r2)?\.pytorch\.org/whl(?=/|$)"
_TAIL = (
    rf"(?P<lts>/lts/1\.8)?(?:/(?P<variant>{WHEEL_VARIANT}))?(?:/(?P<page>torch_\w+\.html)|/(?P<project>[a-z][\w-]*))?"
)
_FOR_EXTENSIONS = r"torch[-_]?[0-9]|_pyt[0-9]"
_VENDOR = r"torch|jetson|/jp[0-9/]|/sbsa|rocm|radeon|amd\.com|intel|habana|\+simple|piwheels"


class Kind(Enum):
    PYPI = auto()
    TORCH = auto()
    NIGHTLY = auto()
    #: It may have any torch.
    UNKNOWN = auto()
    #: It is there for other packages.
    OTHER = auto()


class Offer(NamedTuple):
    kind: Kind
    #: None for PyPI, where the file names no index.
    given: Index | None = None
    #: None stands for all variants, and all projects.
    variant: str | None = None
    project: str | None = None
    is_lts: bool = False
    #: False for a page of files given as an index, and the reverse.
    works: bool = True
    #: The releases of torch that it has, where it is no longer kept up.
    releases: str = ""


@cache
def offer_of(index: Index) -> Offer:
    url = re.sub(r"(?<=://)[^/]*@|[?#].*", "", index.url).rstrip("/")
    if not url:
        return Offer(Kind.OTHER, index)
    if UNKNOWN in url or "${" in url:
        return Offer(Kind.UNKNOWN, index)
    official = re.match(_OFFICIAL, url)
    if not official and re.search(_FOR_EXTENSIONS, url):
        return Offer(Kind.OTHER, index)
    if (tail := url[official.end() :] if official else _below_mirror(url)) is not None:
        if re.match(r"/(nightly|test)\b", tail):
            return Offer(Kind.NIGHTLY, index)
        match = re.fullmatch(_TAIL, tail)
        if match is None or re.match(r"cu[0-9]|cpu|rocm|variant", match["project"] or ""):
            return Offer(Kind.UNKNOWN, index)
        # Mirrors are often plain folders, which work either way.
        works = not official or bool(match["page"] or match["project"]) == (index.role is Role.LINKS)
        page = facts()["stable_page"]
        releases = page["torch"] if official and tail == f"/{page['name']}" else ""
        return Offer(Kind.TORCH, index, match["variant"], match["project"], bool(match["lts"]), works, releases)
    if re.search(_VENDOR, url.lower()) or (index.role is Role.LINKS and "://" not in url):
        return Offer(Kind.UNKNOWN, index)
    if url.endswith(("/simple", "/pypi")) and index.role is not Role.LINKS:
        return Offer(Kind.PYPI, index)
    return Offer(Kind.UNKNOWN if index.role is Role.MAIN and not re.search("/cu[0-9]", url) else Kind.OTHER, index)


def offers(step: Step, wanted: Wanted) -> list[Offer]:
    """Where the installer looks for one package, in uv's order: the main index comes last."""
    if wanted.routes:
        return [offer_of(wanted.routes[0][1])]
    main = [offer_of(index) for index in step.indexes if index.role is Role.MAIN][-1:] or [Offer(Kind.PYPI)]
    roles = [Role.EXTRA, Role.LINKS]
    if wanted.label:
        roles.append(Role.FALLBACK)
    found = [*(offer_of(index) for index in step.indexes if index.role in roles), *main]
    return [offer for offer in found if offer.project in (None, wanted.name)]


def respelt_variant(text: str) -> str | None:
    """The variant that `cu12.1` or `cuda121` is a slip for."""
    match = re.fullmatch(r"cu(?:da)?[-_.]?([0-9]{1,2})[._]?([0-9])", text)
    return f"cu{match[1]}{match[2]}" if match and not re.fullmatch(WHEEL_VARIANT, text) else None


def respelt_index(url: str) -> str | None:
    """The folder of PyTorch's index that an address on its host is a slip for."""
    match = re.fullmatch(r"https?://download\.pytorch\.org(/whl|/wheels?)?/([\w.-]+)/?", url)
    if match is None or (match[1] == "/whl" and not respelt_variant(match[2])):
        return None
    variant = respelt_variant(match[2]) or match[2]
    return f"{TORCH_INDEX}/{variant}" if re.fullmatch(WHEEL_VARIANT, variant) else None


def folder_variant(location: str) -> str | None:
    """The variant of a file on PyTorch's index, which is not always in its name."""
    match = re.search(rf"/({WHEEL_VARIANT})/[^/]+$", location)
    return match[1] if match else None


def _below_mirror(url: str) -> str | None:
    """The rest of an address that lies on a copy of PyTorch's index."""
    configured = os.environ.get("ENVRESOLVE_TORCH_INDEX_URL", "").rstrip("/")
    if configured and f"{url}/".startswith(f"{configured}/"):
        return url.removeprefix(configured)
    tail = rf"((?:/nightly|/test)?/(?:{WHEEL_VARIANT})(?:/torch\w*(?:\.html)?)?|/torch_stable\.html)"
    match = re.fullmatch(rf".*?torch[\w-]*(?:/whl)?{tail}", url) or re.fullmatch(
        rf".*(/(?:{WHEEL_VARIANT})/torch[a-z]*)", url
    )
    return match[1] if match else None


def list_own_pages(step: Step, name: str) -> list[str]:
    """Return the step's pages of links that lie on the host of this extension's wheels."""
    links = (index.url for index in step.indexes if index.role is Role.LINKS)
    return [url for url in links if name in extensions.load().served_by(url)]


def comes_from_pypi(step: Step, wanted: Wanted) -> bool:
    """Return whether PyPI is the only one of the step's indexes that can have this package."""
    kinds = {offer.kind for offer in offers(step, wanted) if _may_carry(offer, wanted.name)}
    return kinds == {Kind.PYPI}


def _may_carry(offer: Offer, name: str) -> bool:
    if offer.kind in (Kind.TORCH, Kind.NIGHTLY):
        return bool(re.fullmatch(facts()["on_torch_index"]["names"], name))
    if offer.kind is Kind.OTHER and offer.given:
        served = extensions.load().served_by(offer.given.url)
        return not served or name in served
    return True
