"""The file that `lock` writes beside the lock."""

from __future__ import annotations

from resolver.lock import Lock
from resolver.writers import env, requirements


def render_output(lock: Lock) -> str:
    return env.render(lock) if lock.conda else requirements.render(lock)
