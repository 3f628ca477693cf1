"""From a spec and a target to the request that builds are ranked by. Nothing here asks the host."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from packaging.version import Version

from resolver.build import Build, Source
from resolver.compat.choice import BuildRequest, explain_too_new, find_best
from resolver.matrix.builds import Matrix
from resolver.matrix.inspected_builds import restore_locked_build
from resolver.matrix.loading import Knowledge
from resolver.spec.model import Spec
from resolver.target import DEFAULT_GLIBC, Accelerator, Gpu, Platform, Target
from resolver.versions import Cuda, Driver, Glibc, Python

if TYPE_CHECKING:
    from resolver.lock import Lock


@dataclass(frozen=True)
class Request:
    """A spec with its gaps filled in."""

    spec: Spec
    build_request: BuildRequest
    #: Where each Python that may be chosen comes from, best first.
    origins: tuple[tuple[Python, str], ...]
    #: The earlier locks of the spec's other targets.
    others: Sequence[Lock] = ()

    @property
    def wish(self) -> BuildRequest:
        """The name that `build_request` has in the Python API."""
        return self.build_request

    def python_origin(self, python: Python) -> str:
        return next(
            (f"from {origin}" for each, origin in self.origins if each == python), "the newest that the build has"
        )


def add_locked_build(known: Knowledge, previous: Lock | None) -> Knowledge:
    """Return the knowledge with what the earlier lock read from its wheel, which the matrix may lack."""
    build = previous and restore_locked_build(previous.build)
    if not build or build.source is Source.LINK:
        return known
    listed = (
        other_build
        for other_build in known.matrix.list_release_builds(build.torch, build.platform)
        if str(other_build) == str(build)
    )
    folder = next((build.folder for build in listed if build.folder), build.wheel_variant)
    build = replace(build, folder=folder if build.source is Source.PYTORCH else None)
    return replace(known, matrix=known.matrix.with_build(build))


def make_target(
    gpus: tuple[Gpu, ...], driver: Driver | Cuda | None, platform: Platform, glibc: Glibc | None, matrix: Matrix
) -> Target:
    """Return the target, with a driver only for NVIDIA's GPUs and a glibc only on Linux."""
    if isinstance(driver, Cuda):
        driver = matrix.hardware.find_driver_showing(driver, platform)
    return Target(
        platform=platform,
        gpus=gpus,
        driver=driver if not gpus or gpus[0].accelerator is Accelerator.CUDA else None,
        glibc=(glibc or DEFAULT_GLIBC) if platform.is_linux else None,
    )


def make_request(
    spec: Spec,
    target: Target,
    matrix: Matrix,
    previous: Lock | None,
    origins: tuple[tuple[Python, str], ...] = (),
    linked: Build | None = None,
) -> Request:
    """Return the request for a spec and its target.

    `origins` holds the Pythons to try if the spec names none, each with where it comes from. `linked` is the
    build of the wheel that the spec gives, if that was read just now.
    """
    build_request = BuildRequest(
        target=target,
        torch=spec.torch,
        cuda=spec.cuda,
        rocm=spec.rocm,
        wheels=spec.wheels,
        allow=frozenset(spec.allow),
        packages=(*spec.packages, *spec.pip),
        last_day=spec.exclude_newer and spec.exclude_newer[:10],
        python_range=spec.python_range,
    )
    if spec.torch_link:
        linked = linked or _recall_linked_build(spec, target, previous)
        build_request = replace(build_request, linked=(matrix.complete(linked),) if linked else (), last_day=None)
    if spec.prefer == "conda":
        build_request = _add_conda_builds(build_request, spec, matrix, previous)
    allowed = filter(spec.torch.contains, matrix.releases)
    build_request = replace(
        build_request,
        day_binds=any(explain_too_new(release, build_request, matrix) is None for release in allowed),
    )
    if spec.python:
        return Request(spec, _set_python(build_request, spec.python), ((spec.python, "the spec"),))
    build_request = replace(build_request, pythons=tuple(python for python, _ in origins))
    if previous:
        locked = previous.target.interpreter
        origins = ((locked, "the existing lock"), *origins)
        if find_best(_set_python(build_request, locked), matrix):
            build_request = _set_python(build_request, locked)
    return Request(spec, build_request, origins)


def _recall_linked_build(spec: Spec, target: Target, previous: Lock | None) -> Build | None:
    """Return what the earlier lock read from the spec's wheel of torch, unless that is another file by now."""
    pin = next((pin for pin in previous.packages if pin.name == "torch"), None) if previous else None
    if not (previous and pin and pin.origin == spec.torch_link and spec.paths.get(pin.url, pin.sha256) == pin.sha256):
        return None
    build = restore_locked_build(previous.build)
    # A Mac's wheel is recorded as the one of its two builds that the lock took.
    if build and build.platform is Platform.MACOS and build.accelerator is not target.accelerator:
        return None
    return build


def _add_conda_builds(build_request: BuildRequest, spec: Spec, matrix: Matrix, previous: Lock | None) -> BuildRequest:
    """Return the request with the builds that the matrix lists for the spec's channels, and the earlier lock's own."""
    from resolver.matrix.conda import find_supplier

    packages = tuple(copy(requirement) for requirement in build_request.packages)
    for requirement in packages:
        requirement.name = matrix.conda.names.to_pypi_name(requirement.name)
    # A companion's wheel is built against torch's wheel, so it brings the whole family from the index.
    if spec.torch_link or any(requirement.name in ("torch", *matrix.companions.names) for requirement in spec.pip):
        return replace(build_request, packages=packages)
    platform, source = build_request.target.platform, find_supplier(spec.conda_channels)
    builds = matrix.conda.list_builds(platform, source) if source else []
    if previous and Source(previous.build["source"]).is_conda and not previous.changed_keys(spec.to_json()):
        row = previous.build
        locked = matrix.conda.make_build(
            Source(row["source"]), Version(row["torch"]), row["variant"], platform, [previous.target.interpreter.series]
        )
        builds = [locked, *(build for build in builds if str(build) != str(locked))]
    return replace(build_request, packages=packages, conda=tuple(builds))


def _set_python(build_request: BuildRequest, python: Python) -> BuildRequest:
    return replace(build_request, target=replace(build_request.target, python=python))
