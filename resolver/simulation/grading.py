"""Asking the rules about a file's lines, and reporting each violation in the file's own terms.

A file settles less than a lock does. So a violation is an error only where the file leaves the installer no way
around it, and it comes with an edit only where one edit is sure to be right.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from packaging.version import Version

from resolver.compat.extensions import read_label
from resolver.compat.packages import judge_package
from resolver.compat.violations import OTHER_TORCH, Fault, Violation
from resolver.environment import Environment, Package, Provenance
from resolver.findings import join_words, warning
from resolver.matrix import unknown_releases
from resolver.matrix.binaries import list_rows
from resolver.matrix.dependents import find_release_for, list_known_releases
from resolver.matrix.extensions import BinaryNeeds
from resolver.matrix.labels import parse_built_for
from resolver.readers.declared import DeclaredRequirement, InstallStep, all_allow, sample_versions_of
from resolver.simulation.companion_variants import read_variant
from resolver.simulation.index_urls import list_own_pages
from resolver.simulation.packages import describe_package, make_environment
from resolver.simulation.problem import Edit, Problem, edit_line_end, edit_version, make_problem_at
from resolver.simulation.remedies import describe_source
from resolver.simulation.scenario import Scenario
from resolver.simulation.torch_candidates import TorchCandidates
from resolver.simulation.torch_dependents import find_most_specific
from resolver.versions import Cuda

#: A later step can mend or cause these, so `simulation/libraries.py` reports them for the file as a whole.
_OF_SEVERAL_STEPS = (Fault.TORCH_PIN, Fault.ISSUE_LIMIT)


class _Context(NamedTuple):
    """Where a violation was found."""

    scenario: Scenario
    step: InstallStep
    #: The step's lines for the package, and the one of them that says most.
    asked: Sequence[DeclaredRequirement]
    requirement: DeclaredRequirement
    candidates: TorchCandidates
    environment: Environment


def check_packages(
    scenario: Scenario, step: InstallStep, names: Collection[str], candidates: TorchCandidates
) -> Iterator[Problem]:
    """Yield what is wrong with these packages of a step, beside the given torch."""
    environment = make_environment(scenario, step, candidates)
    for name, asked in step.group_by_name().items():
        requirement = find_most_specific(asked)
        if name not in names or requirement.opaque or (requirement.marker and not scenario.evaluates_marker(name)):
            continue
        context = _Context(scenario, step, asked, requirement, candidates, environment)
        for violation in _judge_from_best_page(context, describe_package(scenario, step, asked, candidates)):
            if violation.fault in _OF_SEVERAL_STEPS:
                continue
            if problem := _GRADERS.get(violation.fault, _grade_plainly)(context, violation):
                yield problem


def make_problem(
    violation: Violation, message: str | None = None, is_error: bool = True, edit: Edit | None = None
) -> Problem | None:
    """Return the violation as `check` reports it. Without `is_error`, it is a warning at most."""
    finding = violation.to_finding("check", message)
    if finding is None:
        return None
    problem = Problem(finding, None if violation.is_overridden else edit, of_hardware=violation.fault is Fault.GPU)
    return problem if is_error else problem.soften()


def _judge_from_best_page(context: _Context, package: Package) -> list[Violation]:
    """Judge the package as each of its pages of links has it, and return the best verdict.

    A page holds an extension's builds for one torch, and one page that matches is enough.
    """
    step, requirement = context.step, context.requirement
    pages = (
        []
        if step.conda or step.unsourced or requirement.wheels or requirement.label
        else list_own_pages(step, requirement.name)
    )
    choices = [package._replace(label=url) for url in pages if parse_built_for(url)] or [package]
    return min((judge_package(package, context.environment, context.scenario.matrix) for package in choices), key=len)


def _grade_plainly(context: _Context, violation: Violation) -> Problem | None:
    if violation.version is None:
        return make_problem(violation)
    return make_problem(violation, f"{_name_release(context, violation)} {violation.reason}")


def _grade_beside_torch(context: _Context, violation: Violation) -> Problem | None:
    """It is an error only where the file pins torch, and leaves the package no release that works beside it."""
    candidates = context.candidates
    if candidates.is_guess or (violation.is_advice and violation.fault is Fault.FRAMEWORK and not candidates.is_pinned):
        return None
    is_sure = candidates.is_pinned and violation.is_universal and bool(context.requirement.versions)
    return make_problem(violation, f"{_name_release(context, violation)} {violation.reason}", is_sure)


def _grade_binary_toolkit(context: _Context, violation: Violation) -> Problem | None:
    """What does not link to torch can load its CUDA and cuDNN from the system instead."""
    problem, base = _grade_beside_torch(context, violation), context.scenario.declared.base
    if problem is None or any(row.get("uses_torch") for row in list_rows(violation.package.name)):
        return problem
    return None if base and "cudnn" in base.reference and "cuDNN" in violation.reason else problem.soften()


def _grade_gpu(context: _Context, violation: Violation) -> Problem | None:
    candidates = context.candidates
    is_sure = violation.is_universal or (candidates.is_pinned and not candidates.is_guess and not context.step.conda)
    if violation.is_universal:
        violation = violation._replace(is_sure=True)
    return make_problem(violation, f"{_name_release(context, violation)} {violation.reason}", is_sure)


def _grade_torch_release(context: _Context, violation: Violation) -> Problem | None:
    scenario, step, _, requirement, candidates, _ = context
    torch, fitting = candidates.release, _find_fitting_torch(context, violation.package)
    takes = f"`{candidates.requirement.text}` takes {torch}"
    if _read_label(violation):
        series = re.sub(r">=(.*)", r"\1 or later", violation.required.removeprefix("==").removesuffix(".*"))
        hint = f"Pin torch to {fitting}." if fitting else f"Take its build for torch {torch.major}.{torch.minor}."
        message = f"{_name_file(context, violation)} is built for torch {series}, and {takes}"
        # A label holds for every release that the line may take.
        violation = violation._replace(hint=hint, is_sure=True)
        return make_problem(violation, message, not fitting and _is_label_binding(context, violation))

    right = find_release_for(scenario.matrix, requirement.name, torch)
    if not requirement.versions and right is None:
        return None
    allowed = [
        release
        for release in list_known_releases(scenario.matrix, requirement.name)
        if all_allow(context.asked, release.version)
    ]
    ranges = (allowed[-1].torch, allowed[0].torch) if allowed else (violation.required,)
    needs = join_words(dict.fromkeys(each.removeprefix("==") for each in ranges), "to")
    hint = ""
    if fitting:
        hint = f"Pin torch to {fitting}."
    elif right:
        hint = f"torch {torch} takes {requirement.name} {right}."
    is_companion = violation.fault is Fault.COMPANION_TORCH
    is_waived = bool({"torch", "*"} & step.overridden) or (step.no_deps and not step.solved)
    # An extension's table has gaps, into which a range may reach.
    is_in_table = bool(allowed) and (is_companion or bool(requirement.exact))
    is_sure = violation.is_sure and is_in_table and not fitting and not is_waived
    edit = None
    if (
        is_sure
        and is_companion
        and right
        and requirement.exact
        and candidates.is_pinned
        and candidates.requirement.versions
    ):
        edit = edit_version(requirement, requirement.exact, str(right))
    message = f"{requirement.title} is built for torch {needs}, and {takes}"
    return make_problem(violation._replace(hint=hint), message, is_sure, edit)


def _grade_toolkit(context: _Context, violation: Violation) -> Problem | None:
    requirement, build = context.requirement, context.candidates.settled
    if build is None:
        return None
    if label := _read_label(violation):
        abi = "" if label.cxx11_abi is None else f", named cxx11abi{str(build.cxx11_abi is not False).upper()}"
        violation = violation._replace(hint=f"Take its build for {build.variant}{abi}.")
        # A build for the CPU loads, and merely leaves the GPU idle.
        is_sure = not label.is_cpu_only and _is_label_binding(context, violation)
        return make_problem(violation, f"{_name_file(context, violation)} {violation.reason}", is_sure)
    # What does not link to torch can load its CUDA from the system instead.
    links_to_torch = bool(list_known_releases(context.scenario.matrix, requirement.name))
    source = "on PyPI, " if violation.package.provenance is Provenance.PYPI else ""
    hint = "Take a release or build of it for the same CUDA as torch; `envresolve lock` finds one."
    message = f"{source}{_name_release(context, violation)} {violation.reason}"
    is_sure = links_to_torch and bool(requirement.exact) and context.candidates.is_pinned
    return make_problem(violation._replace(hint=hint), message, is_sure)


def _grade_variant(context: _Context, violation: Violation) -> Problem | None:
    requirement, candidates, build = context.requirement, context.candidates, context.candidates.likeliest
    if build is None or candidates.is_guess:
        return None
    if read_variant(requirement):
        edit = (
            edit_version(requirement, requirement.label, build.variant)
            if requirement.label and candidates.requirement.label
            else None
        )
        return make_problem(violation, f"{requirement.title} {violation.reason}", edit=edit)
    cuda = Cuda.of_variant(violation.package.variant or "")
    is_sure = bool(cuda and build.cuda and cuda.major != build.cuda.major)
    message = f"`{requirement.text}` comes from another index than torch, as {violation.reason.removeprefix('is ')}"
    hint = describe_source(context.scenario, context.step, build.variant, violation.hint)
    return make_problem(violation._replace(hint=hint), message, is_sure)


def _grade_unlisted(context: _Context, violation: Violation) -> Problem | None:
    scenario, step, requirement = context.scenario, context.step, context.requirement
    known, possible = list_known_releases(scenario.matrix, requirement.name), sample_versions_of([requirement])
    if not possible or any(version.is_prerelease for version in possible):
        return None
    if possible[0] > known[0].version:
        return make_problem_at(
            requirement.place, unknown_releases.note_newer_than_matrix(f"`{requirement.text}`", scenario.matrix)
        )
    # The matrix has every release of a companion on PyPI, so a gap in its table is one there too.
    is_in_gap = bool(requirement.exact) and possible[0] > known[-1].version
    if is_in_gap and violation.fault is Fault.UNLISTED_COMPANION and not (step.conda or step.solved):
        return make_problem_at(
            requirement.place,
            warning("no-such-build", f"no release of {requirement.name} matches `{requirement.text}`"),
        )
    return None


def _grade_platform(context: _Context, violation: Violation) -> Problem | None:
    if not context.scenario.is_stated or context.requirement.wheels:
        return None
    return make_problem(violation, edit=edit_line_end(context.requirement, violation.required))


#: A fault that is not listed is reported as its rule words it.
_GRADERS: dict[Fault, Callable[[_Context, Violation], Problem | None]] = {
    Fault.GPU: _grade_gpu,
    Fault.NEEDS_TORCH: _grade_beside_torch,
    Fault.BINARY_TOOLKIT: _grade_binary_toolkit,
    Fault.FRAMEWORK: _grade_beside_torch,
    Fault.EXTENSION_TORCH: _grade_torch_release,
    Fault.COMPANION_TORCH: _grade_torch_release,
    Fault.EXTENSION_TOOLKIT: _grade_toolkit,
    Fault.COMPANION_VARIANT: _grade_variant,
    Fault.UNLISTED_COMPANION: _grade_unlisted,
    Fault.UNLISTED_EXTENSION: _grade_unlisted,
    Fault.PLATFORM: _grade_platform,
}


def _find_fitting_torch(context: _Context, package: Package) -> Version | None:
    """Return another release of torch that the file allows, and that the package is built for."""
    for torch in context.candidates.releases:
        violations = judge_package(
            package, context.environment._replace(torch=torch, builds=()), context.scenario.matrix
        )
        if not any(violation.fault in OTHER_TORCH for violation in violations):
            return torch
    return None


def _read_label(violation: Violation) -> BinaryNeeds | None:
    return read_label(violation.package, violation.version) if violation.version else None


def _is_from_page(violation: Violation) -> bool:
    return "://" in violation.package.label


def _is_label_binding(context: _Context, violation: Violation) -> bool:
    """Return whether the labelled file is sure to be taken.

    A release that a page lacks is compiled from its source instead, but PyG's pages have every release.
    """
    requirement = context.requirement
    return not _is_from_page(violation) or bool(requirement.exact) or requirement.name.startswith(("torch", "pyg"))


def _name_file(context: _Context, violation: Violation) -> str:
    return (
        f"{context.requirement.name} from {violation.package.label}"
        if _is_from_page(violation)
        else context.requirement.title
    )


def _name_release(context: _Context, violation: Violation) -> str:
    """Name the release that was judged, unless it is a made-up version that stands for a range."""
    requirement = context.requirement
    if requirement.exact:
        return f"{requirement.name} {requirement.exact}"
    known = [release.version for release in list_known_releases(context.scenario.matrix, requirement.name)]
    return (
        f"{requirement.name} {violation.version}" if violation.version in known else f"the newest `{requirement.text}`"
    )
