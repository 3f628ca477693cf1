"""conda's @EXPLICIT list of archives, which installs with no solve."""

from __future__ import annotations

from resolver.lock import Lock
from resolver.lock.conda import sort_for_install
from resolver.writers.header import render_header


def render(lock: Lock) -> str:
    lines = [
        *render_header(lock),
        "# Create with: conda create -n <name> --file <this file>",
        f"# platform: {lock.target.platform}",
        "@EXPLICIT",
        *(f"{pin.url}#{pin.sha256}" for pin in sort_for_install(lock.conda)),
    ]
    return "\n".join(lines) + "\n"
