"""Telling torch's build of an extension which GPUs to compile for. Left alone, it takes the building machine's."""

from __future__ import annotations

import re

from resolver.build import Build
from resolver.matrix.hardware import Hardware
from resolver.target import Target
from resolver.versions import Capability

ARCH_SETTINGS = _FOR_CUDA, _FOR_ROCM = "TORCH_CUDA_ARCH_LIST", "PYTORCH_ROCM_ARCH"


def make_arch_settings(build: Build, target: Target, hardware: Hardware) -> dict[str, str]:
    if gfx := sorted({gpu.gfx for gpu in target.gpus if gpu.gfx}):
        return {_FOR_ROCM: ";".join(gfx)}
    if build.cuda is None:
        return {}
    built = sorted(Capability.of_digits(digits) for arch in build.archs or () for digits in re.findall("[0-9]+", arch))
    entries = []
    for capability in sorted({gpu.capability for gpu in target.gpus if gpu.capability}):
        older = [each for each in built if each <= capability]
        # A toolkit can serve a GPU that its compiler has no name for. Then the code is what torch itself runs there.
        if not older or hardware.generations[capability].first_cuda < build.cuda:
            entries.append(str(capability))
        else:
            entries.append(str(older[-1]) if older[-1].major == capability.major else f"{older[-1]}+PTX")
    return {_FOR_CUDA: ";".join(dict.fromkeys(entries))}
