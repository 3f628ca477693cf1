"""conda's @EXPLICIT list of archives, which installs with no solve."""

from __future__ import annotations

from resolver.lock import Lock
from resolver.lock.conda import install_order
from resolver.writers.header import header


def render(lock: Lock) -> str:
    lines = [
        *header(lock),
        "# Create with: conda create -n <name> --file <this file>",
        f"# platform: {lock.target.platform}",
        "@EXPLICIT",
        *(f"{pin.url}#{pin.sha256}" for pin in install_order(lock.conda)),
    ]
    return "\n".join(lines) + "\n"
