"""From a spec to the wish that builds are ranked by, filling its gaps from the earlier lock and the host."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from packaging.version import Version

from resolver.build import Source
from resolver.compat.choice import Wish, best, too_new
from resolver.findings import BadValue, Refusal, error
from resolver.machine import host
from resolver.matrix.builds import Matrix
from resolver.matrix.inspected_builds import of_lock
from resolver.matrix.loading import Knowledge
from resolver.spec.model import Spec
from resolver.target import DEFAULT_GLIBC, Accelerator, Gpu, Platform, Target
from resolver.versions import Cuda, Python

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


def make_request(spec: Spec, known: Knowledge, previous: Lock | None = None) -> Request:
    wish = Wish(
        target=_target(spec, known, previous),
        torch=spec.torch,
        cuda=spec.cuda,
        rocm=spec.rocm,
        wheels=spec.wheels,
        allow=frozenset(spec.allow),
        packages=(*spec.packages, *spec.pip),
        last_day=spec.exclude_newer and spec.exclude_newer[:10],
    )
    if spec.prefer == "conda":
        wish = _for_conda(wish, spec, known.matrix, previous)
    allowed = filter(spec.torch.contains, known.matrix.releases)
    wish = replace(wish, day_binds=any(too_new(release, wish, known.matrix) is None for release in allowed))
    if spec.python:
        return Request(spec, _with_python(wish, spec.python), ((spec.python, "the spec"),))
    origins = tuple(host.pythons(Path(spec.file).parent if spec.file else Path()))
    wish = replace(wish, pythons=tuple(python for python, _ in origins))
    if previous:
        locked = previous.target.interpreter
        origins = ((locked, "the existing lock"), *origins)
        if best(_with_python(wish, locked), known.matrix):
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


def _target(spec: Spec, known: Knowledge, previous: Lock | None) -> Target:
    gpus = spec.gpus
    driver = spec.driver
    # What an earlier lock took from its host stays, so that every machine gives the same answer.
    changed = previous.changed_keys(spec.to_json()) if previous else []
    kept = previous.target if previous and "gpu" not in changed else None
    if not gpus and kept and (spec.driver or "driver" not in changed):
        gpus, driver = kept.gpus, driver or kept.driver
        for gpu in gpus:
            _known(gpu, known)
    elif not gpus:
        found = host.gpus()
        gpus = tuple(sorted({identify(each, known) for each in found}, key=str))
        driver = driver or min(each.driver for each in found)

    if spec.platform:
        platform = spec.platform
    elif not spec.gpus or gpus[0].accelerator is Accelerator.CPU:
        platform = kept.platform if kept and "platform" not in changed else host.platform()
    else:
        platform = gpus[0].platform or Platform.LINUX
    if isinstance(driver, Cuda):
        driver = known.matrix.hardware.driver_showing(driver, platform)
    return Target(
        platform=platform,
        gpus=gpus,
        driver=driver if gpus[0].accelerator is Accelerator.CUDA else None,
        glibc=(spec.glibc or DEFAULT_GLIBC) if platform.is_linux else None,
    )


def _known(gpu: Gpu, known: Knowledge) -> None:
    if gpu.accelerator is Accelerator.CUDA and gpu.capability not in known.matrix.hardware.generations:
        raise Refusal(
            error(
                "unknown-gpu",
                f"the lock's {gpu} is newer than the matrix",
                "Upgrade envresolve, or add its generation in a team's matrix file.",
            )
        )


def identify(found: host.HostGpu, known: Knowledge) -> Gpu:
    """The driver's word on the capability wins; the catalogue gives the short name, and covers old drivers."""
    try:
        named = known.catalogue.find(found.name)
    except BadValue as fault:
        named, unknown = None, fault.finding
    if named and found.capability in (None, named.capability):
        return named
    try:
        if found.capability:
            return known.catalogue.by_capability(found.capability)
    except BadValue as fault:
        unknown = fault.finding
    raise Refusal(
        error(unknown.code, f"`gpu: auto` found {found.name}, but {unknown.message}", "Name the GPU in the spec.")
    )
