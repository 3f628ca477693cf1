"""The builds on PyTorch's index, from the tables that are edited."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from packaging.version import Version

from resolver.build import Build, Source
from resolver.matrix.rows import expand_pythons, find_first_row, list_archs
from resolver.target import Platform
from resolver.versions import Glibc

if TYPE_CHECKING:
    from resolver.matrix.schema.compat_matrix import MatrixFile


def list_index_builds(tables: Mapping[str, Any], torch: Version, platform: Platform) -> Iterator[Build]:
    """Yield the builds of a release, with no more facts than the table `index_builds` gives."""
    text = str(torch)
    for row in tables.get("index_builds", ()):
        for variant in row["variants"] if text in row["torch"] and platform in row["platforms"] else ():
            build = Build(
                torch=torch,
                variant=variant,
                platform=platform,
                source=Source.PYTORCH,
                pythons=expand_pythons(row["python"]),
                glibc=Glibc.parse(row["glibc"]) if "glibc" in row else None,
                cxx11_abi=row.get("cxx11_abi"),
                facts={"exists": row["evidence"]},
            )
            yield replace(build, folder="/".join(filter(None, (row.get("under"), build.wheel_variant))))


def inherit_facts(build: Build, twin: Build, document: MatrixFile) -> Build:
    """Return the build with what was read from PyPI's wheel, which is this build repacked.

    Its pins are not inherited where the index's wheel bundles the libraries instead.
    """
    if build.cxx11_abi is None:
        build = replace(build, cxx11_abi=twin.cxx11_abi)
    if build.cuda is None:
        return build
    row = find_first_row(document["index_pins"], build)
    pins = None if row and not row["pins"] else twin.pins
    inherited = {"archs": twin.archs, "cudnn": twin.cudnn, "pins": pins}
    facts = {fact: "wheel" for fact, value in inherited.items() if value is not None}
    return replace(build, archs=twin.archs, cudnn=twin.cudnn, pins=pins, facts={**build.facts, **facts})


def find_stated_facts(tables: Mapping[str, Any], build: Build) -> dict[str, tuple[Any, str]]:
    """Return what the tables say of a build: by fact, its value and evidence."""
    found: dict[str, tuple[Any, str]] = {}
    if build.rocm and (row := find_first_row(tables.get("index_gfx", ()), build)):
        found["archs"] = tuple(row["gfx"].split()), row["evidence"]
    if build.cuda is None:
        return found
    if row := find_first_row(tables.get("index_archs", ()), build):
        found["archs"] = list_archs(row), row["evidence"]
    if row := find_first_row(tables.get("index_cudnn", ()), build):
        found["cudnn"] = row["version"], row["evidence"]
    if build.platform.is_linux and (row := find_first_row(tables.get("index_pins", ()), build)):
        found["pins"] = tuple(row["pins"].split()), row["evidence"]
    return found


def apply_facts(build: Build, found: Mapping[str, tuple[Any, str]]) -> Build:
    values = {fact: value for fact, (value, _) in found.items()}
    return replace(build, **values, facts={**build.facts, **{fact: level for fact, (_, level) in found.items()}})
