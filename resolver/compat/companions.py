"""The rule that torchvision, torchaudio and torchcodec are built as the same variant as torch."""

from __future__ import annotations

import re

from packaging.version import Version

from resolver.build import WHEEL_VARIANT, Build
from resolver.compat.violations import Fault, Violation
from resolver.environment import Environment, Package, Provenance
from resolver.matrix.builds import Matrix
from resolver.matrix.dependents import find_release
from resolver.target import Platform
from resolver.versions import Cuda


def judge_variant(package: Package, version: Version, environment: Environment, matrix: Matrix) -> Violation | None:
    """A companion must be built for the same accelerator and CUDA as the torch beside it."""
    build, variant = environment.likeliest_build, package.variant or version.local
    if build is None or package.name not in matrix.companions.names or build.platform is Platform.MACOS:
        return None
    if variant is None or not re.fullmatch(WHEEL_VARIANT, variant):
        return None
    release = find_release(matrix, package.name, version)
    if release is None or not release.fits(build.torch):
        return None
    companions = matrix.companions
    if any(
        companions.serves(package.name, release.version, variant, each.wheel_variant) for each in environment.builds
    ):
        return None

    cuda = Cuda.of_variant(variant)
    if cuda and build.cuda and cuda.major == build.cuda.major:
        # What the other releases on torch's stable interface check is unknown, and conda's solver knows its own pairs.
        is_strict = companions.checks_cuda_minor(package.name, release.version) or release.torch.startswith("==")
        is_sure = is_strict and not (build.source.is_conda and environment.is_solved)
    else:
        # A channel's own CPU build stands beside any torch.
        is_sure = not (variant == "cpu" and package.provenance is Provenance.CONDA)
    reason = f"is {_describe(variant)}, and torch {build.torch} is {_describe(build.variant)}"
    hint = f"Take both in one variant, from one {'channel' if build.source.is_conda else 'index'}."
    return Violation(Fault.COMPANION_VARIANT, package, version, reason, hint, is_sure=is_sure)


def explain_linked_companion(name: str, build: Build) -> str:
    """Return why no index has this companion for a torch that the spec gives by URL or path."""
    return (
        f"the indexes' {name} is built against the official torch, so beside this wheel of torch {build} "
        f'it must be given in `packages`, as "{name} @ <URL or path>"'
    )


def _describe(variant: str) -> str:
    return "a CPU build" if variant == "cpu" else f"a {variant} build"
