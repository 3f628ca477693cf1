"""A file's lines as the `Environment` and `Package` values that the rules judge."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Sequence

from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from resolver.environment import Environment, Package, Provenance
from resolver.matrix.neighbours import load_imports
from resolver.readers.declared import DeclaredRequirement, InstallStep, all_allow
from resolver.simulation import companion_variants
from resolver.simulation.index_urls import comes_from_pypi
from resolver.simulation.scenario import Scenario
from resolver.simulation.torch_candidates import TorchCandidates
from resolver.simulation.torch_dependents import find_most_specific
from resolver.target import Platform


def make_environment(scenario: Scenario, step: InstallStep, candidates: TorchCandidates) -> Environment:
    """Return what stands around the packages of one step: the target, and the torch that is likeliest by then."""
    torch = candidates.release if candidates.releases else None
    return Environment(
        target=scenario.make_target(candidates.likeliest),
        torch=torch,
        builds=tuple(candidates.list_builds(torch)) if torch else (),
        packages=tuple(
            Package(requirement.name, place=requirement.place)
            for requirement in step.requirements
            if not requirement.constraint
        ),
        allow=frozenset(scenario.stated_target.allow),
        # A frozen list of pip's packages is often edited, or installed beside another build of torch.
        is_solved=step.solved and step.conda,
        overridden=scenario.stated_target.overridden,
        is_for_cpu=bool(scenario.stated_target.gpus) and not scenario.wants_gpu,
    )


def list_asked_packages(scenario: Scenario) -> list[Package]:
    """Return a package for each line of each step that names something which the file asks for."""
    names, packages = scenario.names, []
    for step in scenario.steps:
        provenance = Provenance.CONDA if step.conda else Provenance.UPSTREAM
        lines = [line for line in step.requirements if line.name in names]
        packages += [Package(line.name, ranges=(line.versions,), provenance=provenance) for line in lines]
    return packages


def describe_package(
    scenario: Scenario, step: InstallStep, asked: Sequence[DeclaredRequirement], candidates: TorchCandidates
) -> Package:
    """Return the package that a step's lines for one name ask for."""
    requirement = find_most_specific(asked)
    variant = None
    is_companion = requirement.name in scenario.matrix.companions.names
    if is_companion:
        variant = companion_variants.read_variant(requirement) or companion_variants.infer_variant(
            scenario, step, requirement, candidates
        )
    if requirement.is_own_build or requirement.name in scenario.stated_target.compiled:
        provenance = Provenance.SOURCE
    elif step.conda:
        provenance = (
            Provenance.UPSTREAM
            if is_companion and companion_variants.is_paired(requirement, candidates)
            else Provenance.CONDA
        )
    elif step.unsourced or requirement.is_file or requirement.label or scenario.platform is Platform.MACOS:
        provenance = Provenance.UPSTREAM
    else:
        provenance = Provenance.PYPI if comes_from_pypi(step, requirement) else Provenance.UPSTREAM
    return Package(
        name=requirement.name,
        versions=_find_pinned(requirement, asked),
        ranges=(*(line.versions for line in asked), *_list_python_limits(scenario, requirement.name)),
        provenance=provenance,
        label=requirement.build or requirement.label or "",
        variant=variant,
        place=requirement.place,
        extras=frozenset(map(canonicalize_name, re.findall(r"[\w.-]+", ",".join(line.extras for line in asked)))),
    )


def _list_python_limits(scenario: Scenario, name: str) -> list[str]:
    """Return the range of a package's releases that install on the file's Pythons, where its newest do not."""
    imported = load_imports().get(name)
    first = imported.get("drops", {}).get(scenario.pythons[-1]) if imported else None
    return [f"<{first}"] if first else []


def _find_pinned(requirement: DeclaredRequirement, asked: Sequence[DeclaredRequirement]) -> tuple[Version] | None:
    if requirement.exact and all_allow(asked, requirement.exact):
        with contextlib.suppress(InvalidVersion):
            return (Version(f"{requirement.exact}+{requirement.label}" if requirement.label else requirement.exact),)
    return None
