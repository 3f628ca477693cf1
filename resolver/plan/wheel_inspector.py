"""Reading the torch wheel that a solve took, and judging its build again by what it says."""

from __future__ import annotations

from dataclasses import replace

from resolver.build import Build, Source
from resolver.compat.choice import Option, Wish, judged, options
from resolver.compat.rules import Fit
from resolver.discovery import listing
from resolver.discovery.describe import Description
from resolver.discovery.rows import wheel_row
from resolver.discovery.wheel_reader import Reader
from resolver.findings import Finding, Outage, error, errors, listed, note, warning
from resolver.index.pages import File
from resolver.matrix.builds import Matrix
from resolver.matrix.inspected_builds import as_read, contradictions, is_read
from resolver.net.http import Unreachable
from resolver.plan.attempt import Found
from resolver.versions import text_or_none


class LastWord:
    def __init__(self, wish: Wish, matrix: Matrix, reader: Reader) -> None:
        self._wish, self._reader = wish, reader
        self.matrix = matrix
        self.findings: list[Finding] = []
        #: Why each build that its wheel ruled out does not fit.
        self.objections: list[Finding] = []
        self._read: set[tuple[str, Source]] = set()
        self._contradicted: set[str] = set()
        self._mislabelled: dict[str, Finding] = {}

    def options(self) -> list[Option]:
        ranked = list(options(self._wish, self.matrix))
        for number, option in enumerate(ranked):
            fault = self._mislabelled.get(str(option.build))
            if fault and not option.build.source.is_conda:
                ranked[number] = replace(option, fit=Fit.NO, findings=(fault,))
        return ranked

    def expect(self, option: Option) -> None:
        """Start on the wheel that the solve is likely to take, so that it is read by the time that the solve ends."""
        if _is_unread_on_index(option.build):
            self._reader.client.workers.soon(lambda: self._reader.soon(self._file_of(option)))

    def reconsider(self) -> None:
        """Before a refusal, read the newest builds that only hearsay about their architectures rules out."""
        considered = self.options()
        doubted = [] if any(option.usable for option in considered) else list(filter(_is_doubted, considered))
        for option in (each for each in doubted if each.build.torch == doubted[0].build.torch):
            try:
                wheel = next(map(self._reader.read, self._file_of(option)), None)
            except Outage as failure:
                if not (self._reader.client.http.offline or isinstance(failure, Unreachable)):
                    raise
                return
            if wheel and wheel.variant in (None, option.build.wheel_variant):
                self._learn(option.build, wheel)

    def confirm(self, found: Found) -> Found | None:
        """None where the wheel changes the choice or what was solved with it, so that the search must run again."""
        option, build = found.option, found.option.build
        # Once one copy of a build has belied the matrix, its other copy is not taken on trust.
        trusted = is_read(build) and str(build) not in self._contradicted
        if build.source.is_conda or trusted or (str(build), build.source) in self._read:
            return found
        self._read.add((str(build), build.source))
        if (wheel := self._describe(found)) is None:
            return found
        if wheel.variant not in (None, build.wheel_variant):
            fault = error("wheel-differs", f"the wheel of torch {build} says that it is a {wheel.variant} build")
            self._mislabelled[str(build)] = fault
            self.findings.append(warning(fault.code, f"{fault.message}, so it is passed over"))
            return None

        read, differs = self._learn(build, wheel)
        settled = judged(read, replace(self._wish, target=option.target), self.matrix)
        self.objections += errors(settled.findings)
        if differs or not settled.usable or settled.rank > option.rank or read.cxx11_abi != build.cxx11_abi:
            return None
        return replace(found, option=settled)

    def _learn(self, build: Build, wheel: Description) -> tuple[Build, bool]:
        """The build as the matrix now has it, and whether that contradicts what it had."""
        self._read.add((str(build), build.source))
        row = wheel_row(build.wheel_variant, build.platform, build.pythons, text_or_none(build.glibc), wheel)
        self.matrix = self.matrix.with_build(as_read(build, row))
        read = self._in_matrix(build)
        if differences := list(contradictions(build, read)):
            self._contradicted.add(str(build))
            message = f"the wheel of torch {build} contradicts the matrix, and wins: it {listed(differences)}"
            self.findings.append(warning("wheel-differs", message))
        return read, bool(differences)

    def _file_of(self, option: Option) -> list[File]:
        """Its wheel for the target on PyTorch's index, or none."""
        build, python = option.build, option.target.interpreter.series
        found = listing.in_folders(
            self._reader.client, "torch", [build.wheel_variant], lambda each: each == build.torch
        )
        files = (file for each in found if each.platform is build.platform for file in each.files)
        return [file for file in files if python in listing.pythons_of(file)][:1]

    def _in_matrix(self, build: Build) -> Build:
        builds = self.matrix.builds_of(build.torch, build.platform)
        return next(each for each in builds if (each.variant, each.source) == (build.variant, build.source))

    def _describe(self, found: Found) -> Description | None:
        pin = next(pin for pin in found.pins if pin.name == "torch")
        try:
            wheel = self._reader.read(File(pin.filename, pin.url, pin.sha256, None, None, None, pin.size, False))
            why = "its index serves no range requests"
        except Outage:
            if not self._reader.client.http.offline:
                raise
            wheel, why = None, "it is not in the cache"
        if wheel is None:
            self.findings.append(note("wheel-unread", f"{pin.filename} was not read, as {why}; the matrix stands"))
        return wheel


def _is_unread_on_index(build: Build) -> bool:
    return build.folder == build.wheel_variant and not is_read(build)


def _is_doubted(option: Option) -> bool:
    by_hearsay = _is_unread_on_index(option.build) and option.build.facts.get("archs") == "reported"
    return by_hearsay and all(finding.code == "gpu-arch" for finding in errors(option.findings))
