"""Judging a spec's packages beside one build before any solve. `lock`, `explain` and `check` all start here."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from resolver.build import Source
from resolver.compat.choice import BuildRequest, Option
from resolver.compat.companions import explain_linked_companion
from resolver.compat.libraries import get_pins
from resolver.compat.packages import judge_environment, judge_package, judge_release, judge_together
from resolver.compat.possible import list_brought, list_possible_releases
from resolver.compat.tables import find_newest_surveyed
from resolver.compat.violations import OTHER_BUILD, OTHER_TORCH, UNLISTED, Fault, Violation, get_code
from resolver.environment import Environment, Package, Provenance
from resolver.findings import Conflict, Finding, Refusal, error, join_words
from resolver.matrix import extensions
from resolver.matrix.builds import Matrix
from resolver.matrix.dependents import list_known_releases
from resolver.matrix.neighbours import list_replacements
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
        self._check_family(option)
        environment = self._make_environment(option, requirements, list_releases)
        doubts = []
        for package in environment.packages:
            for violation in judge_package(package, environment, self._matrix):
                if violation.is_avoidable or violation.fault in UNLISTED or violation.is_let_in:
                    continue
                if violation.is_sure:
                    raise self._make_refusal(violation, option)
                doubts.append(violation)
        for violation in judge_together(environment, self._matrix):
            code = get_code(violation.fault, "lock")
            if code and violation.is_binding:
                message = describe_violation(violation, option, self._matrix)
                raise Conflict(error(code, message, violation.full_hint))
        return doubts

    def list_advice(self, option: Option, requirements: Sequence[Requirement]) -> Iterator[Finding]:
        """Yield the warnings that a lock of this build is sure to give, as they are about pinned releases."""
        for violation in judge_environment(self._make_environment(option, requirements, None), self._matrix):
            is_sure = violation.package.versions or violation.version is None
            # A lock adds what is missing.
            if violation.is_advice and is_sure and violation.fault not in (Fault.MISSING, Fault.MISSING_LIBRARY):
                yield from filter(None, [violation.to_finding("lock")])

    def _make_environment(
        self, option: Option, requirements: Sequence[Requirement], list_releases: ListReleases | None
    ) -> Environment:
        spec = self._spec
        asked = self._describe(option, requirements)
        environment = Environment.from_build(option.build, option.target, asked, spec.allow, overridden=spec.overridden)
        # A solve reads what each package brings from its metadata, which counts for more than the tables.
        brought = [
            package
            for package in (() if list_releases else list_brought(environment, self._matrix, surely=True))
            if not spec.only_from_pip(package.name) and list_replacements().get(package.name) not in environment.names
        ]
        packages = (self._narrow(package, environment, list_releases) for package in (*environment.packages, *brought))
        return environment._replace(packages=tuple(packages))

    def _describe(self, option: Option, requirements: Sequence[Requirement]) -> Iterator[Package]:
        """Yield the packages whose files come from the usual places. torch and its companions come with the build."""
        spec, markers = self._spec, option.target.markers()
        exempt = {"torch", *self._matrix.companions.names, *(requirement.name for requirement in spec.linked)}
        asked = _group_by_name(requirements, markers)
        constraints = _group_by_name(spec.constraints, markers)
        overrides = _group_by_name(spec.overrides, markers)
        for_pip = {requirement.name for requirement in spec.pip}
        # A constraint binds a library that torch brings, though the spec does not ask for it.
        brought = [name for name in get_pins(option.build) if name in constraints and name not in asked]
        for name in [*asked, *brought]:
            if name in exempt or spec.bound_page(name):
                continue
            if name in spec.compile:
                provenance = Provenance.SOURCE
            elif spec.prefer == "conda" and name not in for_pip and name not in brought:
                provenance = Provenance.CONDA
            else:
                provenance = Provenance.BEST_WHEEL
            limits = [*asked.get(name, ()), *constraints.get(name, ()), *overrides.get(name, ())]
            if any(specifier.operator == "===" for limit in limits for specifier in limit.specifier):
                # Such a version may be any text, so only the index can tell what it means.
                continue
            ranges = tuple(str(limit.specifier) for limit in limits)
            extras = frozenset(canonicalize_name(extra) for limit in limits for extra in limit.extras)
            yield Package(name, _find_pinned(limits), ranges, provenance, extras=extras)

    def _narrow(self, package: Package, environment: Environment, list_releases: ListReleases | None) -> Package:
        """Return a package that the tables know with just the releases that the solver would consider."""
        extension = extensions.load_extensions().get(package.name)
        if package.provenance is Provenance.CONDA:
            return package
        if extension is None:
            # The index may have a release that is newer than the tables.
            is_open = package.versions is None and find_newest_surveyed(package) is not None
            return package._replace(versions=()) if list_releases and is_open else package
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
        of_newest = judge_release(package, versions[0], environment, self._matrix) if versions else []
        if any(violation.fault is Fault.GPU and violation.is_binding for violation in of_newest):
            # An older wheel may serve the GPU, but no older source is built unasked.
            older = [version for version in versions[1:] if has_wheel[version]()]
            return package._replace(versions=(versions[0], *older))
        return package

    def _make_refusal(self, violation: Violation, option: Option) -> Refusal:
        package = violation.package
        message = describe_violation(violation, option, self._matrix)
        if violation.fault is Fault.GPU and violation.is_universal:
            hint = f"Remove {package.name}, or give those GPUs a target of their own."
            hint = violation._replace(hint=hint).full_hint
            return Refusal(error(Fault.GPU.value, message, hint))
        asks = f"the spec asks for {package.name}{','.join(filter(None, package.ranges))}"
        if package.needed_by:
            asks = f"the spec asks for {package.needed_by[0]}, which brings {package.name}"
        blamed = package.needed_by or (package.name,)
        hint = f"Change `torch`, or the release of {package.name}."
        if violation.fault in OTHER_TORCH:
            finding = error("conflict", f"the packages need another torch:\n{asks}; {message}", hint)
            return NeedsOtherTorch(finding).blame(*blamed)
        if violation.id or violation.fault not in (Fault.GPU, Fault.EXTENSION_TOOLKIT):
            hint = violation.full_hint
        finding = error("conflict", f"no release of {package.name} can be locked:\n{asks}; {message}", hint)
        return (NeedsOtherTorch if violation.fault in OTHER_BUILD else Conflict)(finding).blame(*blamed)

    def _check_family(self, option: Option) -> None:
        """Raise Conflict unless the build has a torch, and each companion that is asked for, within the spec's limits.

        The ranking has compared them with `packages`. That leaves `constraints`, `overrides` and `exclude-newer`.
        """
        spec, build, markers = self._spec, option.build, option.target.markers()
        asked = _group_by_name(self._build_request.packages, markers)
        limits = _group_by_name([*self._build_request.packages, *spec.constraints, *spec.overrides], markers)
        family = {"torch": (build.torch,)} | {name: found for name, found in build.companions.items() if name in asked}
        for name, versions in family.items():
            if spec.only_from_pip(name):
                continue
            if build.source is Source.LINK:
                raise Refusal(error("companion", explain_linked_companion(name, build)))
            if not versions:
                continue
            allowed = list(versions)
            for limit in limits.get(name, ()):
                allowed = [version for version in allowed if build.meets(limit.specifier, version)]
            if not allowed:
                has = "is not that" if name == "torch" else f"takes {name} {join_words(reversed(versions), 'or')}"
                message = f"the spec has {join_words(limits[name])}, and torch {build} {has}"
                hint = f"Change `torch`, or the limits on {name}."
                raise NeedsOtherTorch(error("conflict", f"the packages need another torch:\n{message}", hint))
            if build.source is Source.PYPI:
                self._refuse_late_files(name, allowed)

    def _refuse_late_files(self, name: str, versions: Sequence[Version]) -> None:
        """Raise MissingWheel if PyPI's files are past `exclude-newer`. PyTorch's index may give no dates at all."""
        last_day = self._build_request.last_day
        first_day = min(self._matrix.get_release_day(name, version) or "" for version in versions)
        if last_day and first_day > last_day:
            message = f"{name} {versions[-1]} came out on {first_day}, and so is newer than `exclude-newer`"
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
