"""A declared environment on one platform, with the lines that apply there."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from resolver.build import Build
from resolver.findings import Place
from resolver.matrix.builds import Matrix
from resolver.matrix.check_data import load_check_data
from resolver.matrix.loading import DATA, read_data
from resolver.project.partial_target import PartialTarget
from resolver.ranges import allows, sample_versions
from resolver.readers.declared import DeclaredEnvironment, DeclaredRequirement, InstallStep, Purpose
from resolver.readers.pep508 import parse_wheel_name
from resolver.simulation import markers
from resolver.simulation.universal_locks import narrow_lock
from resolver.target import Accelerator, Platform, Target
from resolver.versions import Cuda, Glibc, Python

if TYPE_CHECKING:
    from resolver.matrix.images import Image

_NEAR_TORCH = r"torch|nvidia-|cud|cpuonly|triton|numpy|mkl|setuptools|^python$|pywin32"
_SERIES = tuple(f"3.{minor}" for minor in range(6, 21))


class Scenario(NamedTuple):
    """One way in which a file may be installed: one of its environments, on one platform."""

    declared: DeclaredEnvironment
    #: With only the lines whose markers hold, and of each line's routes only the one taken.
    steps: tuple[InstallStep, ...]
    platform: Platform
    #: The series that the environment may have, oldest first.
    pythons: tuple[str, ...]
    stated_target: PartialTarget
    matrix: Matrix
    image: Image | None
    #: False where the platform is only assumed.
    is_stated: bool
    #: Away from the target's platform: the lines that are there for this one, and so show that it is meant.
    own_lines: frozenset[Place] | None = None

    @property
    def glibc(self) -> Glibc | None:
        if not self.platform.is_linux:
            return None
        if self.declared.base is None:
            return self.stated_target.glibc
        return self.image.glibc if self.image else None

    @property
    def wants_gpu(self) -> bool:
        return bool(self.stated_target.gpus) and self.stated_target.gpus[0].accelerator is not Accelerator.CPU

    @property
    def requirements(self) -> list[DeclaredRequirement]:
        return [requirement for step in self.steps for requirement in step.requirements]

    def find_lines(self, name: str, conda: bool) -> list[DeclaredRequirement]:
        """Return the lines that ask conda, or else pip, for this package."""
        lines = []
        for step in self.steps:
            if step.conda == conda:
                lines += [requirement for requirement in step.requirements if requirement.name == name]
        return lines

    @property
    def names(self) -> set[str]:
        """The packages that it asks for."""
        return {requirement.name for requirement in self.requirements if not requirement.constraint}

    @staticmethod
    @cache
    def evaluates_marker(name: str) -> bool:
        """Return whether this package's marker matters. Other packages' markers would only multiply the scenarios."""
        return bool(re.search(_NEAR_TORCH, name)) or name in _load_extension_names()

    def drop_macos_twins(self, builds: Sequence[Build]) -> list[Build]:
        """Keep one of the two rows, CPU and MPS, that the matrix has for each of macOS's files."""
        wants_mps = self.wants_gpu and any(build.variant == "mps" for build in builds)
        return [build for build in builds if (build.variant == "mps") == wants_mps]

    def takes(self, build: Build) -> bool:
        """Return whether an installer would consider the build at all."""
        glibc = self.glibc
        fits_glibc = not (glibc and build.glibc and glibc < build.glibc)
        return fits_glibc and any(series in build.pythons for series in self.pythons)

    def make_target(self, build: Build | None = None) -> Target:
        """Return the target, with a Python that the build has if one is allowed.

        Any build runs where no GPU is wanted.
        """
        series = next((each for each in self.pythons if build and each in build.pythons), self.pythons[0])
        driver = self.stated_target.driver if self.wants_gpu or not self.stated_target.gpus else None
        if isinstance(driver, Cuda):
            driver = self.matrix.hardware.find_driver_showing(driver, self.platform)
        python = Python.parse(series) if build or len(self.pythons) == 1 else None
        return Target(self.platform, self.stated_target.gpus if self.wants_gpu else (), driver, self.glibc, python)


def list_scenarios(
    environment: DeclaredEnvironment, stated_target: PartialTarget, matrix: Matrix
) -> Iterator[Scenario]:
    """Yield the environment on the target's platform, and with no platform given, wherever else its markers differ."""
    image = _describe_base(environment)
    requirements = [] if environment.is_universal else environment.requirements
    conditions = {
        requirement.marker
        for requirement in requirements
        if requirement.marker and Scenario.evaluates_marker(requirement.name)
    }
    conditions |= {marker for requirement in requirements for marker, _ in requirement.routes if marker}
    pythons = _list_pythons(environment, stated_target, image)
    platforms, is_stated = _list_platforms(environment, stated_target, requirements, pythons)
    if environment.is_universal:
        # It is solved for platforms that nobody may use, so only the target's counts.
        for platform in platforms[:1]:
            for step, group in narrow_lock(environment.steps[0], platform, pythons):
                yield Scenario(environment, (step,), platform, tuple(group), stated_target, matrix, image, is_stated)
        return
    usual: set[DeclaredRequirement] = set()
    for platform in platforms if conditions else platforms[:1]:
        groups: dict[frozenset[str], list[str]] = {}
        for series in pythons:
            holding = frozenset(marker for marker in conditions if markers.evaluate_marker(marker, platform, series))
            groups.setdefault(holding, []).append(series)
        for holding, group in groups.items():
            steps = tuple(_keep_applying_lines(step, holding) for step in environment.steps)
            if environment.base and not (image and image.system):
                # An image that is not known may have indexes set up.
                steps = tuple(step._replace(closed=False) for step in steps)
            scenario = Scenario(environment, steps, platform, tuple(group), stated_target, matrix, image, is_stated)
            lines = {requirement for requirement in scenario.requirements if requirement.marker or requirement.routes}
            if platform is platforms[0]:
                usual |= lines
                yield scenario
            elif own := frozenset(requirement.place for requirement in lines - usual):
                yield scenario._replace(stated_target=PartialTarget(allow=stated_target.allow), own_lines=own)


def detect_platform(environment: DeclaredEnvironment) -> str | None:
    """Return the platform that the file is for, if it says so or its packages show it."""
    if environment.platform or environment.is_universal:
        return environment.platform
    requirements = [
        requirement for requirement in environment.requirements if not requirement.marker and not requirement.constraint
    ]
    for requirement in requirements:
        if (
            len(requirement.wheels) == 1
            and (wheel := parse_wheel_name(requirement.wheels[0]))
            and wheel.platform != "any"
        ):
            return next((platform for platform in Platform if markers.is_for(wheel, platform)), wheel.platform)
    if environment.base is None:
        names = {requirement.name for requirement in requirements}
        return next((row["platform"] for row in load_check_data()["exported_on"] if names & {*row["packages"]}), None)
    return None


def _list_platforms(
    environment: DeclaredEnvironment,
    stated_target: PartialTarget,
    wanted: Sequence[DeclaredRequirement],
    pythons: Sequence[str],
) -> tuple[list[Platform], bool]:
    """Return the platforms to judge, the target's first, and whether that one was stated."""
    own, usual = detect_platform(environment), stated_target.usual_platform
    if environment.base:
        # Containers run Linux on any host.
        asked = usual if usual.is_linux else Platform.LINUX
        return [
            Platform(own) if own in (Platform.LINUX, Platform.LINUX_ARM) and usual is Platform.LINUX else asked
        ], True
    if stated_target.platform or (usual is not Platform.LINUX and not environment.platform):
        return [usual], True
    is_export = environment.platform or any(step.conda and step.solved for step in environment.steps)
    if (
        own == "osx"
        and stated_target.gpus
        and stated_target.gpus[0].accelerator is not Accelerator.CPU
        and not is_export
    ):
        # What a Mac's freeze holds can be installed elsewhere too, and no Mac has this GPU.
        own = None
    if own:
        # A Mac's export does not tell Intel from Arm; the matrix has Arm's builds, and Intel's were named alike.
        known = (
            Platform.MACOS
            if own.startswith(("osx", "macosx"))
            else next((platform for platform in Platform if platform == own), None)
        )
        return [known] if known else [], own == environment.platform == known
    platforms = []
    for platform in Platform:
        if any(markers.evaluate_marker(environment.marker, platform, series) for series in pythons):
            platforms.append(platform)
    return platforms, False


def _list_pythons(
    environment: DeclaredEnvironment, stated_target: PartialTarget, image: Image | None
) -> tuple[str, ...]:
    """Return the possible Pythons. What the file installs comes first, then the target's, then what the file allows."""
    named = []
    for step in environment.steps:
        if step.conda:
            named += [requirement for requirement in step.requirements if requirement.name == "python"]
    installed = _list_allowed_series(named[-1].versions if named and not named[-1].marker else "")
    allowed = tuple(series for series in installed if series in _list_allowed_series(environment.python))
    base = environment.base
    if not named and not environment.python and (own := _get_image_python(environment, image)):
        return (own,)
    is_fixed = len(allowed) == 1 and (named or base or environment.purpose is not Purpose.PART)
    if stated_target.python and not is_fixed:
        return (stated_target.python.series,)
    if len(allowed) == 1 and any(step.solved for step in environment.steps):
        return (*allowed, f"{allowed[0]}t")
    return allowed or installed or _SERIES


def _get_image_python(environment: DeclaredEnvironment, image: Image | None) -> str | None:
    """Return the image's own Python, or else the one that apt installs beside pip."""
    if image is None or environment.base is None or not environment.base.keeps_python:
        return None
    if image.python:
        return image.python.series
    if image.brings_torch or "python3-pip" not in environment.system:
        return None
    rows = (row["pythons"] for row in load_check_data()["system_pythons"] if row["system"] == image.system)
    return next(rows, {}).get(str(image.glibc))


@cache
def _list_allowed_series(versions: str) -> tuple[str, ...]:
    if not versions:
        return _SERIES
    bounds = {f"{version.major}.{version.minor}" for version in sample_versions(versions) if allows(versions, version)}
    return tuple(series for series in _SERIES if series in bounds or allows(versions, series))


def allows_python(environment: DeclaredEnvironment, python: Python) -> bool:
    return f"{python.major}.{python.minor}" in _list_allowed_series(environment.python)


def _keep_applying_lines(step: InstallStep, holding: frozenset[str]) -> InstallStep:
    def routed(requirement: DeclaredRequirement) -> DeclaredRequirement:
        taken = [(None, index) for marker, index in requirement.routes if marker is None or marker in holding]
        return requirement._replace(routes=tuple(taken[:1])) if requirement.routes else requirement

    kept = (
        requirement
        for requirement in step.requirements
        if not requirement.marker or requirement.marker in holding or not Scenario.evaluates_marker(requirement.name)
    )
    return step._replace(requirements=tuple(map(routed, kept)))


@cache
def _load_extension_names() -> Collection[str]:
    names: Collection[str] = read_data(DATA / "extensions.yaml")["extensions"]
    return names


def _describe_base(environment: DeclaredEnvironment) -> Image | None:
    if environment.base is None:
        return None
    from resolver.matrix.images import Reference, describe_image

    reference = Reference.parse(environment.base.reference)
    return describe_image(reference) if reference else None
