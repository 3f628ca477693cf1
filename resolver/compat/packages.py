"""Judging the packages of an environment. Every command calls these functions, and none has rules of its own.

To add a rule, write one function and list it in `RELEASE_RULES` or `ENVIRONMENT_RULES`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from packaging.version import Version

from resolver.compat import companions, extensions, libraries
from resolver.compat.violations import OTHER_TORCH, UNLISTED, Violation
from resolver.environment import Environment, Package
from resolver.matrix.builds import Matrix
from resolver.matrix.dependents import find_release, list_known_releases
from resolver.matrix.extensions import load_extensions
from resolver.ranges import is_allowed_by_all, sample_allowed

#: Each judges one release of one package, and returns None if it has nothing against it.
RELEASE_RULES: tuple[Callable[[Package, Version, Environment, Matrix], Violation | None], ...] = (
    extensions.judge_gpu,
    extensions.judge_torch_release,
    extensions.judge_toolkit,
    extensions.judge_listing,
    companions.judge_variant,
    libraries.judge_torch_pin,
    libraries.judge_issue_limit,
    libraries.judge_platform,
)

#: Each judges the packages together.
ENVIRONMENT_RULES: tuple[Callable[[Environment, Matrix], Iterable[Violation]], ...] = (
    libraries.judge_rivals,
    libraries.judge_cuda_majors,
)


def judge_environment(environment: Environment, matrix: Matrix) -> Iterator[Violation]:
    """Yield every violation: those of each package in turn, then those between packages."""
    for package in environment.packages:
        yield from judge_package(package, environment, matrix)
    yield from judge_together(environment, matrix)


def judge_together(environment: Environment, matrix: Matrix) -> Iterator[Violation]:
    for rule in ENVIRONMENT_RULES:
        yield from rule(environment, matrix)


def judge_release(package: Package, version: Version, environment: Environment, matrix: Matrix) -> list[Violation]:
    """Return what is wrong with one release. A solver asks this about each candidate."""
    answers = (rule(package, version, environment, matrix) for rule in RELEASE_RULES)
    violations = [violation for violation in answers if violation]
    return [each._replace(is_overridden=_is_overridden(each, environment, matrix)) for each in violations]


def judge_package(package: Package, environment: Environment, matrix: Matrix) -> list[Violation]:
    """Return what is wrong with the release that an installer would take: the newest that is built for this torch.

    Each violation also says whether the package's other possible releases share it, or would avoid it.
    """
    verdicts: list[list[Violation]] = []
    likeliest = None
    for version in list_possible_releases(package, environment, matrix):
        violations = judge_release(package, version, environment, matrix)
        verdicts.append(violations)
        if likeliest is None and not any(violation.fault in OTHER_TORCH for violation in violations):
            likeliest = violations
            if not violations:
                return []
    if not verdicts:
        return []
    may_be_mended = likeliest is None and _may_have_later_release(package, environment, matrix)
    faults = []
    for violations in verdicts:
        faults.append({violation.fault for violation in violations})
    is_avoidable = any(found.issubset(UNLISTED) for found in faults)
    faults_of_all = set.intersection(*faults)
    return [
        violation._replace(
            is_sure=violation.is_sure and not may_be_mended,
            is_avoidable=is_avoidable,
            is_universal=violation.fault in faults_of_all,
        )
        for violation in likeliest or verdicts[0]
    ]


def list_possible_releases(package: Package, environment: Environment, matrix: Matrix) -> list[Version]:
    """Return, newest first, releases that stand for all that the package may be.

    They are the known releases in its range. Where there is no table of releases, they are made-up versions on
    each side of every bound at which a fact changes.
    """
    if package.versions is not None:
        return list(package.versions)
    known = [release.version for release in list_known_releases(matrix, package.name)]
    allowed = [version for version in known if is_allowed_by_all(package.ranges, version)]
    extension = load_extensions().get(package.name)
    bounds = libraries.list_bounds(package.name, environment, matrix)
    if extension:
        bounds += extension.bounds
    sampled = sample_allowed(package.ranges, *bounds)[::-1]
    if not allowed:
        return sampled
    # An extension has facts by range for the releases before its table starts.
    return allowed + [version for version in sampled if extension and version < known[-1]]


def _is_overridden(violation: Violation, environment: Environment, matrix: Matrix) -> bool:
    """Return whether `overrides` lets the release in. It does not lift the torch that its own metadata asks for."""
    if violation.package.name not in environment.overridden or violation.version is None:
        return False
    if environment.is_solved or "torch" in environment.overridden or violation.fault not in OTHER_TORCH:
        return True
    release = find_release(matrix, violation.package.name, violation.version)
    return release is None or not release.is_declared


def _may_have_later_release(package: Package, environment: Environment, matrix: Matrix) -> bool:
    """Return whether a release newer than the table could be in the range, and be built for this torch."""
    known = list_known_releases(matrix, package.name)
    if package.versions is not None or not known or environment.torch is None:
        return False
    if sample_allowed(package.ranges)[-1] <= known[0].version:
        return False
    return environment.torch > sample_allowed([known[0].torch])[-1]
