"""Asking the driver through its management library."""

from __future__ import annotations

import contextlib
import os
import sys
import threading
from typing import Any

from resolver.machine.host.devices import HostGpu, Inventory, NoAnswer
from resolver.versions import Capability, Cuda, Driver


def query(seconds: float) -> Inventory:
    if os.environ.get("ENVRESOLVE_NO_NVML"):
        raise NoAnswer("ENVRESOLVE_NO_NVML is set")
    if sys.platform != "win32":
        _load()
    import pynvml

    answers: list[Inventory | str] = []

    def work() -> None:
        try:
            answers.append(_take_inventory(pynvml))
        except (pynvml.NVMLError, ValueError) as cause:
            answers.append(f"NVML says: {cause}")

    # A sick GPU can block a call for ever.
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join(seconds)
    answer = answers[0] if answers else f"NVML did not answer within {seconds:g} s"
    if isinstance(answer, str):
        raise NoAnswer(answer)
    return answer


def _load() -> None:
    """Load the library. Most machines have no driver, and are spared the slow import of pynvml."""
    import ctypes

    try:
        ctypes.CDLL("libnvidia-ml.so.1")
    except OSError as cause:
        raise NoAnswer(f"NVML cannot be loaded ({cause})") from cause


def _take_inventory(nvml: Any) -> Inventory | str:
    nvml.nvmlInit()
    try:
        driver = Driver.parse(nvml.nvmlSystemGetDriverVersion())
        handles = [nvml.nvmlDeviceGetHandleByIndex(index) for index in range(nvml.nvmlDeviceGetCount())]
        gpus = tuple(_read_gpu(nvml, handle, driver) for handle in handles)
        ceiling = None
        with contextlib.suppress(nvml.NVMLError):
            # 11020 is 11.2.
            major, rest = divmod(nvml.nvmlSystemGetCudaDriverVersion(), 1000)
            ceiling = Cuda.parse(f"{major}.{rest // 10}")
        return Inventory(gpus, ceiling) if gpus else "NVML lists no GPU"
    finally:
        nvml.nvmlShutdown()


def _read_gpu(nvml: Any, handle: Any, driver: Driver) -> HostGpu:
    capability, instances = None, []
    with contextlib.suppress(nvml.NVMLError):
        capability = Capability.parse("{}.{}".format(*nvml.nvmlDeviceGetCudaComputeCapability(handle)))
    with contextlib.suppress(nvml.NVMLError):
        for slot in range(nvml.nvmlDeviceGetMaxMigDeviceCount(handle)):
            with contextlib.suppress(nvml.NVMLError):
                instances.append(nvml.nvmlDeviceGetUUID(nvml.nvmlDeviceGetMigDeviceHandleByIndex(handle, slot)))
    return HostGpu(nvml.nvmlDeviceGetName(handle), driver, capability, nvml.nvmlDeviceGetUUID(handle), tuple(instances))
