"""The build that each target is to get, with the releases of torch that will do and the limits that go with them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from resolver.build import Build
from resolver.commands.pin.project import Project, add_packages
from resolver.compat import known_issues
from resolver.compat.choice import Option
from resolver.compat.packages import judge_release
from resolver.compat.possible import list_possible_releases
from resolver.compat.violations import OTHER_BUILD, OTHER_TORCH, Fault
from resolver.environment import Environment, Package, Provenance
from resolver.findings import Finding, InvalidInput, Refusal, error, name_targets, note, warning
from resolver.matrix.builds import Matrix
from resolver.matrix.dependents import list_known_releases
from resolver.matrix.neighbours import find_own_triton, is_mentioned
from resolver.plan.forecast import Forecast, forecast_targets
from resolver.project.partial_target import get_spec_target
from resolver.project.request import make_request, make_target
from resolver.ranges import split_requirement
from resolver.selection import ByTarget
from resolver.spec.model import Spec
from resolver.versions import Cuda, Python, Rocm

_Forecasts = ByTarget[Forecast]


@dataclass(frozen=True)
class Choice:
    #: The newest of those that will do.
    build: Build
    oldest: Version
    #: The releases between those two that will not.
    excluded: tuple[Version, ...]
    #: The ranges that other packages must keep to beside these builds, and that their metadata does not state.
    limits: Mapping[str, str]
    findings: tuple[Finding, ...]
    #: Where the project asks for another torch elsewhere, the marker of the lines that this one is for.
    marker: str | None = None

    @property
    def versions(self) -> str:
        newest = self.build.torch
        if self.oldest == newest:
            return f"=={newest}"
        return ",".join((f">={self.oldest}", f"<={newest}", *(f"!={release}" for release in self.excluded)))


def choose_builds(project: Project, specs: ByTarget[Spec], variant: str | None, matrix: Matrix) -> ByTarget[Choice]:
    """Return each target's choice, or raise Refusal. The `variant` that the project names stays if it fits."""
    if any(spec.torch_link for spec in specs.values()):
        message = "`pin` chooses among the indexes' builds, and `torch` gives one wheel"
        raise InvalidInput(error("unsupported", message, "Run `envresolve lock`, which judges that wheel."))
    family = ("torch", *matrix.companions.names)
    for with_optional in (True, False):
        asked = {name: add_packages(spec, project, with_optional, family) for name, spec in specs.items()}
        if variant and len(asked) == 1:
            kept = {name: _force_variant(spec, variant) for name, spec in asked.items()}
            if _all_fit(forecasts := _forecast(kept, matrix)):
                asked = kept
                break
        if _all_fit(forecasts := _forecast(asked, matrix)):
            break
    else:
        raise Refusal(*name_targets({name: each.findings for name, each in forecasts.items() if not each.chosen}))
    return _serve_oldest_python(project, asked, _widen_all(project, asked, forecasts, matrix), matrix)


def keep_locked_torch(project: Project, specs: ByTarget[Spec]) -> ByTarget[Spec] | None:
    """Return the specs held to the release of torch that the project's lock has, if it has just one."""
    held = project.locked.get("torch", ())
    if len(held) != 1:
        return None
    return {name: replace(spec, torch=spec.torch & SpecifierSet(f"=={held[0]}")) for name, spec in specs.items()}


def _force_variant(spec: Spec, variant: str) -> Spec:
    if spec.cuda or spec.rocm or not variant.startswith(spec.gpus[0].accelerator[:2]):
        return spec
    return replace(spec, cuda=Cuda.of_variant(variant), rocm=Rocm.of_variant(variant))


def _forecast(specs: ByTarget[Spec], matrix: Matrix) -> _Forecasts:
    questions = {}
    for name, spec in specs.items():
        target = make_target(spec.gpus, spec.driver, get_spec_target(spec).usual_platform, spec.glibc, matrix)
        questions[name] = make_request(spec, target, matrix, None), matrix
    return forecast_targets(questions)[0]


def _all_fit(forecasts: _Forecasts) -> bool:
    return all(forecast.chosen for forecast in forecasts.values())


def _widen_all(project: Project, specs: ByTarget[Spec], forecasts: _Forecasts, matrix: Matrix) -> ByTarget[Choice]:
    return {name: _widen(project, specs[name], forecast, matrix) for name, forecast in forecasts.items()}


def _widen(project: Project, spec: Spec, forecast: Forecast, matrix: Matrix) -> Choice:
    """Add the older releases that serve just as well, since a package that the tables lack may ask for one."""
    chosen = forecast.chosen
    assert chosen is not None
    limits, oldest = _find_limits(project, spec, chosen, matrix), chosen.build.torch
    older = {
        option.build.torch: option
        for option in chain(forecast.judged, forecast.older)
        if option.build.torch < oldest
        and (option.build.variant, option.build.source) == (chosen.build.variant, chosen.build.source)
    }
    worse = []
    for release, other in older.items():
        if _serves_as_well(other, chosen) and _find_limits(project, spec, other, matrix) == limits:
            oldest = min(oldest, release)
        else:
            worse.append(release)
    excluded = tuple(sorted(release for release in worse if release > oldest))
    findings = (*known_issues.drop_notes(chosen.findings), *forecast.findings)
    return Choice(chosen.build, oldest, excluded, limits, findings, _find_own_marker(spec, chosen))


def _serves_as_well(other: Option, chosen: Option) -> bool:
    codes = [{finding.code for finding in known_issues.drop_notes(each.findings)} for each in (other, chosen)]
    has_same_triton = find_own_triton(other.build) == find_own_triton(chosen.build)
    return other.fit is chosen.fit and codes[0] <= codes[1] and has_same_triton


def _find_own_marker(spec: Spec, option: Option) -> str | None:
    lines = [each for each in (*spec.packages, *spec.constraints) if each.name == "torch" and each.marker]
    own = [each for each in lines if each.marker and each.marker.evaluate(option.target.markers())]
    if all(option.build.meets(each.specifier, option.build.torch) for each in lines):
        return None
    markers = (str(each.marker).replace('"', "'") for each in own)
    return " or ".join(dict.fromkeys(markers)) or f"sys_platform == '{option.target.markers()['sys_platform']}'"


def _serve_oldest_python(
    project: Project, specs: ByTarget[Spec], choices: ByTarget[Choice], matrix: Matrix
) -> ByTarget[Choice]:
    """A lock is for every Python that the project allows, so some release must have the oldest."""
    allowed, first = next(iter(specs.values())).python_range, matrix.oldest_python
    series = (Python(first.major, minor) for minor in range(first.minor, first.minor + 20))
    python = next((each for each in series if each.is_within(allowed)), None) if allowed else None

    def serves(choice: Choice) -> bool:
        builds = matrix.list_release_builds(choice.oldest, choice.build.platform)
        return python is not None and any(python.series in build.pythons for build in builds)

    # Where the project's torch goes by the Python, the oldest is likeliest to be the one in use.
    goes_by_python = any(line.is_torch and "python" in (line.marker or "") for line in project.lines)
    is_stated = all(spec.python for spec in specs.values())
    if (
        project.takes_conda_torch
        or python is None
        or (all(map(serves, choices.values())) and (is_stated or not goes_by_python))
    ):
        return choices
    held = {name: replace(spec, python=python) for name, spec in specs.items()}
    hint = "Raise the floor of `requires-python` for a later torch."
    if not is_stated and _all_fit(forecasts := _forecast(held, matrix)):
        choices = _widen_all(project, held, forecasts, matrix)
        finding = note("held-back", f"torch is chosen for Python {python}, the oldest that the project allows", hint)
    else:
        message = f"this torch lacks Python {python}, which the project allows, so locking may fail"
        finding = warning("python", message, hint)
    return {name: replace(choice, findings=(*choice.findings, finding)) for name, choice in choices.items()}


def _find_limits(project: Project, spec: Spec, option: Option, matrix: Matrix) -> dict[str, str]:
    needs = project.needs
    issues = known_issues.list_constraining(option.build, option.target, matrix, needs, spec.allow)
    limits = dict(split_requirement(limit) for issue in issues for limit in issue.get("constraints", ()))
    packages = list(_describe_packages(needs, spec, option, matrix))
    environment = Environment.from_build(option.build, option.target, packages, spec.allow)
    for package in packages:
        if limit := _find_limit(package, environment, matrix):
            limits[package.name] = ",".join(filter(None, (limits.get(package.name), limit)))
    return limits


def _describe_packages(names: set[str], spec: Spec, option: Option, matrix: Matrix) -> Iterator[Package]:
    markers = option.target.markers()
    lines = [each for each in (*spec.packages, *spec.constraints) if not each.marker or each.marker.evaluate(markers)]
    for name in sorted(names - {"torch"}):
        if is_mentioned(name) or list_known_releases(matrix, name):
            ranges = tuple(str(each.specifier).partition("+")[0] for each in lines if each.name == name)
            is_companion = name in matrix.companions.names
            yield Package(name, None, ranges, Provenance.UPSTREAM if is_companion else Provenance.PYPI)


def _find_limit(package: Package, environment: Environment, matrix: Matrix) -> str | None:
    """Return the bound that keeps a solver from a release which fails beside this build, and does not say so."""
    known = {release.version: release for release in list_known_releases(matrix, package.name)}
    oldest_bad = None
    for version in list_possible_releases(package, environment, matrix):
        faults = {
            violation.fault
            for violation in judge_release(package, version, environment, matrix)
            if violation.fault in (*OTHER_BUILD, Fault.GPU) and violation.is_binding
        }
        if not faults:
            if oldest_bad is None:
                return None
            return f"<={version}" if version in known else f"<{oldest_bad}"
        if not (faults & {*OTHER_TORCH} and version in known and known[version].is_declared):
            oldest_bad = version
    return None
