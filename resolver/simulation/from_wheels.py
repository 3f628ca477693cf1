"""Which torch pip or uv takes, and what is wrong with the indexes that it is to come from."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from packaging.version import Version

from resolver.build import WHEEL_VARIANT, Build, Source
from resolver.findings import error, join_words, note, warning
from resolver.matrix import unknown_releases
from resolver.ranges import allows
from resolver.readers.declared import DeclaredRequirement, IndexRole, InstallStep, hide_secrets
from resolver.simulation import indexes
from resolver.simulation.index_urls import (
    TORCH_INDEX,
    IndexContents,
    IndexKind,
    correct_variant,
    list_searched_indexes,
    parse_folder_variant,
)
from resolver.simulation.problem import Problem, edit_version, make_problem_at
from resolver.simulation.scenario import Scenario
from resolver.simulation.torch_candidates import TorchCandidates
from resolver.target import Platform
from resolver.versions import Cuda, Rocm


def find_wheel_candidates(
    scenario: Scenario, step: InstallStep, requirement: DeclaredRequirement, releases: Sequence[Version]
) -> tuple[TorchCandidates, list[Problem]]:
    """Return the builds that pip or uv could take, and what is wrong with the indexes."""
    unknown = TorchCandidates(requirement, step)
    found = list_searched_indexes(step, requirement)
    kinds = {contents.kind for contents in found}
    variant = requirement.label or (parse_folder_variant(requirement.wheels[0]) if requirement.wheels else None)
    if step.unsourced:
        return unknown, []
    if variant and not re.fullmatch(WHEEL_VARIANT, variant):
        return unknown, [_report_unknown_label(requirement, variant, IndexKind.UNKNOWN in kinds)]
    problems = []
    if variant:
        problems = indexes.check_label_index(scenario, step, requirement)
        # macOS's wheels have no label.
        found = (
            []
            if scenario.platform is Platform.MACOS and requirement.label
            else [IndexContents(IndexKind.TORCH, variant=variant)]
        )
    elif requirement.is_file:
        # PyPI takes no wheel with a bare `linux` tag, which is what vendors build.
        is_vendors = all(re.search(r"-linux_\w+\.whl", wheel) for wheel in requirement.wheels)
        if is_vendors or (not step.solved and "/packages/" not in requirement.wheels[0]):
            return unknown, []
        found = [IndexContents(IndexKind.PYPI)]
    elif IndexKind.NIGHTLY in kinds:
        return unknown, [
            make_problem_at(requirement.place, note("nightly", "torch comes from a nightly index, not checked"))
        ]
    elif IndexKind.UNKNOWN in kinds:
        message = "torch may come from an index whose builds are unknown, not checked"
        return unknown, [make_problem_at(requirement.place, note("not-checked", message))]
    elif step.first_index:
        first = next(
            (
                contents
                for contents in found
                if contents.kind is IndexKind.TORCH and contents.given and contents.given.role is IndexRole.EXTRA
            ),
            None,
        )
        found = [first] if first else found

    @cache
    def offered(release: Version) -> list[Build]:
        return [
            build
            for build in scenario.drop_macos_twins(scenario.matrix.list_release_builds(release, scenario.platform))
            if any(_serves(contents, build) for contents in found)
        ]

    @cache
    def taken(release: Version) -> list[Build]:
        # A label beats none, and labels sort as text.
        builds = sorted(filter(scenario.takes, offered(release)), key=_rank_as_pip, reverse=True)
        if any(contents.kind is IndexKind.TORCH and contents.variant is None for contents in found):
            return list({build.variant: build for build in reversed(builds)}.values())[::-1]
        return builds[:1]

    result = TorchCandidates(requirement, step, releases, taken)
    if build := result.likeliest:
        return result, [*problems, *indexes.check_ignored_index(scenario, result, build, found)]
    if newest := next((release for release in releases if offered(release)), None):
        # The rules on builds then say why the installer will not take it.
        return TorchCandidates(requirement, step, [newest], lambda release: offered(release)[:1]), problems
    return unknown, [_report_no_build(scenario, requirement, releases[0], found, variant)]


def _report_unknown_label(requirement: DeclaredRequirement, label: str, is_private: bool) -> Problem:
    if (right := correct_variant(label)) and not is_private and not requirement.wheels:
        finding = error("no-such-build", f"no torch has the label +{label}", f"Write +{right}.")
        return make_problem_at(requirement.place, finding, edit_version(requirement, label, right))
    return make_problem_at(
        requirement.place, note("not-checked", f"+{label} is a build of torch that the matrix lacks, not checked")
    )


def _serves(contents: IndexContents, build: Build) -> bool:
    if build.source is Source.PYPI:
        return contents.kind is IndexKind.PYPI
    if contents.kind is not IndexKind.TORCH or not contents.works or not allows(contents.releases, build.torch):
        return False
    if contents.given and contents.is_lts != (build.folder or "").startswith("lts"):
        return False
    # Every folder lists macOS's wheels.
    return build.platform is Platform.MACOS or contents.variant in (None, build.wheel_variant)


def _rank_as_pip(build: Build) -> tuple[bool, str]:
    return build.source is Source.PYTORCH, build.variant


def _report_no_build(
    scenario: Scenario,
    requirement: DeclaredRequirement,
    release: Version,
    found: list[IndexContents],
    variant: str | None,
) -> Problem:
    if broken := next((contents for contents in found if not contents.works), None):
        return indexes.report_wrong_option(broken)
    builds = [
        build
        for build in scenario.matrix.list_release_builds(release, scenario.platform)
        if build.source is Source.PYTORCH
    ]
    variants = list(dict.fromkeys(build.wheel_variant for build in builds))
    asked = [variant] if variant else [contents.variant for contents in found if contents.variant]
    main = found[-1].given if found else None
    if asked:
        message = f"torch {release} has no {join_words(asked, 'or')} build for {scenario.platform}"
        hint = f"It has {join_words(variants)}." if variants else ""
    else:
        where = "PyPI" if found and not main else "no index given"
        if main and main.url:
            where = f"`{hide_secrets(main.url)}`"
        message = f"torch {release} for {scenario.platform} is not to be had from {where}"
        hint = f"PyTorch's index has {join_words(variants)}: {TORCH_INDEX}/{builds[-1].folder}" if variants else ""
    toolkits = [Cuda.of_variant(each) or Rocm.of_variant(each) for each in asked]
    # Of the newest releases the matrix has seen no listing, so a recent variant may be there all the same.
    if release > scenario.matrix.listed_to and any(
        each and unknown_releases.may_be_built(each, scenario.matrix) for each in toolkits
    ):
        return make_problem_at(
            requirement.place, unknown_releases.note_newer_than_matrix(f"torch {release}+{asked[0]}", scenario.matrix)
        )
    # A Mac's freeze does not tell Arm, for which the matrix has the builds, from Intel.
    is_sure = scenario.platform is not Platform.MACOS or scenario.is_stated or bool(asked)
    return make_problem_at(requirement.place, (error if is_sure else warning)("no-such-build", message, hint))
