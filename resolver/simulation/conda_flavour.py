"""What a conda file says of the flavour of pytorch: a build string, a CUDA version, or the CPU."""

from __future__ import annotations

import re

from packaging.version import Version

from resolver.build import Build, Source
from resolver.matrix.build_strings import parse_variant
from resolver.matrix.check_data import load_check_data
from resolver.ranges import allows, is_within
from resolver.readers.declared import DeclaredRequirement, InstallStep, sample_versions_of

_MAJOR = r"cu(?:da)?(1[0-9])\.?\*"


def parse_exact_variant(build: str) -> str | None:
    """Return the variant that a build string names. `cuda12*` names only a major, and so none."""
    return None if re.search(_MAJOR, build) else parse_variant(build)


class RequestedFlavour:
    """What a step's lines say about the kind of build that conda should take: CPU or GPU, and which CUDA."""

    def __init__(self, step: InstallStep, requirement: DeclaredRequirement, cuda_packages: list[str]) -> None:
        named = {requirement.name: requirement for requirement in step.requirements}
        string = requirement.build or ""
        mutex = named["pytorch-mutex"].build or "" if "pytorch-mutex" in named else ""
        #: The variant that the build string settles.
        self.variant = parse_exact_variant(string)
        self.is_cpu = self.variant == "cpu" or (
            not self.variant and (mutex == "cpu" or bool({"cpuonly", "pytorch-cpu"} & {*named}))
        )
        self.is_gpu = not self.is_cpu and (
            "cu" in string or "gpu" in string or mutex == "cuda" or "pytorch-gpu" in named
        )
        #: The lines that ask for a version of CUDA.
        self.cudas = {name: named[name] for name in cuda_packages if name in named and not named[name].opaque}
        self._string = string

    @property
    def asks_for_cuda(self) -> bool:
        return not self.is_cpu and (self.is_gpu or bool(self.cudas))

    def get_selector(self, source: Source, release: Version) -> str:
        """Return the package that holds a build of this release to its CUDA."""
        if source is Source.CONDA_FORGE:
            return "cuda-version" if "cuda-version" in self.cudas else "cudatoolkit"
        return next(
            row["package"]
            for row in load_check_data()["conda_selectors"]["cuda"]
            if is_within(str(release), row["torch"])
        )

    def admits(self, build: Build) -> bool:
        cuda = build.cuda
        if self.is_cpu or cuda is None:
            return cuda is None and not self.asks_for_cuda
        if self.variant and self.variant != build.variant:
            return False
        if (major := re.search(_MAJOR, self._string)) and cuda.major != int(major[1]):
            return False
        line = self.cudas.get(self.get_selector(build.source, build.torch))
        if line is None and build.source is Source.CONDA_PYTORCH and not self.is_gpu:
            # The wrong selector holds nothing, but it tells which CUDA is meant.
            line = next(iter(self.cudas.values()), None)
        if line is None:
            return True
        # conda-forge's builds from CUDA 11.2 on run on any later minor.
        is_loose = build.source is Source.CONDA_FORGE and cuda.parts >= (11, 2)
        runs_on = f">={cuda},<{cuda.major + 1}" if is_loose else f"=={cuda}.*"
        return any(allows(runs_on, version) for version in sample_versions_of([line], runs_on))
