"""The build that `lock` would choose, as far as the tables tell. `explain`, and `check` of a spec, report this."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING

from resolver.compat.choice import Option, rank_builds
from resolver.compat.refusal import explain_refusal
from resolver.compat.rules import Fit
from resolver.findings import Conflict, Finding, Refusal, note, warning
from resolver.matrix.builds import Matrix
from resolver.plan.precheck import Precheck, describe_violation
from resolver.plan.search import explain_all_failed, explain_passed_over, find_deciding
from resolver.project.request import Request
from resolver.selection import ByTarget

if TYPE_CHECKING:
    from resolver.bounds import Bounds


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
    #: It has another release of torch than it would have by itself.
    shares_torch: bool = False


def forecast_targets(questions: ByTarget[tuple[Request, Matrix]]) -> tuple[ByTarget[Forecast], list[Finding]]:
    """Return each target's forecast, with one release of torch wherever one serves all, and the notes on that."""
    forecasts = {name: forecast_choice(*question) for name, question in questions.items()}
    fitting = {name: forecast.chosen for name, forecast in forecasts.items() if name and forecast.chosen}
    if len({option.build.torch for option in fitting.values()}) < 2:
        return forecasts, []
    from resolver.plan import sharing
    from resolver.plan.agreement import Agreement, Choice

    def choose_within(name: str, bounds: Bounds) -> Choice[Forecast] | None:
        found = forecast_choice(*questions[name], lambda option: sharing.serves_as_well(option, fitting[name], bounds))
        return Choice(found, {"torch": found.chosen.build.torch}) if found.chosen else None

    alone = {name: Choice(forecasts[name], {"torch": option.build.torch}) for name, option in fitting.items()}
    agreement = Agreement(alone, choose_within, {})
    agreed = agreement.find()
    for name, choice in agreed.items():
        forecasts[name] = replace(choice.value, shares_torch=choice.versions != alone[name].versions)
    before, after = sharing.list_versions(alone), sharing.list_versions(agreed)
    return forecasts, [
        *sharing.explain_sharing(before, after, ()),
        *sharing.explain_splits(after, agreement.splits, ()),
    ]


def forecast_choice(request: Request, matrix: Matrix, suits_others: Callable[[Option], bool] | None = None) -> Forecast:
    """Try the builds in `lock`'s order, with its precheck in place of a solve."""
    checker = _OptionChecker(request, matrix, suits_others)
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

    def __init__(self, request: Request, matrix: Matrix, suits_others: Callable[[Option], bool] | None) -> None:
        self._request, self._matrix, self._suits_others = request, matrix, suits_others
        self.precheck = Precheck(request.spec, request.build_request, matrix)
        self.failures: list[tuple[Option, Conflict]] = []
        #: A failure that no other build would mend.
        self.refusal: Refusal | None = None

    def judge(self, option: Option) -> Option:
        """Return the option, with a finding added for whatever the packages have against it."""
        if not option.usable:
            return option
        if self._suits_others and not self._suits_others(option):
            finding = note("shared-version", f"torch {option.build} fits, but the targets share another release")
            return replace(option, fit=Fit.NO, findings=(finding, *option.findings))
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
