"""Running one release of a package beside one torch, and finding what mends it if it fails."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from packaging.version import Version

from resolver.build import Build
from resolver.matrix.neighbours import load_neighbours
from resolver.matrix.schema.imports import RunRow
from resolver.ranges import allows, sample_allowed, split_requirement
from surveys.releases import Release, find_current, get_torch_day, list_fixed_names, list_releases, load_matrix
from surveys.sandbox import Failure, Sandbox

_MOST_REMEDIES = 4
#: How long the packages of the day go on working beside a torch.
_GRACE = timedelta(days=90)
#: The remedy found for each error. One error has one cause, whichever package meets it.
_FOUND: dict[str, str] = {}


def list_build_constraints(build: Build) -> list[str]:
    """Return what every lock of this build holds to: its companions, and the limits of its known issues."""
    constraints = [f"{name}=={versions[0]}" for name, versions in build.companions.items() if versions]
    limits = [limit for issue in load_matrix().list_issues(build) for limit in issue.get("constraints", [])]
    for name, neighbour in load_neighbours()["packages"].items():
        for need in neighbour.get("needs", ()):
            needed, allowed = split_requirement(need["requires"])
            ranges = [limit for limited, limit in map(split_requirement, limits) if limited == needed]
            if ranges and not sample_allowed([allowed, *ranges]):
                constraints += exclude_releases(name, need.get("version", ""))
    return constraints + limits


def exclude_releases(name: str, versions: str) -> list[str]:
    return [f"{name}!={release.version}" for release in list_releases(name) if allows(versions, release.version)]


@dataclass
class Attempt:
    """One release beside one torch, with the remedies that it has needed so far."""

    sandbox: Sandbox
    #: The document of data/survey/imported.yaml.
    settings: Mapping[str, Any]
    name: str
    release: Release
    build: Build
    #: What the other surveyed packages are known to need beside this torch.
    constraints: Sequence[str]
    remedies: dict[str, str] = field(default_factory=dict)

    def run(self) -> RunRow | None:
        """Return what happened, or None if metadata keeps the two apart."""
        pins = self._resolve()
        if pins is None:
            return None
        row = RunRow(version=str(self.release.version), torch=str(self.build.torch))
        failure = self._run_work(pins)
        while failure:
            mended = self._mend(failure, pins) if len(self.remedies) < _MOST_REMEDIES else None
            if mended is None:
                row["failure"] = failure.text
                culprit = next(iter(failure.suspects), self.name)
                if culprit in pins and culprit not in (self.name, "torch"):
                    row["culprit"] = f"{culprit}=={pins[culprit]}"
                return row
            pins, failure = mended
        if self.remedies:
            row["remedies"] = self.remedies
        return row

    def _resolve(self, *more: str) -> dict[str, Version] | None:
        asked = [f"torch=={self.build.torch}", f"{self.name}=={self.release.version}", *self.remedies, *more]
        return self.sandbox.resolve(asked, [*list_build_constraints(self.build), *self.constraints])

    def _run_work(self, pins: dict[str, Version]) -> Failure | None:
        self.sandbox.install_pins(pins)
        return self.sandbox.run(f"import torch\n{self.settings['packages'][self.name]['work']}")

    def _mend(self, failure: Failure, pins: dict[str, Version]) -> tuple[dict[str, Version], Failure | None] | None:
        """Take a remedy that ends this error. Return the new pins and the next error, or None if there is none."""
        remedy = self._look_up_remedy(failure) or self._find_ceiling(failure, pins)
        mended = self._resolve(remedy) if remedy else None
        if remedy is None or mended is None or mended == pins:
            return None
        following = self._run_work(mended)
        if following and following.text == failure.text:
            return None
        name, _ = split_requirement(remedy)
        self.remedies = {need: why for need, why in self.remedies.items() if split_requirement(need)[0] != name}
        self.remedies[remedy] = failure.text
        return mended, following

    def _look_up_remedy(self, failure: Failure) -> str | None:
        known = (row["requires"] for row in self.settings["remedies"] if re.search(row["failure"], failure.text))
        missing = re.search(r"No module named '(\w+)'", failure.text)
        undeclared = self.settings["undeclared"].get(missing[1]) if missing else None
        return next(known, undeclared) or _FOUND.get(failure.text)

    def _find_ceiling(self, failure: Failure, pins: dict[str, Version]) -> str | None:
        """Return the limit on a dependency below which this error is gone. Torch's own packages cannot move."""
        suspects = [suspect for suspect in failure.suspects if suspect not in list_fixed_names()][:1]
        if suspects == [self.name] and failure.suspects[0] == self.name:
            # An error of its own that points at nothing else may come of a change in its main dependency.
            suspects = self.settings["packages"][self.name].get("after", [])[:1]
        for suspect in suspects:
            if suspect == self.name or suspect not in pins:
                return None
            releases = [release for release in list_releases(suspect) if release.version <= pins[suspect]]
            for day in dict.fromkeys([min(self.release.day, get_torch_day(self.build) + _GRACE), self.release.day]):
                start = find_current(releases, day)
                if start < len(releases) - 1 and not self._still_fails(failure, suspect, releases[start]):
                    later = releases[start + 1 :]
                    first = bisect_left(
                        later, True, hi=len(later) - 1, key=lambda release: self._still_fails(failure, suspect, release)
                    )
                    _FOUND[failure.text] = f"{suspect}<{later[first].version}"
                    return _FOUND[failure.text]
        return None

    def _still_fails(self, failure: Failure, name: str, release: Release) -> bool:
        """Return whether this release of a dependency is no way out: it cannot be had, or the error stays."""
        pins = self._resolve(f"{name}<={release.version}")
        if pins is None:
            return True
        following = self._run_work(pins)
        return following is not None and (following.text == failure.text or following.suspects[:1] == (name,))
