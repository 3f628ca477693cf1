"""Version ranges: PEP 440 specifiers, joined by `|` where any of several will do. The empty range allows all."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

from packaging.specifiers import SpecifierSet
from packaging.version import Version

#: Stands for the newest release of a package whose releases are not known.
NEWEST = Version("99999")

_JUST_ABOVE = ".0.0.0.1"
_BOUND = re.compile(r"[=<>]([0-9][\w.!]*?)(?:\.\*)?(?=[,|]|$)")
_parse_specifiers = cache(SpecifierSet)


@cache
def is_within(version: str, specifiers: str) -> bool:
    """Return whether a version meets one set of specifiers."""
    return _parse_specifiers(specifiers).contains(version)


def allows(allowed: str, version: object) -> bool:
    return not allowed or any(is_within(str(version), specifiers) for specifiers in allowed.split("|"))


def is_allowed_by_all(ranges: Iterable[str], version: object) -> bool:
    return all(allows(allowed, version) for allowed in ranges)


@cache
def sample_versions(*ranges: str) -> tuple[Version, ...]:
    """Return versions at, just above and far from every bound, so that each stretch between bounds has one."""
    bounds = {Version("0"), NEWEST}
    for allowed in ranges:
        bounds.update(map(Version, _BOUND.findall(allowed)))
    just_above = {Version(bound.base_version + _JUST_ABOVE) for bound in bounds}
    return tuple(sorted(bounds | just_above))


def sample_allowed(ranges: Iterable[str], *other_bounds: str) -> list[Version]:
    """Return samples of what all `ranges` allow, oldest first, on each side of `other_bounds` too."""
    ranges = tuple(ranges)
    return [version for version in sample_versions(*ranges, *other_bounds) if is_allowed_by_all(ranges, version)]


def format_stretch(lowest: Version, above: Version | None) -> str:
    """Return the range from one of `sample_versions` up to, and without, a later one. None leaves it open."""
    edges = []
    for sample, at_bound, past_bound in ((lowest, ">=", ">"), (above, "<", "<=")):
        if sample and sample != Version("0"):
            bound = str(sample).removesuffix(_JUST_ABOVE)
            edges.append((at_bound if bound == str(sample) else past_bound) + bound)
    return ",".join(edges)


def is_above(version: Version, allowed: str) -> bool:
    """Return whether a version is newer than all that a range allows."""
    return all(version > each for each in sample_allowed([allowed], f"=={version.public}"))


def split_requirement(requirement: str) -> tuple[str, str]:
    """Split one of the matrix's requirements, such as `numpy<2`, into its name and its range."""
    name = re.split(r"[<>=!~]", requirement)[0]
    return name, requirement.removeprefix(name)
