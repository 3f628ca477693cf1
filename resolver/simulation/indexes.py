"""Indexes that are missing, wrong, or given with the wrong option."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from resolver.build import WHEEL_VARIANT, Build, Source, is_variant_folder
from resolver.findings import error, join_words, note, warning
from resolver.ranges import allows
from resolver.readers.declared import DeclaredIndex, DeclaredRequirement, IndexRole, InstallStep, Tool, hide_secrets
from resolver.simulation.index_urls import (
    TORCH_INDEX,
    IndexContents,
    IndexKind,
    classify_index,
    correct_index,
    is_copied_to_torch_index,
    is_on_torch_index,
    list_searched_indexes,
)
from resolver.simulation.problem import Edit, Problem, insert_line_before, make_problem_at
from resolver.simulation.remedies import describe_source
from resolver.simulation.scenario import Scenario
from resolver.simulation.torch_candidates import TorchCandidates
from resolver.target import Platform

_SPELLINGS = {
    IndexRole.MAIN: "--index-url|-i",
    IndexRole.EXTRA: "--extra-index-url",
    IndexRole.LINKS: "--find-links|-f",
}


def check_label_index(scenario: Scenario, step: InstallStep, requirement: DeclaredRequirement) -> list[Problem]:
    """Report a local label, which only PyTorch's index has, if none of the step's indexes serves it."""
    label = requirement.label or ""
    found = list_searched_indexes(step, requirement)
    matching = [
        contents for contents in found if contents.kind is IndexKind.TORCH and contents.variant in (None, label)
    ]
    release = requirement.exact if requirement.name == "torch" else None
    ended = [contents for contents in matching if release and not allows(contents.releases, release)]
    matching = [contents for contents in matching if contents not in ended]
    if step.is_universal:
        return []
    if requirement.wheels or not re.fullmatch(WHEEL_VARIANT, label) or any(contents.works for contents in matching):
        return []
    if any(contents.kind in (IndexKind.UNKNOWN, IndexKind.NIGHTLY) for contents in found):
        return []
    if matching:
        return [report_wrong_option(matching[0])]
    url = f"{TORCH_INDEX}/{label}"
    if ended:
        message = f"`{requirement.text}` is not on the page of links given, which has only torch{ended[0].releases}"
        return [make_problem_at(requirement.place, error("wrong-index", message, f"Use `--extra-index-url {url}`."))]
    if other := next((contents for contents in found if contents.kind is IndexKind.TORCH and contents.given), None):
        message = f"`{requirement.text}` asks for the {label} build, and the index given serves {other.variant}"
        return [
            make_problem_at(
                requirement.place, error("wrong-index", message, f"Use {url}, or the label +{other.variant}.")
            )
        ]
    # A company's own index may hold copies, and a command line may add one.
    is_sure = step.closed and all(contents.kind is IndexKind.OTHER or contents.given is None for contents in found)
    message = f"`{requirement.text}` is only on PyTorch's index, which this file does not name"
    hint = describe_source(scenario, step, label, f"Add `--extra-index-url {url}`.")
    finding = (error if is_sure else warning)("missing-index", message, hint)
    return [make_problem_at(requirement.place, finding, insert_line_before(requirement, f"--extra-index-url {url}"))]


def excuse_vendor_release(step: InstallStep, requirement: DeclaredRequirement, problem: Problem) -> Problem:
    """Return the problem of a release that PyTorch never made as a note, if a vendor's index may have it."""
    kinds = {contents.kind for contents in list_searched_indexes(step, requirement)}
    if problem.finding.code != "no-such-build" or IndexKind.UNKNOWN not in kinds:
        return problem
    return make_problem_at(
        requirement.place, note("not-checked", f"`{requirement.text}` may be a vendor's own, not checked")
    )


def check_spelling(step: InstallStep) -> Iterator[Problem]:
    for index in step.indexes:
        if right := correct_index(index.url):
            finding = warning("wrong-index", f"{index.url} is not how PyTorch's index is spelt", f"Use {right}.")
            yield make_problem_at(index.place, finding, Edit(index.place, f"(?P<old>{re.escape(index.url)})", right))


def report_wrong_option(contents: IndexContents) -> Problem:
    index = contents.given
    assert index is not None
    if index.role is IndexRole.LINKS:
        message = (
            f"`--find-links` wants a page of files, and {hide_secrets(index.url)} is an index, which lists projects"
        )
        right = IndexRole.EXTRA
    else:
        message = f"`{index.role.value}` wants an index, and {hide_secrets(index.url)} is a page of files"
        right = IndexRole.LINKS
    return make_problem_at(
        index.place, error("wrong-index", message, f"Use `{right.value}`."), _edit_option(index, right)
    )


def check_ignored_index(
    scenario: Scenario, candidates: TorchCandidates, build: Build, found: Sequence[IndexContents]
) -> Iterator[Problem]:
    """Report that PyTorch's index is given, and that PyPI's wheel wins all the same."""
    given = [
        contents
        for contents in found
        if contents.kind is IndexKind.TORCH and contents.given and contents.variant != build.wheel_variant
    ]
    if build.source is not Source.PYPI or scenario.platform is Platform.MACOS or not given or not given[0].variant:
        return
    contents = given[0]
    if not contents.works:
        yield report_wrong_option(contents).soften()
        return
    what = "its CPU build" if build.variant == "cpu" else f"its {build.variant} build"
    message = f"the {contents.variant} index has no torch {build.torch}, so it comes from PyPI, as {what}"
    hint = f"Pin a release that the index has, with its label: `+{contents.variant}`."
    if not candidates.is_pinned:
        message += ": with `--extra-index-url` the newest release wins"
    yield make_problem_at(candidates.requirement.place, warning("index-ignored", message, hint))


def check_hidden_packages(step: InstallStep, is_pinned: bool) -> Iterator[Problem]:
    """Report that PyTorch's index replaces PyPI, for packages that it does not carry."""
    main = next((index for index in step.indexes if index.role is IndexRole.MAIN), None)
    if main is None or any(
        classify_index(index).kind not in (IndexKind.TORCH, IndexKind.NIGHTLY) for index in step.indexes
    ):
        return
    asked = (
        requirement
        for requirement in step.requirements
        if not (requirement.opaque or requirement.wheels or requirement.routes or requirement.constraint)
    )
    if lacking := list(
        dict.fromkeys(requirement.name for requirement in asked if not is_on_torch_index(requirement.name))
    ):
        names = join_words([*lacking[:3], f"{len(lacking) - 3} more"] if len(lacking) > 3 else lacking)
        message = f"PyTorch's index replaces PyPI for every package here, and it is not meant to carry {names}"
        hint = "Use `--extra-index-url`, with torch pinned to a release and label."
        yield make_problem_at(
            main.place,
            warning("hidden-packages", message, hint),
            _edit_option(main, IndexRole.EXTRA) if is_pinned else None,
        )


def check_copies(step: InstallStep) -> Iterator[Problem]:
    """Report that uv takes the old copies of other packages that PyTorch's index has, as the index is not explicit."""
    if step.tool is not Tool.UV:
        return
    hint = "Give the index `explicit = true`, and torch a source; `envresolve pin pyproject.toml` writes both."
    if step.is_universal:
        copies = [
            line
            for line in step.requirements
            if is_copied_to_torch_index(line.name) and any(_is_of_torch(index) for _, index in line.routes)
        ]
        if copies:
            titles = join_words(line.title for line in copies)
            message = f"the lock has {titles} from PyTorch's index, whose copies are old"
            yield make_problem_at(copies[0].place, note("open-index", message, hint))
    elif step.first_index:
        for index in step.indexes:
            if index.role is IndexRole.EXTRA and _is_of_torch(index):
                message = "uv takes every package that this index has from it, and it has old copies of some"
                yield make_problem_at(index.place, note("open-index", message, hint))


def _is_of_torch(index: DeclaredIndex) -> bool:
    return is_variant_folder(index.url) or classify_index(index).kind is IndexKind.TORCH


def _edit_option(index: DeclaredIndex, role: IndexRole) -> Edit:
    pattern = rf"(?<!\S)(?P<old>{_SPELLINGS.get(index.role, '(?!)')})(?=[\s=]+[\"']?{re.escape(index.url)})"
    return Edit(index.place, pattern, role.value)
