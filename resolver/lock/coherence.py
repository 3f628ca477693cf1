"""Where the parts of a well-formed lock disagree, as after a bad merge or an edit by hand."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from packaging.markers import UndefinedComparison, UndefinedEnvironmentName
from packaging.requirements import Requirement
from packaging.utils import parse_wheel_filename
from packaging.version import InvalidVersion, Version

from resolver.build import Source, get_accelerator
from resolver.lock import Lock
from resolver.matrix import extensions
from resolver.matrix.toolchain import ARCH_SETTINGS
from resolver.target import Accelerator


def list_inconsistencies(lock: Lock) -> list[str]:
    rules = (_find_repeated, _find_missing, _find_off_target, _find_foreign_settings, _find_unknown_groups)
    return [fault for rule in rules for fault in rule(lock)]


def _find_unknown_groups(lock: Lock) -> Iterator[str]:
    for pins in (lock.packages, lock.conda):
        for pin in pins:
            yield from (
                f"{pin.name} is of a group {name}, which it lacks" for name in pin.groups if name not in lock.groups
            )


def _find_repeated(lock: Lock) -> Iterator[str]:
    for pins in (lock.packages, lock.conda):
        counts = Counter(pin.name for pin in pins)
        yield from (f"it holds {name} twice" for name, count in counts.items() if count > 1)


def _find_missing(lock: Lock) -> Iterator[str]:
    names = {pin.name for pin in lock.conda}
    gone = {name for pin in lock.conda for name in pin.dependencies if not name.startswith("__")} - names
    yield from (f"it lacks conda's {name}" for name in sorted(gone))

    versions = {name: str(pin.release) for pin in lock.conda for name in pin.provides}
    versions |= {pin.name: pin.version for pin in lock.packages}
    if not versions.keys() >= {Requirement(line).name for line in (*lock.asked, *lock.spec["pip"])}:
        # Such as cupy, for which cupy-cuda12x stands.
        versions |= {
            alias: versions[name] for name, alias in extensions.load_extensions().aliases.items() if name in versions
        }
    # In a conda lock, `packages` may be in conda's spelling, which only the matrix knows.
    lines = {f"torch=={lock.build['torch']}", *(() if lock.conda else lock.asked), *lock.spec["pip"]}
    for need in map(Requirement, sorted(lines.union(*(pin.dependencies for pin in lock.packages)))):
        try:
            applies = need.marker is None or need.marker.evaluate(lock.target.markers())
        except (UndefinedComparison, UndefinedEnvironmentName, InvalidVersion, KeyError):
            yield f"the marker of {need.name} cannot be evaluated"
            continue
        if applies and not (need.name in versions and need.specifier.contains(versions[need.name], prereleases=True)):
            yield f"it lacks {need}"


def _find_off_target(lock: Lock) -> Iterator[str]:
    target, variant = lock.target, lock.build["variant"]
    if any(gpu.accelerator is not get_accelerator(variant) for gpu in target.gpus):
        yield f"its build is for {variant}, and its GPUs are of another kind"
    for gpu in target.gpus:
        if (gpu.accelerator is Accelerator.CUDA) != (gpu.capability is not None):
            yield f"{gpu.name} must have a compute capability if, and only if, it is NVIDIA's"
    torch = next((pin for pin in lock.packages if pin.name == "torch"), None)
    if (torch is None) != Source(lock.build["source"]).is_conda:
        yield f"its torch does not come from {lock.build['source']}, as its build says"
    # A vendor's local tag may be anything.
    if (
        torch
        and not lock.has_linked_torch
        and Version(torch.version).local not in (None, variant.replace("mps", "cpu"))
    ):
        yield f"its build is for {variant}, and it holds torch {torch.version}"
    tags = set(target.tags())
    for pin in lock.packages:
        if pin.source is None and tags.isdisjoint(parse_wheel_filename(pin.filename)[3]):
            yield f"{pin.filename} does not install for {target.describe()}"
    for package in lock.conda:
        if package.subdir not in ("noarch", target.platform):
            yield f"conda's {package.name} is for {package.subdir}, not {target.platform}"


def _find_foreign_settings(lock: Lock) -> Iterator[str]:
    """Yield the build settings that envresolve never writes.

    A name such as BASH_ENV would be an instruction to the shell.
    """
    for pin in lock.packages:
        if pin.source and (names := pin.source.env.keys() - ARCH_SETTINGS):
            extension = extensions.load_extensions().get(pin.name)
            for name in sorted(names - (extension.get_build_settings(cuda=True).keys() if extension else set())):
                yield f"{name} is not a setting of the build of {pin.name}"
