"""Ranges of versions, as `Wanted.versions` spells them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from resolver.readers.declared import Wanted


def allows(versions: str, version: object) -> bool:
    return not versions or any(within(str(version), each) for each in versions.split("|"))


def all_allow(asked: Iterable[Wanted], version: object) -> bool:
    return all(allows(each.versions, version) for each in asked)


@cache
def samples(*ranges: str) -> tuple[Version, ...]:
    """Versions at, just above and far from every bound, so that each stretch between bounds has one."""
    bounds = {bound for each in ranges for bound in re.findall(r"[=<>]([0-9][\w.!]*?)(?:\.\*)?(?=[,|]|$)", each)}
    found = {Version("0"), Version("99999"), *map(Version, bounds)}
    return tuple(sorted({*found, *(Version(f"{each.base_version}.0.0.0.1") for each in found)}))


def members(asked: Iterable[Wanted], *others: str) -> list[Version]:
    """Samples of what all of these allow, on each side of the bounds of `others` too."""
    asked = list(asked)
    return [each for each in samples(*(one.versions for one in asked), *others) if all_allow(asked, each)]


@cache
def within(version: str, allowed: str) -> bool:
    """Whether a version lies in one of the matrix's ranges."""
    return _range(allowed).contains(version)


_range = cache(SpecifierSet)
