"""Asking the rules about a file's lines, and reporting each violation in the file's own terms.

A file settles less than a lock does. So a violation is an error only where the file leaves the installer no way
around it, and it comes with an edit only where one edit is sure to be right.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from packaging.version import Version

from resolver.compat.extensions import read_label
from resolver.compat.packages import judge_package
from resolver.compat.violations import OTHER_TORCH, Fault, Violation
from resolver.environment import Environment, Origin, Package
from resolver.findings import listed, warning
from resolver.matrix import unknown_releases
from resolver.matrix.dependents import find_release_for, known_releases
from resolver.matrix.extensions import Needs
from resolver.matrix.labels import built_for
from resolver.readers.declared import Step, Wanted, all_allow, members
from resolver.simulation.companion_variants import read_variant
from resolver.simulation.index_urls import list_own_pages
from resolver.simulation.packages import describe_package, make_environment
from resolver.simulation.problem import Edit, Problem, append, at, repin
from resolver.simulation.scenario import Scene
from resolver.simulation.torch_candidates import Supply
from resolver.simulation.torch_dependents import foremost
from resolver.versions import Cuda


class _Context(NamedTuple):
    """Where a violation was found."""

    scene: Scene
    step: Step
    #: The step's lines for the package, and the one of them that says most.
    asked: Sequence[Wanted]
    wanted: Wanted
    supply: Supply
    environment: Environment


def check_packages(scene: Scene, step: Step, names: Collection[str], supply: Supply) -> Iterator[Problem]:
    """Yield what is wrong with these packages of a step, beside the given torch."""
    environment = make_environment(scene, step, supply)
    for name, asked in step.group_by_name().items():
        wanted = foremost(asked)
        if name not in names or wanted.opaque or (wanted.marker and not scene.judges(name)):
            continue
        context = _Context(scene, step, asked, wanted, supply, environment)
        for violation in _judge_from_best_page(context, describe_package(scene, step, asked, supply)):
            problem = _GRADERS.get(violation.fault, _grade_plainly)(context, violation)
            if problem:
                yield problem.softened() if name in scene.aim.overridden else problem


def make_problem(
    violation: Violation, message: str | None = None, is_error: bool = True, edit: Edit | None = None
) -> Problem | None:
    """Return the violation as `check` reports it. Without `is_error`, it is a warning at most."""
    finding = violation.to_finding("check", message)
    if finding is None:
        return None
    problem = Problem(finding, edit, of_hardware=violation.fault is Fault.GPU)
    return problem if is_error else problem.softened()


def _judge_from_best_page(context: _Context, package: Package) -> list[Violation]:
    """A page of links holds an extension's builds for one torch. Of several pages, one that matches is enough."""
    step, wanted = context.step, context.wanted
    pages = [] if step.conda or step.unsourced or wanted.wheels or wanted.label else list_own_pages(step, wanted.name)
    choices = [package._replace(label=url) for url in pages if built_for(url)] or [package]
    return min((judge_package(each, context.environment, context.scene.matrix) for each in choices), key=len)


def _grade_plainly(context: _Context, violation: Violation) -> Problem | None:
    if violation.version is None:
        return make_problem(violation)
    return make_problem(violation, f"{_name_release(context, violation)} {violation.reason}")


def _grade_gpu(context: _Context, violation: Violation) -> Problem | None:
    supply = context.supply
    is_sure = violation.is_universal or (supply.is_pinned and not supply.is_guess and not context.step.conda)
    if violation.is_universal:
        violation = violation._replace(is_sure=True)
    return make_problem(violation, f"{_name_release(context, violation)} {violation.reason}", is_sure)


def _grade_torch_release(context: _Context, violation: Violation) -> Problem | None:
    scene, step, _, wanted, supply, _ = context
    torch, fitting = supply.release, _find_fitting_torch(context, violation.package)
    takes = f"`{supply.wanted.text}` takes {torch}"
    if _read_label(violation):
        series = violation.required.removeprefix("==").removesuffix(".*")
        hint = f"Pin torch to {fitting}." if fitting else f"Take its build for torch {torch.major}.{torch.minor}."
        message = f"{_name_file(context, violation)} is built for torch {series}, and {takes}"
        # A label holds for every release that the line may take.
        violation = violation._replace(hint=hint, is_sure=True)
        return make_problem(violation, message, not fitting and _is_label_binding(context, violation))

    right = find_release_for(scene.matrix, wanted.name, torch)
    if not wanted.versions and right is None:
        return None
    allowed = [each for each in known_releases(scene.matrix, wanted.name) if all_allow(context.asked, each.version)]
    ranges = (allowed[-1].torch, allowed[0].torch) if allowed else (violation.required,)
    needs = listed(dict.fromkeys(each.removeprefix("==") for each in ranges), "to")
    hint = ""
    if fitting:
        hint = f"Pin torch to {fitting}."
    elif right:
        hint = f"torch {torch} takes {wanted.name} {right}."
    is_companion = violation.fault is Fault.COMPANION_TORCH
    is_waived = bool({"torch", "*"} & step.overridden) or (step.no_deps and not step.solved)
    # An extension's table has gaps, into which a range may reach.
    is_in_table = bool(allowed) and (is_companion or bool(wanted.exact))
    is_sure = violation.is_sure and is_in_table and not fitting and not is_waived
    edit = None
    if is_sure and is_companion and right and wanted.exact and supply.is_pinned and supply.wanted.versions:
        edit = repin(wanted, wanted.exact, str(right))
    message = f"{wanted.title} is built for torch {needs}, and {takes}"
    return make_problem(violation._replace(hint=hint), message, is_sure, edit)


def _grade_toolkit(context: _Context, violation: Violation) -> Problem | None:
    wanted, build = context.wanted, context.supply.settled
    if build is None:
        return None
    if label := _read_label(violation):
        abi = "" if label.cxx11_abi is None else f", named cxx11abi{str(build.cxx11_abi is not False).upper()}"
        violation = violation._replace(hint=f"Take its build for {build.variant}{abi}.")
        # A build for the CPU loads, and merely leaves the GPU idle.
        is_sure = not label.is_cpu_only and _is_label_binding(context, violation)
        return make_problem(violation, f"{_name_file(context, violation)} {violation.reason}", is_sure)
    # What does not link to torch can load its CUDA from the system instead.
    links_to_torch = bool(known_releases(context.scene.matrix, wanted.name))
    source = "on PyPI, " if violation.package.origin is Origin.PYPI else ""
    hint = "Take a release or build of it for the same CUDA as torch; `envresolve lock` finds one."
    message = f"{source}{_name_release(context, violation)} {violation.reason}"
    is_sure = links_to_torch and bool(wanted.exact) and context.supply.is_pinned
    return make_problem(violation._replace(hint=hint), message, is_sure)


def _grade_variant(context: _Context, violation: Violation) -> Problem | None:
    wanted, supply, build = context.wanted, context.supply, context.supply.likeliest
    if build is None or supply.is_guess:
        return None
    if read_variant(wanted):
        edit = repin(wanted, wanted.label, build.variant) if wanted.label and supply.wanted.label else None
        return make_problem(violation, f"{wanted.title} {violation.reason}", edit=edit)
    cuda = Cuda.of_variant(violation.package.variant or "")
    is_sure = bool(cuda and build.cuda and cuda.major != build.cuda.major)
    message = f"`{wanted.text}` comes from another index than torch, as {violation.reason.removeprefix('is ')}"
    return make_problem(violation, message, is_sure)


def _grade_unlisted(context: _Context, violation: Violation) -> Problem | None:
    scene, step, wanted = context.scene, context.step, context.wanted
    known, possible = known_releases(scene.matrix, wanted.name), members([wanted])
    if not possible or any(each.is_prerelease for each in possible):
        return None
    if possible[0] > known[0].version:
        return at(wanted.place, unknown_releases.newer_than_matrix(f"`{wanted.text}`", scene.matrix))
    # The matrix has every release of a companion on PyPI, so a gap in its table is one there too.
    is_in_gap = bool(wanted.exact) and possible[0] > known[-1].version
    if is_in_gap and violation.fault is Fault.UNLISTED_COMPANION and not (step.conda or step.solved):
        return at(wanted.place, warning("no-such-build", f"no release of {wanted.name} matches `{wanted.text}`"))
    return None


def _grade_platform(context: _Context, violation: Violation) -> Problem | None:
    if not context.scene.is_told or context.wanted.wheels:
        return None
    return make_problem(violation, edit=append(context.wanted, violation.required))


def _leave_to_libraries(context: _Context, violation: Violation) -> None:
    """These depend on several steps, so `libraries` reports them."""


#: A fault that is not listed is reported as its rule words it.
_GRADERS: dict[Fault, Callable[[_Context, Violation], Problem | None]] = {
    Fault.GPU: _grade_gpu,
    Fault.EXTENSION_TORCH: _grade_torch_release,
    Fault.COMPANION_TORCH: _grade_torch_release,
    Fault.EXTENSION_TOOLKIT: _grade_toolkit,
    Fault.COMPANION_VARIANT: _grade_variant,
    Fault.UNLISTED_COMPANION: _grade_unlisted,
    Fault.UNLISTED_EXTENSION: _grade_unlisted,
    Fault.PLATFORM: _grade_platform,
    Fault.TORCH_PIN: _leave_to_libraries,
    Fault.ISSUE_LIMIT: _leave_to_libraries,
}


def _find_fitting_torch(context: _Context, package: Package) -> Version | None:
    """Return another release of torch that the file allows, and that the package is built for."""
    for torch in context.supply.releases:
        violations = judge_package(package, context.environment._replace(torch=torch, builds=()), context.scene.matrix)
        if not any(violation.fault in OTHER_TORCH for violation in violations):
            return torch
    return None


def _read_label(violation: Violation) -> Needs | None:
    return read_label(violation.package, violation.version) if violation.version else None


def _is_from_page(violation: Violation) -> bool:
    return "://" in violation.package.label


def _is_label_binding(context: _Context, violation: Violation) -> bool:
    """A release that a page lacks is compiled from its source instead. PyG's pages have every release."""
    wanted = context.wanted
    return not _is_from_page(violation) or bool(wanted.exact) or wanted.name.startswith(("torch", "pyg"))


def _name_file(context: _Context, violation: Violation) -> str:
    return f"{context.wanted.name} from {violation.package.label}" if _is_from_page(violation) else context.wanted.title


def _name_release(context: _Context, violation: Violation) -> str:
    """Name the release that was judged, unless it is a made-up version that stands for a range."""
    wanted = context.wanted
    if wanted.exact:
        return f"{wanted.name} {wanted.exact}"
    known = [release.version for release in known_releases(context.scene.matrix, wanted.name)]
    return f"{wanted.name} {violation.version}" if violation.version in known else f"the newest `{wanted.text}`"
