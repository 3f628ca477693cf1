"""Ranking the builds that a spec allows."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from resolver.build import Build, Source
from resolver.compat import known_issues
from resolver.compat.rules import Fit, Verdict, judge_build
from resolver.environment import Package
from resolver.findings import Finding, Severity, error, join_words, select_errors, warning
from resolver.matrix.builds import Matrix
from resolver.target import Target
from resolver.versions import Cuda, Python, Rocm

if TYPE_CHECKING:
    from packaging.requirements import Requirement

#: What each place in an option's rank stands for; lower is better.
CRITERIA = (
    "is known to fit",
    "has native kernels",
    "has fewer known issues",
    "is the variant that PyPI carries, for which extensions are compiled",
    "has the newest CUDA that the driver fully supports",
    "has the oldest CUDA, which asks least of the driver",
    "has the newest ROCm",
)


@dataclass(frozen=True)
class BuildRequest:
    """Everything that the choice of a build depends on."""

    target: Target
    torch: SpecifierSet = field(default_factory=SpecifierSet)
    cuda: Cuda | None = None
    wheels: str = "auto"
    allow: frozenset[str] = frozenset()
    packages: tuple[Requirement, ...] = ()
    #: The Pythons to try, in order, where the target has none.
    pythons: tuple[Python, ...] = ()
    #: The last day whose releases count, as YYYY-MM-DD.
    last_day: str | None = None
    #: False where the day would rule out every release that the spec allows; it is then only a warning.
    day_binds: bool = True
    #: The conda builds on offer, which come before any wheel; None where only wheels are wanted.
    conda: tuple[Build, ...] | None = None
    rocm: Rocm | None = None
    #: A project's `requires-python`.
    python_range: SpecifierSet = field(default_factory=SpecifierSet)
    #: The build of the wheel that the spec gives, which is then the only choice; empty until the wheel is read.
    linked: tuple[Build, ...] | None = None

    @property
    def toolkit(self) -> Cuda | Rocm | None:
        return self.cuda or self.rocm

    @property
    def toolkit_key(self) -> str:
        """The spec's key that forces a variant for this target."""
        return "rocm" if self.rocm else "cuda"


@dataclass(frozen=True)
class Option:
    """A judged build. Its target's Python is settled, and its `min_driver` is for that target."""

    build: Build
    target: Target
    fit: Fit
    findings: tuple[Finding, ...]
    rank: tuple[tuple[int, ...], ...]
    #: PyPI's copy of a build on PyTorch's index, where `wheels: auto` may fall back to it.
    stand_in: Build | None = None

    @property
    def usable(self) -> bool:
        return self.fit is not Fit.NO

    @property
    def uses_ptx(self) -> bool:
        return any(finding.code == "ptx-only" for finding in self.findings)


def rank_builds(build_request: BuildRequest, matrix: Matrix) -> Iterator[Option]:
    """Yield every build of every allowed release, judged.

    conda's come before wheels, newer releases before older ones, and within a release the best comes first.
    """
    if build_request.linked is not None:
        yield from (judge_option(build, build_request, matrix) for build in build_request.linked)
        return
    for release in sorted({build.torch for build in build_request.conda or ()}, reverse=True):
        if build_request.torch.contains(release):
            yield from _sort_by_rank(
                judge_option(build, build_request, matrix)
                for build in build_request.conda or ()
                if build.torch == release
            )
    for release in () if build_request.wheels == "none" else reversed(matrix.releases):
        if build_request.torch.contains(release):
            yield from rank_release(
                matrix.list_release_builds(release, build_request.target.platform), build_request, matrix
            )


def _sort_by_rank(found: Iterable[Option]) -> list[Option]:
    return sorted(found, key=lambda option: (not option.usable, option.rank if option.usable else ()))


def find_best(build_request: BuildRequest, matrix: Matrix) -> Option | None:
    """Return the first build that fits, or None."""
    return next((option for option in rank_builds(build_request, matrix) if option.usable), None)


def rank_release(builds: list[Build], build_request: BuildRequest, matrix: Matrix) -> list[Option]:
    """Return one option for each variant among a release's wheel builds, the best first."""
    return _sort_by_rank(_judge_each_variant(builds, build_request, matrix))


def _judge_each_variant(builds: list[Build], build_request: BuildRequest, matrix: Matrix) -> Iterator[Option]:
    sources = {"pypi": [Source.PYPI], "pytorch": [Source.PYTORCH]}.get(
        build_request.wheels, [Source.PYTORCH, Source.PYPI]
    )
    for variant in dict.fromkeys(build.variant for build in builds):
        copies = [build for build in builds if build.variant == variant and build.source in sources]
        copies.sort(key=lambda build: sources.index(build.source))
        found = [judge_option(build, build_request, matrix) for build in copies]
        usable = [option for option in found if option.usable]
        is_official = copies and copies[0].folder == copies[0].wheel_variant
        if len(usable) == 2 and is_official and usable[0].target.interpreter.series in usable[1].build.pythons:
            yield replace(usable[0], stand_in=usable[1].build)
        else:
            yield from (usable or found)[:1]


def judge_option(build: Build, build_request: BuildRequest, matrix: Matrix) -> Option:
    """Return the build as an option: judged against the target and the spec, and given its rank."""
    allowed = build_request.python_range
    python = build_request.target.python or _choose_python(build.pythons, build_request.pythons, allowed)
    target = replace(build_request.target, python=python)
    packages = [Package(canonicalize_name(each.name), ranges=(str(each.specifier),)) for each in build_request.packages]
    verdict = judge_build(build, target, matrix, build_request.allow, packages)
    findings = [*verdict.findings]
    if allowed and not python.is_within(allowed):
        findings.append(error("python", f"torch {build} is for no Python {allowed}, which the project requires"))
    if build.accelerator is target.accelerator:
        findings += _check_requested_versions(build, build_request, target)
        if build_request.toolkit and build.toolkit != build_request.toolkit:
            message = (
                f"torch {build} is not the {build_request.toolkit.variant} that `{build_request.toolkit_key}` asks for"
            )
            findings.insert(0, error("variant", message))
        if late := explain_too_new(build.torch, build_request, matrix):
            findings.append(
                error("exclude-newer", late)
                if build_request.day_binds
                else warning("exclude-newer", f"{late}, as are all that `torch` allows")
            )
    return Option(
        build=build
        if verdict.min_driver in (None, build.min_driver)
        else replace(build, min_driver=verdict.min_driver),
        target=target,
        fit=Fit.NO if select_errors(findings) else verdict.fit,
        findings=tuple(findings),
        rank=_compute_rank(build, verdict, target, matrix),
    )


@cache
def _choose_python(offered: tuple[str, ...], preferred: tuple[Python, ...], allowed: SpecifierSet) -> Python:
    if found := next((each for each in preferred if each.series in offered and each.is_within(allowed)), None):
        return found
    return max(
        map(Python.parse, offered), key=lambda each: (each.is_within(allowed), not each.free_threaded, each.minor)
    )


def explain_too_new(release: Version, build_request: BuildRequest, matrix: Matrix) -> str | None:
    """Return why `exclude-newer` rules the release out, or None if it does not."""
    released = matrix.get_release_day("torch", release)
    if build_request.last_day and released is None:
        return f"torch {release} came out on a day unknown, and so may be newer than `exclude-newer`"
    if build_request.last_day and released and released > build_request.last_day:
        return f"torch {release} came out on {released}, and so is newer than `exclude-newer`"
    return None


def _check_requested_versions(build: Build, build_request: BuildRequest, target: Target) -> Iterator[Finding]:
    """Yield an error for each version of torch or a companion that `packages` asks for and the build lacks."""
    for requirement in build_request.packages:
        name = canonicalize_name(requirement.name)
        versions = (build.torch,) if name == "torch" else build.companions.get(name)
        if versions is None or (requirement.marker and not requirement.marker.evaluate(target.markers())):
            continue
        if build.source is Source.LINK and name != "torch":
            # The spec may say where it comes from, which the precheck knows.
            continue
        if not any(build.meets(requirement.specifier, version) for version in versions):
            if name == "torch":
                has = "is not that"
            elif versions:
                has = f"takes {name} {join_words(reversed(versions), 'or')}"
            else:
                has = f"has no {name} on PyPI" if build.source is Source.PYPI else f"has no {name}"
            yield error("companion", f"`packages` asks for {requirement}, but torch {build} {has}")


def _compute_rank(build: Build, verdict: Verdict, target: Target, matrix: Matrix) -> tuple[tuple[int, ...], ...]:
    cuda = build.cuda.parts if build.cuda else (0, 0)
    supported = (
        build.cuda is not None
        and target.driver is not None
        and matrix.hardware.knows(build.cuda)
        and target.driver.reaches(matrix.hardware.get_own_driver(build.cuda, build.platform))
    )
    return (
        (verdict.fit is Fit.UNKNOWN,),
        (verdict.uses_ptx,),
        (len(_select_issues(verdict.findings)),),
        (build.variant != matrix.get_pypi_variant(build.torch),),
        (-cuda[0], -cuda[1]) if supported else (0, 0),
        cuda,
        # The 0 puts 6.2.4 before 6.2.
        tuple(-part for part in (*build.rocm.parts, 0)) if build.rocm else (),
    )


def list_rank_grounds(option: Option) -> list[Hashable]:
    """Return what an option's rank rests on. The rank for several GPUs follows from the grounds of each, together."""
    places = [(criterion, value) for criterion, value in zip(CRITERIA, option.rank, strict=True) if any(value)]
    return [*places, *(finding.message for finding in _select_issues(option.findings))]


def _select_issues(findings: Iterable[Finding]) -> list[Finding]:
    return [each for each in findings if each.code == known_issues.CODE and each.severity is Severity.WARNING]
