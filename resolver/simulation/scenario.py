"""An environment on one platform, with the lines that apply there."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from resolver.build import Build
from resolver.findings import Place
from resolver.matrix.builds import Matrix
from resolver.matrix.check_data import facts
from resolver.matrix.loading import DATA, read_data
from resolver.project.partial_target import Aim
from resolver.ranges import allows, samples
from resolver.readers.declared import DeclaredEnvironment, Step, Wanted
from resolver.readers.pep508 import wheel_name
from resolver.simulation import markers
from resolver.target import Accelerator, Platform, Target
from resolver.versions import Cuda, Glibc, Python

if TYPE_CHECKING:
    from resolver.matrix.images import Image

_NEAR_TORCH = r"torch|nvidia-|cud|cpuonly|triton|numpy|mkl|setuptools|^python$|pywin32"
_SERIES = tuple(f"3.{minor}" for minor in range(6, 21))


class Scene(NamedTuple):
    environment: DeclaredEnvironment
    #: With only the lines whose markers hold, and of each line's routes only the one taken.
    steps: tuple[Step, ...]
    platform: Platform
    #: The series that the environment may have, oldest first.
    pythons: tuple[str, ...]
    aim: Aim
    matrix: Matrix
    image: Image | None
    #: False where the platform is only assumed.
    is_told: bool
    #: Away from the target's platform: the lines that are there for this one, and so show that it is meant.
    own_lines: frozenset[Place] | None = None

    @property
    def glibc(self) -> Glibc | None:
        if not self.platform.is_linux:
            return None
        if self.environment.base is None:
            return self.aim.glibc
        return self.image.glibc if self.image else None

    @property
    def wants_gpu(self) -> bool:
        return bool(self.aim.gpus) and self.aim.gpus[0].accelerator is not Accelerator.CPU

    @property
    def requirements(self) -> list[Wanted]:
        return [each for step in self.steps for each in step.wanted]

    def find_lines(self, name: str, conda: bool) -> list[Wanted]:
        """Return the lines that ask conda, or else pip, for this package."""
        lines = []
        for step in self.steps:
            if step.conda == conda:
                lines += [each for each in step.wanted if each.name == name]
        return lines

    @property
    def names(self) -> set[str]:
        """The packages that it asks for."""
        return {each.name for each in self.requirements if not each.constraint}

    @staticmethod
    def judges(name: str) -> bool:
        """Other packages' markers are not evaluated, which spares most files an import."""
        return bool(re.search(_NEAR_TORCH, name)) or name in _extensions()

    def distinct(self, builds: Sequence[Build]) -> list[Build]:
        """macOS has one file a release, which the matrix lists as a CPU build and as an MPS build."""
        wants_mps = self.wants_gpu and any(build.variant == "mps" for build in builds)
        return [build for build in builds if (build.variant == "mps") == wants_mps]

    def takes(self, build: Build) -> bool:
        """Whether an installer would consider the build at all."""
        glibc = self.glibc
        fits_glibc = not (glibc and build.glibc and glibc < build.glibc)
        return fits_glibc and any(series in build.pythons for series in self.pythons)

    def target(self, build: Build | None = None) -> Target:
        """With a Python that the build has, if one is allowed. Any build runs where no GPU is wanted."""
        series = next((each for each in self.pythons if build and each in build.pythons), self.pythons[0])
        driver = self.aim.driver if self.wants_gpu or not self.aim.gpus else None
        if isinstance(driver, Cuda):
            driver = self.matrix.hardware.driver_showing(driver, self.platform)
        python = Python.parse(series) if build or len(self.pythons) == 1 else None
        return Target(self.platform, self.aim.gpus if self.wants_gpu else (), driver, self.glibc, python)


def scenes(environment: DeclaredEnvironment, aim: Aim, matrix: Matrix) -> Iterator[Scene]:
    """The environment on the target's platform, and with no platform given, wherever else its markers differ."""
    image = _image(environment)
    wanted = environment.requirements
    conditions = {each.marker for each in wanted if each.marker and Scene.judges(each.name)}
    conditions |= {marker for each in wanted for marker, _ in each.routes if marker}
    pythons = _pythons(environment, aim, image)
    platforms, is_told = _platforms(environment, aim, wanted, pythons)
    usual: set[Wanted] = set()
    for platform in platforms if conditions else platforms[:1]:
        groups: dict[frozenset[str], list[str]] = {}
        for series in pythons:
            holding = frozenset(marker for marker in conditions if markers.holds(marker, platform, series))
            groups.setdefault(holding, []).append(series)
        for holding, group in groups.items():
            steps = tuple(_applying(step, holding) for step in environment.steps)
            if environment.base and not (image and image.system):
                # An image that is not known may have indexes set up.
                steps = tuple(step._replace(closed=False) for step in steps)
            scene = Scene(environment, steps, platform, tuple(group), aim, matrix, image, is_told)
            lines = {each for each in scene.requirements if each.marker or each.routes}
            if platform is platforms[0]:
                usual |= lines
                yield scene
            elif own := frozenset(each.place for each in lines - usual):
                yield scene._replace(aim=Aim(allow=aim.allow), own_lines=own)


def platform_of(environment: DeclaredEnvironment) -> str | None:
    """The platform that the file is for, if it says so or its packages show it."""
    if environment.platform:
        return environment.platform
    wanted = [each for each in environment.requirements if not each.marker]
    for each in wanted:
        if len(each.wheels) == 1 and (wheel := wheel_name(each.wheels[0])) and wheel.platform != "any":
            return next((platform for platform in Platform if markers.is_for(wheel, platform)), wheel.platform)
    if environment.base is None:
        names = {each.name for each in wanted}
        return next((row["platform"] for row in facts()["exported_on"] if names & {*row["packages"]}), None)
    return None


def _platforms(
    environment: DeclaredEnvironment, aim: Aim, wanted: Sequence[Wanted], pythons: Sequence[str]
) -> tuple[list[Platform], bool]:
    """The first is the target's."""
    own, usual = platform_of(environment), aim.usual_platform
    if environment.base:
        # Containers run Linux on any host.
        asked = usual if usual.is_linux else Platform.LINUX
        return [
            Platform(own) if own in (Platform.LINUX, Platform.LINUX_ARM) and usual is Platform.LINUX else asked
        ], True
    if aim.platform or (usual is not Platform.LINUX and not environment.platform):
        return [usual], True
    is_export = environment.platform or any(step.conda and step.solved for step in environment.steps)
    if own == "osx" and aim.gpus and aim.gpus[0].accelerator is not Accelerator.CPU and not is_export:
        # What a Mac's freeze holds can be installed elsewhere too, and no Mac has this GPU.
        own = None
    if own:
        # A Mac's export does not tell Intel from Arm; the matrix has Arm's builds, and Intel's were named alike.
        known = (
            Platform.MACOS
            if own.startswith(("osx", "macosx"))
            else next((each for each in Platform if each == own), None)
        )
        return [known] if known else [], own == environment.platform == known
    platforms = []
    for platform in Platform:
        if any(markers.holds(environment.marker, platform, series) for series in pythons):
            platforms.append(platform)
    return platforms, False


def _pythons(environment: DeclaredEnvironment, aim: Aim, image: Image | None) -> tuple[str, ...]:
    """What the file installs comes before the target's Python, and that before what the file merely allows."""
    named = []
    for step in environment.steps:
        if step.conda:
            named += [each for each in step.wanted if each.name == "python"]
    installed = _allowed(named[-1].versions if named and not named[-1].marker else "")
    allowed = tuple(series for series in installed if series in _allowed(environment.python))
    base = environment.base
    if not named and not environment.python and (own := _python_of(environment, image)):
        return (own,)
    is_fixed = len(allowed) == 1 and (named or base)
    if aim.python and not is_fixed:
        return (aim.python.series,)
    if len(allowed) == 1 and any(step.solved for step in environment.steps):
        return (*allowed, f"{allowed[0]}t")
    return allowed or installed or _SERIES


def _python_of(environment: DeclaredEnvironment, image: Image | None) -> str | None:
    """The image's own Python, or else the one that apt installs beside pip."""
    if image is None or environment.base is None or not environment.base.keeps_python:
        return None
    if image.python:
        return image.python.series
    if image.brings_torch or "python3-pip" not in environment.system:
        return None
    rows = (row["pythons"] for row in facts()["system_pythons"] if row["system"] == image.system)
    return next(rows, {}).get(str(image.glibc))


@cache
def _allowed(versions: str) -> tuple[str, ...]:
    if not versions:
        return _SERIES
    bounds = {f"{each.major}.{each.minor}" for each in samples(versions) if allows(versions, each)}
    return tuple(series for series in _SERIES if series in bounds or allows(versions, series))


def allows_python(environment: DeclaredEnvironment, python: Python) -> bool:
    return f"{python.major}.{python.minor}" in _allowed(environment.python)


def _applying(step: Step, holding: frozenset[str]) -> Step:
    def routed(each: Wanted) -> Wanted:
        taken = [(None, index) for marker, index in each.routes if marker is None or marker in holding]
        return each._replace(routes=tuple(taken[:1])) if each.routes else each

    kept = (each for each in step.wanted if not each.marker or each.marker in holding or not Scene.judges(each.name))
    return step._replace(wanted=tuple(map(routed, kept)))


@cache
def _extensions() -> Collection[str]:
    names: Collection[str] = read_data(DATA / "extensions.yaml")["extensions"]
    return names


def _image(environment: DeclaredEnvironment) -> Image | None:
    if environment.base is None:
        return None
    from resolver.matrix.images import Reference, describe

    reference = Reference.parse(environment.base.reference)
    return describe(reference) if reference else None
