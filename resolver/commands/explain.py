"""The build that a spec would get, and why no other, without asking any index."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from resolver.compat import reasons
from resolver.compat.choice import Option
from resolver.compat.held_back import explain_held_back
from resolver.compat.refusal import UNREAD
from resolver.findings import Finding, name_targets, note, select_errors, warning
from resolver.matrix import unknown_releases
from resolver.matrix.loading import Knowledge
from resolver.plan.forecast import Forecast, forecast_targets
from resolver.project.earlier import match_earlier_locks
from resolver.project.host_defaults import fill_in_request, warn_about_host
from resolver.project.request import Request, add_locked_build
from resolver.project.workspace import Workspace, find_optional_spec
from resolver.selection import map_targets, select_asked
from resolver.spec.reader import read_specs

if TYPE_CHECKING:
    from resolver.lock import Lock


@dataclass(frozen=True)
class Explanation:
    request: Request
    chosen: Option | None
    why: str
    findings: tuple[Finding, ...]
    #: The builds that come before the chosen one, and the rest of its release; with no choice, all.
    _near: tuple[Option, ...] = field(repr=False)
    #: Judging every older build takes longer than all the rest, and is seldom asked for.
    _older: Iterator[Option] = field(repr=False, compare=False)
    #: Each target's own, if the spec has targets.
    targets: Mapping[str, Explanation] = field(default_factory=dict, hash=False)

    @property
    def is_refused(self) -> bool:
        return self.chosen is None and bool(select_errors(self.findings))

    @property
    def nearest(self) -> tuple[Option, ...]:
        """The first of `rejected`."""
        return self._add_reasons(self._near)

    @cached_property
    def rejected(self) -> tuple[Option, ...]:
        """Each with the findings that say why it was not chosen."""
        return self._add_reasons((*self._near, *self._older))

    def _add_reasons(self, ranked: Iterable[Option]) -> tuple[Option, ...]:
        chosen = self.chosen
        return tuple(
            replace(option, findings=(reasons.explain_loss(option, chosen), *option.findings))
            if chosen and option.usable
            else option
            for option in ranked
            if option is not chosen
        )


def explain(path: Path | None, flags: Mapping[str, Sequence[str]], target: str | None, known: Knowledge) -> Explanation:
    """Explain the spec in a file or in flags. Raise InvalidInput if it is not valid.

    For a spec with targets, the result is that for the one asked for, else the first with no build, else the first.
    """
    path = find_optional_spec(path, target)
    specs = read_specs(path, known, flags)
    asked = select_asked(specs, target)
    previous = match_earlier_locks(specs, Workspace(path).read_locks() if path else {})
    recalled = {name: add_locked_build(known, previous.get(name)) for name in specs}
    requests = map_targets(
        specs, lambda spec: fill_in_request(spec, recalled[spec.target_name], previous.get(spec.target_name))
    )
    forecasts, shared = forecast_targets({name: (requests[name], recalled[name].matrix) for name in specs})
    found = {
        name: _explain_target(requests[name], forecasts[name], recalled[name], previous.get(name)) for name in asked
    }
    head = min(found.values(), key=lambda each: not each.is_refused)
    findings = name_targets({name: each.findings for name, each in found.items()})
    return replace(head, findings=(*findings, *shared), targets={name: each for name, each in found.items() if name})


def _explain_target(request: Request, expected: Forecast, known: Knowledge, previous: Lock | None) -> Explanation:
    chosen, findings = expected.chosen, list(expected.findings)
    if chosen is None:
        if findings[0].code in (unknown_releases.CODE, UNREAD):
            # The answer is unknown, which is not "no".
            findings = [warning(finding.code, finding.message, finding.hint) for finding in findings]
        return Explanation(request, None, "", tuple(findings), expected.judged, expected.older)

    findings[:0] = explain_held_back(
        chosen, request.build_request, expected.ranked, known.matrix, expected.shares_torch
    )
    findings += [*request.spec.findings, *chosen.findings, *warn_about_host(request, chosen, known)]
    if previous and previous.torch != str(chosen.build):
        message = f"the existing lock has torch {previous.torch}; `lock` keeps a pin that fits, and heeds `packages`"
        findings.append(note("locked", message, "`envresolve lock --upgrade` chooses afresh."))
    why = reasons.explain_choice(chosen, request.build_request, expected.ranked)
    if expected.shares_torch:
        why = reasons.SHARED + why
    return Explanation(request, chosen, why, tuple(findings), expected.judged, expected.older)
