"""The nearest changes to a spec after which something fits. Each is tried before it is offered."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from resolver.compat.choice import Option, Wish, best, options
from resolver.compat.rules import gpus_against_driver
from resolver.findings import listed
from resolver.matrix.builds import Matrix
from resolver.target import Accelerator
from resolver.versions import Glibc


def other_releases(wish: Wish, allowed: list[Version], matrix: Matrix) -> Iterator[str]:
    fitting: dict[Version, Option] = {}
    for option in options(replace(wish, torch=SpecifierSet()), matrix):
        if option.usable and not any(finding.code == "ptx-only" for finding in option.findings):
            fitting.setdefault(option.build.torch, option)
    above = [release for release in fitting if release > allowed[-1]]
    below = [release for release in fitting if release < allowed[-1]]
    nearest = [max(each for each in above if each.release[:2] == min(above).release[:2])] if above else []
    for release in (*nearest, *below[:1]):
        yield f"`torch: {release}` fits, with {fitting[release].build.variant}."


def changes(wish: Wish, matrix: Matrix) -> Iterator[str]:
    """Single changes to the spec, other than its torch, after which something fits."""
    target = wish.target
    if target.driver and target.accelerator is Accelerator.CUDA:
        hardware = matrix.hardware
        drivers = {
            find(cuda, target.platform) for cuda in hardware.toolkits for find in (hardware.floor, hardware.own_driver)
        }
        newer = sorted(driver for driver in drivers if driver > target.driver)
        dropped = any(generation.is_dropped_by(target.driver) for generation in hardware.of(target).values())
        candidates = sorted(drivers, reverse=True) if dropped else newer
        if best(replace(wish, target=replace(target, driver=None)), matrix):
            for driver in candidates:
                if found := best(replace(wish, target=replace(target, driver=driver)), matrix):
                    change = f"Driver branch {driver.major}" if dropped else f"A driver upgrade to {driver} or later"
                    yield f"{change} allows {found.build}."
                    break
    if len(target.gpus) > 1:
        yield from _split(wish, matrix)
    if wish.toolkit and (found := best(replace(wish, cuda=None, rocm=None), matrix)):
        yield f"Without `{wish.toolkit_key}`, {found.build} fits."
    if wish.last_day and (found := best(replace(wish, last_day=None), matrix)):
        yield f"A later `exclude-newer` allows {found.build}."
    if wish.wheels == "none" and (found := best(replace(wish, wheels="auto", conda=None), matrix)):
        yield f"`torch` under `pip`, with `wheels: auto`, allows the wheel of {found.build}."
    elif wish.wheels != "auto" and (found := best(replace(wish, wheels="auto"), matrix)):
        yield f"`wheels: auto` allows {found.build}."
    if target.python and (found := best(replace(wish, target=replace(target, python=None)), matrix)):
        yield f"`python: {_nearest_python(found, target.python.minor)}` allows {found.build}."
    for glibc in sorted({option.build.glibc for option in options(wish, matrix) if option.build.glibc}):
        if _is_older(target.glibc, glibc) and (
            found := best(replace(wish, target=replace(target, glibc=glibc)), matrix)
        ):
            yield f"A system with `glibc: {glibc}` allows {found.build}."
            break
    family = {"torch", *matrix.companions.names}
    for requirement in wish.packages:
        rest = tuple(each for each in wish.packages if each is not requirement)
        if requirement.name.lower() in family and (found := best(replace(wish, packages=rest), matrix)):
            change = f"the version of {requirement.name}" if requirement.specifier else requirement.name
            yield f"Without {change} in `packages`, {found.build} fits."
    for issue in matrix.issues:
        accepted = replace(wish, allow=wish.allow | {issue["id"]})
        if issue["effect"] == "exclude" and "glibc" not in issue["when"] and (found := best(accepted, matrix)):
            yield f"`allow: [{issue['id']}]` accepts the known issue, and takes {found.build}."


def _is_older(own: Glibc | None, needed: Glibc) -> bool:
    return own is not None and own < needed


def _nearest_python(option: Option, minor: int) -> str:
    plain = (series for series in option.build.pythons if not series.endswith("t"))
    return min(plain, key=lambda series: abs(int(series[2:]) - minor))


def _split(wish: Wish, matrix: Matrix) -> Iterator[str]:
    groups: dict[str, list[str]] = {}
    for gpu in wish.target.gpus:
        alone = replace(wish.target, gpus=(gpu,))
        if any(gpus_against_driver(alone, matrix.hardware)):
            alone = replace(alone, driver=None)
        found = best(replace(wish, target=alone), matrix)
        groups.setdefault(str(found.build) if found else "none of these releases", []).append(gpu.name)
    if len(groups) > 1:
        each = "; ".join(f"{build} for {listed(names)}" for build, names in groups.items())
        yield f"Split the fleet into a spec each: {each}."


def last_resort(wish: Wish, matrix: Matrix) -> Iterator[str]:
    """Where no single change helps: what fits the GPUs with nothing else asked."""
    free = Wish(replace(wish.target, driver=None, python=None, glibc=None), pythons=wish.pythons)
    found = best(replace(free, torch=wish.torch), matrix) or best(free, matrix)
    if found is None:
        yield "No official build of any release serves this; torch must be built from source for it."
        return
    driver = f" and driver {found.build.min_driver} or later" if found.build.min_driver else ""
    yield f"No single change is enough. {found.build} would fit, with Python {found.target.python}{driver}."
