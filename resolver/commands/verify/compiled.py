"""The stages that judge the installed packages. One built for another torch may import, and fail at a later call."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from resolver.compat.packages import judge_environment, judge_package
from resolver.compat.violations import Fault, Violation, get_code
from resolver.environment import Environment, Package, Provenance
from resolver.lock import Lock
from resolver.matrix.binaries import list_rows
from resolver.matrix.builds import Matrix
from resolver.matrix.extensions import load_extensions, parse_label
from resolver.probe.results import Stage, StageProblem, make_stage, skip_stage, warning


def judge_installed(environments: Sequence[Environment], lock: Lock | None, matrix: Matrix) -> Iterator[Stage]:
    """Yield the stages `companions` and `extensions`. The environments differ only in their targets."""
    violations = [violation for environment in environments for violation in judge_environment(environment, matrix)]
    # Whether this system has a library shows when the package is imported.
    violations = [violation for violation in violations if violation.fault is not Fault.SYSTEM]
    names = matrix.companions.names
    yield _make_companions_stage(
        environments[0], [violation for violation in violations if violation.package.name in names], matrix
    )
    others = [violation for violation in violations if violation.package.name not in names]
    yield _make_extensions_stage(environments[0], others, lock, matrix)


def _make_companions_stage(environment: Environment, violations: list[Violation], matrix: Matrix) -> Stage:
    installed = [package for package in environment.packages if package.name in matrix.companions.names]
    if not installed:
        return skip_stage("companions", "none is installed")
    if environment.torch not in matrix.releases:
        return skip_stage("companions", f"the matrix does not know torch {environment.torch}")
    for number, violation in enumerate(violations):
        if violation.fault is Fault.COMPANION_TORCH:
            violations[number] = violation._replace(reason=f"is not a release for torch {environment.torch}")
    return make_stage("companions", _list_versions(installed), _to_problems(violations))


def _make_extensions_stage(
    environment: Environment, violations: list[Violation], lock: Lock | None, matrix: Matrix
) -> Stage:
    """The stage names the compiled packages, and any other that breaks a rule."""
    faulty = {violation.package.name for violation in violations}
    compiled = [package for package in environment.packages if _is_extension(package) or package.name in faulty]
    if not compiled:
        return skip_stage("extensions", "none is installed")
    problems = _to_problems(violations)
    # An installer keeps no record of the index. Unless a lock or an address says otherwise, it may have been PyPI.
    explained = faulty | {pin.name for pin in lock.packages} if lock else faulty
    for package in compiled:
        if package.name not in explained and package.provenance is Provenance.UPSTREAM and not package.label:
            as_from_pypi = package._replace(provenance=Provenance.PYPI, binary=None)
            for violation in judge_package(as_from_pypi, environment, matrix):
                code = get_code(violation.fault, "verify")
                if code:
                    problems.append(warning(code, f"if it came from PyPI, {violation.message}"))
    return make_stage("extensions", _list_versions(compiled), problems)


def _is_extension(package: Package) -> bool:
    return bool(load_extensions().get(package.name) or package.binary or list_rows(package.name)) or any(
        parse_label(version.local or "") for version in package.versions or ()
    )


def _to_problems(violations: Iterable[Violation]) -> list[StageProblem]:
    findings = dict.fromkeys(violation.to_finding("verify") for violation in violations)
    return [
        StageProblem(finding.severity.value, finding.code, finding.message, finding.hint)
        for finding in findings
        if finding
    ]


def _list_versions(packages: Iterable[Package]) -> str:
    return ", ".join(f"{package.name} {package.versions[0]}" for package in packages if package.versions)
