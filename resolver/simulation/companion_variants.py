"""Which variant of a companion a line installs, and whether the matrix's pairs hold for it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from resolver.build import WHEEL_VARIANT, Build, Source
from resolver.compat.rules import judge_build
from resolver.findings import note, select_errors, warning
from resolver.matrix.check_data import is_usual_companion
from resolver.ranges import allows
from resolver.readers.declared import DeclaredRequirement, InstallStep, Tool
from resolver.simulation import indexes
from resolver.simulation.conda_flavour import parse_exact_variant
from resolver.simulation.index_urls import IndexKind, comes_from_pypi, list_searched_indexes, parse_folder_variant
from resolver.simulation.problem import Problem, make_problem_at
from resolver.simulation.remedies import describe_remedy
from resolver.simulation.scenario import Scenario
from resolver.simulation.torch_candidates import TorchCandidates
from resolver.simulation.torch_dependents import TorchDependent
from resolver.target import Platform


def read_variant(requirement: DeclaredRequirement) -> str | None:
    """Return the variant that the line itself names, by its build string, label or address."""
    in_address = parse_folder_variant(requirement.wheels[0]) if requirement.wheels else None
    return parse_exact_variant(requirement.build or "") or requirement.label or in_address


def infer_variant(
    scenario: Scenario, step: InstallStep, requirement: DeclaredRequirement, candidates: TorchCandidates
) -> str | None:
    """Return the variant that a line with no label gets, where it looks elsewhere than torch's line does."""
    build, found = candidates.settled, list_searched_indexes(step, requirement)
    if build is None or build.source.is_conda or step.conda or step.unsourced or requirement.is_file:
        return None
    if any(contents.kind in (IndexKind.UNKNOWN, IndexKind.NIGHTLY) for contents in found):
        return None
    builds = scenario.matrix.list_release_builds(build.torch, scenario.platform)
    if served := {contents.variant for contents in found if contents.kind is IndexKind.TORCH}:
        if None in served or build.variant in served:
            return None
        return max((build.variant for build in builds if build.variant in served), default=None)
    if candidates.step is step and not candidates.requirement.routes and not candidates.requirement.wheels:
        # If torch's label has no index either, the command line gives both one.
        return None
    if _is_served_by_pypi(scenario, requirement, build):
        return None
    return next((build.wheel_variant for build in builds if build.source is Source.PYPI), None)


def is_paired(requirement: DeclaredRequirement, candidates: TorchCandidates) -> bool:
    """Return whether a conda companion is the pytorch channel's. Other channels rebuild it against any torch."""
    build = candidates.likeliest
    if build is None or build.source is not Source.CONDA_PYTORCH or candidates.is_guess:
        return False
    if requirement.build:
        return bool(re.match(r"py3[0-9]+(_c[up]|$)", requirement.build))
    return requirement.channel in (None, "pytorch")


def check_index(scenario: Scenario, dependent: TorchDependent, candidates: TorchCandidates) -> list[Problem]:
    """Report a companion whose label is right, but which no index of the file has."""
    build, label = candidates.likeliest, dependent.requirement.label
    if build is None or not label or not re.fullmatch(WHEEL_VARIANT, label) or scenario.platform is Platform.MACOS:
        return []
    if (
        dependent.requirement.name not in scenario.matrix.companions.names
        or not dependent.releases
        or dependent.misses(build.torch)
    ):
        return []
    if not candidates.is_guess and all(
        other_build.wheel_variant != label for other_build in candidates.list_builds(build.torch)
    ):
        return []
    if indexes.check_label_index(scenario, candidates.step, candidates.requirement):
        # torch lacks its index too, and that is said once.
        return []
    return indexes.check_label_index(scenario, dependent.step, dependent.requirement)


def check_own_source(scenario: Scenario, dependent: TorchDependent, candidates: TorchCandidates) -> Iterator[Problem]:
    """Report a project that gives torch a source and its companion none, where the two do load together.

    The companion then has the kernels of the default index's build, and on Windows none.
    """
    requirement, step, build = dependent.requirement, dependent.step, candidates.settled
    if not (build and build.cuda and build.source is Source.PYTORCH and step.tool in (Tool.UV, Tool.POETRY, Tool.PIXI)):
        return
    if not is_usual_companion(requirement.name) or requirement.opaque or read_variant(requirement):
        return
    builds = scenario.matrix.list_release_builds(build.torch, scenario.platform)
    usual = next((each for each in builds if each.source is Source.PYPI and each.variant != build.variant), None)
    if usual and comes_from_pypi(step, requirement) and _is_served_by_pypi(scenario, requirement, build):
        verdict = judge_build(usual, scenario.make_target(usual), scenario.matrix)
        is_harmless = scenario.wants_gpu and usual.cuda and not select_errors(verdict.findings)
        message = (
            f"`{requirement.text}` comes from the default index, as its {usual.variant} build, beside torch {build}"
        )
        hint = describe_remedy(scenario, step, build)
        yield make_problem_at(
            requirement.place, (note if is_harmless else warning)("companion-mismatch", message, hint)
        )


def _is_served_by_pypi(scenario: Scenario, requirement: DeclaredRequirement, build: Build) -> bool:
    fitting = scenario.matrix.companions.find_for_torch(build.torch)[requirement.name]
    release = next((version for version in fitting if allows(requirement.versions, version)), None)
    return release is None or scenario.matrix.companions.pypi_serves(
        requirement.name, release, scenario.platform, build.wheel_variant
    )
