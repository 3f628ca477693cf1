"""Rules on JAX and TensorFlow beside torch. One process holds one CUDA and one cuDNN."""

from __future__ import annotations

import re
from collections.abc import Iterator

from packaging.version import Version

from resolver.compat.violations import Fault, Violation
from resolver.environment import Environment, Package, Provenance
from resolver.matrix.builds import Matrix
from resolver.matrix.neighbours import get_neighbour
from resolver.ranges import allows
from resolver.target import Accelerator, Platform, Target


def judge_framework(package: Package, version: Version, environment: Environment, matrix: Matrix) -> Violation | None:
    """A framework must be built for torch's CUDA major, and for a cuDNN that torch's serves."""
    rows = get_neighbour(package.name).get("toolkits", ())
    row, build = next((row for row in rows if allows(row["version"], version)), None), environment.certain_build
    if row is None or build is None or build.cuda is None or package.provenance is Provenance.CONDA:
        return None
    is_optional, target = row.get("optional", False), environment.target
    if not environment.may_use_cuda or (
        is_optional and not (_has_cuda_gpu(target) and target.platform is Platform.LINUX)
    ):
        return None
    if build.cuda.major != int(row["cuda"]):
        reason = f"is built for CUDA {row['cuda']}, and torch {build} for CUDA {build.cuda.major}"
    elif build.cudnn and not allows(row["cudnn"], build.cudnn):
        reason = f"needs cuDNN{row['cudnn']}, and torch {build} has cuDNN {build.cudnn}"
    else:
        return None
    if is_optional:
        reason += ", so it cannot use the GPU with torch's libraries"
    hint = "Take releases of both for one CUDA and cuDNN, or keep each in an environment of its own."
    return Violation(Fault.FRAMEWORK, package, version, reason, hint, lacks="cuda", is_advice=is_optional)


def judge_cpu_only(environment: Environment, matrix: Matrix) -> Iterator[Violation]:
    """A framework whose GPU support is a plugin runs on the CPU without it, and hardly says so."""
    build = environment.likeliest_build
    if build is None or build.cuda is None or not _has_cuda_gpu(environment.target):
        return
    # Before it had plugins, a framework's build for the GPU had a label such as +cuda12.
    labels = [version.local or "" for package in environment.packages for version in package.versions or ()]
    for package in environment.packages:
        row = get_neighbour(package.name).get("cpu_only")
        if row is None or package.needed_by or package.provenance is Provenance.CONDA:
            continue
        if any(re.fullmatch(row["extras"], word) for word in (*package.extras, *labels)):
            continue
        if not any(re.fullmatch(row["plugins"], name) for name in environment.names):
            extra = row["by_cuda"].get(str(build.cuda.major))
            hint = f"Ask for `{package.name}[{extra}]`." if extra else f"It has no plugin for CUDA {build.cuda.major}."
            reason = f"{package.name} would run on the CPU, as it has no plugin for the GPU"
            yield Violation(Fault.CPU_ONLY, package, None, reason, hint, lacks="gpu", is_advice=True)


def _has_cuda_gpu(target: Target) -> bool:
    return target.platform.is_linux and bool(target.gpus) and target.accelerator is Accelerator.CUDA
