"""The build that a spec would get, and why no other, without asking any index."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from resolver.compat import reasons
from resolver.compat.choice import Option, options
from resolver.compat.held_back import held_back
from resolver.compat.refusal import refusal
from resolver.findings import Finding, note, warning
from resolver.matrix import unknown_releases
from resolver.matrix.loading import Knowledge
from resolver.project.host_defaults import host_findings
from resolver.project.request import Request, make_request, with_locked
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
        return self._told(self._near)

    @cached_property
    def rejected(self) -> tuple[Option, ...]:
        """Each with the findings that say why it was not chosen."""
        return self._told((*self._near, *self._older))

    def _told(self, considered: Iterable[Option]) -> tuple[Option, ...]:
        chosen = self.chosen
        return tuple(
            replace(each, findings=(reasons.why_not(each, chosen), *each.findings)) if chosen and each.usable else each
            for each in considered
            if each is not chosen
        )


def explain(spec: Spec, known: Knowledge, previous: Lock | None = None) -> Explanation:
    known = with_locked(known, previous)
    request = make_request(spec, known, previous)
    wish, matrix = request.wish, known.matrix
    considered: list[Option] = []
    chosen, older = None, options(wish, matrix)
    for option in older:
        if chosen and option.build.torch != chosen.build.torch:
            older = chain([option], older)
            break
        considered.append(option)
        chosen = chosen or (option if option.usable else None)
    if chosen is None:
        told = refusal(wish, considered, matrix)
        if told[0].code == unknown_releases.CODE:
            # The answer is unknown, which is not "no".
            told = [warning(each.code, each.message, each.hint) for each in told]
        return Explanation(request, None, "", tuple(told), tuple(considered), older)
    findings = [
        *held_back(chosen, wish, considered, matrix),
        *chosen.findings,
        *host_findings(request, chosen, known),
    ]
    if previous and previous.torch != str(chosen.build):
        message = f"the existing lock has torch {previous.torch}; `lock` keeps a pin that fits, and heeds `packages`"
        findings.append(note("locked", message, "`envresolve lock --upgrade` chooses afresh."))
    why = reasons.why_chosen(chosen, wish, considered)
    return Explanation(request, chosen, why, tuple(findings), tuple(considered), older)
