"""The named packages come first: their newest releases that some fitting build can serve, then the best such build."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from packaging.version import Version

from resolver.bounds import Bound, Bounds, join_bounds
from resolver.compat.choice import BuildRequest, Option
from resolver.findings import Finding, Outage, join_words, note, warning
from resolver.plan.attempt import Solution
from resolver.plan.search import (
    BuildSearch,
    FailedBuild,
    Found,
    NotFound,
    explain_passed_over,
    find_deciding,
    find_most_telling,
)
from resolver.solvers.named import NamedPackage, Obstacles


@dataclass(frozen=True)
class NamedFirstSearch:
    search: BuildSearch
    build_request: BuildRequest
    #: The builds that fit, in the order to try them.
    order: Sequence[Option]
    #: The release of torch that the earlier lock has, if it is to stay.
    kept: Version | None
    #: What the other targets allow.
    limits: Bounds

    def find_best(self) -> Found | NotFound:
        best = self._find_first()
        if isinstance(best, NotFound):
            return best
        held: dict[str, Bound] = {}
        for package in self.search.solver.list_named(best.option):
            best = self._raise(package, best, held)
            held |= _hold(package, best.solution)
        return best

    def explain(self, best: Found) -> Solution:
        """Return the solution with the findings on it. These are about this target, so `limits` play no part."""
        solution, deciding = best.solution, self._find_deciding(best)
        failures = best.failures
        if self.limits and failures and not deciding and isinstance(self.search.run([failures[0][0]], {}), Found):
            failures = ()
        findings = [
            *explain_passed_over(failures, solution.option, deciding),
            *solution.findings,
            *solution.review(),
            *self._explain_older_packages(best),
        ]
        names = deciding[1].packages if deciding else ()
        deciders = tuple(f"{name} {solution.versions[name]}" for name in names if name in solution.versions)
        return replace(solution, findings=tuple(findings), deciders=deciders)

    def _find_first(self) -> Found | NotFound:
        """Return any solution. Most often some build serves every goal, which spares a walk through old releases."""
        choices = self._list_choices(self.order[0])
        if len(choices) > 1:
            named = [each for each in self.search.solver.list_named(self.order[0]) if each.name not in self.limits]
            goals = {package.name: Bound(">=", package.goal) for package in named if package.goal}
            if goals and isinstance(found := self.search.run(choices, join_bounds(self.limits, goals)), Found):
                return found
        return self.search.run(self.order, self.limits)

    def _raise(self, package: NamedPackage, best: Found, held: Bounds) -> Found:
        """Return the first solution with the newest release of this package that leaves those before it their own."""
        while package.goal and (version := best.solution.versions.get(package.name)) and version < package.goal:
            failed = [option for option, _ in best.failures]
            options = [option for option in self._list_choices(best.option) if option not in failed]
            if options == [best.option] and best.solution.is_best_for_build:
                break
            if package.name in self.limits and self.limits[package.name].accepts_none_above(version):
                break
            better = self.search.run(options, join_bounds(self.limits, {**held, package.name: Bound(">", version)}))
            if isinstance(better, NotFound):
                break
            best = replace(better, failures=[*best.failures, *better.failures])
        return best

    def _find_deciding(self, best: Found) -> FailedBuild | None:
        """Return the better build whose failure shows which packages decided torch.

        One that is below its goal may only have followed torch down, so it is blamed last. The failure is told by the
        releases that are locked, and not by others that were tried.
        """
        named, versions = self.search.solver.list_named(best.option), best.solution.versions
        behind = {each.name for each in named if each.goal and versions.get(each.name, each.goal) < each.goal}
        deciding = find_deciding([each for each in best.failures if behind.isdisjoint(each[1].packages)])
        deciding = deciding or find_deciding(best.failures)
        if deciding is None:
            return None
        held: dict[str, Bound] = {}
        for package in named:
            if package.name not in behind or package.name in deciding[1].packages:
                held |= _hold(package, best.solution)
        with contextlib.suppress(Outage):
            if held and isinstance(again := self.search.run([deciding[0]], held), NotFound):
                return find_deciding(again.failures) or deciding
        return deciding

    def _list_choices(self, option: Option) -> list[Option]:
        """Return the builds that a newer release of a package is reason enough to take in place of this one."""
        if self._is_torch_exact() or option.build.torch == self.kept:
            return [option]
        pythons = {option.target.python, *self.build_request.pythons[:1]}
        return [
            other
            for other in self.order
            if other.build.source.is_conda == option.build.source.is_conda and other.target.python in pythons
        ]

    def _is_torch_exact(self) -> bool:
        specifiers = self.build_request.torch
        return any(part.operator in ("==", "===") and not part.version.endswith("*") for part in specifiers)

    def _explain_older_packages(self, best: Found) -> Iterator[Finding]:
        held: dict[str, Bound] = {}
        late = []
        for package in self.search.solver.list_named(best.option):
            version = best.solution.versions.get(package.name)
            if version is None:
                continue
            if version != package.kept:
                newer = [each for each in (package.newest, package.newest_for_any_python) if each and each > version]
                if newer:
                    try:
                        yield from self._explain_older(package, newer[0], best, held)
                    except Outage as outage:
                        # The lock needs nothing of that release, so this must not stop it.
                        message = f"{package.name} {version} is locked, not {newer[0]}, and why cannot be told"
                        yield note("older-package", f"{message}: {outage.findings[0].message}")
                elif package.newest_late and package.newest_late > version:
                    late.append(f"{package.name} {version} ({package.newest_late} is later)")
            held |= _hold(package, best.solution)
        if late:
            yield note("older-package", f"`exclude-newer` allows nothing after {join_words(late)}")

    def _explain_older(self, package: NamedPackage, newer: Version, best: Found, held: Bounds) -> Iterator[Finding]:
        name = package.name
        others = [option for option in self._list_choices(best.option) if option is not best.option and package.goal]
        failed = self.search.run([best.option, *others], {**held, name: Bound("==", newer)})
        if isinstance(failed, Found):
            return
        option, failure = (best.option, failed.own) if failed.own else find_most_telling(failed.failures)
        obstacles = self.search.solver.list_obstacles(failure, name, newer, best.solution)

        locked, (first, *more) = f"{name} {best.solution.versions[name]} is locked", obstacles.causes
        if obstacles.is_cap:
            message = f"{locked}, not {newer}, as {first}"
        elif option is best.option:
            message = f"{locked}, because {first.removeprefix(f'{name} ')}"
        else:
            message = f"{locked}, because with torch {option.build}, {first}"
        message = "\n".join([message, *(f"besides, {cause}" for cause in more)])
        hint = self._suggest(obstacles, f"{name}>={newer}", best)
        # A limit that another package sets, and a release for a later Python, are in the ordinary run of things.
        is_ordinary = obstacles.is_cap or newer != package.newest
        yield note("older-package", message, hint) if is_ordinary else warning("older-package", message, hint)

    def _suggest(self, obstacles: Obstacles, requirement: str, best: Found) -> str:
        if obstacles.is_gpu_rule:
            return f'To take it all the same, put "{requirement}" in `overrides`.'
        hints = [obstacles.hint] if obstacles.hint else []
        if obstacles.involves_torch and self._is_torch_exact():
            hints.append("Without `torch`, or with a range, the release of torch is chosen for the packages.")
        elif obstacles.involves_torch and best.option.build.torch == self.kept:
            hints.append("The existing lock keeps torch; `--upgrade` chooses afresh.")
        elif obstacles.involves_torch:
            hints.append("No build that fits the target and `torch` serves it beside the other packages.")
        return " ".join(hints) or f'To insist on it, put "{requirement}" in `packages`.'


def _hold(package: NamedPackage, solution: Solution) -> Bounds:
    """Return the bound that keeps a package from giving way to later ones. It is as new as it can be by now."""
    version = solution.versions.get(package.name)
    if version is None or package.goal is None:
        return {}
    return {package.name: Bound("==", version)}
