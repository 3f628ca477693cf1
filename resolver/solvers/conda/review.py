"""What a conda solution holds that the user would not expect."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from resolver.build import Build
from resolver.findings import Finding, listed, warning
from resolver.matrix.build_strings import variant_of
from resolver.solvers.conda.repository import Record, Repository, accepts, needed_name
from resolver.solvers.conda.requirements import Ask


def shown(record: Record) -> str:
    return f"{record.name.normalized} {record.version} {record.build}"


def cpu_builds(records: Mapping[str, Record], asks: Sequence[Ask], build: Build) -> list[Record]:
    """Beside a CUDA torch: the CPU builds of what needs torch, or was asked for by a name that does not say CPU."""
    asked = {ask.name for ask in asks if ask.installs and "cpu" not in ask.why}
    return [
        record
        for name, record in sorted(records.items())
        if build.cuda and variant_of(str(record.build)) == "cpu" and "cpu" not in name
        if name in asked or "pytorch" in map(needed_name, record.depends)
    ]


def older(ask: Ask, records: Mapping[str, Record], repository: Repository) -> Iterator[Finding]:
    """A release for other Pythons is simply not meant for this lock."""

    def suits(record: Record) -> bool:
        return all(accepts(spec, records["python"]) for spec in record.depends if needed_name(spec) == "python")

    taken = records[ask.name]
    newest = next(filter(suits, repository.matching(ask.spec)), taken).version
    if newest > taken.version:
        message = f"{ask.name} {taken.version} is locked, because {newest} does not solve with the rest"
        yield warning("older-package", message, f'To see why, put "{ask.name}>={newest}" in `packages`.')


def review(
    records: Mapping[str, Record], asks: Sequence[Ask], build: Build, repository: Repository
) -> Iterator[Finding]:
    for record in cpu_builds(records, asks, build):
        message = f"{shown(record)} is a CPU build beside torch {build}"
        yield warning("cpu-package", message, "If it is to use the GPU, upgrade it, or list it under `pip`.")
    if build.cuda and not build.source.is_conda:
        users = [name for name, each in sorted(records.items()) if "cuda-version" in map(needed_name, each.depends)]
        if users or "cudatoolkit" in records:
            message = f"conda's {listed(users[:3] or ['cudatoolkit'])} stand beside the wheel's own CUDA libraries"
            yield warning("two-cudas", message, "`envresolve verify` shows which are loaded.")
    if repository.cutoff and (undated := sorted(name for name, each in records.items() if each.timestamp is None)):
        message = f"the channels give no time for {listed(undated)}, so `exclude-newer` could not be applied there"
        yield warning("exclude-newer", message)
