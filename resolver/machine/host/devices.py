"""What NVIDIA's driver says of this machine, and which of its GPUs a process may use."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from resolver.versions import Capability, Cuda, Driver


@dataclass(frozen=True)
class HostGpu:
    name: str
    driver: Driver
    #: None where the driver is too old to tell.
    capability: Capability | None
    uuid: str = ""
    #: The UUIDs of its MIG instances.
    instances: tuple[str, ...] = ()


@dataclass(frozen=True)
class Inventory:
    #: In the order of nvidia-smi. There is at least one.
    gpus: tuple[HostGpu, ...]
    #: The newest CUDA that the driver fully supports. It says nothing of an installed toolkit.
    ceiling: Cuda | None

    def list_visible(self, settings: Mapping[str, str]) -> list[HostGpu]:
        """Return the GPUs that CUDA_VISIBLE_DEVICES leaves. Its list ends at the first entry that names none."""
        if "CUDA_VISIBLE_DEVICES" not in settings:
            return list(self.gpus)
        # CUDA numbers the fastest GPU first, and nvidia-smi goes by the bus. So among GPUs of several
        # kinds a number may mean any of them.
        by_bus = settings.get("CUDA_DEVICE_ORDER") == "PCI_BUS_ID" or len({gpu.name for gpu in self.gpus}) == 1
        shown: set[int] = set()
        for entry in settings["CUDA_VISIBLE_DEVICES"].split(","):
            if number := re.match(r"\s*\+?([0-9]{1,9})", entry):
                named = [index for index in range(len(self.gpus)) if index == int(number[1])]
            else:
                named = [index for index, gpu in enumerate(self.gpus) if _is_name_of(entry.strip(), gpu)]
            if len(named) != 1:
                break
            shown.update(range(len(self.gpus)) if number and not by_bus else named)
        return [self.gpus[index] for index in sorted(shown)]


def _is_name_of(entry: str, gpu: HostGpu) -> bool:
    """Return whether an entry names the GPU.

    A UUID may be cut short, and early drivers write `MIG-<the GPU's UUID>/<n>/<n>`.
    """
    start = entry.removeprefix("MIG-").partition("/")[0] if "/" in entry else entry
    return start.startswith(("GPU-", "MIG-")) and any(uuid.startswith(start) for uuid in (gpu.uuid, *gpu.instances))


class NoAnswer(Exception):
    """A way of asking the driver gave no GPU. The text says why."""
