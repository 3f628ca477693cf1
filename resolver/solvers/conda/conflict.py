"""A failed conda solve, as the few requirements that cannot be had together."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from resolver.findings import Conflict, Finding, error
from resolver.solvers.conda.repository import Repository, parse_needed_name
from resolver.solvers.conda.requirements import CondaRequirement


class LazyConflict(Conflict):
    """A conflict that is explained only on demand.

    That takes a solve for each requirement, and most conflicts go unread.
    """

    def __init__(self, tell: Callable[[], Finding]) -> None:
        Exception.__init__(self, "conda's packages conflict")
        self._tell = tell

    @cached_property
    def findings(self) -> tuple[Finding, ...]:  # type: ignore[override]
        return (self._tell(),)


def explain_conflict(
    requirements: Sequence[CondaRequirement],
    failure: Callable[[Sequence[CondaRequirement]], str | None],
    repository: Repository,
    virtual: Mapping[str, str],
) -> Finding:
    """Return the conflict as a finding.

    `failure` gives rattler's account of why some requirements fail, or None if they solve.
    """
    core = list(requirements)
    for requirement in reversed(requirements):
        rest = [needed for needed in core if needed is not requirement]
        if failure(rest):
            core = rest
    lines = [requirement.why for requirement in core]
    if absent := [
        requirement for requirement in core if requirement.installs and not repository.list_matching(requirement.spec)
    ]:
        newest = repository.list_records(absent[0].name)
        lines.append(f"the channels have no such {absent[0].name} for {repository.platform}")
        if newest:
            lines[-1] += f"; their newest is {newest[0].version} {newest[0].build}"
    elif chain := _extract_first_chain(failure(core) or "", repository, virtual):
        lines.append(chain)
    hint = "Loosen or remove one of these, change `python`, `torch` or `channels`, or list the package under `pip`."
    return error("conflict", "\n".join(["the channels cannot meet these together:", *dict.fromkeys(lines)]), hint)


def _extract_first_chain(account: str, repository: Repository, virtual: Mapping[str, str]) -> str:
    """Return the first branch of rattler's tree, which is about the newest release and speaks for all."""
    steps: list[str] = []
    depth = -1
    for line in account.splitlines():
        if steps and line.find("─") <= depth:
            break
        text, depth = re.sub(r'\[build="[^"]*"\]', "", line).lstrip(" │├└─"), line.find("─")
        if match := re.match(r"(.+) would (require|constrain)$", text):
            steps.append(f"{match[1].split(' | ')[0]} {'needs' if match[2] == 'require' else 'allows only'}")
        elif steps and (match := re.match(r"(.+?)(?: or \d+ other .*)?, (?:for which|which) (.*)", text)):
            steps[-1] += f" {match[1]}"
            # "No candidates" also stands for candidates that another ask rules out.
            if match[2].startswith("no candidates"):
                return "; ".join(steps) + _explain_missing(match[1], repository, virtual)
            if not match[2].startswith("cannot be installed because"):
                break
    return "; ".join(step for step in steps if not step.endswith(("needs", "only")))


def _explain_missing(spec: str, repository: Repository, virtual: Mapping[str, str]) -> str:
    name = parse_needed_name(spec)
    if name.startswith("__"):
        return f", and the target has {virtual.get(name, 'none')}"
    return "" if repository.list_matching(spec) else ", which the channels lack"
