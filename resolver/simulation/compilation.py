"""Extensions that a Dockerfile compiles, against the compiler of its base image."""

from __future__ import annotations

from collections.abc import Iterator

from resolver.findings import warning
from resolver.matrix import extensions
from resolver.readers.declared import DeclaredRequirement, InstallStep
from resolver.simulation.index_urls import IndexKind, list_own_pages, list_searched_indexes
from resolver.simulation.problem import Problem, make_problem_at
from resolver.simulation.scenario import Scenario
from resolver.simulation.torch_candidates import TorchCandidates
from resolver.simulation.torch_dependents import find_most_specific


def check_compiler(scenario: Scenario, step: InstallStep, candidates: TorchCandidates) -> Iterator[Problem]:
    compiled = [requirement for requirement in step.requirements if requirement.opaque and step.compiles]
    for asked in step.group_by_name().values():
        if _needs_nvcc(step, find_most_specific(asked)):
            compiled.append(find_most_specific(asked))
    for requirement in compiled:
        yield from _check_nvcc(scenario, requirement, candidates)


def _needs_nvcc(step: InstallStep, requirement: DeclaredRequirement) -> bool:
    """Return whether the line is an extension that has CUDA code and, as far as the file shows, no wheel."""
    extension = extensions.load_extensions().get(requirement.name)
    if extension is None or not (extension.compile and extension.compile["nvcc"]):
        return False
    if step.conda or step.unsourced or requirement.wheels or requirement.label:
        return False
    has_own_page = bool(list_own_pages(step, requirement.name))
    has_other_index = any(contents.kind is IndexKind.UNKNOWN for contents in list_searched_indexes(step, requirement))
    return requirement.opaque or not (has_own_page or has_other_index or extension.list_releases())


def _check_nvcc(scenario: Scenario, requirement: DeclaredRequirement, candidates: TorchCandidates) -> Iterator[Problem]:
    image, base, build = scenario.image, scenario.declared.base, candidates.settled
    if not (image and base and base.keeps_toolkit and build and build.cuda):
        return
    what = f"`{requirement.text}` is compiled from source"
    hint = f"Use a `devel` image with CUDA {build.cuda}, or a prebuilt wheel."
    if image.nvcc is False and extensions.load_extensions().get(requirement.name):
        yield make_problem_at(
            requirement.place, warning("base-image", f"{what}, and {image} has no nvcc for its CUDA code", hint)
        )
    elif image.nvcc and image.cuda and image.cuda.major != build.cuda.major:
        message = f"{what} with the image's nvcc {image.cuda}, which torch {build} refuses, as its CUDA is {build.cuda}"
        yield make_problem_at(requirement.place, warning("base-image", message, hint))
