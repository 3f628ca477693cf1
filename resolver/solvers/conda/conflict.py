"""A failed conda solve as the few asks that cannot be had together."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from resolver.findings import Conflict, Finding, error
from resolver.solvers.conda.repository import Repository, needed_name
from resolver.solvers.conda.requirements import Ask


class Untold(Conflict):
    """Telling takes a solve for each ask, and most conflicts only move the search on to another build."""

    def __init__(self, tell: Callable[[], Finding]) -> None:
        Exception.__init__(self, "conda's packages conflict")
        self._tell = tell

    @cached_property
    def findings(self) -> tuple[Finding, ...]:  # type: ignore[override]
        return (self._tell(),)


def tell(
    asks: Sequence[Ask],
    failure: Callable[[Sequence[Ask]], str | None],
    repository: Repository,
    virtual: Mapping[str, str],
) -> Finding:
    """`failure` gives rattler's account of why some asks fail, or None where they solve."""
    core = list(asks)
    for ask in reversed(asks):
        rest = [each for each in core if each is not ask]
        if failure(rest):
            core = rest
    lines = [ask.why for ask in core]
    if absent := [ask for ask in core if ask.installs and not repository.matching(ask.spec)]:
        newest = repository.records(absent[0].name)
        lines.append(f"the channels have no such {absent[0].name} for {repository.platform}")
        if newest:
            lines[-1] += f"; their newest is {newest[0].version} {newest[0].build}"
    elif chain := _first_chain(failure(core) or "", repository, virtual):
        lines.append(chain)
    hint = "Loosen or remove one of these, change `python`, `torch` or `channels`, or list the package under `pip`."
    return error("conflict", "\n".join(["the channels cannot meet these together:", *dict.fromkeys(lines)]), hint)


def _first_chain(account: str, repository: Repository, virtual: Mapping[str, str]) -> str:
    """rattler tells of every release. The first branch of its tree is about the newest, and speaks for all."""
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
                return "; ".join(steps) + _lack(match[1], repository, virtual)
            if not match[2].startswith("cannot be installed because"):
                break
    return "; ".join(step for step in steps if not step.endswith(("needs", "only")))


def _lack(spec: str, repository: Repository, virtual: Mapping[str, str]) -> str:
    name = needed_name(spec)
    if name.startswith("__"):
        return f", and the target has {virtual.get(name, 'none')}"
    return "" if repository.matching(spec) else ", which the channels lack"
