"""This machine's NVIDIA GPUs: from NVML, and failing that from nvidia-smi."""

from __future__ import annotations

import os
import sys
from dataclasses import replace

from resolver.findings import Refusal, error
from resolver.machine.host import nvml, smi
from resolver.machine.host.devices import HostGpu, Inventory, NoAnswer
from resolver.matrix.loading import load
from resolver.target import Platform
from resolver.versions import Driver

SECONDS = 15


def inventory() -> Inventory:
    """Every GPU, hidden or not. Raises NoAnswer, with the reason of each source."""
    reasons = []
    for source in (nvml, smi):
        try:
            found: Inventory = source.ask(SECONDS)
        except NoAnswer as cause:
            reasons.append(str(cause))
        else:
            return found
    told = "; ".join(reasons)
    if "mismatch" in told:
        told += ". The driver was probably upgraded while its old kernel module stayed loaded: reboot"
    raise NoAnswer(told)


def visible(found: Inventory) -> list[HostGpu]:
    """Raises NoAnswer where CUDA_VISIBLE_DEVICES leaves none."""
    if shown := found.visible(os.environ):
        return shown
    names = ", ".join(dict.fromkeys(gpu.name for gpu in found.gpus))
    raise NoAnswer(f"CUDA_VISIBLE_DEVICES={os.environ['CUDA_VISIBLE_DEVICES']!r} hides every GPU ({names})")


def gpus() -> list[HostGpu]:
    """Those that a process started here would use. Raises Refusal where there are none."""
    try:
        return [replace(gpu, driver=own_number(gpu.driver)) for gpu in visible(inventory())]
    except NoAnswer as cause:
        hint = "Name the GPU that the lock is for, or write `gpu: cpu`."
        message = f"`gpu: auto` found no NVIDIA GPU on this machine: {cause}"
        raise Refusal(error("no-gpu", message, hint)) from cause


def own_number(driver: Driver) -> Driver:
    """WSL runs Linux builds on Windows's driver. It counts as the Linux driver of the newest CUDA that it supports."""
    if sys.platform != "linux" or "microsoft" not in os.uname().release.lower():
        return driver
    hardware = load().matrix.hardware
    served = [cuda for cuda in hardware.toolkits if driver.reaches(hardware.own_driver(cuda, Platform.WINDOWS))]
    return hardware.own_driver(served[-1], Platform.LINUX) if served else driver
