"""Reading the torch wheel that a solve took, and judging its build again by what it says."""

from __future__ import annotations

from dataclasses import replace

from resolver.build import Build, Source
from resolver.compat.choice import BuildRequest, Option, judge_option, rank_builds
from resolver.compat.rules import Fit
from resolver.discovery import listing
from resolver.discovery.describe import WheelDescription
from resolver.discovery.rows import make_wheel_row
from resolver.discovery.wheel_reader import WheelReader
from resolver.findings import Finding, Outage, error, join_words, note, select_errors, warning
from resolver.index.pages import IndexFile
from resolver.matrix.builds import Matrix
from resolver.matrix.inspected_builds import apply_wheel_row, is_inspected, list_contradictions
from resolver.net.http import Unreachable
from resolver.plan.attempt import Solution
from resolver.versions import to_optional_text


class WheelInspector:
    """Reads the wheels that the matrix knows only from documents and reports. A wheel's own facts win."""

    def __init__(self, build_request: BuildRequest, matrix: Matrix, reader: WheelReader) -> None:
        self._build_request, self._reader = build_request, reader
        self.matrix = matrix
        self.findings: list[Finding] = []
        #: Why each build that its wheel ruled out does not fit.
        self.objections: list[Finding] = []
        self._read: set[tuple[str, Source]] = set()
        self._contradicted: set[str] = set()
        self._mislabelled: dict[str, Finding] = {}

    def list_options(self) -> list[Option]:
        """Return the ranked builds, with what the wheels have shown so far."""
        ranked = list(rank_builds(self._build_request, self.matrix))
        for number, option in enumerate(ranked):
            fault = self._mislabelled.get(str(option.build))
            if fault and not option.build.source.is_conda:
                ranked[number] = replace(option, fit=Fit.NO, findings=(fault,))
        return ranked

    def prefetch(self, option: Option) -> None:
        """Start on the wheel that the solve is likely to take, so that it is read by the time that the solve ends."""
        if _is_unread_on_index(option.build):
            self._reader.client.workers.submit(lambda: self._reader.prefetch(self._find_wheel(option)))

    def inspect_doubted(self) -> None:
        """Before a refusal, read the newest builds that only an unconfirmed report of their architectures rules out."""
        ranked = self.list_options()
        doubted = [] if any(option.usable for option in ranked) else list(filter(_is_doubted, ranked))
        for option in (option for option in doubted if option.build.torch == doubted[0].build.torch):
            try:
                wheel = next(map(self._reader.read, self._find_wheel(option)), None)
            except Outage as failure:
                if not (self._reader.client.http.offline or isinstance(failure, Unreachable)):
                    raise
                return
            if wheel and wheel.variant in (None, option.build.wheel_variant):
                self._learn(option.build, wheel)

    def confirm(self, solution: Solution) -> Solution | None:
        """Return the solution with its wheel's facts, or None if they contradict the matrix."""
        option, build = solution.option, solution.option.build
        # Once one copy of a build has belied the matrix, its other copy is not taken on trust.
        trusted = is_inspected(build) and str(build) not in self._contradicted
        if build.source.is_conda or trusted or (str(build), build.source) in self._read:
            return solution
        self._read.add((str(build), build.source))
        if (wheel := self._describe(solution)) is None:
            return solution
        if wheel.variant not in (None, build.wheel_variant):
            fault = error("wheel-differs", f"the wheel of torch {build} says that it is a {wheel.variant} build")
            self._mislabelled[str(build)] = fault
            self.findings.append(warning(fault.code, f"{fault.message}, so it is passed over"))
            return None

        read, differs = self._learn(build, wheel)
        settled = judge_option(read, replace(self._build_request, target=option.target), self.matrix)
        self.objections += select_errors(settled.findings)
        if differs or not settled.usable or settled.rank > option.rank or read.cxx11_abi != build.cxx11_abi:
            return None
        return replace(solution, option=settled)

    def _learn(self, build: Build, wheel: WheelDescription) -> tuple[Build, bool]:
        """Add the wheel's facts to the matrix.

        Return the build as it now stands, and whether that contradicts the old row.
        """
        self._read.add((str(build), build.source))
        row = make_wheel_row(build.wheel_variant, build.platform, build.pythons, to_optional_text(build.glibc), wheel)
        self.matrix = self.matrix.with_build(apply_wheel_row(build, row))
        read = self._look_up(build)
        if differences := list(list_contradictions(build, read)):
            self._contradicted.add(str(build))
            message = f"the wheel of torch {build} contradicts the matrix, and wins: it {join_words(differences)}"
            self.findings.append(warning("wheel-differs", message))
        return read, bool(differences)

    def _find_wheel(self, option: Option) -> list[IndexFile]:
        """Return the build's wheel for the target on PyTorch's index, as a list of one or none."""
        build, python = option.build, option.target.interpreter.series
        found = listing.list_folders(
            self._reader.client, "torch", [build.wheel_variant], lambda version: version == build.torch
        )
        files = (file for listed in found if listed.platform is build.platform for file in listed.files)
        return [file for file in files if python in listing.list_pythons(file)][:1]

    def _look_up(self, build: Build) -> Build:
        builds = self.matrix.list_release_builds(build.torch, build.platform)
        return next(
            other_build
            for other_build in builds
            if (other_build.variant, other_build.source) == (build.variant, build.source)
        )

    def _describe(self, solution: Solution) -> WheelDescription | None:
        pin = next(pin for pin in solution.pins if pin.name == "torch")
        try:
            wheel = self._reader.read(IndexFile(pin.filename, pin.url, pin.sha256, None, None, None, pin.size, False))
            why = "its index serves no range requests"
        except Outage:
            if not self._reader.client.http.offline:
                raise
            wheel, why = None, "it is not in the cache"
        if wheel is None:
            self.findings.append(note("wheel-unread", f"{pin.filename} was not read, as {why}; the matrix stands"))
        return wheel


def _is_unread_on_index(build: Build) -> bool:
    return build.folder == build.wheel_variant and not is_inspected(build)


def _is_doubted(option: Option) -> bool:
    is_unconfirmed = _is_unread_on_index(option.build) and option.build.facts.get("archs") == "reported"
    return is_unconfirmed and all(finding.code == "gpu-arch" for finding in select_errors(option.findings))
