"""A build as its wheel describes it, and where that differs from what the matrix said."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from packaging.version import Version

from resolver.build import EVIDENCE, WHEEL_VARIANT, Build, Source
from resolver.matrix.rows import expand_pythons, list_archs
from resolver.target import GFX, Platform
from resolver.versions import Glibc

if TYPE_CHECKING:
    from resolver.matrix.schema.compat_matrix import WheelRow


def is_inspected(build: Build) -> bool:
    """Return whether the build's own wheel was read. PyPI's repacked copy of it does not count."""
    return build.facts.get("exists") == "wheel"


def apply_wheel_row(build: Build, wheel: WheelRow) -> Build:
    """Return the build with its wheel's facts.

    Where the wheel does not say, the old fact stands, with weaker evidence.
    """
    archs = (*list_archs(wheel), *wheel.get("gfx", "").split())
    cudnn = wheel.get("cudnn")
    said = {"exists": True, "archs": bool(archs), "cudnn": bool(cudnn), "pins": "pins" in wheel}
    facts = {fact: "documented" if level == "wheel" else level for fact, level in build.facts.items()}
    return replace(
        build,
        pythons=expand_pythons(wheel["python"]),
        archs=archs or build.archs,
        # A header gives 9.10.2 where the pin is 9.10.2.21.
        cudnn=build.cudnn if cudnn is None or f"{build.cudnn}.".startswith(f"{cudnn}.") else cudnn,
        glibc=Glibc.parse(wheel["glibc"]) if "glibc" in wheel else build.glibc,
        cxx11_abi=wheel.get("cxx11_abi", build.cxx11_abi),
        pins=tuple(wheel["pins"].split()) if "pins" in wheel else build.pins,
        facts=facts | {fact: "wheel" for fact, is_said in said.items() if is_said},
    )


def list_contradictions(listed: Build, read: Build) -> Iterator[str]:
    """Yield how the wheel differs from the matrix, each as the end of "the wheel ...". An unknown fact is no
    contradiction.
    """
    if listed.archs and read.archs:
        if lacks := [arch for arch in listed.archs if arch not in read.archs]:
            yield f"lacks {' '.join(lacks)}"
        if adds := [arch for arch in read.archs if arch not in listed.archs]:
            yield f"also has {' '.join(adds)}"
    if listed.cudnn and not f"{read.cudnn}.".startswith(f"{listed.cudnn}."):
        yield f"has cuDNN {read.cudnn}, not {listed.cudnn}"
    if listed.cxx11_abi not in (None, read.cxx11_abi):
        yield f"has the {'C++11' if read.cxx11_abi else 'pre-C++11'} ABI"


def restore_locked_build(row: Mapping[str, Any]) -> Build | None:
    """Return the build that a lock records, if that was read from its wheel and the record is whole."""
    try:
        build = Build(
            torch=Version(row["torch"]),
            variant=row["variant"],
            platform=Platform(row["platform"]),
            source=Source(row["source"]),
            pythons=tuple(row["pythons"]),
            archs=None if row["archs"] is None else tuple(row["archs"]),
            cudnn=row["cudnn"],
            glibc=row["glibc"] and Glibc.parse(row["glibc"]),
            cxx11_abi=row["cxx11_abi"],
            pins=None if row["pins"] is None else tuple(row["pins"]),
            companions={name: tuple(map(Version, found)) for name, found in row["companions"].items()},
            facts=dict(row["facts"]),
            takes_system_cuda=bool(row.get("takes_system_cuda")),
        )
    except (KeyError, ValueError, TypeError, AttributeError):
        return None
    return build if is_inspected(build) and not build.source.is_conda and _is_well_formed(build) else None


def _is_well_formed(build: Build) -> bool:
    words = [
        (build.variant, rf"{WHEEL_VARIANT}|mps"),
        (build.cudnn or "0", r"[0-9]+(\.[0-9]+)*"),
        *((python, r"3\.[0-9]{1,2}t?") for python in build.pythons or [""]),
        *((arch, GFX if build.rocm else r"(sm|compute)_[0-9]{2,3}[af]?") for arch in build.archs or ()),
        *((level, "|".join(EVIDENCE)) for level in build.facts.values()),
    ]
    return all(re.fullmatch(pattern, str(word)) and isinstance(word, str) for word, pattern in words)
