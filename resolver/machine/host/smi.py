"""Asking the driver through nvidia-smi."""

from __future__ import annotations

import re
import shutil

from resolver.machine.host.devices import HostGpu, Inventory, NoAnswer
from resolver.versions import Capability, Cuda, Driver

_ROW = r"^(.+?), ([0-9]{3}(?:\.[0-9]{1,3}){1,2})(?:, (?:([0-9]{1,2}\.[0-9])|.*))?\s*$"


def query(seconds: float) -> Inventory:
    program = shutil.which("nvidia-smi")
    if program is None:
        raise NoAnswer("nvidia-smi is not on the PATH")
    # Drivers before 510 do not know `compute_cap`.
    for query in ("name,driver_version,compute_cap", "name,driver_version"):
        printed = _run([program, f"--query-gpu={query}", "--format=csv,noheader"], seconds)
        if rows := re.findall(_ROW, printed, re.MULTILINE):
            break
    else:
        first_line = printed.strip().partition("\n")[0]
        raise NoAnswer(f"nvidia-smi lists none ({first_line})")
    # Each GPU's line is followed by those of its MIG instances.
    blocks = re.split(r"^GPU [0-9]+:", _run([program, "-L"], seconds), flags=re.MULTILINE)[1:]
    if len(blocks) != len(rows):
        blocks = [""] * len(rows)
    gpus = []
    for (name, driver, capability), block in zip(rows, blocks, strict=True):
        uuid, *instances = re.findall(r"\(UUID: ([^)]+)\)", block) or [""]
        known = Capability.parse(capability) if capability else None
        gpus.append(HostGpu(name, Driver.parse(driver), known, uuid, tuple(instances)))
    ceiling = re.search(r"CUDA Version *: *([0-9]{1,2}\.[0-9])", _run([program], seconds))
    return Inventory(tuple(gpus), Cuda.parse(ceiling[1]) if ceiling else None)


def _run(command: list[str], seconds: float) -> str:
    import subprocess

    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=seconds, check=False)
    except (OSError, subprocess.TimeoutExpired) as cause:
        raise NoAnswer(f"nvidia-smi did not answer ({cause})") from cause
    return done.stdout + done.stderr
