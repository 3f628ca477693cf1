"""This machine's NVIDIA GPUs: from NVML, and failing that from nvidia-smi."""

from __future__ import annotations

import os
import sys
from dataclasses import replace

from resolver.findings import Refusal, error
from resolver.machine.host import nvml, smi
from resolver.machine.host.devices import HostGpu, Inventory, NoAnswer
from resolver.matrix.loading import load_knowledge
from resolver.target import Platform
from resolver.versions import Driver

SECONDS = 15


def take_inventory() -> Inventory:
    """Return every GPU, hidden or not. Raise NoAnswer with the reason of each source."""
    reasons = []
    for source in (nvml, smi):
        try:
            found: Inventory = source.query(SECONDS)
        except NoAnswer as cause:
            reasons.append(str(cause))
        else:
            return found
    text = "; ".join(reasons)
    if "mismatch" in text:
        text += ". The driver was probably upgraded while its old kernel module stayed loaded: reboot"
    raise NoAnswer(text)


def list_visible(found: Inventory) -> list[HostGpu]:
    """Return the GPUs that CUDA_VISIBLE_DEVICES leaves, or raise NoAnswer if it leaves none."""
    if shown := found.list_visible(os.environ):
        return shown
    names = ", ".join(dict.fromkeys(gpu.name for gpu in found.gpus))
    raise NoAnswer(f"CUDA_VISIBLE_DEVICES={os.environ['CUDA_VISIBLE_DEVICES']!r} hides every GPU ({names})")


def detect_gpus() -> list[HostGpu]:
    """Return the GPUs that a process started here would use, or raise Refusal if there are none."""
    try:
        return [replace(gpu, driver=to_linux_driver(gpu.driver)) for gpu in list_visible(take_inventory())]
    except NoAnswer as cause:
        hint = "Name the GPU that the lock is for, or write `gpu: cpu`."
        message = f"`gpu: auto` found no NVIDIA GPU on this machine: {cause}"
        raise Refusal(error("no-gpu", message, hint)) from cause


def to_linux_driver(driver: Driver) -> Driver:
    """Return the driver's number.

    Under WSL, Windows's counts as the Linux driver of the newest CUDA that it supports.
    """
    if sys.platform != "linux" or "microsoft" not in os.uname().release.lower():
        return driver
    hardware = load_knowledge().matrix.hardware
    served = [cuda for cuda in hardware.toolkits if driver.reaches(hardware.get_own_driver(cuda, Platform.WINDOWS))]
    return hardware.get_own_driver(served[-1], Platform.LINUX) if served else driver
