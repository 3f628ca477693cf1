"""Judging what a solver found. It is the last word before a lock is written."""

from __future__ import annotations

from resolver.compat.choice import Option
from resolver.compat.packages import judge_environment
from resolver.compat.violations import Fault, Violation, get_code
from resolver.environment import Environment, Provenance
from resolver.findings import Conflict, Finding, Refusal, error, join_words, warning
from resolver.lock import Lock
from resolver.lock.packages import describe_pins
from resolver.matrix.builds import Matrix
from resolver.plan.attempt import Solution
from resolver.reach import find_reachable
from resolver.spec.model import Spec


def judge_solution(spec: Spec, matrix: Matrix, solution: Solution) -> list[Finding]:
    """Return a finding for each violation that is only advice, or that `overrides` or `allow` lets in.

    For any other, raise Conflict if another build may do, and Refusal if none can.
    """
    option = solution.option
    packages = describe_pins(solution.pins, solution.conda, spec.packages)
    environment = Environment.from_build(
        option.build, option.target, packages, spec.allow, is_solved=True, overridden=spec.overridden
    )
    warnings: list[Finding] = []
    for violation in judge_environment(environment, matrix):
        code = get_code(violation.fault, "lock")
        if code is None or not violation.is_sure:
            continue
        message = _write_message(violation)
        if violation.is_advice or violation.is_accepted:
            warnings += filter(None, [violation.to_finding("lock", message)])
        elif violation.is_overridden:
            warnings.append(warning(code, f"{message}; `overrides` lets it in"))
        elif violation.fault is Fault.GPU:
            hint = "Remove it, ask for a release that serves this GPU, or give those GPUs a target of their own."
            raise Refusal(error(code, message, hint))
        else:
            raise _make_conflict(violation, error(code, message, violation.full_hint), spec, solution)
    return warnings


def _make_conflict(violation: Violation, finding: Finding, spec: Spec, solution: Solution) -> Conflict:
    """Return the conflict, traced to the packages of the spec that bring in what breaks the rule."""
    name = violation.package.name
    if violation.version and violation.package.provenance is Provenance.CONDA:
        finding = finding._replace(hint=f"List {name} under `pip`, or change `torch`.")
    # Of two libraries that clash, torch's is there whatever the spec names.
    suspects = {name, *violation.rivals} - _list_brought(solution, "torch") or {name}
    blamed = [
        requirement
        for requirement in (*spec.packages, *spec.pip)
        if requirement.name != "torch" and suspects & _list_brought(solution, requirement.name)
    ]
    indirect = [requirement for requirement in blamed if requirement.name not in suspects]
    if indirect and len(indirect) == len(blamed):
        line = f"the spec asks for {join_words(indirect)}, which brings {join_words(sorted(suspects))}"
        finding = finding._replace(message=f"{finding.message}\n{line}")
    return Conflict(finding).blame(*(requirement.name for requirement in blamed))


def _list_brought(solution: Solution, name: str) -> set[str]:
    """Return a package with all that it needs, however indirectly."""
    return find_reachable([name], {pin.name: pin.dependencies for pin in solution.pins})


def judge_kept_lock(spec: Spec, matrix: Matrix, lock: Lock, option: Option) -> list[Finding] | None:
    """Return the warnings on an earlier lock's pins, or None if today's rules and matrix no longer pass them."""
    try:
        return judge_solution(spec, matrix, Solution(option, lock.packages, (), lock.conda))
    except Refusal:
        return None


def _write_message(violation: Violation) -> str:
    package = violation.package
    if violation.version is None or package.provenance is not Provenance.CONDA:
        return violation.message
    users = f", needed by {join_words(package.needed_by)}," if package.needed_by else ""
    return f"conda's {package.name} {violation.version}{users} {violation.reason}"
