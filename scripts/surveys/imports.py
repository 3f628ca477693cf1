"""Which releases of a package work beside which releases of torch, by bisecting along both."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from typing import Any

from packaging.version import Version

from resolver.matrix.schema.imports import ImportedRow, RunRow
from resolver.ranges import allows, split_requirement
from surveys.bisection import fill_by_bisection
from surveys.needs import Outcome, Profile, summarize_needs
from surveys.releases import (
    find_current,
    find_python_drops,
    get_torch_day,
    list_recent_releases,
    list_releases,
    list_torch_builds,
)
from surveys.remedies import Attempt, exclude_releases
from surveys.sandbox import Sandbox


class ImportSurvey:
    """The survey of one package. `runs` are taken from an earlier one, and not run again."""

    def __init__(
        self,
        name: str,
        settings: Mapping[str, Any],
        sandbox: Sandbox,
        runs: Iterable[RunRow],
        others: Mapping[str, ImportedRow],
        report: Callable[[RunRow], None],
    ) -> None:
        self._name, self._settings, self._sandbox, self._report = name, settings, sandbox, report
        self._others = {other: others[other] for other in settings["packages"][name].get("after", [])}
        self._releases, self._builds = list_recent_releases(name), list_torch_builds()
        self._runs: dict[tuple[str, str], RunRow | None] = {(run["version"], run["torch"]): run for run in runs}

    def survey(self, since: date, enough: Version | None) -> ImportedRow:
        """Go back a year at a time. With `enough`, stop at a release that works beside that torch and later ones."""
        days = [*(date(year, 1, 1) for year in range(date.today().year, since.year, -1)), since]
        profiles: dict[int, Profile] = {}
        for index in dict.fromkeys([len(self._releases) - 1, *(find_current(self._releases, day) for day in days)]):
            profiles[index] = self._measure_release(index)
            outcomes = zip(self._builds, profiles[index], strict=True)
            if enough and next(outcome.works for build, outcome in outcomes if build.torch >= enough):
                break
        profiles = fill_by_bisection(profiles, self._measure_between)
        by_version = {self._releases[index].version: profile for index, profile in profiles.items()}
        runs = sorted(
            filter(None, self._runs.values()), key=lambda run: (Version(run["version"]), Version(run["torch"]))
        )
        return ImportedRow(
            oldest=str(min(by_version)),
            newest=str(max(by_version)),
            drops=find_python_drops(list_releases(self._name)),
            needs=summarize_needs(by_version, [build.torch for build in self._builds]),
            runs=runs,
        )

    def _measure_release(self, release: int) -> Profile:
        """Start from the oldest torch, the newest, and the one of the release's day."""
        day = self._releases[release].day
        current = max((index for index, build in enumerate(self._builds) if get_torch_day(build) <= day), default=0)
        ends = [0, len(self._builds) - 1]
        known = {torch: self._measure(release, torch) for torch in ends}
        if not all(outcome.works for outcome in known.values()):
            known[current] = self._measure(release, current)
        return tuple(fill_by_bisection(known, lambda torch, *_: self._measure(release, torch)).values())

    def _measure_between(self, release: int, older: Profile, newer: Profile) -> Profile:
        """Measure only beside the releases of torch on which the neighbours differ."""
        differing = [torch for torch in range(len(self._builds)) if older[torch] != newer[torch]]
        known = {place: self._measure(release, differing[place]) for place in {0, len(differing) - 1}}
        shared = [outcome for torch, outcome in enumerate(newer) if torch not in differing]
        if not any(outcome.works for outcome in [*known.values(), *shared]):
            return self._measure_release(release)
        found = fill_by_bisection(known, lambda place, *_: self._measure(release, differing[place]))
        measured = dict(zip(differing, found.values(), strict=True))
        return tuple(measured.get(torch, outcome) for torch, outcome in enumerate(newer))

    def _measure(self, release: int, torch: int) -> Outcome:
        build = self._builds[torch]
        key = (str(self._releases[release].version), str(build.torch))
        if key not in self._runs:
            constraints = self._list_failing_neighbours(build.torch)
            attempt = Attempt(self._sandbox, self._settings, self._name, self._releases[release], build, constraints)
            self._runs[key] = run = attempt.run()
            if run:
                self._report(run)
        run = self._runs[key]
        if run and re.search(self._settings["needs_gpu"], run.get("failure", "")):
            return Outcome(works=True, is_excused=True, run=run)
        return Outcome.of_run(run)

    def _list_failing_neighbours(self, torch: Version) -> list[str]:
        """Return constraints that keep out the releases of other packages that fail beside this torch."""
        constraints = []
        for name, row in self._others.items():
            for need in row["needs"]:
                needed, allowed = split_requirement(need["requires"])
                if needed == "torch" and not allows(allowed, torch):
                    constraints += exclude_releases(name, need["version"])
        return constraints
