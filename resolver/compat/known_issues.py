"""Known issues: which apply to a build on a target, and how they are reported."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from resolver.build import Build
from resolver.environment import Package, Provenance
from resolver.findings import Finding, Severity, error, note, warning
from resolver.matrix.builds import Matrix
from resolver.matrix.check_data import load_check_data
from resolver.ranges import allows, is_within, sample_allowed
from resolver.target import Target
from resolver.versions import Driver

if TYPE_CHECKING:
    from resolver.matrix.schema.compat_matrix import IssueRow, When

CODE = "known-issue"
#: An issue that needs a circumstance which no spec shows.
RISK = "known-risk"


def list_applying(build: Build, target: Target, matrix: Matrix, packages: Collection[str] = ()) -> list[IssueRow]:
    """Return the issues of this build that apply on the target. `packages` holds the names that are installed."""
    return [
        _adapt_way_out(issue, target, matrix)
        for issue in matrix.list_issues(build)
        if _applies_to_target(issue["when"], target, matrix, packages)
    ]


def _adapt_way_out(issue: IssueRow, target: Target, matrix: Matrix) -> IssueRow:
    """Return the issue with a way out that the target can take. A newer driver is none for a GPU that it drops."""
    if "way_out_on_dropped_gpu" in issue and "driver_below" in issue["when"]:
        mended = Driver.parse(issue["when"]["driver_below"])
        if any(generation.is_dropped_by(mended) for generation in matrix.hardware.get_generations(target).values()):
            return {**issue, "way_out": issue["way_out_on_dropped_gpu"]}
    return issue


def is_spared(issue: IssueRow, build: Build, packages: Collection[Package]) -> bool:
    """Return whether an issue about a package's wheels is kept clear of: by its version, or by taking conda's build."""
    for row in load_check_data()["spared"]:
        if row["issue"] != issue["id"]:
            continue
        wheels = [each for each in packages if each.name == row["package"] and each.provenance is not Provenance.CONDA]
        if not wheels:
            return True
        ranges = [allowed for package in wheels for allowed in package.ranges]
        possible = wheels[0].versions or sample_allowed(ranges, row["versions"])
        return allows(row["torch"], build.torch) and all(allows(row["versions"], version) for version in possible)
    return False


def cite(issue: IssueRow) -> str:
    reference = issue["references"][0]
    if reference.startswith("#"):
        reference = f"pytorch/pytorch{reference}"
    return f"known issue {issue['id']}, {reference}"


def report(
    issues: Iterable[IssueRow], build: Build, allow: Collection[str], packages: Collection[Package]
) -> list[Finding]:
    """Return the findings of these issues, less those that the packages keep clear of."""
    striking = (issue for issue in issues if not is_spared(issue, build, packages))
    return [finding for issue in striking if (finding := to_finding(issue, build, issue["id"] in allow))]


def to_finding(issue: IssueRow, build: Build, allowed: bool) -> Finding | None:
    """Return the issue as a finding, or None where the solver or a rule on packages sees to it."""
    if issue["effect"] == "solver" or "one_of" in issue:
        return None
    message = f"torch {build}: {describe(issue)}"
    if allowed:
        return note(CODE, f"{message}; accepted by `allow`")
    if "only_if" in issue:
        return note(RISK, f"torch {build}: if {issue['only_if']}, {describe(issue)}", issue["way_out"])
    if issue["effect"] == "constrain":
        return note(CODE, f"{message}; held to {', '.join(issue.get('constraints', ()))}", issue["way_out"])
    if issue["effect"] == "exclude":
        return error(CODE, message, issue["way_out"])
    return warning(CODE, message, f"{issue['way_out']} `allow: [{issue['id']}]` accepts it.")


def _applies_to_target(when: When, target: Target, matrix: Matrix, packages: Collection[str]) -> bool:
    if "glibc" in when and (target.glibc is None or not is_within(str(target.glibc), when["glibc"])):
        return False
    if "capabilities" in when and not any(str(gpu.capability) in when["capabilities"] for gpu in target.gpus):
        return False
    if "gfx" in when and not any(gpu.gfx in when["gfx"] for gpu in target.gpus):
        return False
    if "package" in when and when["package"] not in packages:
        return False
    if "driver_below" in when:
        generations = matrix.hardware.get_generations(target).values()
        drivers = [target.driver] if target.driver else [generation.last_driver for generation in generations]
        return any(driver and not driver.reaches(Driver.parse(when["driver_below"])) for driver in drivers)
    return True


def list_constraining(
    build: Build, target: Target, matrix: Matrix, packages: Collection[str], allow: Collection[str]
) -> list[IssueRow]:
    """Return the issues that limit the other packages, less those whose ids are in `allow`."""
    issues = list_applying(build, target, matrix, packages)
    return [issue for issue in issues if issue["effect"] == "constrain" and issue["id"] not in allow]


def describe(issue: IssueRow) -> str:
    """Return the issue's symptom, with its id and source."""
    return f"{issue['symptom']} ({cite(issue)})"


def drop_notes(findings: Iterable[Finding]) -> list[Finding]:
    """Leave out the notes on known issues. A limit has a rule of its own, and a mere risk shows in no file."""
    return [
        finding for finding in findings if finding.severity is not Severity.NOTE or finding.code not in (CODE, RISK)
    ]
