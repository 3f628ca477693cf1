"""When `lock` asks the indexes for builds that the matrix lacks, and what it does if they cannot be asked."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from packaging.utils import canonicalize_name
from packaging.version import Version

from resolver.build import Source
from resolver.compat.choice import BuildRequest, Option, rank_builds
from resolver.discovery import Discovery, Scope, discover
from resolver.discovery.wheel_reader import WheelReader
from resolver.findings import Failure, Finding, Outage, Refusal, error, note, warning
from resolver.lock import Lock
from resolver.matrix import unknown_releases
from resolver.matrix.builds import Matrix
from resolver.matrix.rows import compress_pythons
from resolver.net.http import Unreachable
from resolver.plan.attempt import Solution
from resolver.plan.order import keeps_torch
from resolver.plan.settings import LockSettings


class NewReleaseFinder:
    def __init__(
        self, build_request: BuildRequest, previous: Lock | None, matrix: Matrix, settings: LockSettings
    ) -> None:
        self._build_request, self._matrix, self._offline = build_request, matrix, settings.offline
        self._usable = [option for option in rank_builds(build_request, matrix) if option.usable]
        self._allowed = list(filter(build_request.torch.contains, matrix.releases))
        stays = previous and keeps_torch(settings) and previous.build["torch"] in build_request.torch
        was_on_an_index = previous and previous.build["source"] in (Source.PYPI, Source.PYTORCH)
        self._locked = previous if stays and was_on_an_index else None
        self._findings: list[Finding] = []
        self._missed: Outage | None = None

    def extend_matrix(self, reader: WheelReader) -> Matrix:
        """Return the matrix with the builds that were found, or the very same one if there are none."""
        if not self._is_worth_asking():
            return self._matrix
        try:
            found = discover(self._matrix, reader, self._make_scope())
        except Outage as failure:
            if not (self._offline or (isinstance(failure, Unreachable) and not self._usable)):
                raise
            found, self._missed = Discovery(), failure
        self._findings, self._missed = found.findings, self._missed or found.unreachable
        matrix = self._matrix.with_layer(found.layer) if found.layer else self._matrix
        if self._missed and self._locked and not self._has_locked_build(self._locked, matrix):
            raise self._missed
        if found.unreachable and (rows := list(self._presume_index_builds(matrix))):
            return matrix.with_layer({"index_builds": rows})
        return matrix

    def list_findings(self, solution: Solution) -> Iterator[Finding]:
        yield from self._findings
        if self._missed and not any(finding.code == "stand-in" for finding in solution.findings):
            yield warning("not-asked", self._explain_not_asked(self._missed))

    def explain_refusal(self, refusal: Refusal) -> Failure:
        """Return the refusal with what the search for other builds adds to it."""
        if self._missed and not self._allowed:
            return self._missed
        if self._missed:
            return Refusal(*refusal.findings, *self._findings, note("not-asked", self._explain_not_asked(self._missed)))
        target = self._build_request.target
        lacks = f"; nor do the indexes have a {target.accelerator.label} build of it for {target.platform}"
        findings = (
            error(finding.code, finding.message + lacks, f"Use `torch: {self._matrix.releases[-1]}`.")
            if finding.code == unknown_releases.CODE and self._build_request.wheels != "none"
            else finding
            for finding in refusal.findings
        )
        return Refusal(*findings, *self._findings)

    def _explain_not_asked(self, failure: Outage) -> str:
        return f"builds newer than the matrix of {self._matrix.date} were not looked for: {failure.findings[0].message}"

    def _is_worth_asking(self) -> bool:
        build_request, matrix, best = self._build_request, self._matrix, self._best
        if build_request.linked is not None:
            return False
        if build_request.wheels == "none" or (best and best.build.source.is_conda and not self._locked):
            return False
        if self._locked and not self._has_locked_build(self._locked, matrix):
            return True
        if self._locked and any(str(option.build) == self._locked.torch for option in self._usable):
            return False
        if unknown_releases.allows_newer(build_request.torch, matrix):
            return True
        if build_request.wheels == "pypi":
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
    def _has_locked_build(lock: Lock, matrix: Matrix) -> bool:
        builds = matrix.list_release_builds(Version(lock.build["torch"]), lock.target.platform)
        return any((str(build), build.source) == (lock.torch, lock.build["source"]) for build in builds)

    def _make_scope(self) -> Scope:
        build_request, best = self._build_request, self._best
        oldest = best.build.torch if best else self._matrix.releases[0]
        if self._locked:
            oldest = min(oldest, Version(self._locked.build["torch"]))
        variants = (
            build_request.toolkit and build_request.toolkit.variant,
            best and best.build.wheel_variant,
            self._locked and self._locked.build["variant"],
        )
        return Scope(
            releases=lambda release: release >= oldest and build_request.torch.contains(release),
            platforms=[build_request.target.platform],
            accelerators=[] if build_request.wheels == "pypi" else [build_request.target.accelerator],
            variants={variant for variant in variants if variant and variant != "mps"},
            companions={canonicalize_name(requirement.name) for requirement in build_request.packages},
            pythons=[build_request.target.python.series] if build_request.target.python else [],
        )

    def _presume_index_builds(self, matrix: Matrix) -> Iterator[dict[str, Any]]:
        """Yield the index's builds that PyPI's were repacked from.

        `wheels` then decides whether PyPI's may stand in.
        """
        platform = self._build_request.target.platform
        for release in filter(self._build_request.torch.contains, matrix.releases):
            builds = matrix.list_release_builds(release, platform) if release > matrix.listed_to else []
            on_index = {build.variant for build in builds if build.folder}
            for build in (build for build in builds if build.variant not in on_index):
                yield {
                    "torch": [str(release)],
                    "platforms": [platform.value],
                    "variants": [build.variant],
                    "python": compress_pythons(build.pythons),
                    **({"glibc": str(build.glibc)} if build.glibc else {}),
                    "evidence": "reported",
                }
