"""One conda solve: the packages for one build on one target, held to that build's flavour."""

from __future__ import annotations

import contextlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from resolver.build import Build
from resolver.findings import Conflict, Finding, error
from resolver.lock.conda import CondaPin
from resolver.matrix.builds import Matrix
from resolver.solvers.conda import conflict
from resolver.solvers.conda.conflict import Untold
from resolver.solvers.conda.flavours import Flavours
from resolver.solvers.conda.pins import Pins
from resolver.solvers.conda.repository import Record, Repository, Unsolvable
from resolver.solvers.conda.requirements import Ask, for_python, one_of, virtual_packages
from resolver.solvers.conda.review import cpu_builds, older, review, shown
from resolver.target import Target


@dataclass(frozen=True)
class CondaSolution:
    pins: tuple[CondaPin, ...]
    findings: tuple[Finding, ...]


class Solver:
    """Where `build` is a wheel, the environment gets no pytorch at all. `kept` holds the earlier lock's pins."""

    def __init__(
        self,
        repository: Repository,
        flavours: Flavours,
        matrix: Matrix,
        build: Build,
        target: Target,
        kept: Mapping[str, CondaPin],
    ) -> None:
        self._repository, self._flavours, self._conda = repository, flavours, matrix.conda
        self._build, self._pins = build, Pins(repository, matrix.conda.names, kept)
        self._python = list(for_python(target.interpreter))
        self._virtual = virtual_packages(target, build.cuda, matrix.hardware)

    def fits(self, ask: Ask) -> bool:
        return self._failure([*self._python, ask]) is None or self._failure(self._python) is not None

    def conflict_without_torch(self, asks: Sequence[Ask]) -> Conflict | None:
        """The conflict of the packages among themselves, if any: no build for this target could mend it."""
        own = [*self._python, *(ask for ask in asks if ask.name not in self._flavours.family)]
        return self._conflict(own) if self._failure(own) else None

    def solve(self, asks: Sequence[Ask], first: Collection[str] = ()) -> CondaSolution:
        """The packages in `first` get their newest release if any can."""
        for ask in asks:
            if ask.installs and ask.name in self._flavours.family and not self._has(ask):
                message = f"{ask.why}, and the channel has no {self._build.wheel_variant} build of it for this torch"
                raise Conflict(error("conflict", message, "Change `torch`, or list it under `pip` to take wheels."))
        ordered = sorted(asks, key=lambda ask: (ask.name not in first, ask.spec))
        everything = [*self._python, *self._for_build(), *ordered]
        try:
            records = self._solve(everything, self._pins.kept_records)
        except Unsolvable:
            raise self._conflict(everything) from None
        records = self._with_cuda_builds(records, everything, asks)
        self._refuse_other_flavours(records)
        findings = list(review(records, asks, self._build, self._repository))
        for ask in asks:
            if ask.installs and ask.name not in self._flavours.family and not self._pins.is_kept(records[ask.name]):
                findings += older(ask, records, self._repository)
        return CondaSolution(tuple(self._pins.of(records[name]) for name in sorted(records)), tuple(findings))

    def conflict_of_build(self) -> Conflict | None:
        alone = [*self._python, *self._for_build()]
        return self._conflict(alone) if self._failure(alone) and not self._failure(self._python) else None

    def _with_cuda_builds(
        self, records: dict[str, Record], everything: Sequence[Ask], asks: Sequence[Ask]
    ) -> dict[str, Record]:
        """Build numbers can rank a package's CPU build first. Its CUDA twin is taken wherever that solves."""
        for record in cpu_builds(records, asks, self._build):
            name = record.name.normalized
            others = (each for each in self._repository.records(name) if each.version == record.version)
            twins = [each for each in others if "cuda" in str(each.build)]
            if twins and not self._pins.is_kept(record):
                held = [*everything, Ask(one_of(name, twins), f"{name} must be a CUDA build", installs=False)]
                with contextlib.suppress(Unsolvable):
                    records, everything = self._solve(held, self._pins.kept_records), held
        return records

    def _for_build(self) -> Iterator[Ask]:
        build, facts = self._build, self._conda.facts
        for name in self._flavours.family:
            records = self._allowed(name)
            if not build.source.is_conda:
                yield Ask(one_of(name, []), f"torch is a wheel, so conda may bring no {name}", installs=False)
            elif name == "pytorch":
                yield Ask(one_of(name, records), f"the build is pytorch {build.torch} for {build.wheel_variant}")
            else:
                lack = "" if records else ", and the channel has none"
                yield Ask(one_of(name, records), f"{name} must be built for {build.wheel_variant} too{lack}", False)
        # Left free, these rise to the newest of their major, whose libraries ask more of the driver and GPU.
        if build.cuda:
            series = build.cuda if build.source.is_conda else build.cuda.major
            yield from (
                Ask(f"{name} {series}.*", f"the build has CUDA {series}", False) for name in facts["cuda_packages"]
            )
        yield from (Ask(spec, f"the matrix knows only builds with {spec}", False) for spec in facts["constraints"])

    def _has(self, ask: Ask) -> bool:
        allowed = {record.url for record in self._allowed(ask.name)}
        return any(record.url in allowed for record in self._repository.matching(ask.spec))

    def _allowed(self, name: str) -> list[Record]:
        return self._flavours.beside(name, self._build) if self._build.source.is_conda else []

    def _refuse_other_flavours(self, records: Mapping[str, Record]) -> None:
        for name in self._flavours.family:
            if name in records and records[name].url not in {each.url for each in self._allowed(name)}:
                message = f"the solve gave {shown(records[name])}, which is not a build for torch {self._build}"
                raise Conflict(
                    error("mixed-flavours", message, "Put the channel that has pytorch first in `channels`.")
                )

    def _solve(self, asks: Sequence[Ask], kept: Sequence[Record] = ()) -> dict[str, Record]:
        specs = [ask.spec for ask in asks if ask.installs]
        limits = [ask.spec for ask in asks if not ask.installs]
        return {each.name.normalized: each for each in self._repository.solve(specs, limits, self._virtual, kept)}

    def _failure(self, asks: Sequence[Ask]) -> str | None:
        try:
            self._solve(asks)
        except Unsolvable as account:
            return str(account)
        return None

    def _conflict(self, asks: Sequence[Ask]) -> Conflict:
        return Untold(lambda: conflict.tell(asks, self._failure, self._repository, self._virtual))
