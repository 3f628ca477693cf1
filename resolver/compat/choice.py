"""Ranking the builds that a spec allows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from resolver.build import Build, Source
from resolver.compat import known_issues
from resolver.compat.rules import Fit, Verdict, judge
from resolver.findings import Finding, Severity, error, errors, listed, warning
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
class Wish:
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


def options(wish: Wish, matrix: Matrix) -> Iterator[Option]:
    """Every build of every allowed release: conda's before wheels, newest release first, and within one the best."""
    for release in sorted({build.torch for build in wish.conda or ()}, reverse=True):
        if wish.torch.contains(release):
            yield from _ranked(judged(build, wish, matrix) for build in wish.conda or () if build.torch == release)
    for release in () if wish.wheels == "none" else reversed(matrix.releases):
        if wish.torch.contains(release):
            yield from of_release(matrix.builds_of(release, wish.target.platform), wish, matrix)


def _ranked(found: Iterable[Option]) -> list[Option]:
    return sorted(found, key=lambda option: (not option.usable, option.rank if option.usable else ()))


def best(wish: Wish, matrix: Matrix) -> Option | None:
    return next((option for option in options(wish, matrix) if option.usable), None)


def of_release(builds: list[Build], wish: Wish, matrix: Matrix) -> list[Option]:
    """One option for each variant among a release's wheel builds, the best first."""
    return _ranked(_by_variant(builds, wish, matrix))


def _by_variant(builds: list[Build], wish: Wish, matrix: Matrix) -> Iterator[Option]:
    sources = {"pypi": [Source.PYPI], "pytorch": [Source.PYTORCH]}.get(wish.wheels, [Source.PYTORCH, Source.PYPI])
    for variant in dict.fromkeys(build.variant for build in builds):
        copies = [build for build in builds if build.variant == variant and build.source in sources]
        copies.sort(key=lambda build: sources.index(build.source))
        found = [judged(build, wish, matrix) for build in copies]
        usable = [option for option in found if option.usable]
        is_official = copies and copies[0].folder == copies[0].wheel_variant
        if len(usable) == 2 and is_official and usable[0].target.interpreter.series in usable[1].build.pythons:
            yield replace(usable[0], stand_in=usable[1].build)
        else:
            yield from (usable or found)[:1]


def judged(build: Build, wish: Wish, matrix: Matrix) -> Option:
    target = replace(wish.target, python=wish.target.python or _python_for(build.pythons, wish.pythons))
    names = {canonicalize_name(requirement.name) for requirement in wish.packages}
    verdict = judge(build, target, matrix, wish.allow, names)
    findings = [*verdict.findings]
    if build.accelerator is target.accelerator:
        findings += _against_packages(build, wish, target)
        if wish.toolkit and build.toolkit != wish.toolkit:
            message = f"torch {build} is not the {wish.toolkit.variant} that `{wish.toolkit_key}` asks for"
            findings.insert(0, error("variant", message))
        if late := too_new(build.torch, wish, matrix):
            findings.append(
                error("exclude-newer", late)
                if wish.day_binds
                else warning("exclude-newer", f"{late}, as are all that `torch` allows")
            )
    return Option(
        build=build
        if verdict.min_driver in (None, build.min_driver)
        else replace(build, min_driver=verdict.min_driver),
        target=target,
        fit=Fit.NO if errors(findings) else verdict.fit,
        findings=tuple(findings),
        rank=_rank(build, verdict, target, matrix),
    )


@cache
def _python_for(offered: tuple[str, ...], preferred: tuple[Python, ...]) -> Python:
    if found := next((python for python in preferred if python.series in offered), None):
        return found
    return max(map(Python.parse, offered), key=lambda python: (not python.free_threaded, python.minor))


def too_new(release: Version, wish: Wish, matrix: Matrix) -> str | None:
    released = matrix.released("torch", release)
    if wish.last_day and released is None:
        return f"torch {release} came out on a day unknown, and so may be newer than `exclude-newer`"
    if wish.last_day and released and released > wish.last_day:
        return f"torch {release} came out on {released}, and so is newer than `exclude-newer`"
    return None


def _against_packages(build: Build, wish: Wish, target: Target) -> Iterator[Finding]:
    """What `packages` says of torch and its companions can be judged without an index."""
    for requirement in wish.packages:
        name = canonicalize_name(requirement.name)
        versions = (build.torch,) if name == "torch" else build.companions.get(name)
        if versions is None or (requirement.marker and not requirement.marker.evaluate(target.markers())):
            continue
        if not any(requirement.specifier.contains(f"{version}+{build.wheel_variant}") for version in versions):
            if name == "torch":
                has = "is not that"
            elif versions:
                has = f"takes {name} {listed(reversed(versions), 'or')}"
            else:
                has = f"has no {name} on PyPI" if build.source is Source.PYPI else f"has no {name}"
            yield error("companion", f"`packages` asks for {requirement}, but torch {build} {has}")


def _rank(build: Build, verdict: Verdict, target: Target, matrix: Matrix) -> tuple[tuple[int, ...], ...]:
    cuda = build.cuda.parts if build.cuda else (0, 0)
    supported = (
        build.cuda is not None
        and target.driver is not None
        and matrix.hardware.knows(build.cuda)
        and target.driver.reaches(matrix.hardware.own_driver(build.cuda, build.platform))
    )
    return (
        (verdict.fit is Fit.UNKNOWN,),
        (verdict.uses_ptx,),
        (sum(each.code == known_issues.CODE and each.severity is Severity.WARNING for each in verdict.findings),),
        (build.variant != matrix.pypi_variant(build.torch),),
        (-cuda[0], -cuda[1]) if supported else (0, 0),
        cuda,
        # The 0 puts 6.2.4 before 6.2.
        tuple(-part for part in (*build.rocm.parts, 0)) if build.rocm else (),
    )
