"""The tables of each build's verdicts and each release's rankings, for any GPUs and any driver.

There are too many lists of GPUs to judge each, so two laws stand in. web/lookup.js relies on them.

- A build's findings for several GPUs are those for each of them. Where no driver is given, that holds if each is
  judged together with the oldest: the one whose drivers end first.
- A release's ranking for several GPUs follows from the grounds of its builds' ranks for each. Those have few unions,
  and one list of GPUs is ranked for each union.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from resolver.build import Build
from resolver.commands.matrix.grid import label_cell
from resolver.commands.matrix.page.storage import (
    Storage,
    list_sample_drivers,
    mark,
    mark_gpus,
    put_marks,
    rename_to_mark,
)
from resolver.compat.choice import BuildRequest, Option, judge_option, list_rank_grounds, rank_release
from resolver.compat.reasons import explain_choice
from resolver.compat.rules import judge_driver_for_gpus, list_deciding_drivers, list_gpu_drivers
from resolver.findings import Finding, join_words, select_errors
from resolver.matrix.builds import Matrix
from resolver.matrix.hardware import Hardware
from resolver.project.request import make_target
from resolver.target import Gpu, Platform, Target
from resolver.versions import Driver, to_optional_text

Gpus = tuple[Gpu, ...]
#: For each of a release's builds, the grounds of its rank as bits, or None where it is ruled out.
Grounds = tuple[int | None, ...]


class _Situation(NamedTuple):
    """What a GPU's verdicts depend on besides its kind."""

    driver: Driver | None
    #: Where no driver is given, the column of the oldest GPU, if any has a last driver.
    oldest: int | None
    #: By column, the GPUs to judge together for each kind that can be in this situation.
    members: Mapping[int, Gpus]


class _Verdict(NamedTuple):
    stored: int
    grounds: int | None


def tabulate_driver_faults(gpu: Gpu, matrix: Matrix, storage: Storage) -> int:
    """Store, by driver, why it cannot drive this kind of GPU. That rules out every build."""

    def judge(driver: Driver) -> tuple[int, ...]:
        faults = _list_driver_faults(gpu, driver, matrix.hardware)
        return tuple(storage.add_finding(fault, mark_gpus(gpu=gpu)) for fault in faults)

    return storage.add_by_driver(list_sample_drivers(list_gpu_drivers([gpu], matrix.hardware)), judge)


class ReleaseTables:
    """One release on one platform, for the kinds of GPU of one accelerator."""

    def __init__(self, builds: list[Build], kinds: list[Gpu], matrix: Matrix, storage: Storage) -> None:
        self._all_builds, self._matrix, self._storage = builds, matrix, storage
        own = [build for build in builds if build.accelerator is kinds[0].accelerator]
        self.builds = [BuildTable(build, len(kinds), matrix, storage) for build in own]
        #: By the text that web/lookup.js makes of the grounds.
        self.rankings: dict[str, int] = {}
        for situation in _list_situations(own, kinds, matrix):
            self._add_rankings(situation)

    def _add_rankings(self, situation: _Situation) -> None:
        by_member = zip(*(table.judge(situation) for table in self.builds), strict=True)
        singles = dict(zip(by_member, situation.members.values(), strict=True))
        for grounds, gpus in _list_unions(singles).items():
            key = " ".join("out" if each is None else str(each) for each in grounds)
            if key not in self.rankings:
                self.rankings[key] = self._rank(gpus, situation.driver)

    def _rank(self, gpus: Gpus, driver: Driver | None) -> int:
        """Store the places of the builds to show, the best first, and why that one is chosen."""
        request = _make_request(self.builds[0].build, gpus, driver, self._matrix)
        ranked = rank_release(self._all_builds, request, self._matrix)
        places = {(table.build.variant, table.build.source): place for place, table in enumerate(self.builds)}
        order = [places[key] for option in ranked if (key := (option.build.variant, option.build.source)) in places]
        return self._storage.add((tuple(order), _explain(ranked, request) if ranked[0].usable else ""))


def _explain(ranked: list[Option], request: BuildRequest) -> str:
    """Return why the first is chosen, with marks for all of the GPUs and for the first of them."""
    stand_ins = Gpu(mark("gpu")), Gpu(mark("rest"))
    best = replace(ranked[0], target=replace(ranked[0].target, gpus=stand_ins))
    return put_marks(explain_choice(best, request, ranked), {join_words(stand_ins): mark("gpus")})


def _list_unions(singles: dict[Grounds, Gpus]) -> dict[Grounds, Gpus]:
    """Return every union of the grounds, each with some GPUs that have it."""
    unions = dict(singles)
    for single, own in singles.items():
        for grounds, gpus in list(unions.items()):
            pairs = zip(grounds, single, strict=True)
            union = tuple(None if ours is None or theirs is None else ours | theirs for ours, theirs in pairs)
            unions.setdefault(union, (*gpus, *own))
    return unions


def _list_situations(builds: list[Build], kinds: list[Gpu], matrix: Matrix) -> Iterator[_Situation]:
    if not builds:
        return
    hardware = matrix.hardware
    present = {column: gpu for column, gpu in enumerate(kinds) if _exists_on(gpu, builds[0].platform, hardware)}
    ends = {column: end for column, gpu in present.items() if (end := _get_last_driver(gpu, hardware))}
    lasting = {column: (gpu,) for column, gpu in present.items() if column not in ends}
    yield _Situation(None, None, lasting)
    for oldest, end in ends.items():
        later = [column for column in present if ends.get(column, end) >= end]
        pairs = {column: (rename_to_mark(kinds[oldest], "other"), kinds[column]) for column in later}
        yield _Situation(None, oldest, {**pairs, oldest: (kinds[oldest],)})
    if builds[0].cuda:
        deciding = [driver for build in builds for driver in list_deciding_drivers(build, matrix)]
        for driver in list_sample_drivers([*deciding, *list_gpu_drivers(kinds, hardware)]):
            members = {
                column: (gpu,) for column, gpu in present.items() if not _list_driver_faults(gpu, driver, hardware)
            }
            yield _Situation(driver, None, members)


def _exists_on(gpu: Gpu, platform: Platform, hardware: Hardware) -> bool:
    return gpu.capability is None or hardware.generations[gpu.capability].platform in (None, platform)


def _get_last_driver(gpu: Gpu, hardware: Hardware) -> Driver | None:
    return hardware.generations[gpu.capability].last_driver if gpu.capability else None


def _list_driver_faults(gpu: Gpu, driver: Driver, hardware: Hardware) -> list[Finding]:
    """They are the same on every platform."""
    return list(judge_driver_for_gpus(Target(Platform.LINUX, (gpu,), driver), hardware))


def _make_request(build: Build, gpus: Gpus, driver: Driver | None, matrix: Matrix) -> BuildRequest:
    return BuildRequest(make_target(tuple(dict.fromkeys(gpus)), driver, build.platform, None, matrix))


class BuildTable:
    """One build's verdicts, in a row for each situation that makes a difference to it."""

    def __init__(self, build: Build, width: int, matrix: Matrix, storage: Storage) -> None:
        self.build, self._width, self._matrix, self._storage = build, width, matrix, storage
        self._deciding = list(list_deciding_drivers(build, matrix))
        self._by_standing: dict[Hashable, dict[int, _Verdict]] = defaultdict(dict)
        self._by_oldest: dict[int | None, dict[int, _Verdict]] = defaultdict(dict)
        self._bits: dict[Hashable, int] = {}

    def judge(self, situation: _Situation) -> list[int | None]:
        """Fill in the situation's row, and return the grounds for each of its members."""
        row = self._get_row(situation.driver) if situation.driver else self._by_oldest[situation.oldest]
        for column, gpus in situation.members.items():
            if column not in row:
                row[column] = self._make_verdict(gpus, situation.driver)
        return [row[column].grounds for column in situation.members]

    def _get_row(self, driver: Driver) -> dict[int, _Verdict]:
        return self._by_standing[tuple((driver.reaches(each), driver < each) for each in self._deciding)]

    def list_served_columns(self) -> list[int]:
        rows = (*self._by_standing.values(), *self._by_oldest.values())
        return sorted({column for row in rows for column, verdict in row.items() if verdict.grounds is not None})

    def tabulate(self) -> dict[str, object]:
        def add_row(row: dict[int, _Verdict]) -> int:
            return self._storage.add(tuple(row[at].stored if at in row else None for at in range(self._width)))

        drivers = list_sample_drivers(self._deciding)
        return {
            "byDriver": self._storage.add_by_driver(drivers, lambda driver: add_row(self._get_row(driver))),
            "byOldest": {oldest: add_row(row) for oldest, row in self._by_oldest.items()},
        }

    def _make_verdict(self, gpus: Gpus, driver: Driver | None) -> _Verdict:
        option = judge_option(self.build, _make_request(self.build, gpus, driver, self._matrix), self._matrix)
        marks = {f"torch {self.build}": mark("build"), **mark_gpus(other=gpus[0]), **mark_gpus(gpu=gpus[-1])}
        # What rules a build out is all that matters of it.
        findings = select_errors(option.findings) or option.findings
        numbers = tuple(self._storage.add_finding(finding, marks) for finding in findings)
        if not option.usable:
            return _Verdict(self._storage.add((label_cell(option), numbers, None, None)), None)
        grounds = sum(self._bits.setdefault(each, 1 << len(self._bits)) for each in list_rank_grounds(option))
        stored = self._storage.add(
            (label_cell(option), numbers, str(grounds), to_optional_text(option.build.min_driver))
        )
        return _Verdict(stored, grounds)
