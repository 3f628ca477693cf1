"""What the probe and the driver saw, as the build and the target that the matrix judges."""

from __future__ import annotations

import contextlib
from dataclasses import replace
from functools import cached_property
from urllib.parse import unquote

from packaging.version import InvalidVersion, Version

from resolver.build import Build, Source
from resolver.commands.verify.libraries import InstalledLibraries
from resolver.environment import Package, Provenance
from resolver.findings import BadValue, Refusal
from resolver.lock import Lock
from resolver.machine import host
from resolver.machine.host import nvidia
from resolver.machine.host.devices import HostGpu, NoAnswer
from resolver.machine.prefix import Prefix
from resolver.matrix.binaries import list_rows
from resolver.matrix.loading import Knowledge
from resolver.matrix.neighbours import get_neighbour
from resolver.probe import judge
from resolver.probe.local_run import LocalRun
from resolver.target import Target
from resolver.versions import Capability, Python


class ObservedMachine:
    """What the probe and the driver saw. Use it only once the probe's stages have run."""

    def __init__(self, prefix: Prefix, local_run: LocalRun, known: Knowledge) -> None:
        self._prefix, self._local_run, self._known = prefix, local_run, known

    @cached_property
    def versions(self) -> dict[str, Version]:
        """The version of each installed project that has a readable one."""
        found = {}
        for name, text in self._local_run.versions.items():
            with contextlib.suppress(InvalidVersion):
                found[name] = Version(text)
        return found

    def describe_packages(self, build: Build, lock: Lock | None) -> list[Package]:
        """Return the installed packages as the rules see them, in order of name."""
        addresses = {
            distribution.name: unquote(str(distribution.origin.get("url")))
            for distribution in self._prefix.list_distributions()
            if distribution.origin
        }
        compiled = {pin.name for pin in lock.packages if pin.source} if lock else set()
        names = self._known.matrix.conda.names
        from_conda: dict[str, str] = {}
        for conda_package in self._prefix.list_conda_packages():
            from_conda |= dict.fromkeys(names.list_projects(conda_package.name), conda_package.build)
        torch_label = self._local_run.versions.get("torch", "").partition("+")[2]
        libraries = InstalledLibraries(self._prefix.list_distributions(), str(build.torch))
        packages = []
        for name, version in sorted(self.versions.items()):
            if name in from_conda and name not in self._installed_by_pip:
                packages.append(Package(name, (version,), provenance=Provenance.CONDA, label=from_conda[name]))
            else:
                provenance = Provenance.SOURCE if name in compiled else Provenance.UPSTREAM
                # What has torch's own label was made for it. A torch that belies its label is another stage's fault.
                variant = build.wheel_variant if version.local and version.local == torch_label else None
                package = Package(name, (version,), (), provenance, addresses.get(name, ""), variant)
                packages.append(self._add_binary_facts(package, lock, libraries))
        return [package for package in packages if package.name != "torch"]

    def _add_binary_facts(self, package: Package, lock: Lock | None, libraries: InstalledLibraries) -> Package:
        """The table knows which library matters, and so comes first where the lock shows that the wheel is PyPI's."""
        name = package.name
        if name in self._known.matrix.companions.names or get_neighbour(name).get("optional_binary"):
            return package
        pin = next((pin for pin in lock.packages if pin.name == name), None) if lock else None
        is_pypis = pin and Version(pin.version) == self.versions[name] and not (pin.page or pin.origin or pin.source)
        if is_pypis and list_rows(name):
            return package._replace(provenance=Provenance.PYPI)
        return package._replace(binary=libraries.describe(name))

    @cached_property
    def _installed_by_pip(self) -> set[str]:
        """The projects that pip or uv installed last, even where conda still has a record of its own copy."""
        return {
            distribution.name
            for distribution in self._prefix.list_distributions()
            if distribution.installer in ("pip", "uv")
        }

    @cached_property
    def build(self) -> Build | None:
        """The installed build. None where torch does not import, or its version or this platform cannot be named."""
        facts = self._local_run.build
        if not facts:
            return None
        try:
            torch, platform = Version(judge.get_release(facts)), host.detect_platform()
        except (InvalidVersion, Refusal):
            return None
        variant = (
            "mps" if judge.get_variant(facts) == "cpu" and self._local_run.wanted == "mps" else judge.get_variant(facts)
        )
        archs = tuple(arch.partition(":")[0] for arch in facts["archs"]) if facts["archs"] else None
        build = Build(torch, variant, platform, self._identify_source(), (Python.parse(facts["python"]).series,), archs)
        build = replace(build, cxx11_abi=facts["cxx11_abi"] if platform.is_linux else None)
        cudnn = self._local_run.cudnn
        return self._known.matrix.hardware.with_cudnn(build, cudnn, "wheel") if cudnn else build

    def _identify_source(self) -> Source:
        for package in self._prefix.list_conda_packages():
            if package.name == "pytorch":
                return self._known.matrix.conda.identify_build_string(package.build) or Source.CONDA_FORGE
        # PyPI's wheels have the local tag in torch.__version__, but not in their records.
        return Source.PYTORCH if "+" in self._local_run.versions.get("torch", "+") else Source.PYPI

    @cached_property
    def driver_report(self) -> tuple[list[HostGpu], str]:
        """The visible NVIDIA GPUs, with a line on their driver; or none, with the reason."""
        try:
            inventory = nvidia.take_inventory()
            gpus = nvidia.list_visible(inventory)
        except NoAnswer as cause:
            return [], str(cause)
        ceiling = f", which fully supports CUDA up to {inventory.ceiling}" if inventory.ceiling else ""
        return gpus, f"driver {gpus[0].driver}{ceiling}"

    def make_target(self, build: Build) -> Target | None:
        """Return the GPUs that torch sees, or else those that the driver lists.

        None on the CPU, and for an unknown GPU.
        """
        local_run, catalogue = self._local_run, self._known.catalogue
        if local_run.accelerator == "cpu":
            return None
        devices, listed = local_run.devices, self.driver_report[0] if local_run.wanted == "cuda" else []
        cards = [(each["name"], Capability.parse(each["capability"])) for each in devices if each.get("capability")]
        cards = cards or [(gpu.name, gpu.capability) for gpu in listed if gpu.capability]
        others = [each.get("gfx") or local_run.wanted for each in devices if not each.get("capability")]
        try:
            gpus = [replace(catalogue.find_by_capability(capability), name=name) for name, capability in cards]
            gpus += map(catalogue.find, others)
        except BadValue:
            return None
        driver = nvidia.to_linux_driver(listed[0].driver) if listed else None
        return Target(build.platform, tuple(dict.fromkeys(gpus)), driver) if gpus else None
