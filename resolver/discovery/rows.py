"""The matrix's rows, from what wheels say of themselves."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from resolver.discovery.describe import WheelDescription
from resolver.matrix.rows import compress_pythons
from resolver.target import Platform, Target
from resolver.versions import Cuda, Python, Rocm

if TYPE_CHECKING:
    from resolver.matrix.schema.compat_matrix import WheelRow

_GPU_LIBRARY = re.compile(r"nvidia-.*|cuda-.*|triton")


def make_wheel_row(
    variant: str, platform: Platform, pythons: Sequence[str], glibc: str | None, wheel: WheelDescription | None
) -> WheelRow:
    """Return a wheel's row, with the keys in the order in which the matrix writes them."""
    row: WheelRow = {"variant": variant, "python": compress_pythons(pythons)}
    if glibc:
        row["glibc"] = glibc
    if wheel is None:
        return row
    if platform.is_linux and wheel.cxx11_abi is not None:
        row["cxx11_abi"] = wheel.cxx11_abi
    if platform is Platform.MACOS and wheel.has_mps:
        row["mps"] = True
    if Rocm.of_variant(variant) and (targets := [arch for arch in wheel.archs if arch.startswith("gfx")]):
        row["gfx"] = " ".join(targets)
    if Cuda.of_variant(variant) is None:
        return row

    if machine_code := _list_arch_numbers(wheel, "sm_"):
        row["sm"] = machine_code
    if ptx := _list_arch_numbers(wheel, "compute_"):
        row["ptx"] = ptx
    oldest = Python(3, min(Python.parse(python).minor for python in pythons))
    markers = {**Target(platform, (), python=oldest).markers(), "extra": ""}
    pins = {
        canonicalize_name(requirement.name): str(requirement.specifier)
        for requirement in _parse_requirements(wheel)
        if _GPU_LIBRARY.fullmatch(canonicalize_name(requirement.name)) and _applies(requirement, markers)
    }
    pinned = (
        pin[2:]
        for name, pin in pins.items()
        if re.fullmatch(r"nvidia-cudnn(-cu[0-9]+)?", name) and re.fullmatch(r"==[0-9]+(\.[0-9]+){0,3}", pin)
    )
    if cudnn := next(pinned, wheel.compiled_cudnn):
        row["cudnn"] = cudnn
    row["pins"] = " ".join(name + pin for name, pin in sorted(pins.items()))
    return row


def read_torch_range(companion: WheelDescription) -> str | None:
    """Return the torch that a companion's metadata asks for, whatever the variant."""
    for requirement in _parse_requirements(companion):
        if requirement.name == "torch" and requirement.specifier and not requirement.marker:
            return re.sub(r"\+[\w.]+", "", str(requirement.specifier))
    return None


def _applies(requirement: Requirement, markers: dict[str, str]) -> bool:
    try:
        return requirement.marker is None or requirement.marker.evaluate(markers)
    except (ValueError, KeyError):
        # A marker that compares what cannot be compared holds nowhere.
        return False


def _list_arch_numbers(wheel: WheelDescription, prefix: str) -> str:
    return " ".join(arch.removeprefix(prefix) for arch in wheel.archs if arch.startswith(prefix))


def _parse_requirements(wheel: WheelDescription) -> Iterator[Requirement]:
    for line in wheel.metadata.requires:
        with contextlib.suppress(InvalidRequirement):
            yield Requirement(line)
