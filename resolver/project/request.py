"""From a spec and a target to the request that builds are ranked by. Nothing here asks the host."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from packaging.version import Version

from resolver.build import Source
from resolver.compat.choice import Wish, best, too_new
from resolver.matrix.builds import Matrix
from resolver.matrix.inspected_builds import of_lock
from resolver.matrix.loading import Knowledge
from resolver.spec.model import Spec
from resolver.target import DEFAULT_GLIBC, Accelerator, Gpu, Platform, Target
from resolver.versions import Cuda, Driver, Glibc, Python

if TYPE_CHECKING:
    from resolver.lock import Lock


@dataclass(frozen=True)
class Request:
    spec: Spec
    wish: Wish
    #: Where each Python that may be chosen comes from, best first.
    origins: tuple[tuple[Python, str], ...]

    def python_origin(self, python: Python) -> str:
        return next(
            (f"from {origin}" for each, origin in self.origins if each == python), "the newest that the build has"
        )


def with_locked(known: Knowledge, previous: Lock | None) -> Knowledge:
    """With what the earlier lock read from its wheel, which may be of a build that the matrix lacks."""
    build = previous and of_lock(previous.build)
    if not build:
        return known
    listed = (each for each in known.matrix.builds_of(build.torch, build.platform) if str(each) == str(build))
    folder = next((each.folder for each in listed if each.folder), build.wheel_variant)
    build = replace(build, folder=folder if build.source is Source.PYTORCH else None)
    return replace(known, matrix=known.matrix.with_build(build))


def make_target(
    gpus: tuple[Gpu, ...], driver: Driver | Cuda | None, platform: Platform, glibc: Glibc | None, matrix: Matrix
) -> Target:
    """Return the target, with a driver only for NVIDIA's GPUs and a glibc only on Linux."""
    if isinstance(driver, Cuda):
        driver = matrix.hardware.driver_showing(driver, platform)
    return Target(
        platform=platform,
        gpus=gpus,
        driver=driver if gpus[0].accelerator is Accelerator.CUDA else None,
        glibc=(glibc or DEFAULT_GLIBC) if platform.is_linux else None,
    )


def make_request(
    spec: Spec, target: Target, matrix: Matrix, previous: Lock | None, origins: tuple[tuple[Python, str], ...] = ()
) -> Request:
    """`origins` holds the Pythons to try if the spec names none, each with where it comes from."""
    wish = Wish(
        target=target,
        torch=spec.torch,
        cuda=spec.cuda,
        rocm=spec.rocm,
        wheels=spec.wheels,
        allow=frozenset(spec.allow),
        packages=(*spec.packages, *spec.pip),
        last_day=spec.exclude_newer and spec.exclude_newer[:10],
    )
    if spec.prefer == "conda":
        wish = _for_conda(wish, spec, matrix, previous)
    allowed = filter(spec.torch.contains, matrix.releases)
    wish = replace(wish, day_binds=any(too_new(release, wish, matrix) is None for release in allowed))
    if spec.python:
        return Request(spec, _with_python(wish, spec.python), ((spec.python, "the spec"),))
    wish = replace(wish, pythons=tuple(python for python, _ in origins))
    if previous:
        locked = previous.target.interpreter
        origins = ((locked, "the existing lock"), *origins)
        if best(_with_python(wish, locked), matrix):
            wish = _with_python(wish, locked)
    return Request(spec, wish, origins)


def _for_conda(wish: Wish, spec: Spec, matrix: Matrix, previous: Lock | None) -> Wish:
    """With the builds that the matrix lists for the spec's channels, and the earlier lock's own."""
    from resolver.matrix.conda import supplier

    packages = tuple(copy(requirement) for requirement in wish.packages)
    for requirement in packages:
        requirement.name = matrix.conda.names.on_pypi(requirement.name)
    # A companion's wheel is built against torch's wheel, so it brings the whole family from the index.
    if any(requirement.name in ("torch", *matrix.companions.names) for requirement in spec.pip):
        return replace(wish, packages=packages)
    platform, source = wish.target.platform, supplier(spec.conda_channels)
    builds = matrix.conda.builds(platform, source) if source else []
    if previous and Source(previous.build["source"]).is_conda and not previous.changed_keys(spec.to_json()):
        row = previous.build
        locked = matrix.conda.build(
            Source(row["source"]), Version(row["torch"]), row["variant"], platform, [previous.target.interpreter.series]
        )
        builds = [locked, *(build for build in builds if str(build) != str(locked))]
    return replace(wish, packages=packages, conda=tuple(builds))


def _with_python(wish: Wish, python: Python) -> Wish:
    return replace(wish, target=replace(wish.target, python=python))
