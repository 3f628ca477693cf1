"""When `lock` asks the indexes for builds that the matrix lacks, and what it does if they cannot be asked."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from packaging.utils import canonicalize_name
from packaging.version import Version

from resolver.build import Source
from resolver.compat.choice import Option, Wish, options
from resolver.discovery import Discovery, Scope, discover
from resolver.discovery.wheel_reader import Reader
from resolver.findings import Failure, Finding, Outage, Refusal, error, note, warning
from resolver.lock import Lock
from resolver.matrix import unknown_releases
from resolver.matrix.builds import Matrix
from resolver.matrix.rows import compress_pythons
from resolver.net.http import Unreachable
from resolver.plan.attempt import Found
from resolver.plan.order import keeps_torch
from resolver.plan.settings import Settings


class Unseen:
    def __init__(self, wish: Wish, previous: Lock | None, matrix: Matrix, settings: Settings) -> None:
        self._wish, self._matrix, self._offline = wish, matrix, settings.offline
        self._usable = [option for option in options(wish, matrix) if option.usable]
        self._allowed = list(filter(wish.torch.contains, matrix.releases))
        stays = previous and keeps_torch(settings) and previous.build["torch"] in wish.torch
        self._locked = previous if stays and previous and not Source(previous.build["source"]).is_conda else None
        self._findings: list[Finding] = []
        self._missed: Outage | None = None

    def look(self, reader: Reader) -> Matrix:
        """The matrix with what was found; the very same one where that is nothing."""
        if not self._is_worth_it():
            return self._matrix
        try:
            found = discover(self._matrix, reader, self._scope())
        except Outage as failure:
            if not (self._offline or (isinstance(failure, Unreachable) and not self._usable)):
                raise
            found, self._missed = Discovery(), failure
        self._findings, self._missed = found.findings, self._missed or found.unreachable
        matrix = self._matrix.extended(found.layer) if found.layer else self._matrix
        if self._missed and self._locked and not self._lists(self._locked, matrix):
            raise self._missed
        if found.unreachable and (rows := list(self._presumed(matrix))):
            return matrix.extended({"index_builds": rows})
        return matrix

    def told(self, found: Found) -> Iterator[Finding]:
        yield from self._findings
        if self._missed and not any(each.code == "stand-in" for each in found.findings):
            yield warning("not-asked", self._not_asked(self._missed))

    def explained(self, refusal: Refusal) -> Failure:
        """The refusal with what the search for other builds adds to it."""
        if self._missed and not self._allowed:
            return self._missed
        if self._missed:
            return Refusal(*refusal.findings, *self._findings, note("not-asked", self._not_asked(self._missed)))
        target = self._wish.target
        lacks = f"; nor do the indexes have a {target.accelerator.label} build of it for {target.platform}"
        findings = (
            error(each.code, each.message + lacks, f"Use `torch: {self._matrix.releases[-1]}`.")
            if each.code == unknown_releases.CODE and self._wish.wheels != "none"
            else each
            for each in refusal.findings
        )
        return Refusal(*findings, *self._findings)

    def _not_asked(self, failure: Outage) -> str:
        return f"builds newer than the matrix of {self._matrix.date} were not looked for: {failure.findings[0].message}"

    def _is_worth_it(self) -> bool:
        wish, matrix, best = self._wish, self._matrix, self._best
        if wish.wheels == "none" or (best and best.build.source.is_conda and not self._locked):
            return False
        if self._locked and not self._lists(self._locked, matrix):
            return True
        if self._locked and any(str(option.build) == self._locked.torch for option in self._usable):
            return False
        if unknown_releases.allows_newer(wish.torch, matrix):
            return True
        if wish.wheels == "pypi":
            return False
        # A newer release may have a variant that fits, and one that only PyPI is known to have may be on the index.
        unsure = [release for release in self._allowed if release > matrix.listed_to]
        return any(
            best is None or release > best.build.torch or (release == best.build.torch and best.build.folder is None)
            for release in unsure
        )

    @property
    def _best(self) -> Option | None:
        return next(iter(self._usable), None)

    @staticmethod
    def _lists(lock: Lock, matrix: Matrix) -> bool:
        builds = matrix.builds_of(Version(lock.build["torch"]), lock.target.platform)
        return any((str(build), build.source) == (lock.torch, lock.build["source"]) for build in builds)

    def _scope(self) -> Scope:
        wish, best = self._wish, self._best
        oldest = best.build.torch if best else self._matrix.releases[0]
        if self._locked:
            oldest = min(oldest, Version(self._locked.build["torch"]))
        variants = (
            wish.toolkit and wish.toolkit.variant,
            best and best.build.wheel_variant,
            self._locked and self._locked.build["variant"],
        )
        return Scope(
            releases=lambda release: release >= oldest and wish.torch.contains(release),
            platforms=[wish.target.platform],
            accelerators=[] if wish.wheels == "pypi" else [wish.target.accelerator],
            variants={variant for variant in variants if variant and variant != "mps"},
            companions={canonicalize_name(requirement.name) for requirement in wish.packages},
            pythons=[wish.target.python.series] if wish.target.python else [],
        )

    def _presumed(self, matrix: Matrix) -> Iterator[dict[str, Any]]:
        """The index's builds that PyPI's were repacked from, so that `wheels` decides whether those may stand in."""
        platform = self._wish.target.platform
        for release in filter(self._wish.torch.contains, matrix.releases):
            builds = matrix.builds_of(release, platform) if release > matrix.listed_to else []
            on_index = {build.variant for build in builds if build.folder}
            for build in (each for each in builds if each.variant not in on_index):
                yield {
                    "torch": [str(release)],
                    "platforms": [platform.value],
                    "variants": [build.variant],
                    "python": compress_pythons(build.pythons),
                    **({"glibc": str(build.glibc)} if build.glibc else {}),
                    "evidence": "reported",
                }
