"""Which compiled code runs on which GPU."""

from __future__ import annotations

from enum import Enum
from functools import cache

from resolver.build import Build
from resolver.matrix.hardware import Generation
from resolver.versions import Capability


class Reach(Enum):
    NATIVE = "native"
    PTX = "ptx"
    UNKNOWN = "unknown"
    NONE = "none"


def reach(build: Build, gpu: Capability, generation: Generation, generations: dict[Capability, Generation]) -> Reach:
    """How a CUDA build's code gets onto the GPU, if at all."""
    if build.archs is None:
        return Reach.UNKNOWN
    cuda = build.cuda
    exact_only = generation.exact_until is not None and cuda is not None and cuda < generation.exact_until
    found = Reach.NONE
    for arch in build.archs:
        is_ptx, code, suffix = _parse(arch)
        for_a_jetson = code in generations and generations[code].exact_until is not None
        if code in (gpu, generation.formerly):
            runs = True
        elif exact_only or for_a_jetson or suffix == "a":
            runs = False
        else:
            runs = code <= gpu and (code.major == gpu.major or (is_ptx and suffix != "f"))
        if runs and not is_ptx:
            return Reach.NATIVE
        if runs:
            found = Reach.PTX
    return found


def reach_gfx(build: Build, gfx: str) -> Reach:
    """ROCm has nothing like PTX, and code for one target runs on no other."""
    if build.archs is None:
        return Reach.UNKNOWN
    return Reach.NATIVE if gfx in build.archs else Reach.NONE


@cache
def _parse(arch: str) -> tuple[bool, Capability, str]:
    kind, _, rest = arch.partition("_")
    digits = rest.rstrip("af")
    return kind == "compute", Capability.of_digits(digits), rest[len(digits) :]
