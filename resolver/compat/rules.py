"""The rules on a build of torch: its GPUs, driver, platform, Python and known issues."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum

from resolver.build import Build, Source
from resolver.compat import jetson, known_issues
from resolver.compat.kernels import KernelSupport, find_cuda_support, find_rocm_support
from resolver.environment import Package
from resolver.findings import Finding, error, join_words, note, select_errors, warning
from resolver.matrix.builds import Matrix
from resolver.matrix.hardware import Generation, Hardware
from resolver.matrix.rows import compress_pythons
from resolver.target import Accelerator, Gpu, Target
from resolver.versions import Capability, Cuda, Driver

JETPACK = "Give the wheel for your JetPack as a spec's `torch`. A refusal by `envresolve explain` says where it is."


class Fit(Enum):
    YES = "fits"
    NO = "does not fit"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Verdict:
    fit: Fit
    findings: tuple[Finding, ...]
    uses_ptx: bool = False
    #: The oldest driver on which this build runs on all of the target's GPUs.
    min_driver: Driver | None = None


def judge_build(
    build: Build, target: Target, matrix: Matrix, allow: Collection[str] = (), packages: Collection[Package] = ()
) -> Verdict:
    """Return every reason for and against a build on a target. Some known issues need one of `packages` to strike."""
    if target.gpus and build.accelerator is not target.accelerator:
        if build.accelerator is Accelerator.CPU:
            return Verdict(Fit.NO, (error("cpu-build", f"torch {build} runs on the CPU only"),))
        return Verdict(Fit.NO, (error("accelerator", f"torch {build} is not a build for {join_words(target.gpus)}"),))

    findings = list(_judge_system(build, target))
    reaches: list[KernelSupport] = []
    min_driver = None
    unknown_driver = False
    if cuda := build.cuda:
        hardware = matrix.hardware
        needs = [(hardware.get_driver_floor(cuda, build.platform), f"CUDA {cuda}")]
        for gpu in target.gpus:
            assert gpu.capability is not None
            generation = hardware.generations[gpu.capability]
            reaches.append(find_cuda_support(build, gpu.capability, generation, hardware.generations))
            findings += _judge_nvidia_gpu(build, cuda, gpu, gpu.capability, generation, reaches[-1])
            if reaches[-1] is KernelSupport.PTX:
                needs.append((hardware.get_own_driver(cuda, build.platform), f"compiling its PTX for {gpu}"))
        findings += _judge_driver(build, cuda, target, hardware, *max(needs, key=lambda need: need[0]))
        findings += judge_driver_for_gpus(target, hardware)
        findings += _judge_unknown_toolkit(build, cuda, matrix)
        if build.takes_system_cuda:
            findings.append(_warn_of_system_cuda(build, cuda, hardware.get_generations(target)))
        unknown_driver = not hardware.knows_family(cuda)
        if not unknown_driver:
            min_driver = _compute_min_driver(max(driver for driver, _ in needs), cuda, target, hardware)
    elif build.rocm:
        for gpu in target.gpus:
            reaches.append(find_rocm_support(build, gpu.gfx or gpu.name))
            findings += _judge_amd_gpu(build, gpu, reaches[-1])

    issues = known_issues.list_applying(build, target, matrix, {package.name for package in packages})
    findings += known_issues.report(issues, build, allow, packages)
    fit = Fit.YES
    if select_errors(findings):
        fit = Fit.NO
    elif unknown_driver or KernelSupport.UNKNOWN in reaches:
        fit = Fit.UNKNOWN
    return Verdict(fit, tuple(findings), KernelSupport.PTX in reaches, min_driver)


def list_deciding_drivers(build: Build, matrix: Matrix) -> Iterator[Driver]:
    """Yield the drivers at which the build's verdict or rank can change."""
    if build.cuda:
        yield matrix.hardware.get_driver_floor(build.cuda, build.platform)
        yield matrix.hardware.get_own_driver(build.cuda, build.platform)
    for issue in matrix.list_issues(build):
        if "driver_below" in issue["when"]:
            yield Driver.parse(issue["when"]["driver_below"])


def list_gpu_drivers(gpus: Iterable[Gpu], hardware: Hardware) -> Iterator[Driver]:
    """Yield the drivers at which `judge_driver_for_gpus` can change its answer for these GPUs."""
    for gpu in gpus:
        if gpu.capability:
            generation = hardware.generations[gpu.capability]
            yield from filter(None, [generation.first_driver, generation.dropping_driver])


def judge_driver_for_gpus(target: Target, hardware: Hardware) -> Iterator[Finding]:
    """Yield an error for each GPU that the driver cannot drive, which rules out every build."""
    driver = target.driver
    if driver is None:
        return
    for gpu, generation in hardware.get_generations(target).items():
        if generation.first_driver and not driver.reaches(generation.first_driver):
            yield error("driver-gpu", f"{gpu} needs driver {generation.first_driver} or later, not {driver}")
        if generation.is_dropped_by(driver):
            yield error(
                "driver-gpu",
                f"driver {driver} does not support {gpu}: the last branch for {generation.name} is "
                f"{generation.last_driver}",
            )


def _judge_system(build: Build, target: Target) -> Iterator[Finding]:
    if build.platform is not target.platform:
        yield error("platform", f"torch {build} is built for {build.platform}, not {target.platform}")
    if target.python and target.python.series not in build.pythons:
        has = compress_pythons(build.pythons).replace(" ", ", ")
        kind = "package" if build.source.is_conda else "wheel"
        yield error("python", f"torch {build} has no {kind} for Python {target.python}, only for {has}")
    if build.glibc and target.glibc and target.glibc < build.glibc:
        yield error("glibc", f"torch {build} needs glibc {build.glibc}, and the target has {target.glibc}")


def _judge_nvidia_gpu(
    build: Build, cuda: Cuda, gpu: Gpu, capability: Capability, generation: Generation, reached: KernelSupport
) -> Iterator[Finding]:
    named = f"{gpu.name} ({generation.name}, {capability.sm})"
    hint = JETPACK if generation.jetson else ""
    if reached is KernelSupport.NONE:
        exact = ", a Jetson that runs only code built for it" if generation.exact_until else ""
        yield error(
            "gpu-arch", f"torch {build} has no kernels for {named}{exact}; it has {' '.join(build.archs or ())}", hint
        )
    elif generation.last_cuda_major is not None and cuda.major > generation.last_cuda_major:
        yield error(
            "gpu-cuda", f"torch {build} is too new for {named}: its last CUDA is {generation.last_cuda_major}", hint
        )
    elif build.cudnn_lowest and capability < build.cudnn_lowest:
        yield error(
            "cudnn-arch",
            f"torch {build} has cuDNN {build.cudnn}, which starts at {build.cudnn_lowest.sm} and leaves out {named}",
        )
    elif reached is KernelSupport.PTX and build.cudnn_highest and capability > build.cudnn_highest:
        yield error(
            "cudnn-arch",
            f"torch {build} has cuDNN {build.cudnn}, which ends at {build.cudnn_highest.sm} and leaves out {named}",
        )
    elif reached is KernelSupport.PTX:
        yield warning(
            "ptx-only",
            f"torch {build} has no machine code for {named}; the driver must compile its PTX, which can take "
            "many minutes at first use, and libraries older than the GPU may still fail",
            f"A build with CUDA {generation.first_cuda} or later can have native kernels.",
        )
    elif reached is KernelSupport.UNKNOWN and generation.jetson and build.source is not Source.LINK:
        yield error("gpu-arch", f"torch {build} is not known to have kernels for {named}, a Jetson", hint)
    elif reached is KernelSupport.UNKNOWN and cuda < generation.first_cuda:
        yield error("gpu-cuda", f"torch {build} is too old for {named}, which needs CUDA {generation.first_cuda}")
    elif reached is KernelSupport.UNKNOWN:
        yield _warn_of_unknown_archs(build, named)


def _judge_amd_gpu(build: Build, gpu: Gpu, reached: KernelSupport) -> Iterator[Finding]:
    if reached is KernelSupport.NONE:
        yield error("gpu-arch", f"torch {build} has no kernels for {gpu}; it has {' '.join(build.archs or ())}")
    elif reached is KernelSupport.UNKNOWN:
        yield _warn_of_unknown_archs(build, str(gpu))


def _warn_of_unknown_archs(build: Build, named: str) -> Finding:
    return warning(
        "unknown-archs",
        f"the architectures of torch {build} on {build.platform} are unknown, so it may lack kernels for {named}",
        "After installing, look for the GPU in `torch.cuda.get_arch_list()`.",
    )


def _warn_of_system_cuda(build: Build, cuda: Cuda, gpus: dict[Gpu, Generation]) -> Finding:
    cudnn = f" and cuDNN {build.cudnn}" if build.cudnn else ""
    hints = [jetson.explain_libraries(gpu, cuda) for gpu, generation in gpus.items() if generation.jetson]
    return warning(
        "system-cuda",
        f"torch {build} brings none of CUDA's libraries, so the machine must have CUDA {cuda}{cudnn} installed",
        " ".join([*hints[:1], "`envresolve verify` names a library that is missing."]),
    )


def _judge_unknown_toolkit(build: Build, cuda: Cuda, matrix: Matrix) -> Iterator[Finding]:
    hardware = matrix.hardware
    if not hardware.knows_family(cuda):
        yield warning(
            "unknown-cuda",
            f"CUDA {cuda} is newer than the matrix of {matrix.date}, so the driver that torch {build} needs is unknown",
            f"See that nvidia-smi on the target shows CUDA {cuda.major}.0 or later.",
        )
    elif not hardware.knows(cuda):
        yield note(
            "unknown-cuda",
            f"the matrix of {matrix.date} lacks CUDA {cuda}, so torch {build} is held to the driver floor of CUDA "
            f"{cuda.major}, {hardware.get_driver_floor(cuda, build.platform)}; "
            "PTX and its newest calls may need a later driver",
        )


def _judge_driver(
    build: Build, cuda: Cuda, target: Target, hardware: Hardware, needed: Driver, what: str
) -> Iterator[Finding]:
    driver = target.driver
    if driver is None:
        yield from _judge_without_driver(build, cuda, hardware.get_generations(target), needed, what)
        return
    own = hardware.get_own_driver(cuda, build.platform)
    if not hardware.knows_family(cuda):
        if not driver.reaches(needed):
            message = f"torch {build} needs a driver for CUDA {cuda}, and {driver} is too old even for earlier ones"
            yield error("driver", message)
    elif not driver.reaches(needed):
        yield error("driver", f"torch {build} needs driver {needed} or later for {what}, and the target has {driver}")
    elif driver < needed:
        yield warning(
            "driver-branch",
            f"torch {build} needs {needed} or later within driver branch {driver}",
            "Give `driver` in full, as nvidia-smi prints it.",
        )
    elif hardware.knows(cuda) and not driver.reaches(own):
        yield note(
            "minor-compatibility",
            f"driver {driver} is older than CUDA {cuda}'s own ({own}); torch {build} runs by minor version "
            "compatibility, but PTX and CUDA calls newer than the driver will not",
        )


def _judge_without_driver(
    build: Build, cuda: Cuda, gpus: dict[Gpu, Generation], needed: Driver, what: str
) -> Iterator[Finding]:
    for gpu, generation in gpus.items():
        first = generation.first_driver
        if first and any(other.is_dropped_by(first) for other in gpus.values()):
            yield warning("mixed-drivers", f"no one driver serves all of these GPUs: {gpu} needs {first} or later")
        if generation.jetson and not build.takes_system_cuda:
            yield warning(
                "jetpack",
                f"{gpu.name} has its driver from JetPack, and torch {build} needs one for CUDA {cuda.major}",
                f"Set `driver` to what nvidia-smi shows there, to have it checked. If it is older: {JETPACK}",
            )
        if generation.is_dropped_by(needed):
            yield error(
                "driver",
                f"torch {build} needs driver {needed} for {what}, and the last one for {gpu} is "
                f"{generation.last_driver}",
            )


def _compute_min_driver(for_build: Driver, cuda: Cuda, target: Target, hardware: Hardware) -> Driver:
    """Return the build's floor, raised to the first driver of the newest GPU unless that would drop the oldest."""
    generations = hardware.get_generations(target).values()
    firsts = [generation.first_driver for generation in generations if generation.first_driver]
    shared = [first for first in firsts if not any(generation.is_dropped_by(first) for generation in generations)]
    needed = max([for_build, *shared])
    own = hardware.get_own_driver(cuda, target.platform)
    # A generation's first driver is a bare branch; where the build's toolkit came with it, the full number is known.
    return own if needed != for_build and hardware.knows(cuda) and own.major == needed.major else needed
