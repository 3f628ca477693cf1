"""This machine's AMD GPUs, as the kernel's compute driver lists them."""

from __future__ import annotations

import re
from pathlib import Path

from resolver.files import read_if_text

TOPOLOGY = Path("/sys/class/kfd/kfd/topology/nodes")


def list_gfx_targets() -> list[str]:
    """Return each GPU's target. The driver writes gfx90a as 90010, and a CPU as 0."""
    found = []
    for path in sorted(TOPOLOGY.glob("*/properties")):
        if match := re.search(r"^gfx_target_version ([0-9]+)([0-9]{2})([0-9]{2})$", read_if_text(path) or "", re.M):
            found.append(f"gfx{match[1]}{int(match[2]):x}{int(match[3]):x}")
    return found
