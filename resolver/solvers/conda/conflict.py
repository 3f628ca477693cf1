"""A failed conda solve, as the few requirements that cannot be had together."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence

from resolver.findings import Finding, error
from resolver.solvers.conda.repository import Repository, accepts, parse_needed_name
from resolver.solvers.conda.requirements import CondaRequirement
from resolver.solvers.named import KEY_HINTS

# In rattler's tree: a list of build strings, and a label such as (A) that a later branch refers to.
_NOISE = re.compile(r'\[build="[^"]*"\]|\([A-Z]+\) ')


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
        if _is_only_late(absent[0].spec, repository):
            lines[-1] += " before `exclude-newer`"
        elif newest:
            lines[-1] += f"; their newest is {newest[0].version} {newest[0].build}"
    elif chain := _extract_first_chain(failure(core) or "", repository, virtual):
        lines.append(chain)
    hint = "Loosen or remove one of these, change `python`, `torch` or `channels`, or list the package under `pip`."
    if keys := [key for key in ("glibc", "exclude-newer") if f"`{key}`" in lines[-1]]:
        hint = KEY_HINTS[keys[0]]
    elif any(requirement.name in ("python", "python_abi") for requirement in core):
        hint = f"{KEY_HINTS['python']} {hint}"
    return error("conflict", "\n".join(["the channels cannot meet these together:", *dict.fromkeys(lines)]), hint)


def _extract_first_chain(account: str, repository: Repository, virtual: Mapping[str, str]) -> str:
    """Return the first branch of rattler's tree, which is about the newest release and speaks for all."""
    steps: list[str] = []
    depth = -1
    for line in account.splitlines():
        if steps and line.find("─") <= depth:
            break
        text, depth = _NOISE.sub("", line).lstrip(" │├└─"), line.find("─")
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
        key = " (`glibc`)" if name == "__glibc" else ""
        return f", and the target has {virtual.get(name, 'none')}{key}"
    if repository.list_matching(spec):
        return ""
    return ", which is newer than `exclude-newer`" if _is_only_late(spec, repository) else ", which the channels lack"


def _is_only_late(spec: str, repository: Repository) -> bool:
    return any(accepts(spec, record) for record in repository.list_late(parse_needed_name(spec)))
