"""What a conda solution holds that the user would not expect."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from resolver.build import Build
from resolver.findings import Finding, join_words, warning
from resolver.matrix.build_strings import parse_variant
from resolver.solvers.conda.repository import Record, Repository, parse_needed_name
from resolver.solvers.conda.requirements import CondaRequirement


def format_record(record: Record) -> str:
    return f"{record.name.normalized} {record.version} {record.build}"


def find_cpu_builds(
    records: Mapping[str, Record], requirements: Sequence[CondaRequirement], build: Build
) -> list[Record]:
    """Return the CPU builds that stand beside a CUDA torch.

    Those count that need torch, or that were asked for by a name which does not say CPU.
    """
    asked = {requirement.name for requirement in requirements if requirement.installs and "cpu" not in requirement.why}
    return [
        record
        for name, record in sorted(records.items())
        if build.cuda and parse_variant(str(record.build)) == "cpu" and "cpu" not in name
        if name in asked or "pytorch" in map(parse_needed_name, record.depends)
    ]


def review(
    records: Mapping[str, Record], requirements: Sequence[CondaRequirement], build: Build, repository: Repository
) -> Iterator[Finding]:
    for record in find_cpu_builds(records, requirements, build):
        message = f"{format_record(record)} is a CPU build beside torch {build}"
        yield warning("cpu-package", message, "If it is to use the GPU, upgrade it, or list it under `pip`.")
    if build.cuda and not build.source.is_conda:
        users = [
            name for name, record in sorted(records.items()) if "cuda-version" in map(parse_needed_name, record.depends)
        ]
        if users or "cudatoolkit" in records:
            message = f"conda's {join_words(users[:3] or ['cudatoolkit'])} stand beside the wheel's own CUDA libraries"
            yield warning("two-cudas", message, "`envresolve verify` shows which are loaded.")
    if repository.cutoff and (undated := sorted(name for name, record in records.items() if record.timestamp is None)):
        message = f"the channels give no time for {join_words(undated)}, so `exclude-newer` could not be applied there"
        yield warning("exclude-newer", message)
