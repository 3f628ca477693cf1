"""The build that `lock` would choose, as far as the tables tell. `explain`, and `check` of a spec, report this."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

from resolver.compat.choice import Option, rank_builds
from resolver.compat.refusal import explain_refusal
from resolver.compat.rules import Fit
from resolver.findings import Conflict, Finding, Refusal, warning
from resolver.matrix.builds import Matrix
from resolver.plan.precheck import Precheck, describe_violation
from resolver.plan.search import explain_all_failed, explain_passed_over, find_deciding
from resolver.project.request import Request


@dataclass(frozen=True)
class Forecast:
    #: None where nothing fits.
    chosen: Option | None
    #: Why nothing fits; or which better builds the packages ruled out, and what a lock would warn of.
    findings: tuple[Finding, ...]
    #: The builds up to the end of the chosen one's release, judged without the packages. With no choice, all.
    ranked: tuple[Option, ...]
    #: The same builds, with those that the packages rule out marked as not fitting.
    judged: tuple[Option, ...]
    #: The rest, marked likewise. Each is judged only when it is asked for.
    older: Iterator[Option]


def forecast_choice(request: Request, matrix: Matrix) -> Forecast:
    """Try the builds in `lock`'s order, with its precheck in place of a solve."""
    checker = _OptionChecker(request, matrix)
    remaining = rank_builds(request.build_request, matrix)
    ranked: list[Option] = []
    judged: list[Option] = []
    chosen = None
    for option in remaining:
        if chosen and option.build.torch != chosen.build.torch:
            remaining = chain([option], remaining)
            break
        ranked.append(option)
        judged.append(checker.judge(option))
        has_doubts = judged[-1].findings != option.findings
        if chosen is None and judged[-1].usable and not has_doubts:
            chosen = option
    # A build that the packages only may not fit is taken where there is no better one.
    chosen = chosen or next((option for option in judged if option.usable), None)

    if chosen:
        earlier = ranked[: judged.index(chosen)]
        failures = [(option, failure) for option, failure in checker.failures if option in earlier]
        findings = list(explain_passed_over(failures, chosen, find_deciding(failures)))
        findings += checker.precheck.list_advice(chosen, request.build_request.packages)
    elif checker.refusal:
        findings = list(checker.refusal.findings)
    elif checker.failures:
        findings = list(explain_all_failed(checker.failures))
    else:
        findings = explain_refusal(request.build_request, ranked, matrix)
    return Forecast(chosen, tuple(findings), tuple(ranked), tuple(judged), map(checker.judge, remaining))


class _OptionChecker:
    """Runs the precheck on one build after another, and keeps why each failed."""

    def __init__(self, request: Request, matrix: Matrix) -> None:
        self._request, self._matrix = request, matrix
        self.precheck = Precheck(request.spec, request.build_request, matrix)
        self.failures: list[tuple[Option, Conflict]] = []
        #: A failure that no other build would mend.
        self.refusal: Refusal | None = None

    def judge(self, option: Option) -> Option:
        """Return the option, with a finding added for whatever the packages have against it."""
        if not option.usable:
            return option
        try:
            doubts = self.precheck.run(option, self._request.build_request.packages)
        except Refusal as failure:
            if isinstance(failure, Conflict):
                self.failures.append((option, failure))
            else:
                self.refusal = failure
            return replace(option, fit=Fit.NO, findings=(*failure.findings, *option.findings))
        if not doubts:
            return option
        hint = "`envresolve lock` asks the indexes, and settles this."
        warnings = [
            warning(
                "conflict", f"as far as the matrix knows, {describe_violation(violation, option, self._matrix)}", hint
            )
            for violation in doubts
        ]
        self.failures.append((option, Conflict(*warnings)))
        return replace(option, findings=(*warnings, *option.findings))
