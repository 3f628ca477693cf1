"""From what each release did beside each torch, to the rows that the rules read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from packaging.version import Version

from resolver.matrix.schema.imports import FoundNeedRow, RunRow
from resolver.ranges import split_requirement
from surveys.releases import list_fixed_names


@dataclass(frozen=True)
class Outcome:
    """What one release does beside one torch. It neither works nor fails where metadata keeps them apart."""

    works: bool = False
    fails: bool = False
    remedies: frozenset[str] = frozenset()
    #: It stopped for want of a GPU, and is taken to work.
    is_excused: bool = False
    #: The run that it was seen in, or inferred from.
    run: RunRow | None = field(default=None, compare=False)

    @classmethod
    def of_run(cls, run: RunRow | None) -> Outcome:
        if run is None:
            return cls()
        return cls("failure" not in run, "failure" in run, frozenset(run.get("remedies", ())), run=run)


#: One release's outcome beside each torch, oldest first.
Profile = tuple[Outcome, ...]


@dataclass(frozen=True)
class _Need:
    requires: str
    torch: str = ""
    adds: bool = field(default=False, compare=False)
    failure: str = field(default="", compare=False)
    #: The release that gave that error.
    seen_in: str = field(default="", compare=False)
    #: Whether it is a ceiling on torch or a companion, which older releases are taken to share.
    is_ceiling: bool = field(default=False, compare=False)


def summarize_needs(profiles: Mapping[Version, Profile], torches: Sequence[Version]) -> list[FoundNeedRow]:
    """Return a row for each run of releases that share a need. `profiles` is oldest first.

    The newest release's needs are left open towards later releases, and the oldest's ceilings towards earlier ones.
    """
    versions = list(profiles)
    needs: dict[Version, list[_Need]] = {}
    later: list[_Need] = []
    for version in reversed(versions):
        if any(outcome.works for outcome in profiles[version]):
            later = [*_find_torch_needs(profiles[version], torches), *_find_remedies(profiles[version], torches)]
        else:
            # A release that works nowhere shows nothing of its own, and must not look like a way round a ceiling.
            later = [need for need in later if need.is_ceiling]
        needs[version] = later
    rows = []
    for need in dict.fromkeys(need for version in reversed(versions) for need in needs[version]):
        for has_need, run in groupby(versions, key=lambda version: need in needs[version]):
            if has_need:
                sharing = {version: needs[version][needs[version].index(need)] for version in run}
                rows.append(_make_row(sharing, versions))
    return rows


def _make_row(sharing: Mapping[Version, _Need], versions: Sequence[Version]) -> FoundNeedRow:
    run = list(sharing)
    need = sharing[run[-1]]
    bounds = [] if need.is_ceiling and run[0] == versions[0] else [f">={run[0]}"]
    if run[-1] != versions[-1]:
        bounds.append(f"<{versions[versions.index(run[-1]) + 1]}")
    row = FoundNeedRow(version=",".join(bounds) or ">=0", requires=need.requires)
    if seen := [each.failure for each in sharing.values() if Version(each.seen_in) in sharing]:
        row["failure"] = seen[-1]
    if need.adds:
        row["adds"] = True
    if need.torch:
        row["torch"] = need.torch
    return row


def _find_torch_needs(profile: Profile, torches: Sequence[Version]) -> Iterator[_Need]:
    working = [index for index, outcome in enumerate(profile) if outcome.works]
    failing = {index: outcome.run for index, outcome in enumerate(profile) if outcome.fails and outcome.run}

    def make_need(requires: str, index: int, is_ceiling: bool = False) -> _Need:
        run = failing[index]
        return _Need(requires, failure=run["failure"], seen_in=run["version"], is_ceiling=is_ceiling)

    if below := [index for index in failing if index < working[0]]:
        yield make_need(f"torch>={name_series(torches[below[-1] + 1])}", below[-1])
    for index in failing:
        if working[0] < index < working[-1]:
            yield make_need(f"torch!={name_series(torches[index])}.*", index)
    if above := [index for index in failing if index > working[-1]]:
        first = above[0]
        # An error that comes of having no GPU can hide the one that follows it.
        while first > working[0] + 1 and profile[first - 1].is_excused:
            first -= 1
        run = profile[first].run or failing[above[0]]
        name, pin = split_requirement(run.get("culprit", ""))
        if name not in list_fixed_names() or run["torch"] != str(torches[first]):
            name, pin = "torch", str(torches[first])
        yield make_need(f"{name}<{name_series(Version(pin.removeprefix('==')))}", above[0], is_ceiling=True)


def _find_remedies(profile: Profile, torches: Sequence[Version]) -> Iterator[_Need]:
    runs = {index: outcome.run for index, outcome in enumerate(profile) if outcome.works and outcome.run}
    seen = {remedy: run for run in runs.values() for remedy in run.get("remedies", {})}
    for remedy, seen_in in seen.items():
        needed = [index for index, run in runs.items() if remedy in run.get("remedies", {})]
        is_bare = not split_requirement(remedy)[1]
        adds = is_bare or "No module named 'pkg_resources'" in seen_in["remedies"][remedy]
        # Where an older torch brings the remedy by itself, the need holds there too.
        is_general = needed[-1] == max(runs)
        beside = "" if is_general else write_torch_ranges(needed, torches)
        yield _Need(remedy, beside, adds, seen_in["remedies"][remedy], seen_in["version"])


def write_torch_ranges(chosen: Sequence[int], torches: Sequence[Version]) -> str:
    """Return ranges for these series of torch, left open at the ends of `torches`."""
    ranges = []
    for is_chosen, run in groupby(range(len(torches)), key=chosen.__contains__):
        if is_chosen:
            first, *_, last = [*run] * 2
            bounds = [f">={name_series(torches[first])}"] if first else []
            bounds += [f"<{name_series(torches[last + 1])}"] if last + 1 < len(torches) else []
            ranges.append(",".join(bounds) or ">=0")
    return "|".join(ranges)


def name_series(version: Version) -> str:
    return f"{version.major}.{version.minor}"
