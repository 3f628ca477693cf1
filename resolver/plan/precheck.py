"""Judging a spec's packages beside one build before any solve. `lock`, `explain` and `check` all start here."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from resolver.build import Source
from resolver.compat.choice import BuildRequest, Option
from resolver.compat.extensions import judge_gpu
from resolver.compat.packages import judge_environment, list_possible_releases
from resolver.compat.violations import OTHER_TORCH, UNLISTED, Fault, Violation, get_code
from resolver.environment import Environment, Origin, Package
from resolver.findings import Conflict, Refusal, error, join_words
from resolver.matrix import extensions
from resolver.matrix.builds import Matrix
from resolver.matrix.dependents import find_release, list_known_releases
from resolver.plan.attempt import MissingWheel, NeedsOtherTorch
from resolver.ranges import NEWEST, is_allowed_by_all
from resolver.spec.model import Spec

#: For a package's name: its releases on the index, newest first, each with a way to ask whether it has a wheel.
ListReleases = Callable[[str], Sequence[tuple[Version, Callable[[], bool]]]]


class Precheck:
    """With `list_releases`, an extension's range is judged by what the index has, and else by the tables."""

    def __init__(self, spec: Spec, build_request: BuildRequest, matrix: Matrix) -> None:
        self._spec, self._build_request, self._matrix = spec, build_request, matrix

    def run(
        self, option: Option, requirements: Sequence[Requirement], list_releases: ListReleases | None = None
    ) -> list[Violation]:
        """Raise Conflict if the packages cannot work beside this build, or Refusal if they cannot beside any.

        Otherwise return the violations that are likely but not sure.
        """
        self._refuse_late_files(option)
        environment = Environment.from_build(option.build, option.target, allow=self._spec.allow)
        packages = [
            self._narrow(package, environment, list_releases) for package in self._describe(option, requirements)
        ]
        doubts = []
        for violation in judge_environment(environment._replace(packages=tuple(packages)), self._matrix):
            if violation.is_avoidable or violation.fault in UNLISTED or self._is_overridden(violation):
                continue
            if violation.is_sure:
                raise self._make_refusal(violation, option)
            doubts.append(violation)
        return doubts

    def _is_overridden(self, violation: Violation) -> bool:
        """Return whether `overrides` lets the package in.

        It does not lift the torch that the package's own metadata asks for.
        """
        names = {requirement.name for requirement in self._spec.overrides}
        if violation.package.name not in names or violation.version is None:
            return False
        release = find_release(self._matrix, violation.package.name, violation.version)
        is_declared = violation.fault in OTHER_TORCH and release is not None and release.is_declared
        return not is_declared or "torch" in names

    def _describe(self, option: Option, requirements: Sequence[Requirement]) -> Iterator[Package]:
        """Yield the packages whose files come from the usual places. The ranking has judged torch's companions."""
        spec, markers = self._spec, option.target.markers()
        exempt = {"torch", *self._matrix.companions.names, *(requirement.name for requirement in spec.linked)}
        asked = _group_by_name(requirements, markers)
        constraints = _group_by_name(spec.constraints, markers)
        overrides = _group_by_name(spec.overrides, markers)
        for_pip = {requirement.name for requirement in spec.pip}
        for name, own in asked.items():
            if name in exempt or spec.bound_page(name):
                continue
            if name in spec.compile:
                origin = Origin.SOURCE
            elif spec.prefer == "conda" and name not in for_pip:
                origin = Origin.CONDA
            else:
                origin = Origin.BEST_WHEEL
            limits = [*own, *constraints.get(name, ()), *overrides.get(name, ())]
            if any(specifier.operator == "===" for limit in limits for specifier in limit.specifier):
                # Such a version may be any text, so only the index can tell what it means.
                continue
            ranges = tuple(str(limit.specifier) for limit in limits)
            yield Package(name, _find_pinned(limits), ranges, origin)

    def _narrow(self, package: Package, environment: Environment, list_releases: ListReleases | None) -> Package:
        """Return an extension with just the releases that the solver would consider."""
        extension = extensions.load_extensions().get(package.name)
        if extension is None or package.origin is Origin.CONDA:
            return package
        if list_releases:
            has_wheel = {
                version: ask
                for version, ask in list_releases(package.name)
                if not version.is_prerelease and is_allowed_by_all(package.ranges, version)
            }
            versions = list(has_wheel)
            package = package._replace(versions=tuple(versions))
        else:
            versions = list_possible_releases(package, environment, self._matrix)
            has_wheel = {version: partial(extension.may_have_wheel, version) for version in versions}
        is_overridden = any(requirement.name == package.name for requirement in self._spec.overrides)
        if versions and not is_overridden and judge_gpu(package, versions[0], environment, self._matrix):
            # An older wheel may serve the GPU, but no older source is built unasked.
            older = [version for version in versions[1:] if has_wheel[version]()]
            return package._replace(versions=(versions[0], *older))
        return package

    def _make_refusal(self, violation: Violation, option: Option) -> Refusal:
        package = violation.package
        if violation.fault in (Fault.RIVALS, Fault.TWO_CUDAS):
            return Conflict(error(get_code(violation.fault, "lock") or "conflict", violation.message, violation.hint))
        message = describe_violation(violation, option, self._matrix)
        if violation.fault is Fault.GPU and violation.is_universal:
            hint = f"Remove {package.name}, or lock those GPUs in a spec of their own."
            return Refusal(error(Fault.GPU.value, message, hint))
        asks = f"the spec asks for {package.name}{','.join(filter(None, package.ranges))}"
        hint = f"Change `torch`, or the release of {package.name}."
        if violation.fault in OTHER_TORCH:
            return NeedsOtherTorch(error("conflict", f"the packages need another torch:\n{asks}; {message}", hint))
        if violation.fault not in (Fault.GPU, Fault.EXTENSION_TOOLKIT):
            hint = violation.hint
        return Conflict(error("conflict", f"no release of {package.name} can be locked:\n{asks}; {message}", hint))

    def _refuse_late_files(self, option: Option) -> None:
        """Raise MissingWheel if PyPI's files are past `exclude-newer`.

        PyTorch's index may give no dates, and then only warns.
        """
        build, last_day = option.build, self._build_request.last_day
        if last_day is None or build.source is not Source.PYPI:
            return
        asked = _group_by_name(self._build_request.packages, option.target.markers())
        family = {"torch": (build.torch,)} | {name: found for name, found in build.companions.items() if name in asked}
        for name, versions in family.items():
            ranges = [str(limit.specifier) for limit in asked.get(name, ())]
            allowed = [version for version in versions if is_allowed_by_all(ranges, version)]
            days = [self._matrix.get_release_day(name, version) or "" for version in allowed]
            if days and min(days) > last_day and not self._spec.only_from_pip(name):
                message = f"{name} {allowed[-1]} came out on {min(days)}, and so is newer than `exclude-newer`"
                raise MissingWheel(error("no-wheel", message, "Move `exclude-newer`, or allow an older `torch`."))


def describe_violation(violation: Violation, option: Option, matrix: Matrix) -> str:
    """Return a violation in the spec's terms, where a package is a range and not yet a release."""
    package, version = violation.package, violation.version
    if version is None:
        return violation.reason
    is_pinned = package.versions is not None and len(package.versions) == 1
    is_real = version != NEWEST and (package.versions is not None or bool(list_known_releases(matrix, package.name)))
    subject = f"{package.name} {version}" if is_real else f"the newest such {package.name}"
    if violation.fault in OTHER_TORCH:
        others = "" if is_pinned else ", and no older match is built for this one"
        return f"{subject} needs torch{violation.required}{others}"
    if is_real and not violation.is_universal:
        return f"{subject}, the newest for torch {option.build}, {violation.reason}"
    return f"{subject} {violation.reason}"


def _group_by_name(requirements: Iterable[Requirement], markers: dict[str, str]) -> dict[str, list[Requirement]]:
    """Return the requirements that apply to the target, by their package's name."""
    grouped: dict[str, list[Requirement]] = {}
    for requirement in requirements:
        if requirement.marker is None or requirement.marker.evaluate(markers):
            grouped.setdefault(canonicalize_name(requirement.name), []).append(requirement)
    return grouped


def _find_pinned(limits: Sequence[Requirement]) -> tuple[Version, ...] | None:
    """Return the version that the limits pin, or None if they pin none. Raise Refusal if they rule it out too."""
    pinned = []
    for limit in limits:
        for specifier in limit.specifier:
            if specifier.operator == "==" and not specifier.version.endswith("*"):
                pinned.append(Version(specifier.version))
    for version in pinned:
        if all(limit.specifier.contains(version, prereleases=True) for limit in limits):
            return (version,)
    if pinned:
        message = (
            f"no release of {limits[0].name} can be locked:\n"
            f"the spec has {join_words(limits)}, which rule each other out"
        )
        raise Refusal(error("conflict", message, "Keep one version in `packages`, `constraints` and `overrides`."))
    return None
