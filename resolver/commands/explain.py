"""The build that a spec would get, and why no other, without asking any index."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from resolver.compat import reasons
from resolver.compat.choice import Option
from resolver.compat.held_back import explain_held_back
from resolver.findings import Finding, note, warning
from resolver.matrix import unknown_releases
from resolver.matrix.loading import Knowledge
from resolver.plan.forecast import forecast_choice
from resolver.project.host_defaults import fill_in_request, warn_about_host
from resolver.project.request import Request, add_locked_build
from resolver.spec.model import Spec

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


def explain(spec: Spec, known: Knowledge, previous: Lock | None = None) -> Explanation:
    known = add_locked_build(known, previous)
    request = fill_in_request(spec, known, previous)
    expected = forecast_choice(request, known.matrix)
    chosen, findings = expected.chosen, list(expected.findings)
    if chosen is None:
        if findings[0].code == unknown_releases.CODE:
            # The answer is unknown, which is not "no".
            findings = [warning(finding.code, finding.message, finding.hint) for finding in findings]
        return Explanation(request, None, "", tuple(findings), expected.judged, expected.older)

    findings[:0] = explain_held_back(chosen, request.build_request, expected.ranked, known.matrix)
    findings += [*chosen.findings, *warn_about_host(request, chosen, known)]
    if previous and previous.torch != str(chosen.build):
        message = f"the existing lock has torch {previous.torch}; `lock` keeps a pin that fits, and heeds `packages`"
        findings.append(note("locked", message, "`envresolve lock --upgrade` chooses afresh."))
    why = reasons.explain_choice(chosen, request.build_request, expected.ranked)
    return Explanation(request, chosen, why, tuple(findings), expected.judged, expected.older)
