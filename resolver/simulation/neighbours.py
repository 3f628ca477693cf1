"""A file's packages against one another and against its image, with the dependencies that the rules know of."""

from __future__ import annotations

import re
from collections.abc import Iterator

from resolver.compat.packages import judge_package, judge_together
from resolver.compat.possible import list_brought
from resolver.compat.violations import AMONG_LIBRARIES, Fault, Violation
from resolver.environment import Package
from resolver.findings import Severity
from resolver.matrix.check_data import load_check_data
from resolver.matrix.extensions import load_extensions
from resolver.matrix.neighbours import is_mentioned, load_neighbours
from resolver.ranges import allows
from resolver.simulation.grading import make_problem
from resolver.simulation.packages import describe_package, make_environment
from resolver.simulation.problem import Problem
from resolver.simulation.scenario import Scenario
from resolver.simulation.torch_candidates import TorchCandidates


def check_neighbours(scenario: Scenario, candidates: TorchCandidates) -> Iterator[Problem]:
    if scenario.declared.is_generated:
        return
    environment = make_environment(scenario, candidates.step, candidates)._replace(
        packages=tuple(_describe_installed(scenario, candidates)), system_lacks=_find_system_lacks(scenario)
    )
    brought = () if _is_frozen(scenario) else tuple(list_brought(environment, scenario.matrix, surely=False))
    environment = environment._replace(packages=(*environment.packages, *brought))
    violations = [each for package in brought for each in judge_package(package, environment, scenario.matrix)]
    violations += [each for each in judge_together(environment, scenario.matrix) if each.fault not in AMONG_LIBRARIES]
    for violation in violations:
        graded = _grade(violation, scenario, candidates)
        if graded and graded.package.place and (problem := make_problem(graded, _write_message(graded))):
            yield problem if candidates.is_pinned and not graded.package.needed_by else problem.soften()


def _describe_installed(scenario: Scenario, candidates: TorchCandidates) -> Iterator[Package]:
    """Yield what is there after the last step. A later line with no version leaves an installed release alone."""
    packages: dict[str, Package] = {}
    for step in scenario.steps:
        packages = {name: package for name, package in packages.items() if name not in step.removes}
        for name, asked in step.group_by_name().items():
            if not is_mentioned(name) or name not in scenario.names:
                continue
            is_known = not any(line.opaque or (line.marker and not scenario.evaluates_marker(name)) for line in asked)
            if not is_known:
                # It may be there, in any release, so nothing is held against it or for want of it.
                packages[name] = Package(name, versions=())
            elif name not in packages or step.upgrade or any(line.versions for line in asked):
                packages[name] = describe_package(scenario, step, asked, candidates)
    yield from packages.values()


def _is_frozen(scenario: Scenario) -> bool:
    return all(step.solved or step.no_deps for step in scenario.steps)


def _find_system_lacks(scenario: Scenario) -> frozenset[str]:
    """Return what the base image is known to lack, and no line is seen to install."""
    base = scenario.declared.base
    if base is None or not scenario.declared.default:
        return frozenset()
    reference = re.sub(r"^(docker\.io/)?(library/)?|@.*", "", base.reference)
    from_conda = (line.name for step in scenario.steps if step.conda for line in step.requirements)
    installed = {*scenario.declared.system, *from_conda}
    return frozenset(
        key
        for key, row in load_neighbours()["system"].items()
        if re.fullmatch(row["lacked_by"], reference)
        and not any(re.fullmatch(row["given_by"], each) for each in installed)
    )


def _grade(violation: Violation, scenario: Scenario, candidates: TorchCandidates) -> Violation | None:
    """A file seldom lists all that is installed, so most of what it lacks may come with another line."""
    if violation.fault is Fault.SYSTEM:
        return violation if violation.severity is Severity.WARNING else None
    if violation.fault in (Fault.MISSING_LIBRARY, Fault.UNLOADED_LIBRARY):
        # An image of NVIDIA's has the libraries of its own CUDA where the loader finds them.
        library, cuda = load_extensions().parse_nvidia_library(violation.lacks), scenario.image and scenario.image.cuda
        return None if library and cuda and cuda.major == library[1] else violation
    if violation.fault is Fault.FOLDER and any(step.solved for step in scenario.steps) and _may_coexist(violation):
        return violation._replace(severity=Severity.NOTE)
    if violation.fault is not Fault.MISSING:
        return violation
    if violation.severity is Severity.NOTE:
        # What has a constraint is expected to come with another line.
        if scenario.find_lines(violation.lacks, conda=False) or not _is_chosen(violation.package.name, scenario):
            return None
        # An optional need is worth a word only where the release was chosen.
        is_lacking = violation.package.versions and (scenario.declared.complete or scenario.declared.base)
        return violation._replace(severity=Severity.WARNING) if is_lacking else None
    first = load_check_data()["seeded"]["packages"].get(violation.lacks)
    # Where Python stops seeding a package, torch brings its newest release, so only a range is in doubt.
    if first is None or violation.required == violation.lacks:
        return None
    if not violation.package.versions or scenario.declared.base or candidates.step.conda:
        return None
    is_unseeded = all(allows(f">={first}", series) for series in scenario.pythons)
    return violation if is_unseeded else violation._replace(severity=Severity.NOTE)


def _is_chosen(name: str, scenario: Scenario) -> bool:
    """Return whether a person pinned the package. A solver's output has much that only other packages import."""
    steps = (step for step in scenario.steps if not step.solved or step.conda)
    return any(
        line.name == name and not re.search("[<>^]", line.text.partition(";")[0])
        for step in steps
        for line in step.requirements
    )


def _may_coexist(violation: Violation) -> bool:
    rows = load_neighbours()["folders"]
    return any(row.get("same_version_works") and violation.package.name in row["packages"] for row in rows)


def _write_message(violation: Violation) -> str:
    package = violation.package
    if violation.version is None:
        return violation.reason
    name = f"{package.name} {violation.version}" if package.versions else f"the newest such {package.name}"
    if package.needed_by:
        return f"{package.needed_by[0]} brings {package.name}, and {name} {violation.reason}"
    return f"{name} {violation.reason}"
