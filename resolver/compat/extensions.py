"""Rules on a compiled package: the GPU, the release of torch, and the CUDA and C++ ABI that it was built for."""

from __future__ import annotations

from packaging.version import Version

from resolver.build import Build, Source
from resolver.compat.violations import Fault, Violation
from resolver.environment import Environment, Package, Provenance
from resolver.findings import Severity, join_words
from resolver.matrix.builds import Matrix
from resolver.matrix.dependents import find_release, find_release_for, list_known_releases
from resolver.matrix.extensions import BinaryNeeds, find_gpu_floor, load_extensions, parse_label
from resolver.matrix.labels import parse_cuda_major
from resolver.matrix.neighbours import get_neighbour
from resolver.ranges import is_within
from resolver.target import Platform


def judge_gpu(package: Package, version: Version, environment: Environment, matrix: Matrix) -> Violation | None:
    """An extension must have code for each of the target's GPUs."""
    extension, target = load_extensions().get(package.name), environment.target
    floors = [*(extension.row.get("floors", ()) if extension else ()), *get_neighbour(package.name).get("floors", ())]
    hint = "Remove it, or use a release that serves this GPU."
    served = extension.row.get("accelerators") if extension else None
    if served and target.gpus and target.accelerator not in served:
        reason = f"runs only on {join_words(served, 'or')}, and the target is {join_words(target.gpus)}"
        return Violation(Fault.GPU, package, version, reason, hint)
    floor = find_gpu_floor(floors, version, wheel=package.provenance is not Provenance.CONDA)
    too_old = [gpu for gpu in target.gpus if floor and gpu.capability and gpu.capability < floor]
    if too_old:
        reason = f"needs a GPU of compute capability {floor} or later, and the target has {join_words(too_old)}"
        return Violation(Fault.GPU, package, version, reason, hint, lacks="" if extension else "gpu")
    return None


def judge_torch_release(
    package: Package, version: Version, environment: Environment, matrix: Matrix
) -> Violation | None:
    """A compiled package loads only beside the releases of torch that it was built for."""
    torch = environment.torch
    if torch is None or package.provenance is Provenance.SOURCE:
        return None
    from_label = read_label(package, version)
    required = from_label.torch if from_label else _look_up_torch_range(package.name, version, matrix)
    if required is None or is_within(str(torch), required):
        return None
    is_of_series, build = f"{torch.major}.{torch.minor}." in required, environment.likeliest_build
    is_vendors = torch.is_prerelease or (build is not None and build.source is Source.LINK)
    if is_vendors and is_of_series and package.name in matrix.companions.names:
        # Whoever built this torch built its companions too, and may have paired other patch releases.
        return None
    is_rebuilt = package.provenance is Provenance.CONDA and from_label is None
    if is_rebuilt and (environment.is_solved or package.label or is_of_series):
        # The table speaks of the makers' builds. A solver's word, or a build string, counts for more.
        return None
    if package.name in matrix.companions.names:
        fault = Fault.COMPANION_TORCH
        right = find_release_for(matrix, package.name, torch)
        hint = f"Install {package.name} {right}." if right else f"No release of {package.name} serves this torch."
    else:
        fault, hint = Fault.EXTENSION_TORCH, _suggest_locking(package)
    reason = f"is built for torch{required}, not {torch}"
    return Violation(fault, package, version, reason, hint, is_sure=not is_rebuilt, required=required)


def judge_toolkit(package: Package, version: Version, environment: Environment, matrix: Matrix) -> Violation | None:
    """A compiled package must share torch's accelerator, its majors of CUDA and cuDNN, and its C++ ABI."""
    build = environment.certain_build
    if build is None or package.provenance is Provenance.SOURCE:
        return None
    needs = read_label(package, version) or _look_up_toolkit(package, version, build)
    if needs is None or judge_torch_release(package, version, environment, matrix):
        return None
    reason = compare_toolkits(needs, load_extensions().with_abi(build))
    return Violation(Fault.EXTENSION_TOOLKIT, package, version, reason, _suggest_locking(package)) if reason else None


def judge_listing(package: Package, version: Version, environment: Environment, matrix: Matrix) -> Violation | None:
    """Which torch a release needs is unknown if its package's table lacks it."""
    if (
        environment.torch is None
        or package.provenance is Provenance.SOURCE
        or not list_known_releases(matrix, package.name)
    ):
        return None
    if read_label(package, version) or _look_up_torch_range(package.name, version, matrix):
        return None
    fault = Fault.UNLISTED_COMPANION if package.name in matrix.companions.names else Fault.UNLISTED_EXTENSION
    reason = f"is not in the matrix, so it may not fit torch {environment.torch}"
    return Violation(fault, package, version, reason, severity=Severity.WARNING, is_sure=False)


def read_label(package: Package, version: Version) -> BinaryNeeds | None:
    """Return what a file's own name says that it needs, or None if the name mentions no torch."""
    return parse_label(version.local or "") or parse_label(package.label)


def _look_up_torch_range(name: str, version: Version, matrix: Matrix) -> str | None:
    if extension := load_extensions().get(name):
        return extension.get_torch_range(version)
    release = find_release(matrix, name, version)
    return release.torch if release else None


def _look_up_toolkit(package: Package, version: Version, build: Build) -> BinaryNeeds | None:
    extension = load_extensions().get(package.name)
    if extension is None:
        return None
    major = parse_cuda_major(version.local or "")
    if major is not None:
        return BinaryNeeds(cuda=(major,))
    return extension.get_pypi_needs(version) if is_from_pypi(package, version, build) else None


def is_from_pypi(package: Package, version: Version, build: Build | None) -> bool:
    """Return whether the file is PyPI's wheel, or is sure to be once a solver has chosen."""
    extension = load_extensions().get(package.name)
    if build is None and extension and "wheels" in extension.row:
        # Some build may get another wheel, from the makers' own host.
        return False
    if package.provenance is not Provenance.BEST_WHEEL:
        return package.provenance is Provenance.PYPI
    if extension is None or build is None:
        return True
    # The tables describe PyPI's wheels for linux-64. Elsewhere there may be none, and the source is built.
    may_be_compiled = extension.compile is not None and build.platform is not Platform.LINUX
    return not may_be_compiled and not extension.list_wheel_hosts(build, version)


def compare_toolkits(needs: BinaryNeeds, build: Build) -> str | None:
    """Return how the build falls short, as the end of a sentence that starts with the release."""
    if needs.accelerators and build.accelerator not in needs.accelerators:
        return f"is built for {_name_toolkit(needs)}, and torch is {build}"
    if needs.cuda and build.cuda and build.cuda.major not in needs.cuda:
        return f"is built for {_name_toolkit(needs)}, and torch {build} for CUDA {build.cuda.major}"
    if needs.cudnn and build.cudnn and int(build.cudnn.partition(".")[0]) != needs.cudnn:
        return f"is built for cuDNN {needs.cudnn}, and torch {build} has cuDNN {build.cudnn}"
    if None not in (needs.cxx11_abi, build.cxx11_abi) and needs.cxx11_abi != build.cxx11_abi:
        return f"is built with cxx11abi{str(needs.cxx11_abi).upper()}, and torch {build} with the other C++ ABI"
    return None


def _name_toolkit(needs: BinaryNeeds) -> str:
    if not needs.cuda:
        return join_words(needs.accelerators, "or")
    return "the CPU only" if needs.is_cpu_only else f"CUDA {join_words(needs.cuda, 'or')}"


def _suggest_locking(package: Package) -> str:
    return f"Name {package.name} without a version in a spec's `packages`: the lock takes the file for its torch."
