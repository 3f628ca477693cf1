"""The nearest changes to a spec after which something fits. Each is tried before it is offered."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from resolver.compat.choice import BuildRequest, Option, find_best, rank_builds
from resolver.compat.rules import judge_driver_for_gpus
from resolver.findings import join_words
from resolver.matrix.builds import Matrix
from resolver.target import Accelerator
from resolver.versions import Glibc


def suggest_other_releases(build_request: BuildRequest, allowed: list[Version], matrix: Matrix) -> Iterator[str]:
    fitting: dict[Version, Option] = {}
    for option in rank_builds(replace(build_request, torch=SpecifierSet()), matrix):
        if option.usable and not any(finding.code == "ptx-only" for finding in option.findings):
            fitting.setdefault(option.build.torch, option)
    above = [release for release in fitting if release > allowed[-1]]
    below = [release for release in fitting if release < allowed[-1]]
    nearest = [max(version for version in above if version.release[:2] == min(above).release[:2])] if above else []
    for release in (*nearest, *below[:1]):
        yield f"`torch: {release}` fits, with {fitting[release].build.variant}."


def suggest_fixes(build_request: BuildRequest, matrix: Matrix) -> Iterator[str]:
    """Yield single changes to the spec, other than its torch, after which something fits."""
    target = build_request.target
    if target.driver and target.accelerator is Accelerator.CUDA:
        hardware = matrix.hardware
        drivers = hardware.list_drivers(target.platform)
        newer = [driver for driver in drivers if driver > target.driver]
        dropped = any(
            generation.is_dropped_by(target.driver) for generation in hardware.get_generations(target).values()
        )
        candidates = drivers[::-1] if dropped else newer
        if find_best(replace(build_request, target=replace(target, driver=None)), matrix):
            for driver in candidates:
                if found := find_best(replace(build_request, target=replace(target, driver=driver)), matrix):
                    change = f"Driver branch {driver.major}" if dropped else f"A driver upgrade to {driver} or later"
                    yield f"{change} allows {found.build}."
                    break
    if len(target.gpus) > 1:
        yield from _suggest_split(build_request, matrix)
    if build_request.toolkit and (found := find_best(replace(build_request, cuda=None, rocm=None), matrix)):
        yield f"Without `{build_request.toolkit_key}`, {found.build} fits."
    if build_request.last_day and (found := find_best(replace(build_request, last_day=None), matrix)):
        yield f"A later `exclude-newer` allows {found.build}."
    if build_request.wheels == "none" and (
        found := find_best(replace(build_request, wheels="auto", conda=None), matrix)
    ):
        yield f"`torch` under `pip`, with `wheels: auto`, allows the wheel of {found.build}."
    elif build_request.wheels != "auto" and (found := find_best(replace(build_request, wheels="auto"), matrix)):
        yield f"`wheels: auto` allows {found.build}."
    if target.python and (found := find_best(replace(build_request, target=replace(target, python=None)), matrix)):
        yield f"`python: {_find_nearest_python(found, target.python.minor)}` allows {found.build}."
    for glibc in sorted({option.build.glibc for option in rank_builds(build_request, matrix) if option.build.glibc}):
        if _is_older(target.glibc, glibc) and (
            found := find_best(replace(build_request, target=replace(target, glibc=glibc)), matrix)
        ):
            yield f"A system with `glibc: {glibc}` allows {found.build}."
            break
    family = {"torch", *matrix.companions.names}
    for requirement in build_request.packages:
        rest = tuple(each for each in build_request.packages if each is not requirement)
        if requirement.name.lower() in family and (found := find_best(replace(build_request, packages=rest), matrix)):
            change = f"the version of {requirement.name}" if requirement.specifier else requirement.name
            yield f"Without {change} in `packages`, {found.build} fits."
    for issue in matrix.issues:
        accepted = replace(build_request, allow=build_request.allow | {issue["id"]})
        if issue["effect"] == "exclude" and "glibc" not in issue["when"] and (found := find_best(accepted, matrix)):
            yield f"`allow: [{issue['id']}]` accepts the known issue, and takes {found.build}."


def _is_older(own: Glibc | None, needed: Glibc) -> bool:
    return own is not None and own < needed


def _find_nearest_python(option: Option, minor: int) -> str:
    plain = (series for series in option.build.pythons if not series.endswith("t"))
    return min(plain, key=lambda series: abs(int(series[2:]) - minor))


def _suggest_split(build_request: BuildRequest, matrix: Matrix) -> Iterator[str]:
    groups: dict[str, list[str]] = {}
    for gpu in build_request.target.gpus:
        alone = replace(build_request.target, gpus=(gpu,))
        if any(judge_driver_for_gpus(alone, matrix.hardware)):
            alone = replace(alone, driver=None)
        found = find_best(replace(build_request, target=alone), matrix)
        groups.setdefault(str(found.build) if found else "none of these releases", []).append(gpu.name)
    if len(groups) > 1:
        each = "; ".join(f"{build} for {join_words(names)}" for build, names in groups.items())
        yield f"Split the fleet into a target each: {each}."


def suggest_last_resort(build_request: BuildRequest, matrix: Matrix) -> Iterator[str]:
    """Yield what fits the GPUs with nothing else asked, for when no single change helps."""
    free = BuildRequest(
        replace(build_request.target, driver=None, python=None, glibc=None), pythons=build_request.pythons
    )
    found = find_best(replace(free, torch=build_request.torch), matrix) or find_best(free, matrix)
    if found is None:
        yield "No official build of any release serves this; torch must be built from source for it."
        return
    driver = f" and driver {found.build.min_driver} or later" if found.build.min_driver else ""
    yield f"No single change is enough. {found.build} would fit, with Python {found.target.python}{driver}."
