"""What is known of the machine that failed: from the flags, then the log, an environment, and a spec or its lock."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from packaging.version import InvalidVersion, Version

from resolver.build import WHEEL_VARIANT, Build
from resolver.environment import Environment
from resolver.files import read_if_text
from resolver.findings import BadValue, InvalidInput, error
from resolver.lock import SUFFIX, Lock
from resolver.machine.prefix import Prefix
from resolver.machine.prefix.installation import Installation
from resolver.matrix.builds import Matrix
from resolver.matrix.inspected_builds import restore_locked_build
from resolver.matrix.loading import Knowledge
from resolver.project.locked import open_lock
from resolver.project.partial_target import PartialTarget, get_spec_target
from resolver.project.request import make_target
from resolver.project.workspace import Workspace
from resolver.spec.reader import read_spec
from resolver.target import Platform, Target
from resolver.versions import Cuda, Driver, Python

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Situation:
    """`torch` has its variant as a local label, where that is known."""

    torch: Version | None
    stated: PartialTarget
    matrix: Matrix
    prefix: Prefix | None = None
    #: What the lock read from its wheel, if that torch was given by URL or path.
    linked: Build | None = None

    @cached_property
    def target(self) -> Target:
        stated = self.stated
        target = make_target(stated.gpus, stated.driver, stated.usual_platform, None, self.matrix)
        return replace(target, glibc=stated.glibc, python=stated.python)

    @property
    def release(self) -> Version | None:
        return Version(self.torch.base_version) if self.torch else None

    @cached_property
    def builds(self) -> tuple[Build, ...]:
        """One build for each variant that torch may be. The matrix does not know what a nightly holds."""
        if self.linked:
            return (self.linked,)
        if self.torch is None or self.release is None or self.torch.is_prerelease:
            return ()
        listed = self.matrix.list_release_builds(self.release, self.target.platform)
        by_variant = {build.wheel_variant: build for build in listed}
        return tuple(build for variant, build in by_variant.items() if self.torch.local in (None, variant))

    @property
    def build(self) -> Build | None:
        return self.builds[0] if len(self.builds) == 1 else None

    @property
    def environment(self) -> Environment:
        return Environment(self.target, self.release, (self.build,) if self.build else ())

    @cached_property
    def installation(self) -> Installation | None:
        return Installation(self.prefix, self.build, self.matrix) if self.prefix else None

    def to_json(self) -> dict[str, object]:
        stated = self.stated
        driver = f"CUDA {stated.driver}" if isinstance(stated.driver, Cuda) else stated.driver
        values = {"torch": self.torch, "driver": driver, "python": stated.python, "platform": stated.platform}
        return {"gpus": list(map(str, stated.gpus)), **{key: value and str(value) for key, value in values.items()}}


@dataclass(frozen=True)
class Given:
    """What the command line gives. It is read before the log, so that bad input is refused at once."""

    torch: Version | None
    flags: PartialTarget
    prefix: Prefix | None
    spec_torch: Version | None
    spec_target: PartialTarget
    linked: Build | None = None


def read_given(
    torch: str | None,
    flags: PartialTarget,
    spec: Path | None,
    folder: Path | None,
    known: Knowledge,
    target: str | None = None,
) -> Given:
    try:
        version = Version(torch.removeprefix("==")) if torch is not None else None
    except InvalidVersion as cause:
        hint = "Give what `torch.__version__` prints, such as 2.8.0+cu128."
        raise InvalidInput(error("bad-value", f"--torch: `{torch}` is not a version", hint)) from cause
    prefix = Prefix(folder) if folder else None
    if prefix and not prefix.site_packages:
        raise InvalidInput(error("no-environment", "it holds no site-packages").at(str(folder)))
    return Given(version, flags, prefix, *(_read_spec(spec, known, target) if spec else (None, PartialTarget(), None)))


def gather_situation(given: Given, facts: Mapping[str, str], known: Knowledge) -> Situation:
    from_log = _read_logged_target(facts, known)
    from_prefix = PartialTarget(python=given.prefix.python if given.prefix else None)
    stated = given.flags.fill_from(from_log).fill_from(from_prefix).fill_from(given.spec_target)
    installed = _read_installed_torch(given.prefix) if given.prefix else None
    versions = [given.torch, _parse(Version, facts.get("torch", "").rstrip(".")), installed, given.spec_torch]
    named = [version for version in versions if version]
    # A later source may add the variant of the release that the first one names.
    labelled = (each for each in named if each.local and each.public == named[0].public)
    torch, linked = next(labelled, next(iter(named), None)), given.linked
    if linked and torch:
        # The log may show that another torch has taken its place.
        is_other_variant = re.fullmatch(WHEEL_VARIANT, torch.local or "") and torch.local != linked.wheel_variant
        linked = None if is_other_variant or torch.public != str(linked.torch) else known.matrix.complete(linked)
    return Situation(torch, stated, known.matrix, given.prefix, linked)


def _read_spec(path: Path, known: Knowledge, target: str | None) -> tuple[Version | None, PartialTarget, Build | None]:
    workspace = Workspace(path)
    if path.name.endswith(SUFFIX) or workspace.lock.exists():
        return _read_lock(open_lock(workspace, target).lock)
    spec = read_spec(path, known, target=target)
    releases = list(filter(spec.torch.contains, known.matrix.releases))
    label = f"+{spec.cuda.variant}" if spec.cuda else ""
    return (
        Version(f"{releases[0]}{label}") if len(releases) == 1 and not spec.torch_link else None,
        get_spec_target(spec),
        None,
    )


def _read_lock(lock: Lock) -> tuple[Version, PartialTarget, Build | None]:
    target = lock.target
    stated = PartialTarget(target.gpus, target.driver, target.platform, target.python)
    linked = restore_locked_build(lock.build) if lock.has_linked_torch else None
    return Version(lock.torch.replace("+mps", "+cpu")), stated, linked


def _read_logged_target(facts: Mapping[str, str], known: Knowledge) -> PartialTarget:
    gpu = _parse(known.catalogue.find, facts.get("gpu"))
    driver: Driver | Cuda | None = _parse(Driver.parse, facts.get("driver"))
    if driver is None and "driver_cuda" in facts:
        major, rest = divmod(int(facts["driver_cuda"]), 1000)
        driver = Cuda.parse(f"{major}.{rest // 10}")
    platform = Platform.WINDOWS if "windows" in facts else Platform.LINUX_ARM if "arm" in facts else None
    return PartialTarget((gpu,) if gpu else (), driver, platform, _parse(Python.parse, facts.get("python")))


def _read_installed_torch(prefix: Prefix) -> Version | None:
    """torch/version.py has the variant, which the records of PyPI's wheels and of conda's packages lack."""
    text = next(filter(None, (read_if_text(site / "torch/version.py") for site in prefix.site_packages)), "")
    values = dict(re.findall(r"""^(\w+)(?:: [\w\[\] |]+)? = ['"](.*)['"]""", text, re.MULTILINE))
    recorded = (each.version for each in prefix.list_distributions() if each.name == "torch")
    version = _parse(Version, values.get("__version__") or next(recorded, None))
    if version is None or not text or re.fullmatch(WHEEL_VARIANT, version.local or "") or "hip" in values:
        return version
    cuda = _parse(Cuda.parse, values.get("cuda"))
    return Version(f"{version.public}+{cuda.variant if cuda else 'cpu'}")


def _parse(parse: Callable[[str], _Value], text: str | None) -> _Value | None:
    """A log may name a GPU that the catalogue lacks, or cut a value short. It then says nothing."""
    if text:
        with contextlib.suppress(BadValue, InvalidVersion):
            return parse(text)
    return None
