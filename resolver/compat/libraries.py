"""Rules on the libraries around torch: what it pins, what its known issues limit, and what cannot stand together."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from packaging.version import Version

from resolver.build import Build
from resolver.compat import known_issues
from resolver.compat.violations import Fault, Violation
from resolver.environment import Environment, Package, Provenance
from resolver.findings import Severity, join_words
from resolver.matrix import extensions
from resolver.matrix.builds import Matrix
from resolver.matrix.check_data import load_check_data
from resolver.matrix.neighbours import find_own_triton, load_neighbours
from resolver.ranges import allows, split_requirement

if TYPE_CHECKING:
    from resolver.matrix.schema.compat_matrix import IssueRow


def judge_torch_pin(package: Package, version: Version, environment: Environment, matrix: Matrix) -> Violation | None:
    """torch pins its CUDA libraries and Triton, and an installer refuses any other version beside it."""
    build = environment.certain_build
    if build is None or environment.is_solved or package.provenance is Provenance.CONDA:
        return None
    required = get_pins(build).get(package.name, "")
    if allows(required, version):
        return None
    reason = f"is not the {package.name}{required} that torch {build} requires"
    hint = "Remove the line, as torch brings the package, or give it that version."
    is_sure = build.facts.get("pins") == "wheel"
    return Violation(Fault.TORCH_PIN, package, version, reason, hint, is_sure=is_sure, required=required)


def judge_issue_limit(package: Package, version: Version, environment: Environment, matrix: Matrix) -> Violation | None:
    """A known issue of the build may hold another package to a range that no metadata states."""
    for issue, limit in _list_limits(package.name, environment, matrix):
        if not allows(limit, version):
            severities = {row["package"]: Severity(row["pinned"]) for row in load_check_data()["constrained"]}
            reason = f"fails beside torch {environment.likeliest_build}: {known_issues.describe(issue)}"
            hint, severity = f"Use `{package.name}{limit}`.", severities.get(package.name, Severity.ERROR)
            return Violation(Fault.ISSUE_LIMIT, package, version, reason, hint, severity, required=limit)
    return None


def judge_platform(package: Package, version: Version, environment: Environment, matrix: Matrix) -> Violation | None:
    """Some packages are published for one operating system alone."""
    platform = environment.target.platform
    if environment.is_solved or package.provenance in (Provenance.CONDA, Provenance.SOURCE):
        return None
    for row in load_check_data()["unavailable"]:
        if platform in row["platforms"] and re.fullmatch(row["names"], package.name):
            reason = f"{package.name} is published for {row['only']} only, so it cannot be installed on {platform}"
            marker = f'; sys_platform == "{"linux" if row["only"] == "Linux" else "win32"}"'
            return Violation(Fault.PLATFORM, package, None, reason, f"Add `{marker}`.", required=marker)
    return None


def judge_rivals(environment: Environment, matrix: Matrix) -> Iterator[Violation]:
    """A known issue may allow only one of several packages, because they write the same files."""
    packages = add_torch_pins(environment)
    for issue in _list_constraining(environment, matrix):
        rivals = [packages[name] for name in issue.get("one_of", ()) if name in packages]
        if len(rivals) > 1:
            reason = say_who_needs(f"{known_issues.describe(issue)}:", rivals)
            names, hint = tuple(package.name for package in rivals), issue["way_out"]
            yield Violation(Fault.RIVALS, find_stray(rivals), None, reason, hint, Severity.WARNING, rivals=names)


def judge_cuda_majors(environment: Environment, matrix: Matrix) -> Iterator[Violation]:
    """Some of NVIDIA's libraries have the same files for every major of CUDA. The others can stand together."""
    accepted: set[str] = set()
    for issue in matrix.issues:
        if issue["id"] in environment.allow:
            accepted.update(issue.get("one_of", ()))
    copies: dict[str, dict[int, Package]] = {}
    for name, package in sorted(add_torch_pins(environment).items()):
        found = extensions.load_extensions().parse_nvidia_library(name)
        if found and found[0] in load_neighbours()["nvidia"]["clashing"] and name not in accepted:
            library, major = found
            copies.setdefault(library, {})[major] = package
    for library, by_major in copies.items():
        if len(by_major) > 1:
            packages = list(by_major.values())
            reason = say_who_needs(f"{library} would be there for CUDA {join_words(sorted(by_major))}:", packages)
            hint = "Choose releases of these packages, or a `cuda`, that agree on one CUDA major."
            names = tuple(package.name for package in packages)
            yield Violation(Fault.TWO_CUDAS, find_stray(packages), None, reason, hint, Severity.NOTE, rivals=names)


def get_pins(build: Build) -> dict[str, str]:
    """Return the range that torch's metadata gives each library that it pins."""
    return _split_pins(build.pins or ())


def list_bounds(name: str, environment: Environment, matrix: Matrix) -> list[str]:
    """Return every range that these rules hold the package to."""
    build = environment.likeliest_build
    pinned = get_pins(build).get(name, "") if build else ""
    return [pinned, *(limit for _, limit in _list_limits(name, environment, matrix))]


@cache
def _split_pins(pins: tuple[str, ...]) -> dict[str, str]:
    return dict(map(split_requirement, pins))


def _list_limits(name: str, environment: Environment, matrix: Matrix) -> Iterator[tuple[IssueRow, str]]:
    build = environment.likeliest_build
    for issue in matrix.list_issues(build) if build else ():
        for limited, limit in map(split_requirement, issue.get("constraints", ())):
            if limited == name and issue in _list_constraining(environment, matrix, name):
                yield issue, limit


def _list_constraining(environment: Environment, matrix: Matrix, *more_names: str) -> list[IssueRow]:
    build = environment.likeliest_build
    if build is None:
        return []
    names = environment.names.union(more_names)
    return known_issues.list_constraining(build, environment.target, matrix, names, environment.allow)


def add_torch_pins(environment: Environment) -> dict[str, Package]:
    """Return the packages by name. Before a solve, the libraries that torch will bring are added."""
    packages = {package.name: package for package in environment.packages}
    build = environment.likeliest_build
    if build and not environment.is_solved:
        brought = [*get_pins(build), *filter(None, [find_own_triton(build)])]
        packages |= {name: Package(name, needed_by=(f"torch {build}",)) for name in brought}
    return packages


def find_stray(packages: Sequence[Package]) -> Package:
    """Return the package to blame: one that the user asked for, if there is one."""
    return min(packages, key=lambda package: bool(package.needed_by))


def say_who_needs(headline: str, packages: Sequence[Package]) -> str:
    lines = [headline]
    for package in packages:
        needs = f"{join_words(package.needed_by)} needs {package.name}"
        lines.append(needs if package.needed_by else f"{package.name} is asked for")
    return "\n".join(lines)
