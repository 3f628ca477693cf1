"""What the probe and the driver saw, as the build and the target that the matrix judges."""

from __future__ import annotations

import contextlib
from dataclasses import replace
from functools import cached_property

from packaging.version import InvalidVersion, Version

from resolver.build import Build, Source
from resolver.findings import BadValue, Refusal
from resolver.machine import host
from resolver.machine.host import nvidia
from resolver.machine.host.devices import HostGpu, NoAnswer
from resolver.machine.prefix import Prefix
from resolver.matrix.loading import Knowledge
from resolver.probe import judge
from resolver.probe.local_run import Trial
from resolver.target import Target
from resolver.versions import Capability, Python


class Observed:
    """Ask it only once the trial's stages have run."""

    def __init__(self, prefix: Prefix, trial: Trial, known: Knowledge) -> None:
        self._prefix, self._trial, self._known = prefix, trial, known

    @cached_property
    def versions(self) -> dict[str, Version]:
        """Of each installed project whose version can be read."""
        found = {}
        for name, text in self._trial.versions.items():
            with contextlib.suppress(InvalidVersion):
                found[name] = Version(text)
        return found

    @cached_property
    def origins(self) -> dict[str, str]:
        """The address of each project that was installed from one."""
        return {each.name: str(each.origin.get("url")) for each in self._prefix.distributions() if each.origin}

    @cached_property
    def build(self) -> Build | None:
        """None where torch does not import, or its version or this platform cannot be named."""
        facts = self._trial.build
        if not facts:
            return None
        try:
            torch, platform = Version(judge.release(facts)), host.platform()
        except (InvalidVersion, Refusal):
            return None
        variant = "mps" if judge.variant(facts) == "cpu" and self._trial.wanted == "mps" else judge.variant(facts)
        archs = tuple(arch.partition(":")[0] for arch in facts["archs"]) if facts["archs"] else None
        build = Build(torch, variant, platform, self._source(), (Python.parse(facts["python"]).series,), archs)
        build = replace(build, cxx11_abi=facts["cxx11_abi"] if platform.is_linux else None)
        cudnn = self._trial.cudnn
        return self._known.matrix.hardware.with_cudnn(build, cudnn, "wheel") if cudnn else build

    def _source(self) -> Source:
        for package in self._prefix.conda_packages():
            if package.name == "pytorch":
                return self._known.matrix.conda.named_like(package.build) or Source.CONDA_FORGE
        # PyPI's wheels have the local tag in torch.__version__, but not in their records.
        return Source.PYTORCH if "+" in self._trial.versions.get("torch", "+") else Source.PYPI

    @cached_property
    def driver_says(self) -> tuple[list[HostGpu], str]:
        """The visible NVIDIA GPUs, with a line on their driver; or none, with the reason."""
        try:
            inventory = nvidia.inventory()
            gpus = nvidia.visible(inventory)
        except NoAnswer as cause:
            return [], str(cause)
        ceiling = f", which fully supports CUDA up to {inventory.ceiling}" if inventory.ceiling else ""
        return gpus, f"driver {gpus[0].driver}{ceiling}"

    def target(self, build: Build) -> Target | None:
        """The GPUs that torch sees, or else those that the driver lists. None on the CPU, and for an unknown GPU."""
        trial, catalogue = self._trial, self._known.catalogue
        if trial.accelerator == "cpu":
            return None
        devices, listed = trial.devices, self.driver_says[0] if trial.wanted == "cuda" else []
        cards = [(each["name"], Capability.parse(cc)) for each in devices if (cc := each.get("capability"))]
        cards = cards or [(gpu.name, gpu.capability) for gpu in listed if gpu.capability]
        others = [each.get("gfx") or trial.wanted for each in devices if not each.get("capability")]
        try:
            gpus = [replace(catalogue.by_capability(capability), name=name) for name, capability in cards]
            gpus += map(catalogue.find, others)
        except BadValue:
            return None
        driver = nvidia.own_number(listed[0].driver) if listed else None
        return Target(build.platform, tuple(dict.fromkeys(gpus)), driver) if gpus else None
