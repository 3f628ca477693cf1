"""One conda solve: the packages for one build on one target, held to that build's flavour."""

from __future__ import annotations

import contextlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from resolver.build import Build
from resolver.findings import Conflict, Finding, LazyConflict, error
from resolver.lock.conda import CondaPin
from resolver.matrix.builds import Matrix
from resolver.solvers.conda import conflict
from resolver.solvers.conda.flavours import ChannelBuilds
from resolver.solvers.conda.pins import PinMaker
from resolver.solvers.conda.repository import Record, Repository, Unsolvable
from resolver.solvers.conda.requirements import CondaRequirement, make_exact_spec, make_virtual_packages, require_python
from resolver.solvers.conda.review import find_cpu_builds, format_record, review
from resolver.target import Target


@dataclass(frozen=True)
class CondaSolution:
    pins: tuple[CondaPin, ...]
    findings: tuple[Finding, ...]


class CondaSolver:
    """Solves for one build.

    Where `build` is a wheel, the environment gets no pytorch at all. `kept` holds the earlier lock's pins.
    """

    def __init__(
        self,
        repository: Repository,
        flavours: ChannelBuilds,
        matrix: Matrix,
        build: Build,
        target: Target,
        kept: Mapping[str, CondaPin],
    ) -> None:
        self._repository, self._flavours, self._conda = repository, flavours, matrix.conda
        self._build, self._pins = build, PinMaker(repository, matrix.conda.names, kept)
        self._python = list(require_python(target.interpreter))
        self._virtual = make_virtual_packages(target, build.cuda, matrix.hardware)

    def fits(self, requirement: CondaRequirement) -> bool:
        return self._try_solving([*self._python, requirement]) is None or self._try_solving(self._python) is not None

    def fits_build(self, requirements: Sequence[CondaRequirement]) -> bool:
        return self._try_solving([*self._python, *self._require_build(), *requirements]) is None

    def find_conflict_without_torch(self, requirements: Sequence[CondaRequirement]) -> Conflict | None:
        """Return the conflict of the packages among themselves, if any: no build for this target could mend it."""
        own = [
            *self._python,
            *(requirement for requirement in requirements if requirement.name not in self._flavours.family),
        ]
        return self._make_conflict(own) if self._try_solving(own) else None

    def solve(self, requirements: Sequence[CondaRequirement], first: Collection[str] = ()) -> CondaSolution:
        """Return a solution, or raise Conflict. The packages in `first` get their newest release if any can."""
        for requirement in requirements:
            if (
                requirement.installs
                and requirement.name in self._flavours.family
                and not self._is_available(requirement)
            ):
                message = (
                    f"{requirement.why}, and the channel has no {self._build.wheel_variant} build of it for this torch"
                )
                raise Conflict(error("conflict", message, "Change `torch`, or list it under `pip` to take wheels."))
        ordered = sorted(requirements, key=lambda requirement: (requirement.name not in first, requirement.spec))
        everything = [*self._python, *self._require_build(), *ordered]
        try:
            records = self._solve(everything, self._pins.kept_records)
        except Unsolvable:
            raise self._make_conflict(everything) from None
        records = self._prefer_cuda_builds(records, everything, requirements)
        self._refuse_other_flavours(records)
        findings = review(records, requirements, self._build, self._repository)
        return CondaSolution(tuple(self._pins.make_pin(records[name]) for name in sorted(records)), tuple(findings))

    def find_conflict_of_build(self) -> Conflict | None:
        alone = [*self._python, *self._require_build()]
        return self._make_conflict(alone) if self._try_solving(alone) and not self._try_solving(self._python) else None

    def _prefer_cuda_builds(
        self,
        records: dict[str, Record],
        everything: Sequence[CondaRequirement],
        requirements: Sequence[CondaRequirement],
    ) -> dict[str, Record]:
        """Take each package's CUDA twin wherever that solves, since build numbers can rank its CPU build first."""
        for record in find_cpu_builds(records, requirements, self._build):
            name = record.name.normalized
            others = (each for each in self._repository.list_records(name) if each.version == record.version)
            twins = [record for record in others if "cuda" in str(record.build)]
            if twins and not self._pins.is_kept(record):
                held = [
                    *everything,
                    CondaRequirement(make_exact_spec(name, twins), f"{name} must be a CUDA build", installs=False),
                ]
                with contextlib.suppress(Unsolvable):
                    records, everything = self._solve(held, self._pins.kept_records), held
        return records

    def _require_build(self) -> Iterator[CondaRequirement]:
        build, facts = self._build, self._conda.facts
        for name in self._flavours.family:
            records = self._list_allowed(name)
            if not build.source.is_conda:
                yield CondaRequirement(
                    make_exact_spec(name, []), f"torch is a wheel, so conda may bring no {name}", installs=False
                )
            elif name == "pytorch":
                yield CondaRequirement(
                    make_exact_spec(name, records), f"the build is pytorch {build.torch} for {build.wheel_variant}"
                )
            else:
                lack = "" if records else ", and the channel has none"
                yield CondaRequirement(
                    make_exact_spec(name, records), f"{name} must be built for {build.wheel_variant} too{lack}", False
                )
        # Left free, these rise to the newest of their major, whose libraries ask more of the driver and GPU.
        if build.cuda:
            series = build.cuda if build.source.is_conda else build.cuda.major
            yield from (
                CondaRequirement(f"{name} {series}.*", f"the build has CUDA {series}", False)
                for name in facts["cuda_packages"]
            )
        yield from (
            CondaRequirement(spec, f"the matrix knows only builds with {spec}", False) for spec in facts["constraints"]
        )

    def _is_available(self, requirement: CondaRequirement) -> bool:
        allowed = {record.url for record in self._list_allowed(requirement.name)}
        return any(record.url in allowed for record in self._repository.list_matching(requirement.spec))

    def _list_allowed(self, name: str) -> list[Record]:
        return self._flavours.list_compatible(name, self._build) if self._build.source.is_conda else []

    def _refuse_other_flavours(self, records: Mapping[str, Record]) -> None:
        for name in self._flavours.family:
            if name in records and records[name].url not in {record.url for record in self._list_allowed(name)}:
                message = f"the solve gave {format_record(records[name])}, which is not a build for torch {self._build}"
                raise Conflict(
                    error("mixed-flavours", message, "Put the channel that has pytorch first in `channels`.")
                )

    def _solve(self, requirements: Sequence[CondaRequirement], kept: Sequence[Record] = ()) -> dict[str, Record]:
        specs = [requirement.spec for requirement in requirements if requirement.installs]
        limits = [requirement.spec for requirement in requirements if not requirement.installs]
        return {record.name.normalized: record for record in self._repository.solve(specs, limits, self._virtual, kept)}

    def _try_solving(self, requirements: Sequence[CondaRequirement]) -> str | None:
        question, failures = (tuple(requirements), tuple(self._virtual.items())), self._repository.failures
        if question not in failures:
            try:
                self._solve(requirements)
                failures[question] = None
            except Unsolvable as account:
                failures[question] = str(account)
        return failures[question]

    def _make_conflict(self, requirements: Sequence[CondaRequirement]) -> Conflict:
        return LazyConflict(
            lambda: conflict.explain_conflict(requirements, self._try_solving, self._repository, self._virtual)
        )
