"""Which compiled code runs on which GPU."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
from functools import cache

from resolver.build import Build
from resolver.matrix.hardware import Generation, Hardware
from resolver.versions import Capability


class KernelSupport(Enum):
    """How a build's code gets onto a GPU."""

    NATIVE = "native"
    PTX = "ptx"
    UNKNOWN = "unknown"
    NONE = "none"


def find_cuda_support(
    build: Build, gpu: Capability, generation: Generation, generations: dict[Capability, Generation]
) -> KernelSupport:
    """Return how a CUDA build's code gets onto the GPU, if at all."""
    if build.archs is None:
        return KernelSupport.UNKNOWN
    cuda = build.cuda
    exact_only = generation.exact_until is not None and cuda is not None and cuda < generation.exact_until
    return _find_support(build.archs, gpu, generation.formerly, exact_only, generations)


def find_arch_support(archs: Iterable[str], gpu: Capability, hardware: Hardware) -> KernelSupport:
    """Return how a library with this code gets onto the GPU, if at all."""
    generation = hardware.generations.get(gpu)
    return _find_support(archs, gpu, generation.formerly if generation else None, False, hardware.generations)


def has_only_later_code(archs: Iterable[str], gpu: Capability) -> bool:
    return all(_parse_arch(arch)[1] > gpu for arch in archs)


def _find_support(
    archs: Iterable[str],
    gpu: Capability,
    formerly: Capability | None,
    exact_only: bool,
    generations: dict[Capability, Generation],
) -> KernelSupport:
    found = KernelSupport.NONE
    for arch in archs:
        is_ptx, code, suffix = _parse_arch(arch)
        for_a_jetson = code in generations and generations[code].exact_until is not None
        if code in (gpu, formerly):
            runs = True
        elif exact_only or for_a_jetson or suffix == "a":
            runs = False
        else:
            runs = code <= gpu and (code.major == gpu.major or (is_ptx and suffix != "f"))
        if runs and not is_ptx:
            return KernelSupport.NATIVE
        if runs:
            found = KernelSupport.PTX
    return found


def find_rocm_support(build: Build, gfx: str) -> KernelSupport:
    """Return whether a ROCm build has code for the GPU.

    ROCm has nothing like PTX, and code for one target runs on no other.
    """
    if build.archs is None:
        return KernelSupport.UNKNOWN
    return KernelSupport.NATIVE if gfx in build.archs else KernelSupport.NONE


@cache
def _parse_arch(arch: str) -> tuple[bool, Capability, str]:
    kind, _, rest = arch.partition("_")
    digits = rest.rstrip("af")
    return kind == "compute", Capability.of_digits(digits), rest[len(digits) :]
