"""How an installer comes to take a release that is not built for the torch beside it."""

from __future__ import annotations

from collections.abc import Iterator

from resolver.compat.violations import Fault, get_code
from resolver.findings import warning
from resolver.matrix.dependents import Release
from resolver.simulation.index_urls import IndexKind, list_searched_indexes
from resolver.simulation.problem import Problem, edit_bare_name, make_problem_at
from resolver.simulation.scenario import Scenario
from resolver.simulation.torch_candidates import TorchCandidates
from resolver.simulation.torch_dependents import TorchDependent


def narrow_to_installed(dependent: TorchDependent, candidates: TorchCandidates) -> TorchDependent:
    """Return the line with the one release that it installs, if it has no version and torch is pinned."""
    if dependent.requirement.versions or not candidates.is_pinned:
        return dependent
    return dependent._replace(
        releases=tuple(release for release in dependent.releases if release.fits(candidates.release))[:1]
    )


def check_left_behind(scenario: Scenario, dependent: TorchDependent, candidates: TorchCandidates) -> Iterator[Problem]:
    """Report a package that was installed with no version, and stays when a later step replaces torch."""
    if (
        len(dependent.releases) == 1
        and candidates.releases
        and dependent.misses(candidates.release)
        and not dependent.step.conda
    ):
        message = (
            f"`{dependent.requirement.text}` installed {dependent.releases[0].version}, which stays when "
            f"`{candidates.requirement.text}` takes torch {candidates.release}, and is not built for that"
        )
        yield make_problem_at(
            candidates.requirement.place,
            warning(_get_code(scenario, dependent), message, "Install both in one command."),
        )


def _get_code(scenario: Scenario, dependent: TorchDependent) -> str:
    is_companion = dependent.requirement.name in scenario.matrix.companions.names
    return get_code(Fault.COMPANION_TORCH if is_companion else Fault.EXTENSION_TORCH, "check") or ""


def check_undeclared(scenario: Scenario, dependent: TorchDependent, candidates: TorchCandidates) -> Iterator[Problem]:
    """Report a release that pip takes for being the newest, because it does not declare which torch it needs."""
    build = candidates.likeliest
    if build is None or dependent.step.conda or dependent.built_for or dependent.misses(build.torch):
        return
    for release in dependent.releases:
        if release.fits(build.torch):
            return
        if not release.is_declared and is_offered(scenario, dependent, release):
            right = next(release.version for release in dependent.releases if release.fits(build.torch))
            name = dependent.requirement.name
            message = (
                f"`{dependent.requirement.text}` takes {name} {release.version}, which does not declare that it needs "
                f"torch{release.torch}, and fails to load beside torch {build.torch}"
            )
            edit = (
                edit_bare_name(dependent.requirement, str(right))
                if candidates.is_pinned and not dependent.requirement.versions
                else None
            )
            yield make_problem_at(
                dependent.requirement.place,
                warning(_get_code(scenario, dependent), message, f"Pin `{name}=={right}`."),
                edit,
            )
            return


def is_offered(scenario: Scenario, dependent: TorchDependent, release: Release) -> bool:
    """Return whether the step's indexes have the release. It is taken to be wherever the first torch for it is."""
    torch = next(filter(release.fits, scenario.matrix.releases), None)
    builds = (
        [build for build in scenario.matrix.list_release_builds(torch, scenario.platform) if scenario.takes(build)]
        if torch
        else []
    )
    return any(
        contents.kind is IndexKind.PYPI
        or (contents.kind is IndexKind.TORCH and contents.variant in (None, build.wheel_variant))
        for contents in list_searched_indexes(dependent.step, dependent.requirement)
        for build in builds
    )
